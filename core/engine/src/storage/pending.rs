//! The writes that a turn has made and the store does not have yet. Reads see them.

use std::rc::Rc;

use carryover_text::Timestamp;

use super::{CachedScope, Kept, Moment, Record, StoredJob, StoredMemory, Turn};

/// A write that a turn made off the response path.
pub struct Queued {
    pub record: Record,
    pub since: Moment,
    /// The turn whose answer it holds.
    pub answers: Option<String>,
}

impl CachedScope {
    /// A place in the write order after everything stored or queued.
    pub fn next_queued_order(&self) -> u64 {
        self.state().next_order + self.pending.borrow().len() as u64
    }

    pub fn has_held_jobs(&self) -> bool {
        self.state
            .borrow()
            .starting_with::<StoredJob>("")
            .iter()
            .chain(&self.queued())
            .any(|stored| stored.held)
    }

    pub fn queued_memories(&self) -> Vec<Rc<StoredMemory>> {
        let state = self.state();
        let mut memories = self.queued::<StoredMemory>();
        memories.retain(|stored| !stored.marks().any(|digest| state.is_gone(digest)));
        memories
    }

    /// The turns whose id starts with `prefix`, as they will be once the pending is saved.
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
