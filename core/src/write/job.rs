//! Captures that are stored before they are run, so that a failure or a restart loses none.

use std::rc::Rc;

use macro_rules_attribute::apply;

use super::{Distilled, distill, said};
use crate::api::{Captured, Job, JobStatus, Message, Scope};
use crate::lean::{List, Listed};
use crate::runtime::Op;
use crate::storage::{Draft, Shelf};
use crate::time::{MINUTE, SECOND};
use crate::{Digest, Error, ErrorCode, Result, SpanName, Stored, Timestamp, backends};

const MOST_ATTEMPTS: u32 = 5;
/// Each later retry waits four times as long.
const FIRST_RETRY: i64 = SECOND;
/// A job whose runner has died is due again after this.
const CLAIM: i64 = 2 * MINUTE;
/// How long the user's half waits for the assistant's.
const HOLD: i64 = MINUTE;

#[apply(Stored!)]
pub struct StoredJob {
    pub job: Job,
    /// A digest of what was queued, to tell a repeat from a conflict.
    pub content: Digest,
    /// Screened. They are dropped once the job has succeeded.
    pub messages: Vec<Message>,
    pub scope: Scope,
    /// Its place in the scope's write order.
    pub order: u64,
    /// Whether it waits for its turn to end.
    pub held: bool,
    /// The answer that joined it.
    answer: Option<Digest>,
    /// Names the attempt that may record a result.
    claim: Option<Digest>,
    /// Whether the attempt before this one was cut off, so that nobody knows what it did.
    #[serde(skip)]
    interrupted: bool,
}

/// A failed attempt.
struct Setback {
    error: Error,
    /// The earliest time for another, unless that would be useless or could write twice.
    retry_from: Option<Timestamp>,
}

impl StoredJob {
    pub fn new(id: String, content: Digest, scope: &Scope, messages: Vec<Message>, now: Timestamp) -> Self {
        let job = Job {
            id,
            status: JobStatus::Pending,
            idempotency_key: None,
            reason: None,
            created_at: now,
            attempts: 0,
            due_at: Some(now),
            memory_ids: Vec::new(),
            skipped: Vec::new(),
            error: None,
        };
        Self {
            job,
            content,
            messages,
            scope: scope.clone(),
            order: 0,
            held: false,
            answer: None,
            claim: None,
            interrupted: false,
        }
    }

    /// Stores a new job, without any message that has been forgotten.
    pub fn add_to(mut self, draft: &mut Draft) -> Rc<Self> {
        self.order = draft.next_order();
        for message in self.messages.iter_mut().filter(|message| draft.is_gone(said(&message.content))) {
            message.content.clear();
        }
        draft.put(self)
    }

    /// One half of a turn. The user's half waits for the assistant's, even an empty one.
    pub fn half(turn_id: &str, scope: &Scope, message: Message, now: Timestamp) -> Self {
        let (id, held) = (Digest::of(&["turn", turn_id]).to_string(), message.is_user());
        let mut half = Self::new(id, said(&message.content), scope, vec![message], now);
        half.held = held;
        half.job.due_at = Some(now + if held { HOLD } else { 0 });
        half
    }

    /// Stores a user's half, or joins an answer to it. An answer that comes too late is a job of its own.
    pub(super) fn admit_half(draft: &mut Draft, half: &Self) {
        let is_wanted = half.messages.iter().any(|it| !it.content.is_empty()) && !draft.is_gone(half.content);
        match draft.get::<Self>(&half.job.id) {
            None if half.held && is_wanted => drop(half.clone().add_to(draft)),
            _ if half.held => {}
            Some(waiting) if waiting.held => {
                let mut whole = Self { answer: Some(half.content), ..Self::clone(&waiting) };
                whole.messages.add_all(half.messages.iter().filter(|_| is_wanted).cloned());
                whole.release(draft.now);
                draft.put(whole);
            }
            Some(earlier) if is_wanted && earlier.answer != Some(half.content) => {
                let mut late = half.clone();
                late.job.id = Digest::of(&[&half.job.id, &half.content.to_string()]).to_string();
                if draft.get::<Self>(&late.job.id).is_none() {
                    late.add_to(draft);
                }
            }
            _ => {}
        }
    }

