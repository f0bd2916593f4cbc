//! Turns drafts into commits, and applies commits and pages to the cache.

use carryover_model::store::{Commit, Head, Page, Row};
use carryover_model::{Error, ErrorCode, Result};
use carryover_text::Timestamp;

use super::draft::Changes;
use super::expire::expire;
use super::{CachedScope, Draft, Record, State};

/// Null rows are swept once there are this many, and more of them than live rows.
const SWEEP_ROWS: usize = 500;

impl CachedScope {
    /// What to commit for the changes that `change` drafts, unless there are none.
    pub fn prepare(
        &self,
        now: Timestamp,
        change: impl FnOnce(&mut Draft) -> Result<()>,
    ) -> Result<Option<(Commit, Changes)>> {
        let state = self.state();
        let mut draft = Draft::new(&state, now);
        change(&mut draft)?;

        let known_due = state.head.due_at.map(Timestamp);
        let due = if state.has_work_due(now) { expire(&mut draft) } else { known_due };
        if due != known_due || (!state.exists() && !draft.changes.is_empty()) {
            draft.touch_meta();
        }
        if draft.changes.is_empty() {
            return Ok(None);
        }

        let mut rows = Vec::with_capacity(draft.changes.len());
        for ((key, record), version) in draft.changes.iter().zip(state.version + 1..) {
            rows.push(Row { key: key.clone(), version, value: record.as_ref().map(Record::encode) });
        }
        let sweep = state.deleted_rows > SWEEP_ROWS.max(state.live_rows());
        let head = Head {
            version: state.version + rows.len() as u64,
            swept: if sweep { state.version } else { state.head.swept },
            due_at: draft
                .changes
                .values()
                .filter_map(|it| it.as_ref()?.due_at())
                .chain(due)
                .min()
                .map(|at| at.0),
        };
        let commit = Commit {
            scope: self.key.clone(),
            expected: state.version,
            head,
            rows,
            sweep,
            erase: draft.erase,
        };
        Ok(Some((commit, draft.changes)))
    }
}

impl State {
    /// Applies the answer to a read from `since`, and tells whether that was the last page.
    pub fn absorb(&mut self, since: u64, page: &Page) -> Result<bool> {
        let (head, rows) = (page.head, page.all_rows());
        let newest = rows.iter().try_fold(since, |last, row| (row.version > last).then_some(row.version));
        let Some(newest) = newest.filter(|&newest| rows.is_empty() || newest <= head.version) else {
            return Err(Error::new(ErrorCode::StoreFailed, "The store gave rows out of version order."));
        };
        let replaced = head.version < since;
        let missed_deletions = head.swept > self.head.swept && head.swept > self.version && self.exists();
        if replaced || missed_deletions {
            *self = Self::new(self.memories.table());
        }
        if self.version < since {
            return Ok(false);
        }

        // A store may give fewer rows than it was asked for, so only an empty page says that there are no more.
        let reached = if rows.is_empty() { head.version } else { newest };
        if head.version >= self.head.version {
            self.adopt(head);
        }
        for row in rows {
            // A slow read may repeat what a faster one has applied.
            if row.version > self.version {
                self.apply_row(row.key, row.value);
            }
        }
        self.version = self.version.max(reached);
        Ok(self.version >= self.head.version)
    }

    /// Applies a commit that the store took, with the size of each of its rows.
    pub fn committed(&mut self, expected: u64, head: Head, changes: Changes, sizes: Vec<usize>) {
        // Otherwise a concurrent read has already fetched these rows, or will.
        if self.version == expected {
            self.adopt(head);
            self.version = head.version;
            for ((key, record), size) in changes.into_iter().zip(sizes) {
                self.apply(&key, record, size);
            }
        }
    }

    fn adopt(&mut self, head: Head) {
        if head.swept > self.head.swept {
            self.deleted_rows = 0;
        }
        self.head = head;
    }
}
