//! A turn while the server is out of reach. It gets no memory, and owes the server the user's half.

use carryover_engine::hearing::{self, Hearing};
use carryover_engine::recall::{self, Renderer};
use carryover_engine::runtime::Op;
use carryover_engine::storage::Outcome;
use carryover_model::api::{Message, Output, Placement, Plan, TurnOptions};
use carryover_model::conversation::Gap;
use carryover_model::{Result, json};
use carryover_policy::Skip;
use carryover_text::time::LocalTime;
use carryover_text::zone::Zone;
use serde_json::json;

use super::{ModelCall, Server};

/// `call` has been screened. Without `is_owed`, the server has refused it, and would refuse its half too.
pub async fn plan(server: &Server, op: &Op, call: &ModelCall<'_>, is_owed: bool) -> Result<Plan> {
    let &ModelCall { scope, conversation, options, can_repair, .. } = call;
    // The earlier blocks are missing, and with them the prefix under which any thinking was signed.
    let mut plan = Plan { fresh: true, ..Plan::default() };
    if !can_repair && conversation.held_by.is_none() {
        plan.injection.gaps.push(Gap { from: 0, until: conversation.end() });
    }
    if conversation.exchanges.last().is_none_or(|it| it.has_tool_results) || options.capture == Some(false) {
        return Ok(plan);
    }

    let hearing = Hearing::afresh(conversation, options.user_text.as_deref());
    let messages = half(op, &hearing, options);
    if is_owed && !hearing.is_private() && !messages.is_empty() {
        let body = json!({ "scope": scope, "messages": messages, "idempotencyKey": op.new_id() });
        let identity = conversation.prefixes(scope.session_id.as_deref()).pop();
        server.owe(op, scope.key()?, "capture", json::to_string(&body), json::to_string(&identity));
    }

    // The model must not tell the user that something has been forgotten.
    if options.inject != Some(false) && hearing.half.iter().any(|it| it.reading.forget.is_some()) {
        let renderer = Renderer { output: Output::Prompt, outcome: Some(Outcome::Failed) };
        let budget = op.config().budget(options.token_budget);
        plan.context = op.or_report(recall::fit(op, &[], budget, renderer).await).unwrap_or_default().context;
        let block = Some(plan.context.content.clone()).filter(|it| !it.is_empty());
        match options.placement.unwrap_or_default() {
            Placement::System => plan.injection.system = block,
            Placement::User => {
                plan.injection.blocks.extend(block.map(|it| (conversation.end().exchange, it)))
            }
        }
    }
    Ok(plan)
}

/// The server gets these without the history, so a role-play is left out here, and a question is sent along.
fn half(op: &Op, hearing: &Hearing, options: &TurnOptions) -> Vec<Message> {
    let (instant, zone) = (op.started_at(), options.time_zone.as_deref().and_then(Zone::named));
    let at = Some(LocalTime { instant, offset_minutes: zone.map(|zone| zone.offset_minutes(instant)) });
    let mut messages = Vec::new();
    for spoken in &hearing.half {
        let (message, statements) = (&spoken.message, &spoken.reading.statements);
        if messages.is_empty() && statements.iter().flatten().any(|it| !message.content.contains(&it.text)) {
            let asked =
                hearing.context.last().map_or(&hearing.conversation.greeting, |it| &it.answer.content);
            messages.push(Message { at, ..hearing::message("assistant", asked) });
        }
        if !matches!(statements, Err(Skip::Fiction | Skip::NotOwnWords)) {
            let subject = message.subject.clone().or_else(|| options.subject.clone());
            messages.push(Message { at, subject, ..message.clone() });
        }
    }
    messages
}
