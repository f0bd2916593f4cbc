//! A turn whose memory is on the server. Only the user's and the assistant's text leave, and each block that
//! comes back is held to the frame and to this engine's budgets.

use carryover_engine::hooks::mask_all;
use carryover_engine::runtime::{Op, ask};
use carryover_engine::{hearing, recall, write};
use carryover_model::api::{
    Capability, Context, ContextForRequest, Message, Placement, Plan, Scope, TurnOptions,
};
use carryover_model::conversation::{Answer, Conversation, Gap, Injection, Position};
use carryover_model::{Error, ErrorCode, Result, json, limits};
use carryover_text::time::LocalTime;
use carryover_text::{Digest, tokens};
use serde_json::{Value, json};

use super::{ModelCall, Reach, Route, Server, privacy, reply};

/// How often the server is asked for one block, at most. The last time, it is asked for none.
const ROUNDS: u32 = 4;

/// If the server is out of reach, this adds no memory, and owes the server the user's half.
pub async fn plan(server: &Server, op: &Op, call: &ModelCall<'_>) -> Result<Plan> {
    let &ModelCall { scope, conversation, options, can_repair, .. } = call;
    let (key, mut options) = (scope.key()?, options.clone());
    options.subject = write::checked_subject(options.subject.as_deref())?;
    let conversation = screened(op, scope, conversation, options.subject.as_ref()).await?;
    // A failure here is met again, and reported, by the call that follows.
    server.send_owed(&op.within(op.time_left() / 3), |other| *other == key).await.ok();

    let budget = op.config().budget(options.token_budget);
    let replay_budget = op.config().replay_budget(budget);
    let request = |asked| {
        let options = TurnOptions { token_budget: Some(asked), ..options.clone() };
        json!({
            "scope": scope, "conversation": conversation, "options": options,
            "canRepair": can_repair, "replayBudget": replay_budget,
        })
    };
    let planned = ask_within(server, op, "planTurn", request, budget).await;
    let error = match planned.and_then(|plan| checked(plan, &conversation, &options, replay_budget)) {
        Ok(plan) => {
            if plan.degraded {
                op.report(Error::new(ErrorCode::BackendFailed, "The server failed in a part of this turn."));
            }
            if plan.fresh {
                op.trace_block(Some(&key), &plan.context);
            }
            return Ok(plan);
        }
        Err(error) => error,
    };

    let is_wanted = options.capture != Some(false) && !reply::is_refusal(error.code);
    op.report(error);
    if let Some(latest) = conversation.exchanges.last().filter(|it| is_wanted && !it.has_tool_results) {
        let half = Message {
            at: Some(LocalTime { instant: op.started_at(), offset_minutes: None }),
            subject: options.subject,
            ..hearing::message("user", &latest.said)
        };
        let body =
            json!({ "scope": scope, "messages": [half], "idempotencyKey": op.new_id(), "queuedAt": half.at });
        let identity = conversation.prefixes(scope.session_id.as_deref()).pop();
        server.owe(op, key, "capture", json::to_string(&body), json::to_string(&identity));
    }
    // The earlier blocks are missing, and with them the prefix under which any thinking was signed.
    let mut plan = Plan { fresh: true, ..Plan::default() };
    if !can_repair && conversation.held_by.is_none() {
        plan.injection.gaps.push(Gap { from: 0, until: conversation.end() });
    }
    Ok(plan)
}

/// Owes the server a call's answer.
pub async fn close(
    server: &Server,
    op: &Op,
    scope: &Scope,
    turn_id: &str,
    answer: &Answer,
    repaired: Option<Position>,
) -> Result<()> {
    let mut answer = answer.clone();
    answer.text = hearing::message("assistant", &answer.text).content;
    mask_all(op, vec![&mut answer.text]).await?;
    let body =
        json!({ "scope": scope, "turnId": turn_id, "answer": { "read": answer }, "repaired": repaired });
    let body = json::to_string(&body);
    let identity = Digest::of(&[&body]).to_string();
    server.owe(op, scope.key()?, "settleTurn", body, identity);
    Ok(())
}

