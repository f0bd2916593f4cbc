//! Puts memories into a draft.

use std::rc::Rc;

use carryover_model::api::{MemoryKind, MemoryRecord, Metadata, Origin, Revision, Scope};
use carryover_text::Timestamp;
use carryover_text::time::LocalTime;

use super::erase::bury;
use super::withdraw;
use crate::runtime::Op;
use crate::storage::{Draft, Since, StoredMemory, Tombstone, blank_blocks, said};

/// A fact with a new id, from this scope's session and agent.
pub fn new_memory(
    op: &Op,
    scope: &Scope,
    origin: Origin,
    text: String,
    at: Option<LocalTime>,
) -> MemoryRecord {
    MemoryRecord {
        id: op.new_id(),
        text,
        at: at.map_or(op.started_at(), |at| at.instant),
        utc_offset: at.and_then(|at| at.offset_minutes),
        session_id: scope.session_id.clone(),
        agent_id: scope.agent_id.clone(),
        origin: Some(origin),
        expires_at: op.expiry(None),
        ..MemoryRecord::default()
    }
}

impl Op {
    /// When a memory that is written now expires. Nothing that was `asked` for outlasts the policy's lifetime.
    pub fn expiry(&self, asked: Option<Timestamp>) -> Option<Timestamp> {
        self.config().lifetime().map(|lifetime| self.started_at() + lifetime).into_iter().chain(asked).min()
    }
}

/// The later of two expiries, where `None` is never.
pub fn longer_life(one: Option<Timestamp>, other: Option<Timestamp>) -> Option<Timestamp> {
    Some(one?.max(other?))
}

/// Stores a memory. An exact repeat updates the existing one instead, and restores it if it was withdrawn.
pub fn keep(draft: &mut Draft, new: &StoredMemory) -> Rc<StoredMemory> {
    let Some(old) = draft.repeated_by(new).or_else(|| withdraw::restore_repeated(draft, new)) else {
        unbury(draft, new);
        let (order, appraised) = (draft.next_order(), Some(new.appraisal()));
        return draft.put(StoredMemory { order, appraised, ..new.clone() });
    };
    let mut merged = StoredMemory::clone(&old);
    // Said twice in one batch, it takes the later place.
    let is_of_this_draft = draft.state.memories.get(&old.memory.id).is_none();
    let is_later = new.memory.at > old.memory.at || (is_of_this_draft && new.memory.at == old.memory.at);
    merged.add_teachers(new, is_later);
    if is_later {
        merged.move_to((new.memory.at, draft.next_order()));
        merged.memory.utc_offset = new.memory.utc_offset;
    }
    if new.memory.kind == MemoryKind::Profile {
        merged.memory.kind = MemoryKind::Profile;
    }
    if let Some(metadata) = new.memory.metadata.clone() {
        merged.memory.metadata = Some(metadata.over(merged.memory.metadata.take()));
    }
    merged.memory.expires_at = longer_life(old.memory.expires_at, new.memory.expires_at);
    merged.add_sources(new);
    if merged.memory == old.memory && merged.sources == old.sources && merged.order == old.order {
        old
    } else {
        draft.put(merged)
    }
}

/// Whether writing a captured memory would undo an erasure.
pub fn was_forgotten(draft: &Draft, new: &StoredMemory, since: Since) -> bool {
    let outline = new.outlines.last().copied();
    // The draft's own tombstones count, and so does its lifting of one.
    let mut tombstones = new.marks().filter_map(|mark| draft.get::<Tombstone>(&mark.to_string()));
    draft.state.was_wiped_since(since)
        || (draft.repeated_by(new).is_none()
            && (draft.state.wipe_bars(outline, since, draft.now)
                || tombstones.any(|it| it.bars(outline, since))))
}

/// What a revision sets. Whatever is `None` stays.
#[derive(Clone, Default)]
pub struct Changes {
    /// The new text with its date and sources, and why it replaces the old.
    pub text: Option<(StoredMemory, Revision)>,
    pub kind: Option<MemoryKind>,
    pub metadata: Option<Metadata>,
    pub expires_at: Option<Option<Timestamp>>,
}

/// Changes a memory. If its text changes, the old one leaves every block.
pub fn revise(draft: &mut Draft, old: &StoredMemory, changes: &Changes) -> Rc<StoredMemory> {
    let mut revised = old.clone();
    if let Some((new, revision)) = changes.text.as_ref().filter(|(new, _)| new.memory.text != old.memory.text)
    {
        revised.move_to((new.memory.at.max(old.memory.at), draft.next_order()));
        revised.memory.text.clone_from(&new.memory.text);
        revised.memory.expires_at = longer_life(old.memory.expires_at, new.memory.expires_at);
        (revised.embedding, revised.appraised) = (None, Some(new.appraisal()));
        revised.tellings.clear();
        revised.add_sources(new);
        revised.add_revision(Revision { previous_text: Some(old.memory.text.clone()), ..revision.clone() });
        // The policy put it in the profile or kept it out, for the sake of words that it no longer has.
        if old.memory.origin == Some(Origin::Capture) {
            let is_profile = carryover_policy::is_profile(&new.memory.text);
            revised.memory.kind = if is_profile { MemoryKind::Profile } else { MemoryKind::Fact };
        }
        bury(draft, old.identity(), &[]);
        unbury(draft, &revised);
        blank_blocks(draft);
    }
    let memory = &mut revised.memory;
    memory.kind = changes.kind.unwrap_or(memory.kind);
    memory.expires_at = changes.expires_at.unwrap_or(memory.expires_at);
    memory.metadata = changes.metadata.clone().or(memory.metadata.take()).filter(|it| !it.0.is_empty());
    if revised.memory == old.memory { Rc::new(revised) } else { draft.put(revised) }
}

/// Lets a memory that is said anew, or written on purpose, be shown again.
pub fn unbury(draft: &mut Draft, stored: &StoredMemory) {
    if draft.has_any::<Tombstone>() {
        for digest in [stored.identity(), said(&stored.memory.text), stored.gist()] {
            draft.delete::<Tombstone>(&digest.to_string());
        }
    }
}
