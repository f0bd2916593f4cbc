//! Where memories live. It is chosen once, when the engine is made.

use std::rc::Rc;

use async_trait::async_trait;
use carryover_directives::{Directive, Match};
use carryover_model::api::{
    Context, ContextForRequest, ExportDocument, MemoryRecord, Merged, Message, Plan, RecallDirectivesRequest,
    RecallRequest, Scope,
};
use carryover_model::conversation::{Answer, Position};
use carryover_model::store::ScopeKey;
use carryover_model::{Error, Result, Route};
use carryover_text::{Digest, Timestamp};
use serde_json::Value;

use crate::ops;
use crate::ops::revise::Rewrite;
use crate::recall::{self, Wanted};
use crate::runtime::Op;
use crate::storage::{Cache, CachedScope, Found, StoredMemory};
use crate::turn::{self, ModelCall};
use crate::write::{self, Distilled, Idempotency};

/// Memories that live in the host's store.
pub struct Local;

impl Home for Local {}

/// Each default is what [`Local`] does. A vendor replaces the steps that touch memories, and leaves replay records,
/// jobs and sessions in the store. A Carryover server takes whole operations and turns.
#[async_trait(?Send)]
pub trait Home {
    /// Refuses a scope that cannot live here.
    fn admit(&self, _: &ScopeKey) -> Result<()> {
        Ok(())
    }

    /// Refuses an operation that needs the memories themselves to be in the store.
    fn require_local(&self, _operation: &str) -> Result<()> {
        Ok(())
    }

    /// Whether replay records and jobs live only in the engine's cache.
    fn is_per_instance(&self) -> bool {
        false
    }

    /// Whether it has no writes of its own that are still to be sent.
    fn is_idle(&self) -> bool {
        true
    }

    /// Sends those writes.
    async fn flush(&self, _: &Op) -> Result<()> {
        Ok(())
    }

    /// The queued writes, in a form that a host can keep where a trap cannot reach.
    fn unsaved(&self, cache: &Cache) -> Option<String> {
        write::unsaved(cache)
    }

    /// Queues them again.
    fn requeue(&self, op: &Op, unsaved: &str) -> Result<()> {
        write::requeue(op, unsaved)
    }

    /// The answer to a whole operation, unless the engine is to work it out.
    async fn forward(&self, _: &Op, _: Route, _request: &dyn Fn() -> String) -> Option<Result<Value>> {
        None
    }

    async fn plan(&self, op: &Op, call: &ModelCall<'_>) -> Result<Plan> {
        turn::plan_here(op, call).await
    }

    async fn close(
        &self,
        op: &Op,
        scope: &Scope,
        turn_id: &str,
        answer: &Answer,
        repaired: Option<Position>,
    ) -> Result<()> {
        turn::close_here(op, scope, turn_id, answer, repaired).await
    }

    async fn context_for(&self, op: &Op, request: &ContextForRequest) -> Result<Context> {
        ops::recall::context_here(op, request).await
    }

    /// Readies a scope for a search.
    async fn load(&self, op: &Op, cached: &CachedScope) -> Result<()> {
        cached.load(op).await
    }

    /// At most `limit` answers to a search, best first.
    async fn search(
        &self,
        op: &Op,
        cached: &CachedScope,
        request: &RecallRequest,
        limit: usize,
    ) -> Result<Vec<Found>> {
        Ok(recall::answers(op, cached, request, limit).await)
    }

    /// A passing copy of the memories that are in use, unless the store has them. It is listed and searched here,
    /// so no word of a request leaves. Those that came from one of `messages` have it among their sources.
    async fn mirror(&self, _: &Op, _: &CachedScope, _messages: &[Digest]) -> Result<Option<CachedScope>> {
        Ok(None)
    }

    /// The memories that deserve a place in a block, best first.
    async fn candidates(&self, op: &Op, cached: &CachedScope, wanted: &Wanted<'_>) -> Result<Vec<Found>> {
        Ok(recall::candidates(op, cached, wanted).await)
    }

    /// Whether it takes whole messages, and does its own choosing of what to keep.
    fn extracts(&self) -> bool {
        false
    }

    /// Hands it the messages that `distilled` proposes, if it [extracts](Self::extracts). `id` names the write.
    async fn deliver(
        &self,
        _: &Op,
        _: &CachedScope,
        _id: &str,
        _: &[Message],
        _: &mut Distilled,
    ) -> Result<()> {
        Ok(())
    }

    /// The earliest time at which a delivery that failed so may be made again, unless it could write twice.
    fn retry_from(&self, _: &Error) -> Option<Timestamp> {
        Some(Timestamp::default())
    }

    async fn remember(
        &self,
        op: &Op,
        cached: &CachedScope,
        new: Vec<StoredMemory>,
        idempotency: Option<&Idempotency>,
    ) -> Result<Vec<MemoryRecord>> {
        ops::remember::remember_here(op, cached, new, idempotency).await
    }

    async fn revise(&self, op: &Op, cached: &CachedScope, rewrite: Rewrite<'_>) -> Result<MemoryRecord> {
        ops::revise::revise_here(op, cached, rewrite).await
    }

    async fn merge(&self, op: &Op, cached: &CachedScope, dry_run: bool) -> Result<Merged> {
        ops::merge::merge_here(op, cached, dry_run).await
    }

    /// The memory with this id, from a loaded scope, unless it is out of use.
    async fn get(&self, op: &Op, cached: &CachedScope, id: &str) -> Result<Option<Rc<StoredMemory>>> {
        Ok(cached.shown_memory(id, op.now()))
    }

    /// Erases a memory that the store does not have, and tells whether there was one.
    async fn forget(&self, _: &Op, _: &CachedScope, _id: &str) -> Result<bool> {
        Ok(false)
    }

    /// Erases and counts the memories that remain once the store's side of a scope is wiped.
    async fn forget_all(&self, _: &Op, _: &CachedScope) -> Result<u32> {
        Ok(0)
    }

    /// Adds to an export whatever the store does not have.
    async fn export(&self, _: &Op, _: &ScopeKey, _: &mut ExportDocument) -> Result<()> {
        Ok(())
    }

    /// Readies a scope's directives for matching.
    async fn load_directives(&self, op: &Op, _: &Scope, cached: &CachedScope) -> Result<()> {
        cached.load_parts(op, &[]).await
    }

    /// Its own directives, which the store does not have.
    async fn directives(&self, _: &Op, _: &ScopeKey) -> Result<Vec<Directive>> {
        Ok(Vec::new())
    }

    /// Those of them that a call fires.
    async fn fired(&self, _: &Op, _: &RecallDirectivesRequest) -> Result<Vec<Match>> {
        Ok(Vec::new())
    }
}
