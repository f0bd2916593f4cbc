//! What happens after the caller has an answer.

use std::rc::Rc;

use crate::runtime::Op;
use crate::storage::Shelf;
use crate::{Result, remote, write};

/// Enough for the turn's own job and a few retries, within what a platform allows after a response.
const JOBS_PER_TURN: usize = 5;

/// Saves what a turn queued, and retries what is due.
pub fn after_turn(op: &Op, shelf: &Rc<Shelf>) {
    let shelf = Rc::clone(shelf);
    op.later(async move |op| {
        op.sleep(0).await;
        tend(op, &shelf, JOBS_PER_TURN).await
    });
}

/// Failures are reported and not returned, since a handler that awaits this must not lose its response.
pub async fn flush(op: &Op, (): &()) -> Result<()> {
    remote::flush(op).await;
    for key in op.cache().unsaved() {
        let shelf = op.cache().shelf(&key);
        let flushing = async {
            if shelf.holds_jobs.get() {
                shelf.settle(op).await?;
                write::release_held_jobs(op, &shelf).await?;
                shelf.holds_jobs.set(false);
            }
            tend(op, &shelf, usize::MAX).await
        };
        op.or_report(flushing.await);
    }
    Ok(())
}

async fn tend(op: &Op, shelf: &Shelf, most_jobs: usize) -> Result<()> {
    shelf.settle(op).await?;
    write::run_due_jobs(op, shelf, most_jobs).await?;
    if shelf.holds_jobs.get() {
        shelf.holds_jobs.set(shelf.has_held_jobs());
    }
    write::embed_backlog(op, shelf).await
}
