//! A turn: recall once, inject at the end, replay what came before, and capture both halves.

mod capture;
mod plan;
mod prompt;
mod served;
mod trail;
mod vendor;
mod withdraw;

pub use capture::close_here;
pub use plan::{ModelCall, plan_here};
pub use served::{plan_turn, settle_turn};
pub use trail::shown_earlier;
pub use vendor::{identify_vendor_call, open_vendor_call, repair_vendor_call};

use carryover_model::api::{
    BeginTurnRequest, BegunTurn, CloseStepRequest, ClosedStep, FinishTurnRequest, OpenStepRequest,
    OpenedStep, Plan, Repair, RepairRequest, Scope, TurnOptions,
};
use carryover_model::conversation::{Answer, Conversation, Ending, Gap, Injection, Layout, Position};
use carryover_model::{Error, ErrorCode, Result};
use carryover_text::Digest;

use crate::runtime::Op;

/// What Anthropic's error says of a signed thinking block whose prefix has changed.
const REFUSED_THINKING: &str = "bound to a different conversation";

pub async fn open_step(op: &Op, request: &OpenStepRequest) -> Result<OpenedStep> {
    let OpenStepRequest { scope, messages, can_repair, started_at, .. } = request;
    let (read, options) = read_step(request);
    let mut step = open(op, scope.as_ref(), &read, &options, *can_repair, *started_at).await;
    if request.ai_sdk.as_ref().is_some_and(|call| call.is_stacked) {
        step.edits.retain(|edit| !edit.is_made(messages));
    }
    Ok(step)
}

fn read_step(request: &OpenStepRequest) -> ((Conversation, Layout), TurnOptions) {
    let OpenStepRequest { scope, messages, options, wrapper, held_by, ai_sdk, .. } = request;
    let read = match ai_sdk {
        Some(call) => call.read(messages),
        None => Conversation::read(messages, held_by.as_deref()),
    };
    (read, TurnOptions::of_call(scope.as_ref(), options.as_ref(), wrapper.as_ref()))
}

/// A call such as one for a title, or our own to `llm`: it wants nothing of memory, and has no block to replay.
fn is_side_call(scope: Option<&Scope>, conversation: &Conversation, options: &TurnOptions) -> bool {
    let is_first = conversation.end() == Position::default() && conversation.held_by.is_none();
    (options.inject, options.capture) == (Some(false), Some(false)) && (scope.is_none() || is_first)
}

/// Whatever goes wrong is reported, and the call goes ahead with no new memory.
async fn open(
    op: &Op,
    scope: Option<&Scope>,
    (conversation, layout): &(Conversation, Layout),
    options: &TurnOptions,
    can_repair: Option<bool>,
    started_at: Option<i64>,
) -> OpenedStep {
    let op = op.on_deadline(started_at);
    if is_side_call(scope, conversation, options) {
        return OpenedStep::default();
    }
    let Some(scope) = scope else {
        op.report(Error::new(ErrorCode::NoScope, "A turn had no scope, so it got no memory."));
        return OpenedStep::default();
    };
    let can_repair = can_repair == Some(true);
    let planned =
        plan::plan(&op, &ModelCall { scope, conversation, options, can_repair, client_limit: None }).await;
    let Plan { injection, context, turn_id, fresh, .. } = op.or_report(planned).unwrap_or_default();
    OpenedStep { edits: layout.edits(injection), context, turn_id, fresh }
}

/// Never fails.
pub async fn close_step(op: &Op, request: &CloseStepRequest) -> Result<ClosedStep> {
    let answer = Answer::read(request.answer.as_ref());
    let closed = closed_by(&answer);
    if let Some(scope) = &request.scope {
        close_later(op, scope, &request.turn_id, answer, request.repaired);
    }
    Ok(closed)
}

fn close_later(op: &Op, scope: &Scope, turn_id: &str, answer: Answer, repaired: Option<Position>) {
    if !turn_id.is_empty() {
        let (scope, turn_id) = (scope.clone(), turn_id.to_owned());
        op.later(async move |op| op.home().close(op, &scope, &turn_id, &answer, repaired).await);
    }
}

fn closed_by(answer: &Answer) -> ClosedStep {
    ClosedStep { finished: answer.ending == Ending::Final, next_key: answer.id }
}

pub async fn begin_turn(op: &Op, request: &BeginTurnRequest) -> Result<BegunTurn> {
    Conversation::check(&request.messages)?;
    let read = Conversation::read(&request.messages, None);
    let OpenedStep { edits, context, turn_id, .. } =
        open(op, Some(&request.scope), &read, &request.options.clone().unwrap_or_default(), None, None).await;
    let mut messages = request.messages.clone();
    edits.into_iter().for_each(|edit| edit.apply(&mut messages, "text"));
    Ok(BegunTurn { messages, context, turn_id })
}

pub async fn finish_turn(op: &Op, request: &FinishTurnRequest) -> Result<()> {
    let answer = Answer::new(request.assistant_text.clone().unwrap_or_default(), Vec::new(), Ending::Final);
    close_later(op, &request.scope, &request.turn_id, answer, None);
    Ok(())
}

pub async fn repair(_: &Op, request: &RepairRequest) -> Result<Option<Repair>> {
    Ok(without_thinking(&request.error, || Conversation::read(&request.messages, None)))
}

/// The last resort: with no signed thinking at all, no prefix can be wrong.
fn without_thinking(error: &str, read: impl FnOnce() -> (Conversation, Layout)) -> Option<Repair> {
    let (conversation, layout) = error.contains(REFUSED_THINKING).then(read)?;
    let until = conversation.end();
    let edits = layout.edits(Injection { gaps: vec![Gap { from: 0, until }], ..Injection::default() });
    (!edits.is_empty()).then_some(Repair { edits, until })
}

pub async fn identify(_: &Op, request: &OpenStepRequest) -> Result<Option<Digest>> {
    let ((conversation, _), options) = read_step(request);
    Ok(key_of(request.scope.as_ref(), &conversation, &options))
}

fn key_of(scope: Option<&Scope>, conversation: &Conversation, options: &TurnOptions) -> Option<Digest> {
    let key = conversation.prefixes(None).pop().or(conversation.held_by).unwrap_or(Digest::of(&[]));
    (!is_side_call(scope, conversation, options)).then_some(key)
}
