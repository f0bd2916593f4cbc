//! What Carryover does with memories. Each module uses only those listed before it:
//!
//! 1. [`storage`]: the rows of a scope, their cache, and drafts of changes.
//! 2. [`runtime`]: an operation's handle on the host, through which the cache is kept in step with the store.
//! 3. [`hooks`]: the host's mask and embedding model.
//! 4. [`hearing`]: the user's own words in a conversation.
//! 5. [`recall`]: from those words to a block.
//! 6. [`write`]: from a message to a memory, and its erasure.
//! 7. [`turn`] and [`ops`]: the turn, and the explicit operations.
//!
//! Any of them may ask the engine's [`Home`], which stands for wherever the memories live.

pub mod hearing;
mod home;
pub mod hooks;
pub mod ops;
pub mod recall;
pub mod runtime;
mod sort;
pub mod storage;
pub mod turn;
pub mod write;

pub use home::{Home, Local};

macro_rules_attribute::attribute_alias! {
    // A struct that only the store sees.
    #[apply(Stored!)] =
        #[serde_with::skip_serializing_none]
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")];
}
