//! Makes a write with an idempotency key happen once.

use crate::api::Captured;
use crate::lean::Listed;
use crate::storage::{Draft, Receipt, StoredMemory};
use crate::{Digest, Error, ErrorCode, Result, json, limits, secrets};

/// A call's key, and a digest of what it asked for.
pub struct Idempotency {
    pub id: Digest,
    pub content: Digest,
}

impl Idempotency {
    /// Each `operation` has keys of its own.
    pub fn new(operation: &str, key: &str, content: &dyn json::ToJson) -> Result<Self> {
        limits::id("idempotencyKey", key)?;
        let content = json::to_string(content);
        // Masked, or a short secret could be guessed from the digest.
        Ok(Self { id: Digest::of(&[operation, key]), content: Digest::of(&[&secrets::mask(&content)]) })
    }

    pub fn optional(operation: &str, key: Option<&str>, content: &dyn json::ToJson) -> Result<Option<Self>> {
        key.map(|key| Self::new(operation, key, content)).transpose()
    }

    pub fn check(&self, earlier_content: Digest) -> Result<()> {
        if earlier_content == self.content {
            return Ok(());
        }
        Err(Error::new(ErrorCode::Conflict, "This `idempotencyKey` was already used with other content."))
    }

    /// Runs `write`, unless a call with the same key has. Then it gives what is left of that call's result.
    pub fn once(
        this: Option<&Self>,
        draft: &mut Draft,
        write: &mut dyn FnMut(&mut Draft) -> Result<Captured>,
    ) -> Result<Captured> {
        let Some(this) = this else { return write(draft) };
        if let Some(receipt) = draft.get::<Receipt>(&this.id.to_string()) {
            this.check(receipt.content)?;
            let memories = receipt.memory_ids.iter().filter_map(|id| draft.get::<StoredMemory>(id));
            return Ok(Captured {
                memories: memories.map(|it| it.view()).list(),
                skipped: receipt.skipped.clone(),
            });
        }
        let captured = write(draft)?;
        let memory_ids = captured.memories.iter().map(|memory| memory.id.clone()).list();
        let skipped = captured.skipped.clone();
        draft.put(Receipt {
            id: this.id.to_string(),
            content: this.content,
            at: draft.now,
            memory_ids,
            skipped,
        });
        Ok(captured)
    }
}
