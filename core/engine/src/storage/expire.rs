//! Deletes what has outlived its use.

use carryover_text::Timestamp;
use rustc_hash::FxHashSet;

use super::{Draft, Record, StoredMemory, Turn};

/// Adds the deletions that are due to a draft, and tells when anything is next due.
pub fn expire(draft: &mut Draft) -> Option<Timestamp> {
    let now = draft.now;
    let mut upcoming = Vec::new();
    for stored in draft.state.memories.iter() {
        if !stored.is_expired(now) {
            upcoming.extend(stored.memory.expires_at);
        } else if draft.get::<StoredMemory>(&stored.memory.id).is_some_and(|current| current.is_expired(now))
        {
            draft.delete::<StoredMemory>(&stored.memory.id);
            draft.erase = true;
        }
    }
    blank_blocks(draft);

    // A conversation that goes on keeps the blocks of its first turns, however old they are.
    let turns = draft.all::<Turn>();
    let going_on = turns.iter().filter(|turn| !turn.is_idle(now));
    let carried: FxHashSet<_> = going_on.flat_map(|turn| &turn.carried).map(|(_, id)| id).collect();
    for record in draft.records("") {
        let Some(due) = record.due_at() else { continue };
        match &record {
            _ if due > now => upcoming.push(due),
            Record::Job(stored) if stored.job.due_at.is_some() => upcoming.push(due),
            Record::Turn(turn) if carried.contains(&turn.id) => {}
            _ => draft.delete_key(record.key()),
        }
    }
    upcoming.into_iter().min()
}

/// Empties every recorded block that shows something buried or expired.
pub fn blank_blocks(draft: &mut Draft) {
    for turn in draft.all::<Turn>() {
        if turn.block.as_ref().is_some_and(|block| !block.is_intact(draft.now, |it| draft.is_gone(it))) {
            draft.put(Turn::clone(&turn).erased());
        }
    }
}
