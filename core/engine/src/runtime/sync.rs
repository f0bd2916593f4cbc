//! Keeps a cached scope in step with the store: paged reads, and commits that compare and swap.

use carryover_model::api::Capability;
use carryover_model::store::{Read, Select};
use carryover_model::{Error, ErrorCode, Result};

use super::{Op, ask};
use crate::storage::{CachedScope, Draft, EVERYTHING, MEMORIES, everything};

const MOST_ATTEMPTS: u32 = 1000;
/// How many milliseconds pass between looks at whether another operation has read the memories.
const SHARING_POLL: u32 = 5;

type Change<'a> = dyn FnMut(&mut Draft) -> Result<()> + 'a;

impl CachedScope {
    /// Applies whatever the store has that the cache lacks, memories included.
    pub async fn load(&self, op: &Op) -> Result<()> {
        self.load_parts(op, &[MEMORIES.to_owned()]).await
    }

    /// The same for the rows that are always read, and for these parts.
    pub async fn load_parts(&self, op: &Op, parts: &[String]) -> Result<()> {
        self.catch_up(op, parts).await?;
        self.state().check_readable()
    }

    /// Commits what `change` drafts. It runs again on fresh state whenever another writer got in first.
    pub fn transact<T>(
        &self,
        op: &Op,
        change: impl FnMut(&mut Draft) -> Result<T>,
    ) -> impl Future<Output = Result<T>> {
        self.transact_on(op, &[], change)
    }

    /// The same, for a change that reads these parts besides the memories.
    pub async fn transact_on<T>(
        &self,
        op: &Op,
        parts: &[String],
        mut change: impl FnMut(&mut Draft) -> Result<T>,
    ) -> Result<T> {
        let mut outcome = None;
        let mut checked = |draft: &mut Draft| {
            draft.state.check_readable()?;
            outcome = Some(change(draft)?);
            Ok(())
        };
        self.transact_unchecked(op, parts, &mut checked).await?;
        outcome.ok_or_else(busy)
    }

    /// Like [`Self::transact_on`], even if some rows cannot be read.
    pub async fn transact_unchecked(&self, op: &Op, parts: &[String], change: &mut Change<'_>) -> Result<()> {
        let parts = [&[MEMORIES.to_owned()], parts].concat();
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
            if (lease.is_some() || last_chance) && self.attempt(op, &parts, change).await? {
                return Ok(());
            }
            if last_chance {
                break;
            }
            op.sleep(1 + (op.random() % (2 << attempt.min(5))) as u32).await;
        }
        Err(busy())
    }

    async fn catch_up(&self, op: &Op, parts: &[String]) -> Result<()> {
        let (parts, selects): (&Vec<&str>, _) =
            (&parts.iter().map(String::as_str).collect(), op.has(Capability::Select));
        if !op.has(Capability::Store) {
            self.state.borrow_mut().stand_alone();
            return Ok(());
        }
        let (mut is_current, mut lease) = (false, None);
        while !(is_current && self.state().has_parts(parts)) {
            let needs_memories = parts.contains(&MEMORIES) && self.state().lacks_only_memories();
            if needs_memories && lease.is_none() && op.time_left() > 0 {
                lease = self.loading.take(op.now(), op.time_left().min(op.config().timeout()));
                if lease.is_none() {
                    op.sleep(SHARING_POLL).await;
                    continue;
                }
            }
            let reading = self.state.borrow_mut().next_reading(parts, selects);
            let (scope, limit) = (self.key.clone(), reading.limit);
            let page = if selects {
                ask!(op, Select(Select { scope, ranges: reading.ranges.clone(), limit })).await?
            } else {
                ask!(op, Read(Read { scope, since: reading.since, limit })).await?
            };
            is_current = self.state.borrow_mut().absorb(&reading, &page, selects)?;
        }
        Ok(())
    }

    async fn attempt(&self, op: &Op, parts: &[String], change: &mut Change<'_>) -> Result<bool> {
        self.catch_up(op, parts).await?;
        if self.state().is_expiry_due(op.now()) && !self.state().has_parts(&EVERYTHING) {
            self.catch_up(op, &everything()).await?;
        }
        let Some((commit, prepared)) = self.prepare(op.now(), op.has(Capability::Select), change)? else {
            return Ok(true);
        };
        if op.has(Capability::Store) {
            // A large batch gets a further millisecond for each row.
            let op = op.within(op.time_left() + commit.rows.len() as i64);
            if !ask!(op, Commit(commit)).await? {
                return Ok(false);
            }
        }
        self.state.borrow_mut().committed(prepared);
        Ok(true)
    }
}

fn busy() -> Error {
    Error::new(ErrorCode::StoreFailed, "The store stayed busy with other writers.")
}
