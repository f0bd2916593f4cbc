//! A capture that waits its turn, as its row has it.

use std::rc::Rc;

use carryover_model::Error;
use carryover_model::api::{Captured, Job, JobStatus, Message, Scope};
use carryover_text::time::{MINUTE, SECOND};
use carryover_text::{Digest, Timestamp};
use macro_rules_attribute::apply;

use super::{Draft, said};
use crate::Stored;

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
    pub answer: Option<Digest>,
    /// Names the attempt that may record a result.
    pub claim: Option<Digest>,
    /// Whether the attempt before this one was cut off, so that nobody knows what it did.
    #[serde(skip)]
    pub interrupted: bool,
}

/// A failed attempt.
pub struct Setback {
    pub error: Error,
    /// The earliest time for another, unless that would be useless or could write twice.
    pub retry_from: Option<Timestamp>,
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
    pub fn admit_half(draft: &mut Draft, half: &Self) {
        let is_wanted = half.messages.iter().any(|it| !it.content.is_empty()) && !draft.is_gone(half.content);
        match draft.get::<Self>(&half.job.id) {
            None if half.held && is_wanted => drop(half.clone().add_to(draft)),
            _ if half.held => {}
            Some(waiting) if waiting.held => {
                let mut whole = Self { answer: Some(half.content), ..Self::clone(&waiting) };
                whole.messages.extend(half.messages.iter().filter(|_| is_wanted).cloned());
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

    pub fn is_out_of_attempts(&self) -> bool {
        self.job.attempts > MOST_ATTEMPTS
    }

    pub fn start(&mut self, claim: Digest, now: Timestamp) {
        (self.held, self.claim) = (false, Some(claim));
        self.interrupted = self.job.status == JobStatus::Running;
        (self.job.status, self.job.due_at) = (JobStatus::Running, Some(now + CLAIM));
        self.job.attempts += 1;
    }

    pub fn succeed(&mut self, Captured { memories, skipped }: Captured) {
        self.messages.clear();
        let memory_ids: Vec<_> = memories.into_iter().map(|memory| memory.id).collect();
        self.job = Job {
            status: JobStatus::Succeeded,
            due_at: None,
            memory_ids,
            skipped,
            error: None,
            ..self.job.clone()
        };
    }

    pub fn fail(&mut self, Setback { error, retry_from }: &Setback, now: Timestamp) {
        let retry_at = retry_from
            .filter(|_| self.job.attempts < MOST_ATTEMPTS)
            .map(|from| from.max(now + (FIRST_RETRY << (2 * (self.job.attempts - 1)))));
        self.job.status = if retry_at.is_some() { JobStatus::Pending } else { JobStatus::Failed };
        self.job.due_at = retry_at;
        // A host's message may quote the text, and `forget` could not find it here.
        self.job.error = Some(Error::new(error.code, error.message.split(": ").next().unwrap_or("")));
    }
}
