//! Keeps a shelf in step with the store: paged reads, and commits that compare and swap.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;

use super::draft::Changes;
use super::{Commit, Draft, Head, Page, Read, Record, Row, Shelf, State};
use crate::api::Capability;
use crate::lean::Listed;
use crate::runtime::{Op, ask};
use crate::{Error, ErrorCode, Result, Timestamp, write};

const PAGE_ROWS: u32 = 5000;
/// Null rows are swept once there are this many, and more of them than live rows.
const SWEEP_ROWS: usize = 500;
const MOST_ATTEMPTS: u32 = 1000;

type Change<'a> = dyn FnMut(&mut Draft) -> Result<()> + 'a;

impl Shelf {
    /// Applies whatever the store has that the cache lacks.
    pub async fn load(&self, op: &Op) -> Result<()> {
        self.catch_up(op).await?;
        self.state().check_readable()
    }

    /// Commits what `change` drafts. It runs again on fresh state whenever another writer got in first.
    pub fn transact<'a, T: 'a>(
        &'a self,
        op: &'a Op,
        mut change: impl FnMut(&mut Draft) -> Result<T> + 'a,
    ) -> impl Future<Output = Result<T>> {
        // The outcome goes round by a cell, so that the wasm has one state machine for all the callers.
        let outcome = Rc::new(Cell::new(None));
        let slot = Rc::clone(&outcome);
        let mut flow =
            self.transact_boxed(op, Box::new(move |draft| change(draft).map(|it| slot.set(Some(it)))));
        poll_fn(move |context| {
            flow.as_mut().poll(context).map(|done| done.and_then(|()| outcome.take().ok_or_else(busy)))
        })
    }

    fn transact_boxed<'a>(
        &'a self,
        op: &'a Op,
        mut change: Box<Change<'a>>,
    ) -> Pin<Box<impl Future<Output = Result<()>>>> {
        Box::pin(async move {
            let mut checked = |draft: &mut Draft| draft.state.check_readable().and_then(|()| change(draft));
            self.transact_unchecked(op, &mut checked).await
        })
    }

    /// Like [`Self::transact`], even if some rows cannot be read.
    pub async fn transact_unchecked(&self, op: &Op, change: &mut Change<'_>) -> Result<()> {
        let patience = op.time_left();
        let mut give_up_at = op.now() + patience;
        let mut lease = None;
        for attempt in 0..MOST_ATTEMPTS {
            if lease.is_none() {
                lease = self.writing.take(op.now(), op.config().timeout());
                if lease.is_some() {
                    give_up_at = op.now() + patience;
                }
            }
            let last_chance = op.now() >= give_up_at || attempt + 1 == MOST_ATTEMPTS;
            if (lease.is_some() || last_chance) && self.attempt(op, change).await? {
                return Ok(());
            }
            if last_chance {
                break;
            }
            op.sleep(1 + (op.random() % (2 << attempt.min(5))) as u32).await;
        }
        Err(busy())
    }

    async fn catch_up(&self, op: &Op) -> Result<()> {
        while op.has(Capability::Store) {
            let since = self.state().version;
            let page = ask!(op, Read(Read { scope: self.key.clone(), since, limit: PAGE_ROWS })).await?;
            if self.state.borrow_mut().absorb(since, &page)? {
                break;
            }
        }
        Ok(())
    }

    async fn attempt(&self, op: &Op, change: &mut Change<'_>) -> Result<bool> {
        self.catch_up(op).await?;
        let Some((commit, changes)) = self.prepare(op.now(), change)? else { return Ok(true) };
        let Commit { expected, head, .. } = commit;
        let sizes: Vec<usize> =
            commit.rows.iter().map(|row| row.value.as_ref().map_or(0, String::len)).list();
        if op.has(Capability::Store) {
            // A large batch gets a further millisecond for each row.
            let op = op.within(op.time_left() + sizes.len() as i64);
            if !ask!(op, Commit(commit)).await? {
                return Ok(false);
            }
        }
        let mut state = self.state.borrow_mut();
        // Otherwise a concurrent read has already fetched these rows, or will.
        if state.version == expected {
            state.adopt(head);
            state.version = head.version;
            for ((key, record), size) in changes.list.into_iter().zip(sizes) {
                state.apply(&key, record, size);
            }
        }
        Ok(true)
    }

    fn prepare(&self, now: Timestamp, change: &mut Change<'_>) -> Result<Option<(Commit, Changes)>> {
        let state = self.state();
        let mut draft = Draft::new(&state, now);
        change(&mut draft)?;

        let known_due = state.head.due_at.map(Timestamp);
        let due = if state.has_work_due(now) { write::expire(&mut draft) } else { known_due };
        if due != known_due || (!state.exists() && !draft.changes.list.is_empty()) {
            draft.touch_meta();
        }
        if draft.changes.list.is_empty() {
            return Ok(None);
        }

        let mut rows = Vec::with_capacity(draft.changes.list.len());
        for ((key, record), version) in draft.changes.list.iter().zip(state.version + 1..) {
            rows.push(Row { key: key.clone(), version, value: record.as_ref().map(Record::encode) });
        }
        let sweep = state.deleted_rows > SWEEP_ROWS.max(state.live_rows());
        let head = Head {
            version: state.version + rows.len() as u64,
            swept: if sweep { state.version } else { state.head.swept },
            due_at: draft
                .changes
                .list
                .iter()
                .filter_map(|(_, it)| it.as_ref()?.due_at())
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
    fn absorb(&mut self, since: u64, page: &Page) -> Result<bool> {
        let (head, rows) = (page.head, page.all_rows());
        let newest = rows.iter().try_fold(since, |last, row| (row.version > last).then_some(row.version));
        let Some(newest) = newest.filter(|&newest| rows.is_empty() || newest <= head.version) else {
            return Err(Error::new(ErrorCode::StoreFailed, "The store gave rows out of version order."));
        };
        let replaced = head.version < since;
        let missed_deletions = head.swept > self.head.swept && head.swept > self.version && self.exists();
        if replaced || missed_deletions {
            *self = Self::default();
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

    fn adopt(&mut self, head: Head) {
        if head.swept > self.head.swept {
            self.deleted_rows = 0;
        }
        self.head = head;
    }
}

fn busy() -> Error {
    Error::new(ErrorCode::StoreFailed, "The store stayed busy with other writers.")
}
