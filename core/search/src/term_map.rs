//! A map from terms to numbers. Terms are hashes already, so plain probing is smaller and quicker than a general map.

use super::lexicon::Term;

const EMPTY: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct TermMap {
    /// None, or a power of two. At least a quarter are empty.
    slots: Vec<(Term, u32)>,
    len: usize,
}

impl TermMap {
    pub fn get(&self, term: Term) -> Option<usize> {
        let &(_, number) = self.slots.get(self.slot(term))?;
        (number != EMPTY).then_some(number as usize)
    }

    /// The number of `term`, which becomes `next` if it has none.
    pub fn get_or_insert(&mut self, term: Term, next: usize) -> usize {
        if 4 * self.len >= 3 * self.slots.len() {
            let larger = vec![(0, EMPTY); (2 * self.slots.len()).max(4)];
            let old = std::mem::replace(self, TermMap { slots: larger, len: 0 });
            for &(term, number) in old.slots.iter().filter(|&&(_, number)| number != EMPTY) {
                self.get_or_insert(term, number as usize);
            }
        }
        let place = self.slot(term);
        let Some(slot) = self.slots.get_mut(place) else { return next };
        if slot.1 == EMPTY {
            *slot = (term, next as u32);
            self.len += 1;
        }
        slot.1 as usize
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.slots.iter().filter(|&&(_, number)| number != EMPTY).map(|&(term, _)| term)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(self.slots.as_slice())
    }

    /// Where `term` is, or would go.
    #[inline(always)]
    fn slot(&self, term: Term) -> usize {
        let mask = self.slots.len().wrapping_sub(1);
        let mut place = (term.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & mask;
        while let Some(&(known, number)) = self.slots.get(place)
            && known != term
            && number != EMPTY
        {
            place = (place + 1) & mask;
        }
        place
    }
}
