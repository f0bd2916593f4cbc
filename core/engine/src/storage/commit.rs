//! Turns drafts into commits, and applies commits to the cache.

use carryover_model::Result;
use carryover_model::store::{Commit, Head, Row};
use carryover_text::Timestamp;

use super::draft::Changes;
use super::expire::{NEVER, schedule};
use super::{CachedScope, Draft, Record, State};

/// A cold turn reads null rows, and a sweep makes other instances read the scope again. So they are swept once there
/// are this many, and half as many as memories.
const SWEEP_ROWS: usize = 100;

/// A commit, less its values, to apply to the cache once the store has taken it.
pub struct Prepared {
    expected: u64,
    head: Head,
    changes: Changes,
    sizes: Vec<usize>,
    dropped_segments: Vec<String>,
}

impl CachedScope {
    /// What to commit for the changes that `change` drafts, unless there are none.
    /// `selects` tells whether the store can make use of derived rows.
    pub fn prepare(
        &self,
        now: Timestamp,
        selects: bool,
        change: impl FnOnce(&mut Draft) -> Result<()>,
    ) -> Result<Option<(Commit, Prepared)>> {
        let state = self.state();
        let mut draft = Draft::new(&state, now);
        change(&mut draft)?;
        let tidies = state.is_expiry_due(now) && !draft.is_wipe;
        if draft.changes.is_empty() && !tidies && !draft.sweeps {
            return Ok(None);
        }
        let due_at = schedule(&mut draft, tidies);
        draft.update_derived(selects);

        // The key of a null row may hold a digest of erased text.
        let is_after_wipe = state.meta.wiped.is_some_and(|wiped| wiped.version > state.head.swept);
        let sweep = is_after_wipe
            || draft.sweeps
            || state.deleted_rows > if tidies { 0 } else { SWEEP_ROWS.max(state.memories.count() / 2) };
        let Draft { changes, segments, erase, is_at_rest, .. } = draft;
        let dropped = segments.iter().filter(|(_, value)| value.is_none());
        let dropped_segments = dropped.map(|(key, _)| key.clone()).collect();
        let encoded = changes.iter().map(|(key, record)| (key.clone(), record.as_ref().map(Record::encode)));
        let numbered = encoded.chain(segments).zip(state.version + 1..);
        let rows: Vec<Row> = numbered.map(|((key, value), version)| Row { key, version, value }).collect();
        let head = Head {
            version: state.version + rows.len() as u64,
            swept: if sweep { state.version } else { state.head.swept },
            due_at: if is_at_rest { Some(NEVER) } else { due_at.map(|at| at.0) },
        };
        let (expected, erase) = (state.version, erase || is_after_wipe);
        let sizes = rows.iter().map(|row| row.value.as_ref().map_or(0, String::len)).collect();
        let commit = Commit { scope: self.key.clone(), expected, head, rows, sweep, erase };
        Ok(Some((commit, Prepared { expected, head, changes, sizes, dropped_segments })))
    }
}

impl State {
    /// Applies a commit that the store took.
    pub fn committed(&mut self, Prepared { expected, head, changes, sizes, dropped_segments }: Prepared) {
        // Otherwise a concurrent read has already fetched these rows, or will.
        if self.version != expected {
            return;
        }
        self.adopt(head);
        self.version = head.version;
        for (((key, record), size), version) in changes.into_iter().zip(sizes).zip(expected + 1..) {
            if self.coverage.has(&key) {
                self.apply(&key, version, record, size);
            }
        }
        self.segment_keys.retain(|key| !dropped_segments.contains(key));
    }
}
