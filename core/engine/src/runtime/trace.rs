//! Spans for an audit trail.

use carryover_model::api::{Capability, Captured, Context};
use carryover_model::store::ScopeKey;
use carryover_model::{Notice, Span, SpanName};

use super::Op;

const MOST_IDS: usize = 200;

impl Op {
    /// Emits a span that ends now, about these memories.
    pub fn trace<'a>(&self, name: SpanName, scope: &ScopeKey, ids: impl IntoIterator<Item = &'a String>) {
        if self.has(Capability::Trace) {
            self.emit(name, Some(scope), &ids.into_iter().cloned().collect::<Vec<_>>(), |_| {});
        }
    }

    /// The same, with the details that `describe` adds.
    pub fn emit(
        &self,
        name: SpanName,
        scope: Option<&ScopeKey>,
        ids: &[String],
        describe: impl FnOnce(&mut Span),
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
            memory_ids: ids.iter().take(MOST_IDS).cloned().collect(),
            tokens: None,
            dropped: None,
            reason: None,
            job_id: None,
            error: None,
        };
        describe(&mut span);
        self.notify(Notice::Span(span));
    }

    pub fn trace_capture(&self, scope: &ScopeKey, captured: &Captured) {
        for skipped in &captured.skipped {
            self.emit(SpanName::Skip, Some(scope), &[], |span| span.reason = Some(skipped.reason));
        }
        if !captured.memories.is_empty() {
            self.trace(SpanName::Write, scope, captured.memories.iter().map(|memory| &memory.id));
        }
        captured.withdrawn.as_ref().inspect(|ids| self.trace(SpanName::Withdrawal, scope, *ids));
    }

    pub fn trace_block(&self, scope: Option<&ScopeKey>, block: &Context) {
        self.emit(SpanName::Block, scope, &block.memory_ids, |span| {
            (span.tokens, span.dropped) = (Some(block.estimated_tokens), Some(block.dropped.len() as u32));
        });
    }
}
