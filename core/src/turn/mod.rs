//! A turn: recall once, inject at the end, replay what came before, and capture both halves.

mod capture;
mod plan;
mod record;
mod trail;

pub(crate) use record::Turn;

use crate::api::{
    BeginTurnRequest, BegunTurn, CloseStepRequest, ClosedStep, FinishTurnRequest, IdentifyTurnRequest,
    OpenStepRequest, OpenedStep, Repair, RepairRequest,
};
use crate::conversation::{Answer, Conversation, Ending, Gap, Injection, RawAnswer};
use crate::runtime::Op;
use crate::{Digest, Error, ErrorCode, Result, Timestamp};

/// What Anthropic's error says of a signed thinking block whose prefix has changed.
const REFUSED_THINKING: &str = "bound to a different conversation";

/// Never fails: whatever goes wrong is reported, and the call goes ahead with no new memory.
pub(crate) async fn open_step(op: &Op, request: OpenStepRequest) -> Result<OpenedStep> {
    let started_at = request.started_at.map_or(op.now(), Timestamp).min(op.now());
    let op = op.until(started_at + op.config().timeout());
    let (conversation, layout) = Conversation::read(&request.messages, request.held_by.as_deref());
    let Some(scope) = request.scope else {
        op.report(Error::new(ErrorCode::NoScope, "A turn had no scope, so it got no memory."));
        return Ok(OpenedStep::default());
    };
    let options = request.options.unwrap_or_default();
    let planned = plan::plan(&op, &scope, &conversation, &options, request.can_repair == Some(true)).await;
    let plan::Plan { injection, context, turn_id, fresh } = op.or_report(planned).unwrap_or_default();
    Ok(OpenedStep { edits: layout.edits(injection), context, turn_id, fresh })
}

/// Never fails.
pub(crate) async fn close_step(op: &Op, request: CloseStepRequest) -> Result<ClosedStep> {
    let answer = request.answer.map(Answer::from).unwrap_or_default();
    let finished = answer.ending == Ending::Final;
    if let Some(scope) = request.scope.filter(|_| !request.turn_id.is_empty()) {
        op.later(async move |op| capture::close(op, scope, &request.turn_id, answer, request.repaired).await);
    }
    Ok(ClosedStep { finished })
}

pub(crate) async fn begin_turn(op: &Op, request: BeginTurnRequest) -> Result<BegunTurn> {
    let BeginTurnRequest { scope, mut messages, options } = request;
    let request =
        OpenStepRequest { scope: Some(scope), messages: messages.clone(), options, ..Default::default() };
    let OpenedStep { edits, context, turn_id, .. } = open_step(op, request).await?;
    edits.into_iter().for_each(|edit| edit.apply(&mut messages, "text"));
    Ok(BegunTurn { messages, context, turn_id })
}

pub(crate) async fn finish_turn(op: &Op, request: FinishTurnRequest) -> Result<()> {
    let FinishTurnRequest { scope, turn_id, assistant_text } = request;
    let answer =
        Some(RawAnswer::Read(Answer::new(assistant_text.unwrap_or_default(), Vec::new(), Ending::Final)));
    close_step(op, CloseStepRequest { scope: Some(scope), turn_id, answer, repaired: None }).await.map(drop)
}

/// The last resort: with no signed thinking at all, no prefix can be wrong.
pub(crate) async fn repair(_: &Op, request: RepairRequest) -> Result<Option<Repair>> {
    if !request.error.contains(REFUSED_THINKING) {
        return Ok(None);
    }
    let (conversation, layout) = Conversation::read(&request.messages, None);
    let until = conversation.end();
    let edits = layout.edits(Injection { gaps: vec![Gap { from: 0, until }], ..Injection::default() });
    Ok((!edits.is_empty()).then_some(Repair { edits, until }))
}

pub(crate) async fn identify(_: &Op, request: IdentifyTurnRequest) -> Result<Digest> {
    let (conversation, _) = Conversation::read(&request.messages, None);
    Ok(conversation.prefixes(None).pop().unwrap_or(Digest::of(&[])))
}
