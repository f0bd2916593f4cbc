use std::rc::Rc;

use crate::api::{DrainRequest, EnqueueRequest, Enqueued, JobStatus, Jobs, ScopeRequest};
use crate::backends::Account;
use crate::lean::{List, Listed};
use crate::runtime::Op;
use crate::storage::{ScopeFilter, ScopeKey};
use crate::write::{self, Idempotency, StoredJob};
use crate::{Result, SpanName, limits};

/// The same call again gives the same job, and revives it if it has failed for good.
pub async fn enqueue(op: &Op, request: &EnqueueRequest) -> Result<Enqueued> {
    let EnqueueRequest { scope, messages, idempotency_key, reason } = request;
    let shelf = op.shelf(scope)?;
    Account::of(op, &shelf.key)?;
    op.config().require_store("jobs.enqueueRemember")?;
    limits::short_enough("reason", reason.as_deref().unwrap_or(""), limits::NOTE_CHARS)?;
    let idempotency = Idempotency::new("job", idempotency_key, messages)?;
    let messages = write::screen(op, messages).await?;
    limits::at_most("messages", messages.len(), limits::JOB_MESSAGES, "messages")?;
    let chars = messages.iter().map(|message| message.content.chars().count()).sum();
    limits::at_most("messages", chars, limits::JOB_CHARS, "characters")?;

    let mut new = StoredJob::new(idempotency.id.to_string(), idempotency.content, scope, messages, op.now());
    (new.job.idempotency_key, new.job.reason) = (Some(idempotency_key.clone()), reason.clone());
    write::mask_all(op, new.job.reason.iter_mut().list()).await?;
    let queuing = shelf.transact(op, |draft| {
        let Some(mut earlier) = draft.get::<StoredJob>(&new.job.id).map(Rc::unwrap_or_clone) else {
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
    op.emit(SpanName::Job, Some(&shelf.key), &[], &|span| span.job_id = Some(job.id.clone()));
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
    keys.append(&mut op.cache().unsaved());
    let mut jobs = Vec::new();
    for key in keys {
        if jobs.len() < most {
            // One scope's trouble must not starve the others.
            let drained = op.or_report(drain_scope(op, &key, most - jobs.len()).await);
            jobs.add_all(drained.into_iter().flat_map(|drained| drained.jobs));
        }
    }
    Ok(Jobs { jobs })
}

async fn drain_scope(op: &Op, key: &ScopeKey, most: usize) -> Result<Jobs> {
    let shelf = op.cache().shelf(key);
    shelf.refresh(op).await?;
    let jobs = write::run_due_jobs(op, &shelf, most).await?;
    op.later_embed(&shelf);
    Ok(Jobs { jobs })
}

pub async fn list(op: &Op, ScopeRequest { scope }: &ScopeRequest) -> Result<Jobs> {
    let shelf = op.shelf(scope)?;
    shelf.refresh(op).await?;
    let mut stored = shelf.state().starting_with::<StoredJob>("");
    stored.sort_unstable_by_key(|stored| stored.order);
    Ok(Jobs { jobs: stored.iter().map(|stored| stored.job.clone()).list() })
}
