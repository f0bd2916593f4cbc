use carryover_model::api::{Captured, MemoryRecord, NewMemory, Origin, RememberRequest, Remembered};
use carryover_model::{Error, Result, limits};

use crate::hooks::mask_all;
use crate::runtime::Op;
use crate::storage::{CachedScope, StoredMemory};
use crate::write::{self, Idempotency};

pub async fn remember(op: &Op, request: &RememberRequest) -> Result<Remembered> {
    let RememberRequest { scope, memories, text, idempotency_key } = request;
    let cached = op.cached(scope)?;
    let single: Vec<_> =
        text.iter().map(|text| NewMemory { text: text.clone(), ..NewMemory::default() }).collect();
    if memories.is_some() == text.is_some() {
        return Err(Error::invalid("`remember` takes either `memories` or `text`."));
    }
    let memories = memories.as_ref().unwrap_or(&single);
    limits::at_most("memories", memories.len(), limits::BATCH, "memories")?;
    let idempotency = Idempotency::optional("remember", idempotency_key.as_deref(), memories)?;

    let mut new: Vec<StoredMemory> = Vec::with_capacity(memories.len());
    let mut add = |NewMemory { text, at, subject, session_id, kind }: &NewMemory| {
        limits::text("text", text, limits::TEXT_CHARS)?;
        limits::optional_id("sessionId", session_id.as_deref())?;
        let mut memory = write::new_memory(op, scope, Origin::Remember, text.clone(), *at);
        memory.subject = write::checked_subject(subject.as_deref())?;
        memory.session_id = session_id.as_ref().or(scope.session_id.as_ref()).cloned();
        memory.kind = kind.unwrap_or_default();
        new.push(memory.into());
        Ok(())
    };
    match single.first() {
        Some(only) => add(only)?,
        None => limits::each("memories", memories, add)?,
    }
    mask_all(op, new.iter_mut().map(|stored| &mut stored.memory.text).collect()).await?;
    // A mask may be longer than its secret, and what is stored must be fit to import.
    limits::each("memories", &new, |it| limits::short_enough("text", &it.memory.text, limits::TEXT_CHARS))?;

    Ok(Remembered { memories: op.home().remember(op, &cached, new, idempotency.as_ref()).await? })
}

pub(crate) async fn remember_here(
    op: &Op,
    cached: &CachedScope,
    new: Vec<StoredMemory>,
    idempotency: Option<&Idempotency>,
) -> Result<Vec<MemoryRecord>> {
    cached.settle(op).await?;
    let writing = cached.transact(op, |draft| {
        Idempotency::once(idempotency, draft, |draft| {
            let memories: Vec<_> = new.iter().map(|stored| write::keep(draft, stored).view()).collect();
            Ok(Captured { memories, skipped: Vec::new() })
        })
    });
    let written = writing.await?;
    op.trace_capture(&cached.key, &written);
    op.later_embed(cached);
    Ok(written.memories)
}
