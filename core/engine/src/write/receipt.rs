//! Makes a write with an idempotency key happen once.

use carryover_model::api::Captured;
use carryover_model::{Error, ErrorCode, Result, json, limits};
use carryover_text::{Digest, secrets};
use serde::Serialize;

use crate::storage::{Draft, Receipt, StoredMemory, part_of};

/// A call's key, and a digest of what it asked for.
pub struct Idempotency {
    pub id: Digest,
    pub content: Digest,
}

impl Idempotency {
    /// Each `operation` has keys of its own.
    pub fn new(operation: &str, key: &str, content: &impl Serialize) -> Result<Self> {
        limits::id("idempotencyKey", key)?;
        let content = json::to_string(content);
        // Masked, or a short secret could be guessed from the digest.
        Ok(Self { id: Digest::of(&[operation, key]), content: Digest::of(&[&secrets::mask(&content)]) })
    }

    pub fn optional(operation: &str, key: Option<&str>, content: &impl Serialize) -> Result<Option<Self>> {
        key.map(|key| Self::new(operation, key, content)).transpose()
    }

    /// The part of the scope that holds the receipt.
    pub fn parts(this: Option<&Self>) -> Vec<String> {
        this.iter().map(|this| part_of::<Receipt>(&this.id.to_string())).collect()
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
        write: impl FnOnce(&mut Draft) -> Result<Captured>,
    ) -> Result<Captured> {
        let Some(this) = this else { return write(draft) };
        if let Some(receipt) = draft.get::<Receipt>(&this.id.to_string()) {
            this.check(receipt.content)?;
            let memories = receipt.memory_ids.iter().filter_map(|id| draft.get::<StoredMemory>(id));
            return Ok(Captured {
                memories: memories.map(|it| it.view()).collect(),
                skipped: receipt.skipped.clone(),
                withdrawn: None,
            });
        }
        let captured = write(draft)?;
        let memory_ids: Vec<_> = captured.memories.iter().map(|memory| memory.id.clone()).collect();
        let skipped = captured.skipped.clone();
        draft.put(Receipt {
            id: this.id.to_string(),
            content: this.content,
            at: draft.now,
            memory_ids,
            skipped,
            outline: None,
        });
        Ok(captured)
    }
}
