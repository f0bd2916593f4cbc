//! Deletes what has outlived its use, and tells when a scope next needs attention.

use carryover_text::Timestamp;
use carryover_text::time::DAY;
use rustc_hash::FxHashSet;

use super::record::FORMAT;
use super::{Draft, Meta, Record, State, StoredJob, StoredMemory, Turn, Withdrawn};

/// The `dueAt` of a scope that was wiped and not written since, by which a list can pass over it.
/// It is the largest integer that JavaScript holds exactly.
pub const NEVER: i64 = (1 << 53) - 1;

/// Deleting reads the whole scope, so it is done at most this often. What has expired is out of sight at once.
const TIDY_EVERY: i64 = DAY;

impl Meta {
    fn next_tidy(&self) -> Option<Timestamp> {
        let earliest = self.tidied_at.map(|at| at + TIDY_EVERY);
        self.expiry_at.map(|at| at.max(earliest.unwrap_or(at)))
    }
}

impl State {
    /// Whether a job may be due.
    pub fn has_work_due(&self, now: Timestamp) -> bool {
        self.head.due_at.is_some_and(|due| due <= now.0)
    }

    pub fn is_expiry_due(&self, now: Timestamp) -> bool {
        // Format 1 has only the head to tell.
        let due =
            if self.meta.format < FORMAT { self.head.due_at.map(Timestamp) } else { self.meta.next_tidy() };
        due.is_some_and(|due| due <= now)
    }
}

/// Deletes what has expired if the draft `tidies`, for which every part must be loaded. Gives the head's `dueAt`.
pub(super) fn schedule(draft: &mut Draft, tidies: bool) -> Option<Timestamp> {
    let (state, mut meta) = (draft.state, draft.meta());
    let known = meta.expiry_at;
    if tidies {
        (meta.expiry_at, meta.tidied_at) = (expire(draft), Some(draft.now));
    } else if meta.format < FORMAT {
        meta.expiry_at = state.head.due_at.map(Timestamp);
    }
    let written = draft.changes.values().flatten().filter_map(Record::expires_at);
    meta.expiry_at = written.chain(meta.expiry_at).min();
    if tidies || draft.sweeps || !state.exists() || meta.format < FORMAT || meta.expiry_at != known {
        draft.put(Meta { format: FORMAT, ..meta.clone() });
    }
    let jobs = draft.all::<StoredJob>().into_iter().filter_map(|stored| stored.job.due_at);
    let remote = draft.all::<Withdrawn>().into_iter().filter(|it| it.is_remote).filter_map(|it| it.due_at());
    jobs.chain(remote).chain(meta.next_tidy()).min()
}

/// Adds the deletions that are due to a draft, and tells when anything next expires.
fn expire(draft: &mut Draft) -> Option<Timestamp> {
    let now = draft.now;
    let mut upcoming = Vec::new();
    if let Some(earliest) = draft.state.memories.earliest_expiry() {
        for stored in draft.state.memories.expired(now) {
            if draft.get::<StoredMemory>(&stored.memory.id).is_some_and(|current| current.is_expired(now)) {
                draft.delete::<StoredMemory>(&stored.memory.id);
            }
        }
        // If some have just expired, the next tidy finds out when the others do.
        upcoming.push(earliest);
    }
    blank_blocks(draft);

    // A conversation that goes on keeps the blocks of its first turns, however old they are.
    let turns = draft.all::<Turn>();
    let going_on = turns.iter().filter(|turn| !turn.is_idle(now));
    let carried: FxHashSet<_> = going_on.flat_map(|turn| &turn.carried).map(|(_, id)| id).collect();
    for record in draft.records("") {
        match (record.expires_at(), &record) {
            (None, _) => {}
            (Some(due), _) if due > now => upcoming.push(due),
            (_, Record::Turn(turn)) if carried.contains(&turn.id) => {}
            _ => draft.delete_key(record.key()),
        }
    }
    draft.erase |= draft.changes.values().any(Option::is_none);
    upcoming.into_iter().min()
}

/// Empties every recorded block that holds a copy of something buried or expired.
pub fn blank_blocks(draft: &mut Draft) {
    for turn in draft.all::<Turn>() {
        if turn.block.as_ref().is_some_and(|block| !block.is_intact(draft.now, |it| draft.is_gone(it))) {
            draft.put(Turn::clone(&turn).erased());
        }
    }
}
