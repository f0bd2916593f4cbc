//! What happens after the caller has an answer.

use std::rc::Rc;

use carryover_model::api::Capability;
use carryover_model::{Error, ErrorCode, Result};
use carryover_text::time::SECOND;

use crate::runtime::Op;
use crate::storage::{CachedScope, StoredJob, Withdrawn};
use crate::{hooks, write};

/// Enough for the turn's own job and a few retries, within what a platform allows after a response.
const JOBS_PER_TURN: usize = 5;
/// The milliseconds between tries at a refused write. They keep a finished script open for under seven seconds.
pub const RETRY_PAUSES: [u32; 5] = [150, 350, 750, 1500, 3750];
/// A store that hangs is not tried as often as one that refuses.
pub const RETRY_WINDOW: i64 = 10 * SECOND;
/// How many other scopes' refused writes a turn takes on, once the store is seen to work again.
const STALLED_PER_TURN: usize = 2;

/// Saves what a turn queued, and retries what is due.
pub fn after_turn(op: &Op, cached: &Rc<CachedScope>) {
    let cached = Rc::clone(cached);
    op.later(async move |op| {
        op.sleep(0).await;
        let is_tended = op.or_report(tend(op, &cached, JOBS_PER_TURN).await).is_some();
        if is_tended {
            let stalled = op.cache().unsaved().into_iter().filter(|other| other.is_stalled.get());
            for other in stalled.take(STALLED_PER_TURN) {
                other.is_stalled.set(other.settle(op).await.is_err());
            }
        }
        retry(op, &cached).await;
        Ok(())
    });
}

/// Sits out a short outage. Its first failure has been reported, and whatever is left waits for the next turn.
async fn retry(op: &Op, cached: &CachedScope) {
    let until = op.now() + RETRY_WINDOW;
    let is_owed = || {
        let is_retried =
            |it: &Rc<StoredJob>| it.job.attempts > 0 && it.job.due_at.is_some_and(|due| due < until);
        !cached.pending.borrow().is_empty()
            || cached.state().starting_with::<StoredJob>("").iter().any(is_retried)
    };
    if !op.has(Capability::Linger) || !is_owed() {
        return cached.is_stalled.set(!cached.pending.borrow().is_empty());
    }
    let Some(_lease) = cached.retrying.take(op.now(), RETRY_WINDOW) else { return };
    for pause in RETRY_PAUSES {
        if !is_owed() || op.now() >= until || !op.linger(pause).await {
            break;
        }
        if tend(op, cached, JOBS_PER_TURN)
            .await
            .is_err_and(|error| error.code == ErrorCode::UnsupportedFormat)
        {
            break;
        }
    }
    cached.is_stalled.set(!cached.pending.borrow().is_empty());
}

/// Failures are reported and not returned, since a handler that awaits this must not lose its response.
pub async fn flush(op: &Op, (): &()) -> Result<()> {
    save_all(op).await.into_iter().for_each(|error| op.report(error));
    // The caller waits out a hiccup, as it may be about to close the store.
    let (short, long) = RETRY_PAUSES.split_at(2);
    save_again(op, short).await;
    op.later(async move |op| {
        save_again(op, long).await;
        Ok(())
    });
    Ok(())
}

async fn save_again(op: &Op, pauses: &[u32]) {
    let is_owed =
        || !op.home().is_idle() || op.cache().unsaved().iter().any(|it| !it.pending.borrow().is_empty());
    for &pause in pauses.iter().filter(|_| op.has(Capability::Linger)) {
        if !is_owed() || op.now() >= op.started_at() + RETRY_WINDOW || !op.linger(pause).await {
            break;
        }
        save_all(op).await;
    }
}

/// Gives what went wrong.
async fn save_all(op: &Op) -> Vec<Error> {
    let mut errors = Vec::from_iter(op.home().flush(op).await.err());
    for cached in op.cache().unsaved() {
        let saving = async {
            if cached.holds_jobs.get() {
                cached.settle(op).await?;
                write::release_held_jobs(op, &cached).await?;
                cached.holds_jobs.set(false);
            }
            tend(op, &cached, usize::MAX).await
        };
        errors.extend(saving.await.err());
    }
    errors
}

async fn tend(op: &Op, cached: &CachedScope, most_jobs: usize) -> Result<()> {
    cached.settle(op).await?;
    write::run_due_jobs(op, cached, most_jobs).await?;
    if cached.holds_jobs.get() {
        cached.holds_jobs.set(cached.has_held_jobs());
    }
    erase_overdue(op, cached).await?;
    hooks::tend_index(op, cached).await
}

/// Has a vendor erase the memories that have been withdrawn for long enough. The store's own simply expire.
pub async fn erase_overdue(op: &Op, cached: &CachedScope) -> Result<()> {
    let withdrawn = cached.state().starting_with::<Withdrawn>("");
    for overdue in
        withdrawn.iter().filter(|it| it.is_remote && it.due_at().is_some_and(|due| due <= op.now()))
    {
        let id = &overdue.stored.memory.id;
        op.home().forget(op, cached, id).await?;
        let deleting = cached.transact(op, |draft| {
            draft.delete::<Withdrawn>(id);
            draft.erase = true;
            Ok(())
        });
        deleting.await?;
    }
    Ok(())
}

pub async fn requeue(op: &Op, unsaved: &str) -> Result<()> {
    op.home().requeue(op, unsaved)
}
