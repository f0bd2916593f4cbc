//! A turn whose memory is on the server. Only the user's and the assistant's text leave, and each block that
//! comes back is held to the frame and to this engine's budgets.

use carryover_engine::hooks::mask_all;
use carryover_engine::runtime::{Op, ask};
use carryover_engine::storage::StoredMemory;
use carryover_engine::write::{Earlier, withdraw};
use carryover_engine::{hearing, recall, write};
use carryover_model::api::{
    Capability, Context, ContextForRequest, MemoryRecord, Placement, Plan, Scope, TurnOptions,
};
use carryover_model::conversation::{Answer, Conversation, Injection, Position};
use carryover_model::{Error, ErrorCode, Result, json, limits};
use carryover_policy::ForgetRequest;
use carryover_text::{Digest, tokens};
use serde_json::{Value, json};

use super::conversation::Screened;
use super::{ModelCall, Reach, Route, Server, offline, reply};
use crate::mirror;

/// How often the server is asked for one block, at most. The last time, it is asked for none.
const ROUNDS: u32 = 4;
/// Starts the id of a private turn, so that whichever instance closes it keeps its answer back.
const PRIVATE: &str = "private:";

pub async fn plan(server: &Server, op: &Op, call: &ModelCall<'_>) -> Result<Plan> {
    let &ModelCall { scope, can_repair, .. } = call;
    let (key, mut options) = (scope.key()?, call.options.clone());
    options.subject = write::checked_subject(options.subject.as_deref())?;
    options.recall = options.recall.or(op.config().recall);
    let Screened { conversation, is_private, requests } =
        server.screen(op, scope, call.conversation, &mut options).await?;
    // A failure here is met again, and reported, by the call that follows.
    server.send_owed(&op.within(op.time_left() / 3), |other| *other == key).await.ok();
    for request in requests.iter().filter(|_| options.capture != Some(false)) {
        op.or_report(withdraw_in_private(server, op, scope, request).await);
    }

    let budget = op.config().budget(options.token_budget);
    let replay_budget = op.config().replay_budget(budget);
    let request = |asked| {
        let options = TurnOptions { token_budget: Some(asked), ..options.clone() };
        json!({
            "scope": scope, "conversation": conversation, "options": options,
            "canRepair": can_repair, "replayBudget": replay_budget,
        })
    };
    let planned = ask_within(server, op, "planTurn", &request, budget).await;
    match planned.and_then(|plan| checked(plan, &conversation, &options, replay_budget)) {
        Ok(mut plan) => {
            if plan.degraded {
                op.report(Error::new(ErrorCode::BackendFailed, "The server failed in a part of this turn."));
            }
            if plan.fresh {
                op.trace_block(Some(&key), &plan.context);
            }
            if is_private && !plan.turn_id.is_empty() {
                plan.turn_id.insert_str(0, PRIVATE);
            }
            Ok(plan)
        }
        Err(error) => {
            let is_owed = !reply::is_refusal(error.code);
            op.report(error);
            let screened = ModelCall { conversation: &conversation, options: &options, ..*call };
            offline::plan(server, op, &screened, is_owed).await
        }
    }
}

/// Carries out a request whose words must not leave, by finding here the memories that it means.
async fn withdraw_in_private(server: &Server, op: &Op, scope: &Scope, request: &ForgetRequest) -> Result<()> {
    let export = server.call(op, &Route::new("export", Reach::Scope), json!({ "scope": scope })).await?;
    let memories: Vec<MemoryRecord> =
        export.get("memories").and_then(|it| json::from_value(it).ok()).ok_or_else(reply::wrong_shape)?;
    let mirror = mirror::of(&*op.cached(scope)?, memories.into_iter().map(StoredMemory::from).collect());
    for stored in
        withdraw::meant_by(op, &mirror, request, &Earlier::default(), Vec::new()).await?.unwrap_or_default()
    {
        let body = json!({ "scope": scope, "memoryId": stored.memory.id });
        server.call(op, &Route::new("withdraw", Reach::Scope), body).await?;
    }
    Ok(())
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
    let (turn_id, text) =
        turn_id.strip_prefix(PRIVATE).map_or((turn_id, answer.text.as_str()), |id| (id, ""));
    answer.text = hearing::message("assistant", text).content;
    mask_all(op, vec![&mut answer.text]).await?;
    let body =
        json!({ "scope": scope, "turnId": turn_id, "answer": { "read": answer }, "repaired": repaired });
    let body = json::to_string(&body);
    let identity = Digest::of(&[&body]).to_string();
    server.owe(op, scope.key()?, "settleTurn", body, identity);
    Ok(())
}

pub async fn context_for(server: &Server, op: &Op, request: &ContextForRequest) -> Result<Context> {
    let (key, mut body) = (request.scope.key()?, json::parse::<Value>(&json::to_string(request))?);
    server.screen_context(op, &request.scope, &mut body).await?;
    server.send_owed(op, |other| *other == key).await?;
    let asking = |budget: u32| {
        let mut body = body.clone();
        body.as_object_mut().map(|fields| fields.insert("tokenBudget".to_owned(), budget.into()));
        body
    };
    let budget = op.config().budget(request.token_budget);
    let context = ask_within(server, op, "contextFor", &asking, budget).await?.context;
    op.trace_block(Some(&key), &context);
    Ok(context)
}

/// Asks for ever less until the block fits by this engine's count. The server takes each further request for a
/// retry of the same turn, so the block that it replays later is the one that was sent.
async fn ask_within(
    server: &Server,
    op: &Op,
    name: &str,
    request: &dyn Fn(u32) -> Value,
    budget: u32,
) -> Result<Plan> {
    let (mut asked, mut fresh) = (budget, false);
    for round in 1..=ROUNDS {
        let mut plan = read(
            name,
            server
                .post(op, &Route::new(name, Reach::Composed), json::to_string(&request(asked)), None)
                .await?,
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
