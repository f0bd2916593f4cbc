//! A capture that waits its turn, as its row has it.

use std::rc::Rc;

use carryover_model::Error;
use carryover_model::api::{Captured, Job, JobStatus, Message, Scope};
use carryover_policy::Setting;
use carryover_text::time::{MINUTE, SECOND};
use carryover_text::{Digest, Timestamp};
use macro_rules_attribute::apply;

use super::{Draft, Outline, Since, said};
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
    #[serde(default)]
    pub backdrop: Backdrop,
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

/// A job that has succeeded. It has a kind of row of its own, which a turn does not read.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct FinishedJob(pub StoredJob);

/// What is needed to read some messages, besides the messages.
#[apply(Stored!)]
#[derive(Default)]
pub struct Backdrop {
    /// What came before them, screened.
    pub earlier: Vec<Message>,
    /// The write policy's state before `earlier`.
    pub setting: Setting,
    /// One for each of the user's messages, in order.
    pub outlines: Vec<Outline>,
    /// The places of the messages that were emptied because the user asked that they are not kept.
    pub private: Vec<u32>,
    pub since: Since,
}

/// A failed attempt.
pub struct Setback {
    pub error: Error,
    /// The earliest time for another, unless that would be useless or could write twice.
    pub retry_from: Option<Timestamp>,
}

impl StoredJob {
    pub fn new(
        id: String,
        content: Digest,
        scope: &Scope,
        (messages, backdrop): (Vec<Message>, Backdrop),
        now: Timestamp,
    ) -> Self {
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
            backdrop,
            scope: scope.clone(),
            order: 0,
            held: false,
            answer: None,
            claim: None,
            interrupted: false,
        }
    }

    /// The job with this id, whether it has finished or not.
    pub fn find(draft: &Draft, id: &str) -> Option<Self> {
        let finished = || draft.get::<FinishedJob>(id).map(|finished| finished.0.clone());
        draft.get::<Self>(id).map(Rc::unwrap_or_clone).or_else(finished)
    }

    /// Stores a new job, without any message that would undo an erasure.
    pub fn add_to(mut self, draft: &mut Draft) -> Rc<Self> {
        self.order = draft.next_order();
        if draft.state.was_erased_since(self.backdrop.since) {
            self.backdrop.earlier.clear();
        }
        let places = self.backdrop.places(&self.messages);
        for (message, (outline, since)) in self.messages.iter_mut().zip(places) {
            if draft.state.bars([said(&message.content)], outline, since, draft.now) {
                message.content.clear();
            }
        }
        draft.put(self)
    }

    /// The id of the job that captures a turn.
    pub fn id_of_turn(turn_id: &str) -> String {
        Digest::of(&["turn", turn_id]).to_string()
    }

    /// One half of a turn. The user's half waits for the assistant's, even an empty one.
    pub fn half(turn_id: &str, scope: &Scope, half: (Vec<Message>, Backdrop), now: Timestamp) -> Self {
        let held = half.0.iter().any(Message::is_user);
        let content = said(half.0.last().map_or("", |message| &message.content));
        let mut half = Self::new(Self::id_of_turn(turn_id), content, scope, half, now);
        half.held = held;
        half.job.due_at = Some(now + if held { HOLD } else { 0 });
        half
    }

    /// Stores a user's half, or joins an answer to it. An answer that comes too late is a job of its own.
    pub fn admit_half(draft: &mut Draft, half: &Self) {
        let is_wanted = half.messages.iter().any(|it| !it.content.is_empty());
        match Self::find(draft, &half.job.id) {
            None if half.held && is_wanted => drop(half.clone().add_to(draft)),
            _ if half.held => {}
            Some(waiting) if waiting.held => {
                let mut whole = Self { answer: Some(half.content), ..waiting };
                whole.messages.extend(half.messages.iter().filter(|_| is_wanted).cloned());
                whole.release(draft.now);
                draft.put(whole);
            }
            Some(earlier) if is_wanted && earlier.answer != Some(half.content) => {
                let mut late = half.clone();
                late.job.id = format!("{}-{}", half.job.id, half.content);
                if Self::find(draft, &late.job.id).is_none() {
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

    pub fn succeed(&mut self, Captured { memories, skipped, .. }: Captured) {
        (self.messages, self.backdrop) = Default::default();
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

impl Backdrop {
    /// For each message, its outline if it is the user's, and when it counts as written.
    /// A message that was answered before the user spoke again is history, and so has been sent before.
    pub fn places(&self, messages: &[Message]) -> Vec<(Option<Outline>, Since)> {
        let last_said = messages.iter().rposition(Message::is_user).unwrap_or(0);
        let history = messages.iter().take(last_said).rposition(Message::is_assistant).map_or(0, |at| at + 1);
        let mut outlines = self.outlines.iter().copied();
        let place = |(index, message): (usize, &Message)| {
            (message.is_user().then(|| outlines.next()).flatten(), self.since.resent(index < history))
        };
        messages.iter().enumerate().map(place).collect()
    }
}
