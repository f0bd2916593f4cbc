//! What a turn takes back: the memories that the user asks to forget, and those of a message that they have edited.

use std::rc::Rc;

use carryover_model::Result;
use carryover_text::time::HOUR;
use carryover_text::{Digest, phrase};

use super::trail::Trail;
use crate::hearing::Hearing;
use crate::runtime::Op;
use crate::sort::sort_by;
use crate::storage::{CachedScope, Kept, Outcome, Since, StoredMemory, Tombstone, Turn, said};
use crate::write::{Earlier, withdraw};

/// Without an id, two conversations can open alike. A message is edited soon, and a new chat may come at any time.
const EDIT_WINDOW: i64 = HOUR;

/// Queues the withdrawals that the user's half asks for, and tells what came of it if it asks for any.
pub async fn requested(
    op: &Op,
    cached: &CachedScope,
    hearing: &Hearing,
    trail: &Trail,
    turn: &Turn,
) -> Result<Option<Outcome>> {
    if hearing.half.iter().all(|spoken| spoken.reading.forget.is_none()) {
        return Ok(None);
    }
    let since = turn.since.unwrap_or_default();
    let mut earlier = earlier_messages(hearing, trail);
    let mut outcome = None;
    for spoken in &hearing.half {
        let mark = said(&spoken.message.content);
        if let Some(request) = &spoken.reading.forget {
            let meant = withdraw::meant_by(op, cached, request, &earlier, Vec::new()).await?;
            let so_far = if let Some(Outcome::Withdrawn(count)) = outcome { Some(count) } else { None };
            outcome = match meant {
                Ok(meant) => {
                    queue(op, cached, &meant, since);
                    let done = withdraw::done(mark, turn.outline, since, op.now());
                    cached.queue(op, Rc::new(done).into_record(), since);
                    Some(Outcome::Withdrawn(so_far.unwrap_or(0) + meant.len() as u32))
                }
                Err(_) if request.is_doubtful() => outcome,
                Err(why) => Some(so_far.map_or(why, Outcome::Withdrawn)),
            };
        }
        earlier.push(mark);
    }
    Ok(outcome)
}

fn earlier_messages(hearing: &Hearing, trail: &Trail) -> Earlier {
    let recorded = |place: usize| trail.records.get(place)?.as_ref().map(|it| it.said.clone());
    let mut earlier = Earlier::of(hearing, |place| recorded(place).unwrap_or_default());
    // Of a history that the provider holds, only the last turn is known.
    let is_held = hearing.conversation.held_by.is_some();
    if is_held && let Some(anchor) = &trail.anchor {
        anchor.said.iter().for_each(|&message| earlier.push(message));
    }
    earlier.is_midway = is_held || trail.is_window(&hearing.conversation);
    earlier
}

/// If the user's message is an edit, queues the withdrawal of what only its old words taught.
pub async fn edited(
    op: &Op,
    cached: &CachedScope,
    hearing: &Hearing,
    trail: &Trail,
    turn: &Turn,
    has_id: bool,
) -> bool {
    let mut rivals: Vec<_> = trail.thread.iter().filter(|it| it.stem == turn.stem).collect();
    sort_by(&mut rivals, |it| [it.since.map_or(0, |since| since.version.cast_signed()), it.used_at.0]);
    let Some(old) = rivals.last().filter(|old| old.said != turn.said && !turn.said.is_empty()) else {
        return false;
    };
    let is_certain = has_id && turn.exchange > 0;
    // An app that sends no history puts every message first, so several that are no edits give it away.
    let sends_history = rivals.iter().filter(|it| !it.is_edit && it.take == 0).count() <= 1;
    let is_likely = sends_history && op.now() - old.used_at < EDIT_WINDOW;
    if !is_certain && !is_likely {
        return false;
    }

    let replaced: Vec<Digest> = old.said.iter().copied().filter(|it| !turn.said.contains(it)).collect();
    let mirror = op.or_report(op.home().mirror(op, cached, &replaced).await).flatten();
    let version = old.since.map_or(0, |since| since.version);
    let mut taught = withdraw::taught_by(mirror.as_ref().unwrap_or(cached), &replaced, version);
    let words = hearing.conversation.recent().0;
    if !is_certain && !taught.iter().any(|stored| shares_most_words(&stored.memory.text, words)) {
        return false;
    }
    let statements = || hearing.half.iter().flat_map(|spoken| spoken.reading.statements.iter().flatten());
    taught.retain(|stored| {
        let is_only_source =
            stored.sources.iter().all(|it| replaced.contains(it)) && stored.memory.also_taught_by.is_none();
        is_only_source && !statements().any(|it| it.text == stored.memory.text)
    });
    let since = turn.since.unwrap_or_default();
    queue(op, cached, &taught, since);
    // The old words may still be on their way through a job.
    for of in replaced {
        let tombstone = Tombstone { of, at: op.now(), version: since.version, outlines: Vec::new() };
        cached.queue(op, Rc::new(tombstone).into_record(), since);
    }
    true
}

fn shares_most_words(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| phrase::canonical(text).chars().collect::<Vec<_>>());
    // Runs of letters serve for scripts with no spaces too.
    let shared = old.windows(3).filter(|run| new.windows(3).any(|other| other == *run)).count();
    2 * shared >= old.len().saturating_sub(2).max(1)
}

fn queue(op: &Op, cached: &CachedScope, memories: &[Rc<StoredMemory>], since: Since) {
    for stored in memories {
        cached.queue(op, Rc::new(withdraw::record(op, stored)).into_record(), since);
    }
}
