use carryover_model::api::{Captured, MemoryRecord, Origin, ReviseRequest, Revised, Revision};
use carryover_model::{Error, Result, SpanName, json, limits};

use super::no_such_memory;
use crate::hooks::mask_memories;
use crate::runtime::Op;
use crate::storage::{CachedScope, StoredMemory, everything};
use crate::write::{self, Changes, Idempotency};

/// A revision that has been checked and masked.
pub struct Rewrite<'a> {
    pub memory_id: &'a str,
    pub changes: Changes,
    pub idempotency: Option<&'a Idempotency>,
}

pub async fn revise(op: &Op, request: &ReviseRequest) -> Result<Revised> {
    let ReviseRequest {
        scope,
        memory_id,
        text,
        reason,
        evidence,
        kind,
        metadata,
        expires_at,
        idempotency_key,
    } = request;
    let cached = op.cached(scope)?;
    limits::id("memoryId", memory_id)?;
    let [new_text, why, proof] = [text, reason, evidence].map(|it| it.as_deref().unwrap_or(""));
    let mut content = vec![memory_id, new_text, why, proof];
    let others = json::to_string(&(kind, metadata, expires_at.map(|at| [at])));
    if kind.is_some() || metadata.is_some() || expires_at.is_some() {
        content.push(&others);
    } else if text.is_none() {
        return Err(Error::invalid("`revise` needs `text`, `kind`, `metadata` or `expiresAt`."));
    }
    if text.is_some() {
        limits::text("text", new_text, limits::TEXT_CHARS)?;
        limits::text("reason", why, limits::NOTE_CHARS)?;
    }
    limits::short_enough("evidence", proof, limits::NOTE_CHARS)?;
    metadata.iter().try_for_each(|metadata| metadata.check("metadata"))?;
    let idempotency = Idempotency::optional("revise", idempotency_key.as_deref(), &content)?;

    let mut new = write::new_memory(op, scope, Origin::Remember, new_text.to_owned(), None);
    let revision = Revision {
        at: op.started_at(),
        reason: why.to_owned(),
        evidence: evidence.clone(),
        previous_text: None,
    };
    (new.history, new.metadata) = (Some(vec![revision]), metadata.clone());
    mask_memories(op, vec![&mut new]).await?;
    limits::short_enough("text", &new.text, limits::TEXT_CHARS)?;
    let (revision, metadata) = (new.history.take().and_then(|mut it| it.pop()), new.metadata.take());
    let text = revision.filter(|_| text.is_some()).map(|revision| (new.into(), revision));
    let changes = Changes { text, kind: *kind, metadata, expires_at: expires_at.map(|at| op.expiry(at)) };

    cached.settle(op).await?;
    let rewrite = Rewrite { memory_id, changes, idempotency: idempotency.as_ref() };
    Ok(Revised { memory: op.home().revise(op, &cached, rewrite).await? })
}

pub(crate) async fn revise_here(op: &Op, cached: &CachedScope, rewrite: Rewrite<'_>) -> Result<MemoryRecord> {
    let (Rewrite { memory_id, changes, idempotency }, parts) = (rewrite, everything());
    let revising = cached.transact_on(op, &parts, |draft| {
        let old = draft.get::<StoredMemory>(memory_id).filter(|old| !old.is_expired(draft.now));
        let old = old.ok_or_else(no_such_memory)?;
        Idempotency::once(idempotency, draft, |draft| {
            if changes.text.as_ref().is_some_and(|(new, _)| new.memory.text != old.memory.text) {
                write::retract(draft, &old);
            }
            // New text renews the policy's lifetime, and leaves an expiry that the app chose.
            let renewal = op.config().lifetime().map(|lifetime| old.memory.at + lifetime);
            let chosen = old.memory.expires_at.filter(|&at| renewal.is_none_or(|renewal| at < renewal));
            let expires_at = changes.expires_at.or(chosen.map(Some));
            let mut old = StoredMemory::clone(&old);
            old.label_earlier_texts(&changes);
            write::revise(draft, &old, &Changes { expires_at, ..changes.clone() });
            Ok(Captured::default())
        })?;
        draft.get::<StoredMemory>(memory_id).ok_or_else(no_such_memory)
    });
    let memory = revising.await?.memory.clone();
    op.trace(SpanName::Revision, &cached.key, [&memory.id]);
    op.later_index(cached);
    Ok(memory)
}
