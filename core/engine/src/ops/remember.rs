use carryover_model::api::{Captured, MemoryRecord, NewMemory, Origin, RememberRequest, Remembered};
use carryover_model::{Error, Result, limits};

use crate::hooks::mask_memories;
use crate::runtime::Op;
use crate::storage::{CachedScope, StoredMemory};
use crate::write::{self, Idempotency, Start};

pub async fn remember(op: &Op, request: &RememberRequest) -> Result<Remembered> {
    let RememberRequest { scope, memories, text, metadata, expires_at, idempotency_key, age_ms } = request;
    let cached = op.cached(scope)?;
    let single: Vec<_> =
        text.iter().map(|text| NewMemory { text: text.clone(), ..NewMemory::default() }).collect();
    if memories.is_some() == text.is_some() {
        return Err(Error::invalid("`remember` takes either `memories` or `text`."));
    }
    let memories = memories.as_ref().unwrap_or(&single);
    limits::at_most("memories", memories.len(), limits::BATCH, "memories")?;
    metadata.iter().try_for_each(|metadata| metadata.check("metadata"))?;
    let with_defaults = |it: &NewMemory| NewMemory {
        metadata: it.metadata.clone().or_else(|| metadata.clone()),
        expires_at: it.expires_at.or(*expires_at),
        ..it.clone()
    };
    let memories: &Vec<_> = &memories.iter().map(with_defaults).collect();
    let idempotency = Idempotency::optional("remember", idempotency_key.as_deref(), memories)?;

    let mut new: Vec<StoredMemory> = Vec::with_capacity(memories.len());
    let mut add = |NewMemory { text, at, subject, session_id, kind, metadata, expires_at }: &NewMemory| {
        limits::text("text", text, limits::TEXT_CHARS)?;
        limits::optional_id("sessionId", session_id.as_deref())?;
        let mut memory = write::new_memory(op, scope, Origin::Remember, text.clone(), *at);
        memory.subject = write::checked_subject(subject.as_deref())?;
        memory.session_id = session_id.as_ref().or(scope.session_id.as_ref()).cloned();
        memory.kind = kind.unwrap_or_default();
        metadata.iter().try_for_each(|metadata| metadata.check("metadata"))?;
        (memory.metadata, memory.expires_at) = (metadata.clone(), op.expiry(*expires_at));
        if metadata.is_some() || expires_at.is_some() {
            op.home().require_local(if metadata.is_some() { "metadata" } else { "expiresAt" })?;
        }
        new.push(memory.into());
        Ok(())
    };
    match memories.first().filter(|_| text.is_some()) {
        Some(only) => add(only)?,
        None => limits::each("memories", memories, add)?,
    }
    let start = Start::aged(op, &cached, *age_ms).await?;
    mask_memories(op, new.iter_mut().map(|stored| &mut stored.memory).collect()).await?;
    // A mask may be longer than its secret, and what is stored must be fit to import.
    limits::each("memories", &new, |it| limits::short_enough("text", &it.memory.text, limits::TEXT_CHARS))?;
    if let Some(since) = start.known() {
        cached.refresh(op).await?;
        new.retain(|stored| !cached.state().bars(stored.marks(), None, since, op.now()));
    }

    Ok(Remembered { memories: op.home().remember(op, &cached, new, idempotency.as_ref()).await? })
}

pub(crate) async fn remember_here(
    op: &Op,
    cached: &CachedScope,
    new: Vec<StoredMemory>,
    idempotency: Option<&Idempotency>,
) -> Result<Vec<MemoryRecord>> {
    cached.settle(op).await?;
    let parts = Idempotency::parts(idempotency);
    let start = Start::default();
    let writing = cached.transact_on(op, &parts, |draft| {
        // An earlier attempt may have landed unacknowledged, and been erased since.
        let since = start.since(draft.state);
        let (state, now) = (draft.state, draft.now);
        Idempotency::once(idempotency, draft, |draft| {
            let due = new.iter().filter(|it| !state.bars(it.marks(), None, since, now));
            let memories: Vec<_> = due.map(|stored| write::keep(draft, stored).view()).collect();
            Ok(Captured { memories, ..Captured::default() })
        })
    });
    let written = writing.await?;
    op.trace_capture(&cached.key, &written);
    op.later_index(cached);
    Ok(written.memories)
}