    /// Makes it due now, and disowns any attempt under way.
    pub fn release(&mut self, now: Timestamp) {
        (self.held, self.claim) = (false, None);
        (self.job.status, self.job.due_at) = (JobStatus::Pending, Some(now));
    }

    fn start(&mut self, claim: Digest, now: Timestamp) {
        (self.held, self.claim) = (false, Some(claim));
        self.interrupted = self.job.status == JobStatus::Running;
        (self.job.status, self.job.due_at) = (JobStatus::Running, Some(now + CLAIM));
        self.job.attempts += 1;
    }

    fn succeed(&mut self, Captured { memories, skipped }: Captured) {
        self.messages.clear();
        let memory_ids = memories.into_iter().map(|memory| memory.id).list();
        self.job = Job {
            status: JobStatus::Succeeded,
            due_at: None,
            memory_ids,
            skipped,
            error: None,
            ..self.job.clone()
        };
    }

    fn fail(&mut self, Setback { error, retry_from }: &Setback, now: Timestamp) {
        let retry_at = retry_from
            .filter(|_| self.job.attempts < MOST_ATTEMPTS)
            .map(|from| from.max(now + (FIRST_RETRY << (2 * (self.job.attempts - 1)))));
        self.job.status = if retry_at.is_some() { JobStatus::Pending } else { JobStatus::Failed };
        self.job.due_at = retry_at;
        // A host's message may quote the text, and `forget` could not find it here.
        self.job.error = Some(Error::new(error.code, error.message.split(": ").next().unwrap_or("")));
    }
}

/// Lets the turns' jobs run without waiting for their answers.
pub async fn release_held_jobs(op: &Op, shelf: &Shelf) -> Result<()> {
    let releasing = shelf.transact(op, |draft| {
        for mut stored in draft.all::<StoredJob>().into_iter().filter(|it| it.held).map(Rc::unwrap_or_clone) {
            stored.release(draft.now);
            draft.put(stored);
        }
        Ok(())
    });
    releasing.await
}

/// Runs up to `most` due jobs, oldest first, and gives them as they then stand.
pub async fn run_due_jobs(op: &Op, shelf: &Shelf, most: usize) -> Result<Vec<Job>> {
    let mut ran = Vec::new();
    while ran.len() < most && shelf.state().has_work_due(op.now()) {
        let claim = Digest::from_bits(op.random());
        let Some(claimed) = shelf.transact(op, |draft| Ok(claim_next(draft, claim))).await? else { break };
        let outcome = attempt(op, shelf, &claimed).await;
        let recorded = shelf.transact(op, |draft| Ok(record(draft, &claimed, &outcome))).await?;
        let outcome = outcome.map_err(|setback| setback.error);
        let error = outcome.as_ref().err().map(|error| error.code);
        op.or_report(outcome);
        let Some((job, captured)) = recorded else { continue };
        captured.inspect(|captured| captured.trace(op, &shelf.key));
        op.emit(SpanName::Job, Some(&shelf.key), &job.memory_ids.iter().list(), &|span| {
            (span.job_id, span.error) = (Some(job.id.clone()), error);
        });
        ran.push(job);
    }
    Ok(ran)
}

async fn attempt(op: &Op, shelf: &Shelf, claimed: &StoredJob) -> Result<Distilled, Setback> {
    let setback =
        |may_retry: bool, error| Setback { error, retry_from: may_retry.then(|| op.backend_pause().get()) };
    let cut_off =
        Error::new(ErrorCode::Timeout, "The job was cut off, and may or may not have been written.");
    if claimed.job.attempts > MOST_ATTEMPTS || (claimed.interrupted && !backends::may_retry(op, &cut_off)) {
        return Err(setback(false, cut_off));
    }
    let distilled = distill(op, shelf, &claimed.scope, &claimed.messages).await;
    let mut distilled = distilled.map_err(|error| setback(true, error))?;
    let delivered = backends::deliver(op, shelf, &claimed.job.id, &claimed.messages, &mut distilled).await;
    delivered.map(|()| distilled).map_err(|error| setback(backends::may_retry(op, &error), error))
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
    Some((draft.put(stored).job.clone(), captured.ok()))
}
