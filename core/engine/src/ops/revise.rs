use carryover_model::api::{Captured, MemoryRecord, Origin, ReviseRequest, Revised, Revision};
use carryover_model::{Result, SpanName, limits};

use super::no_such_memory;
use crate::hooks::mask_all;
use crate::runtime::Op;
use crate::storage::{CachedScope, StoredMemory};
use crate::write::{self, Idempotency};

/// A revision that has been checked and masked.
pub struct Rewrite<'a> {
    pub memory_id: &'a str,
    pub new: StoredMemory,
    pub revision: Revision,
    pub idempotency: Option<&'a Idempotency>,
}

pub async fn revise(op: &Op, request: &ReviseRequest) -> Result<Revised> {
    let ReviseRequest { scope, memory_id, text, reason, evidence, idempotency_key } = request;
    let cached = op.cached(scope)?;
    limits::id("memoryId", memory_id)?;
    limits::text("text", text, limits::TEXT_CHARS)?;
    limits::text("reason", reason, limits::NOTE_CHARS)?;
    limits::short_enough("evidence", evidence.as_deref().unwrap_or(""), limits::NOTE_CHARS)?;
    let content = [memory_id, text, reason, evidence.as_deref().unwrap_or("")];
    let idempotency = Idempotency::optional("revise", idempotency_key.as_deref(), &content)?;
    let mut new = StoredMemory::from(write::new_memory(op, scope, Origin::Remember, text.clone(), None));
    let mut revision = Revision {
        at: op.started_at(),
        reason: reason.clone(),
        evidence: evidence.clone(),
        previous_text: None,
    };
    let mut texts = vec![&mut new.memory.text, &mut revision.reason];
    texts.extend(&mut revision.evidence);
    mask_all(op, texts).await?;
    limits::short_enough("text", &new.memory.text, limits::TEXT_CHARS)?;

    cached.settle(op).await?;
    let rewrite = Rewrite { memory_id, new, revision, idempotency: idempotency.as_ref() };
    Ok(Revised { memory: op.home().revise(op, &cached, rewrite).await? })
}

pub(crate) async fn revise_here(op: &Op, cached: &CachedScope, rewrite: Rewrite<'_>) -> Result<MemoryRecord> {
    let Rewrite { memory_id, new, revision, idempotency } = rewrite;
    let revising = cached.transact(op, |draft| {
        let old = draft.get::<StoredMemory>(memory_id).filter(|old| !old.is_expired(draft.now));
        let old = old.ok_or_else(no_such_memory)?;
        Idempotency::once(idempotency, draft, |draft| {
            if old.memory.text != new.memory.text {
                write::retract(draft, &old);
                write::revise(draft, &old, &new, revision.clone());
            }
            Ok(Captured { memories: Vec::new(), skipped: Vec::new() })
        })?;
        draft.get::<StoredMemory>(memory_id).ok_or_else(no_such_memory)
    });
    let memory = revising.await?.memory.clone();
    op.trace(SpanName::Revision, &cached.key, [&memory.id]);
    op.later_embed(cached);
    Ok(memory)
}
