//! Spans for an audit trail.

use macro_rules_attribute::apply;

use super::{Notice, Op};
use crate::api::{Capability, SkipReason};
use crate::lean::Listed;
use crate::storage::ScopeKey;
use crate::{Data, ErrorCode, Names, Timestamp};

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
    Erasure,
    Export,
    Import,
    Merge,
    Job,
}

const MOST_IDS: usize = 200;

impl Op {
    /// Emits a span that ends now, about these memories.
    pub(crate) fn trace<'a>(
        &self,
        name: SpanName,
        scope: &ScopeKey,
        ids: impl IntoIterator<Item = &'a String>,
    ) {
        if self.has(Capability::Trace) {
            self.emit(name, Some(scope), &ids.into_iter().list(), &|_| {});
        }
    }

    /// The same, with the details that `describe` adds.
    pub(crate) fn emit(
        &self,
        name: SpanName,
        scope: Option<&ScopeKey>,
        ids: &[&String],
        describe: &dyn Fn(&mut Span),
    ) {
        if !self.has(Capability::Trace) {
            return;
        }
        let mut span = Span {
            name,
            scope: scope.cloned(),
            started_at: self.started_at(),
            duration_ms: u32::try_from(self.now() - self.started_at()).unwrap_or(0),
            count: ids.len() as u32,
            memory_ids: ids.iter().take(MOST_IDS).map(|&id| id.clone()).list(),
            tokens: None,
            dropped: None,
            reason: None,
            job_id: None,
            error: None,
        };
        describe(&mut span);
        self.notify(Notice::Span(span));
    }
}
