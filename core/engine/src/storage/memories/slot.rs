//! One memory in the cache, which may still be the JSON that its segment brought.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

use carryover_model::api::{MemoryKind, MemoryRecord};
use carryover_model::json;
use carryover_search::hash;
use carryover_text::{Digest, Timestamp};

use crate::storage::StoredMemory;

/// What is known of a memory without parsing it.
#[derive(Clone, Copy)]
pub struct Label {
    /// From [`id_hash`].
    pub id: u64,
    /// From [`text_hash`].
    pub text: u32,
    /// That of the row that it came from.
    pub version: u64,
    pub expires_at: Option<Timestamp>,
    pub is_profile: bool,
    /// By any model.
    pub has_embedding: bool,
    /// By the current model.
    pub is_embedded: bool,
}

impl Label {
    pub fn of(stored: &StoredMemory, version: u64, model: Option<Digest>) -> Self {
        Self {
            id: id_hash(&stored.memory.id),
            text: text_hash(&stored.memory),
            version,
            expires_at: stored.memory.expires_at,
            is_profile: stored.memory.kind == MemoryKind::Profile,
            has_embedding: stored.embedding.is_some(),
            is_embedded: stored.is_embedded_by(model),
        }
    }
}

/// Stands for an id. Ids are only compared within one scope, where 64 bits are plenty.
pub fn id_hash(id: &str) -> u64 {
    hash(id.as_bytes())
}

/// The same for exact repeats, and for a few others.
pub fn text_hash(memory: &MemoryRecord) -> u32 {
    (hash(memory.text.as_bytes()) % (1 << 30)) as u32
}

pub struct Slot {
    pub label: Label,
    /// The rows of its segment, and its own place among them.
    row: Option<(Rc<[u8]>, Range<usize>)>,
    stored: OnceCell<Option<Rc<StoredMemory>>>,
}

impl Slot {
    pub fn parsed(label: Label, stored: Rc<StoredMemory>) -> Self {
        Self { label, row: None, stored: Some(stored).into() }
    }

    pub fn sealed(label: Label, rows: Rc<[u8]>, place: Range<usize>) -> Self {
        Self { label, row: Some((rows, place)), stored: OnceCell::new() }
    }

    /// What parsing allocates is added to `bytes`.
    pub fn stored(&self, bytes: &Cell<usize>) -> Option<&Rc<StoredMemory>> {
        let parse = || {
            let (rows, place) = self.row.as_ref()?;
            let stored: StoredMemory = json::parse(str::from_utf8(rows.get(place.clone())?).ok()?).ok()?;
            bytes.set(bytes.get() + stored.heap_bytes());
            Some(Rc::new(stored))
        };
        self.stored.get_or_init(parse).as_ref()
    }

    pub fn heap_bytes(&self) -> usize {
        let parsed = self.stored.get().and_then(Option::as_ref).map_or(0, |stored| stored.heap_bytes());
        parsed + self.row.as_ref().map_or(0, |(_, place)| place.len())
    }
}
