use carryover_text::Timestamp;
use macro_rules_attribute::apply;

use super::{Message, Scope, Skipped};
use crate::{Data, Error, Input, Names};

/// A queued, auditable `capture`.
#[apply(Data!)]
pub struct Job {
    pub id: String,
    pub status: JobStatus,
    /// Absent from the jobs that turns queue.
    pub idempotency_key: Option<String>,
    pub reason: Option<String>,
    pub created_at: Timestamp,
    pub attempts: u32,
    /// When it may next run, unless it is over.
    pub due_at: Option<Timestamp>,
    /// What it wrote.
    pub memory_ids: Vec<String>,
    pub skipped: Vec<Skipped>,
    /// Why its last attempt failed.
    pub error: Option<Error>,
}

#[apply(Names!)]
pub enum JobStatus {
    Pending,
    Running,
    Succeeded,
    Failed,
}

#[apply(Input!)]
pub struct EnqueueRequest {
    pub scope: Scope,
    pub messages: Vec<Message>,
    pub idempotency_key: String,
    pub reason: Option<String>,
}

#[apply(Data!)]
pub struct Enqueued {
    pub job: Job,
}

#[apply(Input!)]
#[derive(Default)]
pub struct DrainRequest {
    /// Default: every scope that has something due.
    pub scope: Option<Scope>,
    /// Default: 100.
    pub max_jobs: Option<u32>,
}

#[apply(Data!)]
pub struct Jobs {
    /// Oldest first.
    pub jobs: Vec<Job>,
}
