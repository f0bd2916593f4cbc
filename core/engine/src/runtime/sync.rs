//! Keeps a cached scope in step with the store: paged reads, and commits that compare and swap.

use carryover_model::api::Capability;
use carryover_model::store::{Commit, Read};
use carryover_model::{Error, ErrorCode, Result};

use super::{Op, ask};
use crate::storage::{CachedScope, Draft};

const PAGE_ROWS: u32 = 5000;
const MOST_ATTEMPTS: u32 = 1000;

type Change<'a> = dyn FnMut(&mut Draft) -> Result<()> + 'a;

impl CachedScope {
    /// Applies whatever the store has that the cache lacks.
    pub async fn load(&self, op: &Op) -> Result<()> {
        self.catch_up(op).await?;
        self.state().check_readable()
    }

    /// Commits what `change` drafts. It runs again on fresh state whenever another writer got in first.
    pub async fn transact<T>(&self, op: &Op, mut change: impl FnMut(&mut Draft) -> Result<T>) -> Result<T> {
        let mut outcome = Err(busy());
        let mut checked = |draft: &mut Draft| {
            draft.state.check_readable()?;
            outcome = Ok(change(draft)?);
            Ok(())
        };
        self.transact_unchecked(op, &mut checked).await?;
        outcome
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
            commit.rows.iter().map(|row| row.value.as_ref().map_or(0, String::len)).collect();
        if op.has(Capability::Store) {
            // A large batch gets a further millisecond for each row.
            let op = op.within(op.time_left() + sizes.len() as i64);
            if !ask!(op, Commit(commit)).await? {
                return Ok(false);
            }
        }
        self.state.borrow_mut().committed(expected, head, changes, sizes);
        Ok(true)
    }
}

fn busy() -> Error {
    Error::new(ErrorCode::StoreFailed, "The store stayed busy with other writers.")
}
