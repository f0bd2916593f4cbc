//! What happens after the caller has an answer.

use std::rc::Rc;

use carryover_model::Result;

use crate::runtime::Op;
use crate::storage::CachedScope;
use crate::{hooks, write};

/// Enough for the turn's own job and a few retries, within what a platform allows after a response.
const JOBS_PER_TURN: usize = 5;

/// Saves what a turn queued, and retries what is due.
pub fn after_turn(op: &Op, cached: &Rc<CachedScope>) {
    let cached = Rc::clone(cached);
    op.later(async move |op| {
        op.sleep(0).await;
        tend(op, &cached, JOBS_PER_TURN).await
    });
}

/// Failures are reported and not returned, since a handler that awaits this must not lose its response.
pub async fn flush(op: &Op, (): &()) -> Result<()> {
    op.home().flush(op).await;
    for key in op.cache().unsaved() {
        let cached = op.cache().scope(&key);
        let flushing = async {
            if cached.holds_jobs.get() {
                cached.settle(op).await?;
                write::release_held_jobs(op, &cached).await?;
                cached.holds_jobs.set(false);
            }
            tend(op, &cached, usize::MAX).await
        };
        op.or_report(flushing.await);
    }
    Ok(())
}

async fn tend(op: &Op, cached: &CachedScope, most_jobs: usize) -> Result<()> {
    cached.settle(op).await?;
    write::run_due_jobs(op, cached, most_jobs).await?;
    if cached.holds_jobs.get() {
        cached.holds_jobs.set(cached.has_held_jobs());
    }
    hooks::embed_backlog(op, cached).await
}
