//! Spans for an audit trail, and errors that an operation survived.

use carryover_text::Timestamp;
use macro_rules_attribute::apply;

use crate::api::SkipReason;
use crate::store::ScopeKey;
use crate::{Data, Error, ErrorCode, Names, Wire};

/// Something for the host's `onError` or `traceSink`.
#[apply(Wire!)]
pub enum Notice {
    Error(Error),
    Span(Span),
}

/// One thing that memory did. It holds ids, counts, timings and reasons, and no user text.
#[apply(Data!)]
pub struct Span {
    pub name: SpanName,
    pub scope: Option<ScopeKey>,
    /// When the operation that it is part of began.
    pub started_at: Timestamp,
    pub duration_ms: u32,
    /// The memories concerned: the first 200, if there are more.
    pub memory_ids: Vec<String>,
    pub count: u32,
    /// The size of a block.
    pub tokens: Option<u32>,
    /// How many matches did not fit a block.
    pub dropped: Option<u32>,
    /// Why a message was skipped.
    pub reason: Option<SkipReason>,
    pub job_id: Option<String>,
    /// Why a job's attempt failed.
    pub error: Option<ErrorCode>,
}

#[apply(Names!)]
pub enum SpanName {
    Recall,
    Block,
    Write,
    Skip,
    Revision,
    Withdrawal,
    Restoration,
    Erasure,
    Export,
    Import,
    Merge,
    Job,
}
