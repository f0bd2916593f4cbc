//! Queues the two halves of a turn, each once, off the response path.

use std::rc::Rc;

use carryover_model::api::{Captured, Message, Scope};
use carryover_model::conversation::{Answer, Conversation, Ending, Position};
use carryover_model::frame::without_blocks;
use carryover_model::{Error, ErrorCode, Result};
use carryover_text::Digest;
use carryover_text::time::LocalTime;

use super::trail::Trail;
use crate::hearing::{self, Hearing, Lead, Spoken};
use crate::runtime::Op;
use crate::storage::{
    Backdrop, CachedScope, Kept, Outline, Queued, Since, StoredJob, StoredMemory, Turn, session_mark,
};
use crate::write::{self, upkeep};

/// One half of a turn, and what is needed to read it.
pub type Half = (Vec<Message>, Backdrop);

/// The outline of a message of the user's half. `id` is any id of its conversation.
pub fn outline(conversation: &Conversation, id: Option<Digest>, spoken: &Spoken) -> Outline {
    let before = spoken.exchange.checked_sub(1).and_then(|at| conversation.exchanges.get(at));
    let answer = before.map_or(&conversation.greeting, |exchange| &exchange.answer);
    Outline::new(id, spoken.exchange, answer, &spoken.message.content)
}

/// The user's half, with as much of what led up to it as may be kept.
pub fn user_half(
    cached: &CachedScope,
    (hearing, trail): (&Hearing, &Trail),
    outlines: Vec<Outline>,
    since: Since,
    (at, subject): (LocalTime, Option<&str>),
) -> Result<Half> {
    let state = cached.state();
    let is_clear = |lead: &Lead| {
        let record = trail.records.get(lead.exchange).and_then(Option::as_ref);
        record.map_or(state.meta.wiped.is_none(), |turn| {
            turn.capture && !turn.said.iter().any(|&it| state.is_gone(it))
        })
    };
    let clear = hearing.context.rsplit(|lead| !is_clear(lead)).next().unwrap_or_default();
    let mut earlier: Vec<Message> =
        clear.iter().flat_map(|it| [it.said.clone(), it.answer.clone()]).collect();
    if hearing.half.first().is_some_and(|first| first.exchange == 0) {
        earlier.push(hearing::message("assistant", &hearing.conversation.greeting));
    }
    earlier.retain(|message| !message.content.is_empty());

    let mut messages: Vec<Message> = hearing.half.iter().map(|spoken| spoken.message.clone()).collect();
    for message in &mut messages {
        message.content = message.content.trim().replace("\r\n", "\n");
        message.at = Some(at);
    }
    for message in messages.iter_mut().chain(&mut earlier).filter(|message| message.is_user()) {
        message.subject = write::checked_subject(message.subject.as_deref().or(subject))?;
    }
    let setting = clear.first().map_or(hearing.before, |lead| lead.setting);
    Ok((messages, Backdrop { earlier, setting, outlines, private: Vec::new(), since }))
}

pub fn queue_user_half(op: &Op, cached: &Rc<CachedScope>, scope: &Scope, turn_id: &str, half: Half) {
    let (cached, scope, turn_id) = (Rc::clone(cached), scope.clone(), turn_id.to_owned());
    op.later(async move |op| queue_half(op, &cached, &scope, &turn_id, half).await);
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
        cached.load_parts(op, &[Turn::part(turn_id)]).await?;
    }
    let Some(mut turn) = recorded().map(Rc::unwrap_or_clone) else {
        let is_erased = |id| cached.state().is_gone(session_mark(id));
        let was_wiped =
            cached.state().meta.wiped.is_some() || scope.session_id.as_deref().is_some_and(is_erased);
        return if was_wiped {
            Ok(())
        } else {
            Err(Error::new(ErrorCode::NotFound, "No turn has this `turnId`."))
        };
    };
    turn.add_marks(&answer.marks);
    turn.finished |= answer.ending == Ending::Final;
    if answer.is_unedited {
        // The next request must extend the one that was really sent.
        (turn.block, turn.erased, turn.carried, turn.gaps) = Default::default();
    }
    repaired.inspect(|&until| turn.drop_thinking(0, until));
    let since = turn.since.unwrap_or_else(|| Since::read(&cached.state()));
    let (is_over, is_kept) = (turn.capture && answer.ending != Ending::ToolCalls, turn.keeps_answer);
    cached.queue(op, Rc::new(Turn { used_at: op.now(), ..turn }).into_record(), since);
    upkeep::after_turn(op, &cached);

    // A failed call has no text, and only lets the user's half go on without it.
    let text = if answer.ending == Ending::Final && is_kept { answer.text.as_str() } else { "" };
    if is_over && (needs_job(op) || (op.config().keeps_assistant_text() && !text.is_empty())) {
        let at = Some(LocalTime { instant: op.started_at(), offset_minutes: None });
        let message = Message { at, ..hearing::message("assistant", without_blocks(text).trim()) };
        queue_half(op, &cached, scope, turn_id, (vec![message], Backdrop { since, ..Backdrop::default() }))
            .await?;
    }
    Ok(())
}

/// A write that needs the network is stored before it is tried.
fn needs_job(op: &Op) -> bool {
    op.config().has_extractor() || op.home().extracts()
}

/// Without hooks this has no effect to wait for, so the very next recall sees the result.
async fn queue_half(op: &Op, cached: &CachedScope, scope: &Scope, turn_id: &str, half: Half) -> Result<()> {
    let ((mut messages, mut backdrop), next_order) = (half, cached.next_queued_order());
    let (since, is_answer) = (backdrop.since, messages.iter().any(Message::is_assistant));
    let queue = |record| cached.push(op, Queued { record, since, is_answer });
    write::mask_messages(op, messages.iter_mut().chain(&mut backdrop.earlier).collect()).await?;
    if needs_job(op) {
        cached.holds_jobs.set(cached.holds_jobs.get() || !is_answer);
        queue(Rc::new(StoredJob::half(turn_id, scope, (messages, backdrop), op.now())).into_record());
        return Ok(());
    }
    let distilled = write::distill(op, cached, scope, (&messages, &backdrop)).await?;
    distilled.withdrawals.into_iter().for_each(|withdrawn| queue(Rc::new(withdrawn).into_record()));
    for (proposal, order) in distilled.proposals.into_iter().zip(next_order..) {
        queue(Rc::new(StoredMemory { order, ..proposal.stored }).into_record());
    }
    op.trace_capture(&cached.key, &Captured { skipped: distilled.skipped, ..Captured::default() });
    Ok(())
}
