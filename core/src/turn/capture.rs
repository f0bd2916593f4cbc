//! Queues the two halves of a turn, each once, off the response path.

use std::rc::Rc;

use super::Turn;
use crate::api::{Capability, Captured, Message, Scope, TurnOptions};
use crate::conversation::{Answer, Ending, Position};
use crate::ops::upkeep;
use crate::runtime::Op;
use crate::storage::{Kept, Queued, Shelf, StoredMemory};
use crate::write::{self, StoredJob};
use crate::{Error, ErrorCode, Result, limits, remote, secrets, statements};

/// Whether a turn that opens with `said` is to be captured. One that resends something forgotten is not, nor is
/// one that is off the record.
pub fn is_wanted(shelf: &Shelf, options: &TurnOptions, said: &str) -> bool {
    options.capture != Some(false)
        && !statements::is_off_the_record(said)
        && !shelf.state().is_gone(write::said(&secrets::mask(said)))
}

pub fn queue_user_half(op: &Op, shelf: &Rc<Shelf>, scope: &Scope, turn_id: &str, message: Message) {
    let (shelf, scope, turn_id) = (Rc::clone(shelf), scope.clone(), turn_id.to_owned());
    op.later(async move |op| queue_half(op, &shelf, &scope, &turn_id, &message).await);
}

/// Records a call's answer, and queues the assistant's half once there is no more to come.
pub async fn close(
    op: &Op,
    scope: &Scope,
    turn_id: &str,
    answer: &Answer,
    repaired: Option<Position>,
) -> Result<()> {
    if op.config().is_remote() {
        return remote::close(op, scope, turn_id, answer, repaired).await;
    }
    let shelf = op.shelf(scope)?;
    let recorded = || shelf.turns(op, turn_id).into_iter().find(|turn| turn.id == turn_id);
    if recorded().is_none() {
        shelf.load(op).await?;
    }
    let Some(mut turn) = recorded().map(Rc::unwrap_or_clone) else {
        let was_wiped = shelf.state().meta.wiped.is_some();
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
    shelf.queue_turn(op, Turn { used_at: op.now(), ..turn });
    upkeep::after_turn(op, &shelf);

    // A failed call has no text, and only lets the user's half go on without it.
    let text = if answer.ending == Ending::Final { answer.text.as_str() } else { "" };
    if capture && (needs_job(op) || (op.config().keeps_assistant_text() && !text.is_empty())) {
        queue_half(op, &shelf, scope, turn_id, &message("assistant", text)).await?;
    }
    Ok(())
}

/// A write that needs the network is stored before it is tried.
fn needs_job(op: &Op) -> bool {
    op.has(Capability::Extract) || op.config().vendor().is_some()
}

/// A turn cannot refuse a long message, so it keeps both ends, where the user's own words usually are.
pub fn message(role: &str, text: &str) -> Message {
    const END_BYTES: usize = limits::JOB_CHARS / 5;
    let text = secrets::mask(text);
    let content = if text.len() <= 2 * END_BYTES {
        text.into_owned()
    } else {
        let tail = text.split_at(text.floor_char_boundary(text.len() - END_BYTES)).1;
        [limits::clip(&text, END_BYTES), tail].join("\n")
    };
    Message { role: role.to_owned(), content, ..Message::default() }
}

/// Without hooks this has no effect to wait for, so the very next recall sees the result.
async fn queue_half(op: &Op, shelf: &Shelf, scope: &Scope, turn_id: &str, half: &Message) -> Result<()> {
    let (since, next_order) = (shelf.state().moment(op.now()), shelf.next_queued_order());
    let answers = half.is_assistant().then(|| turn_id.to_owned());
    let queue = |record| shelf.queue(op, Queued { record, since, answers: answers.clone() });
    let messages = write::screen(op, std::slice::from_ref(half)).await?;
    if needs_job(op) {
        for message in messages {
            shelf.holds_jobs.set(shelf.holds_jobs.get() || message.is_user());
            queue(Rc::new(StoredJob::half(turn_id, scope, message, op.now())).into_record());
        }
        return Ok(());
    }
    let distilled = write::distill(op, shelf, scope, &messages).await?;
    for (proposal, order) in distilled.proposals.into_iter().zip(next_order..) {
        queue(Rc::new(StoredMemory { order, ..proposal.stored }).into_record());
    }
    Captured { memories: Vec::new(), skipped: distilled.skipped }.trace(op, &shelf.key);
    Ok(())
}
