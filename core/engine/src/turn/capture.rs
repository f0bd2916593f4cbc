//! Queues the two halves of a turn, each once, off the response path.

use std::rc::Rc;

use carryover_model::api::{Capability, Captured, Message, Scope, TurnOptions};
use carryover_model::conversation::{Answer, Ending, Position};
use carryover_model::{Error, ErrorCode, Result, limits};
use carryover_text::{head, secrets, tail};

use crate::runtime::Op;
use crate::storage::{CachedScope, Kept, Queued, StoredJob, StoredMemory, Turn, said};
use crate::write::{self, upkeep};

/// Whether a turn that opens with `text` is to be captured. One that resends something forgotten is not, nor is
/// one that is off the record.
pub fn is_wanted(cached: &CachedScope, options: &TurnOptions, text: &str) -> bool {
    options.capture != Some(false)
        && !carryover_policy::is_off_the_record(text)
        && !cached.state().is_gone(said(&secrets::mask(text)))
}

pub fn queue_user_half(op: &Op, cached: &Rc<CachedScope>, scope: &Scope, turn_id: &str, message: Message) {
    let (cached, scope, turn_id) = (Rc::clone(cached), scope.clone(), turn_id.to_owned());
    op.later(async move |op| queue_half(op, &cached, &scope, &turn_id, &message).await);
}

/// Records a call's answer, and queues the assistant's half once there is no more to come.
pub async fn close_here(
    op: &Op,
    scope: &Scope,
    turn_id: &str,
    answer: &Answer,
    repaired: Option<Position>,
) -> Result<()> {
    let cached = op.cached(scope)?;
    let recorded = || cached.turns(op.now(), turn_id).into_iter().find(|turn| turn.id == turn_id);
    if recorded().is_none() {
        cached.load(op).await?;
    }
    let Some(mut turn) = recorded().map(Rc::unwrap_or_clone) else {
        let was_wiped = cached.state().meta.wiped.is_some();
        return if was_wiped {
            Ok(())
        } else {
            Err(Error::new(ErrorCode::NotFound, "No turn has this `turnId`."))
        };
    };
    turn.add_marks(&answer.marks);
    turn.finished |= answer.ending == Ending::Final;
    repaired.inspect(|&until| turn.drop_thinking(0, until));
    let capture = turn.capture && answer.ending != Ending::ToolCalls;
    cached.queue_turn(op, Turn { used_at: op.now(), ..turn });
    upkeep::after_turn(op, &cached);

    // A failed call has no text, and only lets the user's half go on without it.
    let text = if answer.ending == Ending::Final { answer.text.as_str() } else { "" };
    if capture && (needs_job(op) || (op.config().keeps_assistant_text() && !text.is_empty())) {
        queue_half(op, &cached, scope, turn_id, &message("assistant", text)).await?;
    }
    Ok(())
}

/// A write that needs the network is stored before it is tried.
fn needs_job(op: &Op) -> bool {
    op.has(Capability::Extract) || op.home().extracts()
}

/// A turn cannot refuse a long message, so it keeps both ends, where the user's own words usually are.
pub fn message(role: &str, text: &str) -> Message {
    const END_BYTES: usize = limits::JOB_CHARS / 5;
    let text = secrets::mask(text);
    let content = if text.len() <= 2 * END_BYTES {
        text.into_owned()
    } else {
        [head(&text, END_BYTES), tail(&text, END_BYTES)].join("\n")
    };
    Message { role: role.to_owned(), content, ..Message::default() }
}

/// Without hooks this has no effect to wait for, so the very next recall sees the result.
async fn queue_half(
    op: &Op,
    cached: &CachedScope,
    scope: &Scope,
    turn_id: &str,
    half: &Message,
) -> Result<()> {
    let (since, next_order) = (cached.state().moment(op.now()), cached.next_queued_order());
    let answers = half.is_assistant().then(|| turn_id.to_owned());
    let queue = |record| cached.queue(op, Queued { record, since, answers: answers.clone() });
    let messages = write::screen(op, std::slice::from_ref(half)).await?;
    if needs_job(op) {
        for message in messages {
            cached.holds_jobs.set(cached.holds_jobs.get() || message.is_user());
            queue(Rc::new(StoredJob::half(turn_id, scope, message, op.now())).into_record());
        }
        return Ok(());
    }
    let distilled = write::distill(op, cached, scope, &messages).await?;
    for (proposal, order) in distilled.proposals.into_iter().zip(next_order..) {
        queue(Rc::new(StoredMemory { order, ..proposal.stored }).into_record());
    }
    op.trace_capture(&cached.key, &Captured { memories: Vec::new(), skipped: distilled.skipped });
    Ok(())
}
