//! Deletes what has outlived its use.

use super::erase::blank_blocks;
use crate::Timestamp;
use crate::lean::{List, Places};
use crate::storage::{Draft, Record, StoredMemory};
use crate::turn::Turn;

/// Adds the deletions that are due to a draft, and tells when anything is next due.
pub fn expire(draft: &mut Draft) -> Option<Timestamp> {
    let now = draft.now;
    let mut upcoming = Vec::new();
    for stored in draft.state.memories.iter() {
        if !stored.is_expired(now) {
            upcoming.add_all(stored.memory.expires_at);
        } else if draft.get::<StoredMemory>(&stored.memory.id).is_some_and(|current| current.is_expired(now))
        {
            draft.delete::<StoredMemory>(&stored.memory.id);
            draft.erase = true;
        }
    }
    blank_blocks(draft);

    // A conversation that goes on keeps the blocks of its first turns, however old they are.
    let mut carried = Places::default();
    for turn in draft.all::<Turn>() {
        for (_, id) in turn.carried.iter().filter(|_| !turn.is_idle(now)) {
            carried.of(id);
        }
    }
    for record in draft.records("") {
        let Some(due) = record.due_at() else { continue };
        match &record {
            _ if due > now => upcoming.push(due),
            Record::Job(stored) if stored.job.due_at.is_some() => upcoming.push(due),
            Record::Turn(turn) if carried.get(&turn.id).is_some() => {}
            _ => draft.delete_key(record.key()),
        }
    }
    upcoming.into_iter().min()
}
