use crate::api::{Captured, NewMemory, Origin, RememberRequest, Remembered};
use crate::backends::Account;
use crate::lean::Listed;
use crate::runtime::Op;
use crate::storage::StoredMemory;
use crate::write::{self, Idempotency};
use crate::{Error, Result, limits};

pub async fn remember(op: &Op, request: &RememberRequest) -> Result<Remembered> {
    let RememberRequest { scope, memories, text, idempotency_key } = request;
    let shelf = op.shelf(scope)?;
    let single = text.iter().map(|text| NewMemory { text: text.clone(), ..NewMemory::default() }).list();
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
    write::mask_all(op, new.iter_mut().map(|stored| &mut stored.memory.text).list()).await?;
    // A mask may be longer than its secret, and what is stored must be fit to import.
    limits::each("memories", &new, |it| limits::short_enough("text", &it.memory.text, limits::TEXT_CHARS))?;

    if let Some(account) = Account::of(op, &shelf.key)? {
        let memories = account.remember(&shelf, new, idempotency.as_ref()).await?;
        return Ok(Remembered { memories });
    }
    shelf.settle(op).await?;
    let writing = shelf.transact(op, |draft| {
        Idempotency::once(idempotency.as_ref(), draft, &mut |draft| {
            let memories = new.iter().map(|stored| write::keep(draft, stored).view()).list();
            Ok(Captured { memories, skipped: Vec::new() })
        })
    });
    let written = writing.await?;
    written.trace(op, &shelf.key);
    op.later_embed(&shelf);
    Ok(Remembered { memories: written.memories })
}
