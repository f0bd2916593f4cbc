//! Lists of numbers, found by term: the one structure behind postings, threads, speakers and facets.

use super::lexicon::Term;
use super::term_map::TermMap;

/// What an allocator adds to each block, about.
const BLOCK_OVERHEAD: usize = 8;

#[derive(Default)]
pub(super) struct Lists {
    places: TermMap,
    lists: Vec<Vec<u32>>,
    capacity: usize,
}

impl Lists {
    /// Empty for a term never seen.
    pub fn get(&self, term: Term) -> &[u32] {
        self.places.get(term).and_then(|place| self.lists.get(place)).map_or(&[], Vec::as_slice)
    }

    /// The list for `term`, with room for one more item.
    pub fn open(&mut self, term: Term) -> Option<&mut Vec<u32>> {
        let place = self.places.get_or_insert(term, self.lists.len());
        if place == self.lists.len() {
            self.lists.push(Vec::new());
        }
        let list = self.lists.get_mut(place)?;
        if list.len() == list.capacity() {
            // Growing by half wastes less than doubling, and most lists stay tiny.
            let more = list.len() / 2 + 2;
            list.reserve_exact(more);
            self.capacity += more;
        }
        Some(list)
    }

    /// Puts `item` after the leading items for which `precedes` holds, and returns its place.
    pub fn insert(&mut self, term: Term, item: u32, precedes: impl Fn(u32) -> bool) -> usize {
        let Some(list) = self.open(term) else { return 0 };
        let is_last = list.last().is_none_or(|&last| precedes(last));
        let place = if is_last { list.len() } else { list.partition_point(|&other| precedes(other)) };
        if list.get(place) != Some(&item) {
            list.insert(place, item);
        }
        place
    }

    /// Removes the first item for which `precedes` fails, if it `matches`.
    pub fn remove(&mut self, term: Term, precedes: impl Fn(u32) -> bool, matches: impl Fn(u32) -> bool) {
        if let Some(list) = self.places.get(term).and_then(|place| self.lists.get_mut(place)) {
            let place = list.partition_point(|&other| precedes(other));
            if list.get(place).is_some_and(|&item| matches(item)) {
                list.remove(place);
            }
        }
    }

    /// Every term with its list.
    pub fn iter(&self) -> impl Iterator<Item = (Term, &[u32])> {
        self.places.terms().map(|term| (term, self.get(term)))
    }

    pub fn heap_bytes(&self) -> usize {
        self.places.heap_bytes()
            + self.lists.capacity() * size_of::<Vec<u32>>()
            + self.lists.len() * BLOCK_OVERHEAD
            + self.capacity * size_of::<u32>()
    }
}
