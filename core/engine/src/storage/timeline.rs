//! A scope's memories in the order of a list, so that a page costs the same however many there are.

use std::rc::Rc;

use super::{Place, State, StoredMemory};
use crate::sort::sort_by;

/// Oldest first. Each memory is here at its own place, and at those that it has lately left.
#[derive(Default)]
pub(super) struct Timeline(Vec<(Place, String)>);

impl Timeline {
    pub fn insert(&mut self, stored: &StoredMemory) {
        for entry in entries(stored) {
            self.0.insert(self.start_of(entry.0), entry);
        }
    }

    pub fn remove(&mut self, stored: &StoredMemory) {
        for entry in entries(stored) {
            let start = self.start_of(entry.0);
            if let Some(place) = self.0.iter().skip(start).position(|other| *other == entry) {
                self.0.remove(start + place);
            }
        }
    }

    fn start_of(&self, place: Place) -> usize {
        self.0.partition_point(|&(other, _)| other < place)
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
            let mut all: Vec<_> = self.memories.iter().flat_map(|stored| entries(stored)).collect();
            sort_by(&mut all, |&((at, order), _)| [at.0, order.cast_signed()]);
            Timeline(all)
        });
        let end = below.map_or(timeline.0.len(), |place| timeline.start_of(place));
        timeline.0.iter().take(end).rev().filter_map(move |(place, id)| {
            let stored = self.memories.get(id)?;
            let then = places(stored).rfind(|&(_, order)| order < horizon)?;
            (then == *place).then(|| (then, Rc::clone(stored)))
        })
    }
}
