//! A scope's memories in the order of a list, so that a page costs the same however many there are.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::rc::Rc;

use super::{Place, State, StoredMemory};

/// Each memory is here at its own place, and at those that it has lately left.
#[derive(Default)]
pub(super) struct Timeline(BTreeSet<(Place, String)>);

impl Timeline {
    pub fn insert(&mut self, stored: &StoredMemory) {
        self.0.extend(entries(stored));
    }

    pub fn remove(&mut self, stored: &StoredMemory) {
        for entry in entries(stored) {
            self.0.remove(&entry);
        }
    }
}

fn places(stored: &StoredMemory) -> impl DoubleEndedIterator<Item = Place> {
    stored.earlier_places.iter().copied().chain([stored.place()])
}

fn entries(stored: &StoredMemory) -> impl Iterator<Item = (Place, String)> {
    places(stored).map(|place| (place, stored.memory.id.clone()))
}

impl State {
    /// The memories from just before `below` back to the oldest, each at the place that it had when the next in
    /// the write order was `horizon`. So one that changes between two pages is neither missed nor listed twice.
    pub fn newest_first(
        &self,
        below: Option<Place>,
        horizon: u64,
    ) -> impl Iterator<Item = (Place, Rc<StoredMemory>)> {
        let timeline = self.timeline.get_or_init(|| {
            let mut timeline = Timeline::default();
            self.memories.iter().for_each(|stored| timeline.insert(stored));
            timeline
        });
        let end = below.map_or(Bound::Unbounded, |place| Bound::Excluded((place, String::new())));
        timeline.0.range((Bound::Unbounded, end)).rev().filter_map(move |(place, id)| {
            let stored = self.memories.get(id)?;
            let then = places(stored).rfind(|&(_, order)| order < horizon)?;
            (then == *place).then(|| (then, Rc::clone(stored)))
        })
    }
}
