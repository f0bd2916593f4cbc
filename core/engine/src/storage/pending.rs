//! The writes that a turn has made and the store does not have yet. Reads see them.

use std::rc::Rc;

use carryover_text::Timestamp;

use super::{CachedScope, Kept, MEMORIES, Record, Since, StoredJob, StoredMemory, Turn, Withdrawn, id_mark};

/// A write that a turn made off the response path.
pub struct Queued {
    pub record: Record,
    pub since: Since,
    /// Whether it holds an answer, which may repeat whatever was erased while it was written.
    pub is_answer: bool,
}

impl CachedScope {
    /// A place in the write order after everything stored or queued.
    pub fn next_queued_order(&self) -> u64 {
        self.state().next_order + self.pending.borrow().len() as u64
    }

    pub fn has_held_jobs(&self) -> bool {
        self.state().starting_with::<StoredJob>("").iter().chain(&self.queued()).any(|stored| stored.held)
    }

    pub fn queued_memories(&self) -> Vec<Rc<StoredMemory>> {
        let (state, pending) = (self.state(), self.pending.borrow());
        let standing = pending.iter().filter_map(|queued| {
            let stored = StoredMemory::from_record(queued.record.clone())?;
            let outline = stored.outlines.last().copied();
            (!state.bars(stored.marks(), outline, queued.since, stored.memory.at)).then_some(stored)
        });
        standing.filter(|stored| !self.is_being_withdrawn(&stored.memory.id)).collect()
    }

    /// Whether a withdrawal of this memory waits for the store.
    pub fn is_being_withdrawn(&self, id: &str) -> bool {
        let is_it = |record: &Record| matches!(record, Record::Withdrawn(it) if it.stored.memory.id == id);
        self.pending.borrow().iter().any(|queued| is_it(&queued.record))
    }

    /// Whether this memory is withdrawn, or about to be.
    pub fn withdraws(&self, id: &str) -> bool {
        self.state().get::<Withdrawn>(id).is_some() || self.is_being_withdrawn(id)
    }

    /// Whether a vendor's memory is erased or withdrawn, under this id or another.
    pub fn hides(&self, stored: &StoredMemory) -> bool {
        let marks = [stored.identity(), id_mark(&stored.memory.id)];
        marks.into_iter().any(|mark| self.state().is_gone(mark)) || self.withdraws(&stored.memory.id)
    }

    /// The memory with this id, if it may be shown.
    pub fn shown_memory(&self, id: &str, now: Timestamp) -> Option<Rc<StoredMemory>> {
        let state = self.state();
        let among = |memories: Vec<Rc<StoredMemory>>| memories.into_iter().find(|it| it.memory.id == id);
        let stored = state.memories.get(id).cloned().or_else(|| among(self.queued_memories()));
        let stored =
            stored.or_else(|| among(state.copied_profile()).filter(|_| !state.has_parts(&[MEMORIES])));
        stored.filter(|stored| !stored.is_expired(now) && !self.is_being_withdrawn(id))
    }

    /// The turns whose id starts with `prefix`, as they will be once the pending writes are saved.
    pub fn turns(&self, now: Timestamp, prefix: &str) -> Vec<Rc<Turn>> {
        let state = self.state();
        let mut turns = state.starting_with::<Turn>(prefix);
        for queued in self.queued::<Turn>().into_iter().filter(|turn| turn.id.starts_with(prefix)) {
            let stored = turns.iter().position(|turn| turn.id == queued.id).map(|at| turns.remove(at));
            turns.push(Rc::new(queued.over(stored.as_deref(), now, |digest| state.is_gone(digest))));
        }
        turns
    }

    pub fn queued<T: Kept>(&self) -> Vec<Rc<T>> {
        let (state, pending) = (self.state(), self.pending.borrow());
        let standing = pending.iter().filter(|queued| !state.was_wiped_since(queued.since));
        standing.filter_map(|queued| T::from_record(queued.record.clone())).collect()
    }
}
