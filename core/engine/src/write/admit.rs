//! Puts memories into a draft.

use std::rc::Rc;

use carryover_model::api::{MemoryKind, MemoryRecord, Origin, Revision, Scope};
use carryover_text::Timestamp;

use super::erase::bury;
use crate::runtime::Op;
use crate::storage::{Draft, StoredMemory, Tombstone, blank_blocks, said};

/// A fact with a new id, from this scope's session and agent.
pub fn new_memory(
    op: &Op,
    scope: &Scope,
    origin: Origin,
    text: String,
    at: Option<Timestamp>,
) -> MemoryRecord {
    MemoryRecord {
        id: op.new_id(),
        text,
        at: at.unwrap_or(op.started_at()),
        session_id: scope.session_id.clone(),
        agent_id: scope.agent_id.clone(),
        origin: Some(origin),
        expires_at: op.config().lifetime().map(|lifetime| op.started_at() + lifetime),
        ..MemoryRecord::default()
    }
}

/// Stores a memory. An exact repeat updates the existing one instead.
pub fn keep(draft: &mut Draft, new: &StoredMemory) -> Rc<StoredMemory> {
    let Some(old) = draft.repeated_by(new) else {
        unbury(draft, new);
        let order = draft.next_order();
        return draft.put(StoredMemory { order, ..new.clone() });
    };
    let mut merged = StoredMemory::clone(&old);
    // Said twice in one batch, it takes the later place.
    let is_of_this_draft = draft.state.memories.get(&old.memory.id).is_none();
    if new.memory.at > old.memory.at || (is_of_this_draft && new.memory.at == old.memory.at) {
        merged.order = draft.next_order();
        merged.memory.at = new.memory.at;
        merged.memory.session_id = new.memory.session_id.clone().or(merged.memory.session_id);
    }
    if new.memory.kind == MemoryKind::Profile {
        merged.memory.kind = MemoryKind::Profile;
    }
    merged.memory.expires_at = old.memory.expires_at.and(new.memory.expires_at);
    merged.add_sources(&new.sources);
    if merged.memory == old.memory && merged.sources == old.sources && merged.order == old.order {
        old
    } else {
        draft.put(merged)
    }
}

/// Captured memories may not undo a `forget`.
pub fn was_forgotten(draft: &Draft, new: &StoredMemory) -> bool {
    draft.repeated_by(new).is_none() && new.marks().any(|digest| draft.is_gone(digest))
}

/// Gives a memory the text, date and sources of `new`, and takes the old text out of every block.
pub fn revise(
    draft: &mut Draft,
    old: &StoredMemory,
    new: &StoredMemory,
    revision: Revision,
) -> Rc<StoredMemory> {
    let mut revised = StoredMemory { order: draft.next_order(), embedding: None, ..old.clone() };
    revised.memory.text.clone_from(&new.memory.text);
    revised.memory.at = new.memory.at.max(old.memory.at);
    revised.memory.expires_at = old.memory.expires_at.and(new.memory.expires_at);
    revised.add_sources(&new.sources);
    revised.add_revision(Revision { previous_text: Some(old.memory.text.clone()), ..revision });

    bury(draft, old.identity());
    unbury(draft, &revised);
    blank_blocks(draft);
    draft.put(revised)
}

/// Lets a memory that is written on purpose be shown again.
pub fn unbury(draft: &mut Draft, stored: &StoredMemory) {
    for digest in [stored.identity(), said(&stored.memory.text)] {
        draft.delete::<Tombstone>(&digest.to_string());
    }
}
