use std::rc::Rc;

use carryover_model::api::{DrainRequest, EnqueueRequest, Enqueued, JobStatus, Jobs, ScopeRequest};
use carryover_model::store::{ScopeFilter, ScopeKey};
use carryover_model::{Result, SpanName, limits};

use crate::hooks::{self, mask_all};
use crate::runtime::Op;
use crate::sort::sort_by;
use crate::storage::{FinishedJob, Kept, StoredJob, part_of};
use crate::write::{self, Idempotency, Start, upkeep};

/// The same call again gives the same job, and revives it if it has failed for good.
pub async fn enqueue(op: &Op, request: &EnqueueRequest) -> Result<Enqueued> {
    let EnqueueRequest { scope, messages, idempotency_key, reason } = request;
    let cached = op.cached(scope)?;
    op.home().admit(&cached.key)?;
    op.require_store("jobs.enqueueRemember")?;
    limits::short_enough("reason", reason.as_deref().unwrap_or(""), limits::NOTE_CHARS)?;
    let idempotency = Idempotency::new("job", idempotency_key, messages)?;
    let parts = [part_of::<FinishedJob>(&idempotency.id.to_string())];
    let start = Start::of(op, &cached).await?;
    let (messages, backdrop) = write::screen(op, scope, messages).await?;
    limits::at_most("messages", messages.len(), limits::JOB_MESSAGES, "messages")?;
    let chars = messages.iter().map(|message| message.content.chars().count()).sum();
    limits::at_most("messages", chars, limits::JOB_CHARS, "characters")?;

    let mut new = StoredJob::new(
        idempotency.id.to_string(),
        idempotency.content,
        scope,
        (messages, backdrop),
        op.now(),
    );
    (new.job.idempotency_key, new.job.reason) = (Some(idempotency_key.clone()), reason.clone());
    mask_all(op, new.job.reason.iter_mut().collect()).await?;
    let queuing = cached.transact_on(op, &parts, |draft| {
        new.backdrop.since = start.unless_wiped(draft.state)?;
        let Some(mut earlier) = StoredJob::find(draft, &new.job.id) else {
            return Ok(new.clone().add_to(draft).job.clone());
        };
        idempotency.check(earlier.content)?;
        if earlier.job.status == JobStatus::Failed {
            earlier.release(draft.now);
            earlier.job.attempts = 0;
            draft.put(earlier.clone());
        }
        Ok(earlier.job)
    });
    let job = queuing.await?;
    op.emit(SpanName::Job, Some(&cached.key), &[], |span| span.job_id = Some(job.id.clone()));
    Ok(Enqueued { job })
}

/// Also deletes what has expired in the scopes that it visits.
pub async fn drain(op: &Op, DrainRequest { scope, max_jobs }: &DrainRequest) -> Result<Jobs> {
    let most = max_jobs.unwrap_or(100) as usize;
    if let Some(scope) = scope {
        return drain_scope(op, &scope.key()?, most).await;
    }
    let mut keys =
        super::list_scopes(op, ScopeFilter { due_by: Some(op.now().0), ..ScopeFilter::default() }).await?;
    keys.extend(op.cache().unsaved().iter().map(|cached| cached.key.clone()));
    let (mut jobs, mut pace) = (Vec::new(), super::Pace::new(op));
    for key in keys {
        if jobs.len() < most {
            pace.step(op).await;
            // One scope's trouble must not starve the others.
            let drained = op.or_report(drain_scope(op, &key, most - jobs.len()).await);
            jobs.extend(drained.into_iter().flat_map(|drained| drained.jobs));
        }
    }
    Ok(Jobs { jobs })
}

async fn drain_scope(op: &Op, key: &ScopeKey, most: usize) -> Result<Jobs> {
    let cached = op.cache().visit(key);
    cached.refresh(op).await?;
    let jobs = write::run_due_jobs(op, &cached, most).await?;
    upkeep::erase_overdue(op, &cached).await?;
    op.or_report(hooks::tend_index(op, &cached).await);
    Ok(Jobs { jobs })
}

pub async fn list(op: &Op, ScopeRequest { scope }: &ScopeRequest) -> Result<Jobs> {
    let cached = op.cached(scope)?;
    cached.settle(op).await?;
    cached.load_parts(op, &[FinishedJob::key("")]).await?;
    let mut stored = cached.state().starting_with::<StoredJob>("");
    stored.extend(cached.state().starting_with::<FinishedJob>("").iter().map(|it| Rc::new(it.0.clone())));
    sort_by(&mut stored, |stored| [stored.order.cast_signed()]);
    Ok(Jobs { jobs: stored.iter().map(|stored| stored.job.clone()).collect() })
}
