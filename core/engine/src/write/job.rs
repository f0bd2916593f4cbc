//! Captures that are stored before they are run, so that a failure or a restart loses none.

use std::rc::Rc;

use carryover_model::api::{Captured, Job};
use carryover_model::{Error, ErrorCode, Result, SpanName};
use carryover_text::Digest;

use super::{Distilled, distill};
use crate::runtime::Op;
use crate::storage::{CachedScope, Draft, FinishedJob, Setback, StoredJob};

/// Lets the turns' jobs run without waiting for their answers.
pub async fn release_held_jobs(op: &Op, cached: &CachedScope) -> Result<()> {
    let releasing = cached.transact(op, |draft| {
        for mut stored in draft.all::<StoredJob>().into_iter().filter(|it| it.held).map(Rc::unwrap_or_clone) {
            stored.release(draft.now);
            draft.put(stored);
        }
        Ok(())
    });
    releasing.await
}

/// Runs up to `most` due jobs, oldest first, and gives them as they then stand.
pub async fn run_due_jobs(op: &Op, cached: &CachedScope, most: usize) -> Result<Vec<Job>> {
    let mut ran = Vec::new();
    while ran.len() < most && cached.state().has_work_due(op.now()) {
        let claim = Digest::from_bits(op.random());
        let Some(claimed) = cached.transact(op, |draft| Ok(claim_next(draft, claim))).await? else { break };
        let outcome = attempt(op, cached, &claimed).await;
        let parts = outcome.as_ref().map(super::sent::parts).unwrap_or_default();
        let recorded = cached.transact_on(op, &parts, |draft| Ok(record(draft, &claimed, &outcome))).await?;
        let outcome = outcome.map_err(|setback| setback.error);
        let error = outcome.as_ref().err().map(|error| error.code);
        op.or_report(outcome);
        let Some((job, captured)) = recorded else { continue };
        captured.inspect(|captured| op.trace_capture(&cached.key, captured));
        op.emit(SpanName::Job, Some(&cached.key), &job.memory_ids, |span| {
            (span.job_id, span.error) = (Some(job.id.clone()), error);
        });
        ran.push(job);
    }
    Ok(ran)
}

async fn attempt(op: &Op, cached: &CachedScope, claimed: &StoredJob) -> Result<Distilled, Setback> {
    let setback = |retry_from, error| Setback { error, retry_from };
    let cut_off =
        Error::new(ErrorCode::Timeout, "The job was cut off, and may or may not have been written.");
    if claimed.is_out_of_attempts() || (claimed.interrupted && op.home().retry_from(&cut_off).is_none()) {
        return Err(setback(None, cut_off));
    }
    let distilled = distill(op, cached, &claimed.scope, (&claimed.messages, &claimed.backdrop)).await;
    let mut distilled = distilled.map_err(|error| setback(Some(op.now()), error))?;
    let delivered = op.home().deliver(op, cached, &claimed.job.id, &claimed.messages, &mut distilled).await;
    delivered.map(|()| distilled).map_err(|error| setback(op.home().retry_from(&error), error))
}

fn claim_next(draft: &mut Draft, claim: Digest) -> Option<Rc<StoredJob>> {
    let due =
        draft.all::<StoredJob>().into_iter().filter(|it| it.job.due_at.is_some_and(|due| due <= draft.now));
    let mut next = Rc::unwrap_or_clone(due.min_by_key(|it| it.order)?);
    next.start(claim, draft.now);
    Some(draft.put(next))
}

/// `None` if the job was erased or claimed again while it ran.
fn record(
    draft: &mut Draft,
    claimed: &StoredJob,
    outcome: &Result<Distilled, Setback>,
) -> Option<(Job, Option<Captured>)> {
    let current = draft.get::<StoredJob>(&claimed.job.id).filter(|current| current.claim == claimed.claim)?;
    let mut stored = StoredJob { claim: None, ..Rc::unwrap_or_clone(current) };
    let captured = outcome.as_ref().map(|distilled| distilled.admit(draft));
    match &captured {
        Ok(captured) => stored.succeed(captured.clone()),
        Err(setback) => stored.fail(setback, draft.now),
    }
    let job = stored.job.clone();
    if captured.is_ok() {
        draft.delete::<StoredJob>(&job.id);
        draft.put(FinishedJob(stored));
    } else {
        draft.put(stored);
    }
    Some((job, captured.ok()))
}
