use super::no_such_memory;
use crate::api::{Captured, Origin, ReviseRequest, Revised, Revision};
use crate::backends::Account;
use crate::lean::List;
use crate::runtime::Op;
use crate::storage::StoredMemory;
use crate::write::{self, Idempotency};
use crate::{Result, SpanName, limits};

pub async fn revise(op: &Op, request: &ReviseRequest) -> Result<Revised> {
    let ReviseRequest { scope, memory_id, text, reason, evidence, idempotency_key } = request;
    let shelf = op.shelf(scope)?;
    limits::id("memoryId", memory_id)?;
    limits::text("text", text, limits::TEXT_CHARS)?;
    limits::text("reason", reason, limits::NOTE_CHARS)?;
    limits::short_enough("evidence", evidence.as_deref().unwrap_or(""), limits::NOTE_CHARS)?;
    let content = [memory_id, text, reason, evidence.as_deref().unwrap_or("")];
    let idempotency = Idempotency::optional("revise", idempotency_key.as_deref(), &content.as_slice())?;
    let mut new = StoredMemory::from(write::new_memory(op, scope, Origin::Remember, text.clone(), None));
    let mut revision = Revision {
        at: op.started_at(),
        reason: reason.clone(),
        evidence: evidence.clone(),
        previous_text: None,
    };
    let mut texts = vec![&mut new.memory.text, &mut revision.reason];
    texts.add_all(&mut revision.evidence);
    write::mask_all(op, texts).await?;
    limits::short_enough("text", &new.memory.text, limits::TEXT_CHARS)?;

    shelf.settle(op).await?;
    if let Some(account) = Account::of(op, &shelf.key)? {
        let memory = account.revise(&shelf, memory_id, new, revision, idempotency.as_ref()).await?;
        return Ok(Revised { memory });
    }
    let revising = shelf.transact(op, |draft| {
        let old = draft.get::<StoredMemory>(memory_id).filter(|old| !old.is_expired(draft.now));
        let old = old.ok_or_else(no_such_memory)?;
        Idempotency::once(idempotency.as_ref(), draft, &mut |draft| {
            if old.memory.text != new.memory.text {
                write::retract(draft, &old);
                write::revise(draft, &old, &new, revision.clone());
            }
            Ok(Captured { memories: Vec::new(), skipped: Vec::new() })
        })?;
        draft.get::<StoredMemory>(memory_id).ok_or_else(no_such_memory)
    });
    let memory = revising.await?.memory.clone();
    op.trace(SpanName::Revision, &shelf.key, [memory_id]);
    op.later_embed(&shelf);
    Ok(Revised { memory })
}
