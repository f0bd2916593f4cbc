//! What is kept of a block, so that later requests can repeat it byte for byte.

use carryover_model::store::ScopeKey;
use carryover_text::{Digest, Timestamp};
use macro_rules_attribute::apply;
use serde::{Deserialize, Serialize};

use super::Address;
use crate::Stored;

/// It has either a `recipe`, or the `content` itself where its memories are not in the store.
#[apply(Stored!)]
#[derive(Default)]
pub struct Block {
    pub tokens: u32,
    pub memory_ids: Vec<String>,
    pub recipe: Option<Recipe>,
    pub content: Option<String>,
    /// With `content`: the identity of each memory, which a tombstone would name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<Digest>,
    /// With `content`: when the first of them expires.
    pub expires_at: Option<Timestamp>,
}

/// How to render a block again from the memories themselves. It holds no text, so no erasure has to find it.
#[apply(Stored!)]
pub struct Recipe {
    /// The day under which each memory stood, counted from the epoch.
    pub days: Vec<i64>,
    /// The memories that came from a shared scope, by their place.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<(ScopeKey, Vec<u32>)>,
    /// Of the whole block, which tells whether any of its memories has changed.
    pub digest: Digest,
}

/// What came of a request in chat to forget something. The block tells the model.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Withdrawn(u32),
    Unclear,
    NothingMatched,
    /// The store could not be read or written in time.
    Failed,
    /// The call may not write.
    ReadOnly,
}

impl Block {
    /// Of its memories, in the order of their lines.
    pub fn addresses(&self) -> impl Iterator<Item = Address<'_>> {
        (0..).zip(&self.memory_ids).map(|(place, id)| {
            let mut shared = self.recipe.iter().flat_map(|recipe| &recipe.shared);
            (shared.find(|(_, places)| places.contains(&place)).map(|(key, _)| key), id.as_str())
        })
    }

    /// Whether its own copy of the text, if it has one, may still be kept.
    pub fn is_intact(&self, now: Timestamp, is_gone: impl Fn(Digest) -> bool) -> bool {
        self.expires_at.is_none_or(|at| at > now) && !self.shown.iter().copied().any(is_gone)
    }
}