pub async fn context_for(server: &Server, op: &Op, request: &ContextForRequest) -> Result<Context> {
    let ContextForRequest {
        scope,
        messages,
        token_budget,
        retrieval_profile,
        recall,
        shared_scopes,
        time_zone,
    } = request;
    let key = scope.key()?;
    let conversation = screened(op, scope, &Conversation::read(messages, None).0, None).await?;
    let mut messages = Vec::new();
    for exchange in conversation.exchanges {
        messages.push(json!({ "role": "user", "content": exchange.said }));
        messages.push(json!({ "role": "assistant", "content": exchange.answer }));
    }
    server.send_owed(op, |other| *other == key).await?;
    let recall = recall.or(op.config().recall);
    let request = |asked: u32| {
        json!({
            "scope": scope, "messages": messages, "tokenBudget": asked, "retrievalProfile": retrieval_profile,
            "recall": recall, "sharedScopes": shared_scopes, "timeZone": time_zone,
        })
    };
    let context =
        ask_within(server, op, "contextFor", request, op.config().budget(*token_budget)).await?.context;
    op.trace_block(Some(&key), &context);
    Ok(context)
}

/// The conversation as the server may see it. The whole history is screened, since all of it is sent.
async fn screened(
    op: &Op,
    scope: &Scope,
    conversation: &Conversation,
    subject: Option<&String>,
) -> Result<Conversation> {
    let mut conversation = conversation.clone();
    let (mut texts, mut said) = (Vec::new(), Vec::new());
    for exchange in &mut conversation.exchanges {
        texts.extend([&mut exchange.said, &mut exchange.answer]);
    }
    mask_all(op, texts).await?;
    for exchange in &mut conversation.exchanges {
        said.push(Some((&mut exchange.said, subject.cloned())));
    }
    privacy::veto(op, scope, said).await?;
    Ok(conversation)
}

/// Asks for ever less until the block fits by this engine's count. The server takes each further request for a
/// retry of the same turn, so the block that it replays later is the one that was sent.
async fn ask_within(
    server: &Server,
    op: &Op,
    name: &str,
    request: impl Fn(u32) -> Value,
    budget: u32,
) -> Result<Plan> {
    let (mut asked, mut fresh) = (budget, false);
    for round in 1..=ROUNDS {
        let mut plan = read(
            name,
            server.post(op, &Route::new(name, Reach::Composed), json::to_string(&request(asked))).await?,
        )?;
        fresh |= plan.fresh;
        let content = &plan.context.content;
        let count = if op.has(Capability::CountTokens) && !content.is_empty() {
            ask!(op, CountTokens(content.clone())).await?
        } else {
            tokens::estimate(content)
        };
        if count <= budget {
            plan.context.estimated_tokens = count;
            return Ok(Plan { fresh, ..plan });
        }
        let in_proportion =
            u64::from(asked.min(plan.context.estimated_tokens)) * u64::from(budget) / u64::from(count);
        asked = if round + 1 < ROUNDS { (in_proportion * 9 / 10) as u32 } else { 0 };
    }
    Err(over_budget())
}

/// An answer as a plan, with every block inside its frame and masked.
fn read(name: &str, answer: Value) -> Result<Plan> {
    let plan = match name {
        "contextFor" => json::from_value(&answer).map(|context| Plan { context, ..Plan::default() }),
        _ => json::from_value(&answer),
    };
    let mut plan = plan.map_err(|_| reply::wrong_shape())?;
    let Injection { blocks, system, .. } = &mut plan.injection;
    let own = Some(&mut plan.context.content).filter(|content| !content.is_empty());
    for block in blocks.iter_mut().map(|(_, block)| block).chain(system).chain(own) {
        *block = recall::reframed(block).ok_or_else(reply::wrong_shape)?;
    }
    Ok(plan)
}

/// Makes sure that the block which was counted is the turn's only new one, and that the old ones fit too.
fn checked(
    plan: Plan,
    conversation: &Conversation,
    options: &TurnOptions,
    replay_budget: u32,
) -> Result<Plan> {
    let Injection { blocks, system, gaps, .. } = &plan.injection;
    let is_system = options.placement == Some(Placement::System);
    let (mut new, mut replayed) = (Vec::from_iter(system), 0_u32);
    for (exchange, block) in blocks {
        if *exchange == conversation.end().exchange {
            new.push(block);
        } else {
            replayed = replayed.saturating_add(tokens::estimate(block));
        }
    }
    let is_sound = new.len() <= 1
        && new.iter().all(|block| **block == plan.context.content)
        && (is_system || system.is_none())
        && gaps.len() <= limits::RECALL
        && plan.turn_id.len() <= limits::NAME_CHARS;
    if !is_sound {
        return Err(reply::wrong_shape());
    }
    // Where the provider holds the history, a later step has no message that a block could go on.
    if replayed > replay_budget && !conversation.exchanges.is_empty() {
        return Err(over_budget());
    }
    Ok(plan)
}

fn over_budget() -> Error {
    Error::new(ErrorCode::BackendBadReply, "The backend's blocks are past the budget.")
}
