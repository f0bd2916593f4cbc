//! Finds the later statements that may replace an earlier one, by facet, shared words and meaning.
//!
//! A wrong guess only shows one more memory, so the rules lean towards guessing.

use std::cell::LazyCell;

use carryover_classify::Facet;

use super::DocId;
use super::flags::*;
use super::index::{Group, Index, said};
use super::sketch::Probe;
use super::summary::{Keys, Summary};

/// How many of a group's latest statements are weighed.
const RIVALS: usize = 32;
/// How many later statements go with a brief one about home, work or a possession. Any other has at most one.
const MOST_SUCCESSORS: usize = 3;
/// A memory with more terms than this says too much for another to replace it whole.
const BRIEF: u8 = 8;
/// The cosines from which two statements are about the same kind of thing, and about the same thing.
const RELATED: f32 = 0.2;
const SAME_MATTER: f32 = 0.5;
/// What counts for a rival besides its cosine: each shared word, a sign of change, and being the very latest.
const SHARED_WORD: f32 = 0.15;
const STATED_CHANGE: f32 = 0.15;
const LATEST: f32 = 0.1;

/// A later statement that may replace an earlier one.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Successor {
    pub doc: DocId,
    /// Whether it is plainly about the same matter, and not only about the same part of life.
    pub is_sure: bool,
}

impl Summary {
    pub fn states_change(&self) -> bool {
        self.is(CORRECTS) || self.is(CONTRAST | NEGATION) && !self.is(TALK) && self.length <= BRIEF
    }

    /// A person has one home and one job at a time, and replaces what they own.
    fn is_replaceable(&self) -> bool {
        matches!(self.facet, Facet::Home | Facet::Work | Facet::Possession) && self.is_lasting()
    }
}

impl Index {
    /// The later statements by the same speaker that may replace `doc`, likeliest first.
    pub fn successors(&self, doc: DocId) -> Vec<Successor> {
        let (memory, (_, next)) = (self.summary(doc), self.neighbours(doc));
        if self.corrected_by(next) == Some(doc) {
            return vec![Successor { doc: next, is_sure: true }];
        }
        let is_brief = memory.length <= BRIEF && !memory.is(TALK);
        if !is_brief && !memory.is_replaceable() {
            return Vec::new();
        }
        let probe = LazyCell::new(|| self.sketch(doc).map(Probe::of_sketch));
        let mut rivals: Vec<(f32, Successor)> = Vec::new();
        for group in [Group::Facet(memory.facet), Group::Changes] {
            let later = self.latest(group, RIVALS);
            let later = later.take_while(|&other| said(&self.entries, other) > said(&self.entries, doc));
            for (age, other) in (1..).zip(later).filter(|&(_, it)| self.summary(it).speaker == memory.speaker)
            {
                let cosine = || Some(probe.as_ref()?.cosine(self.sketch(other)?));
                if let Some((weight, is_sure)) = self.weigh(doc, other, cosine)
                    && rivals.iter().all(|(_, known)| known.doc != other)
                {
                    let weight = weight + LATEST / age as f32 + f32::from(u8::from(is_sure));
                    let place = rivals.partition_point(|&(known, _)| known >= weight);
                    rivals.insert(place, (weight, Successor { doc: other, is_sure }));
                    rivals.truncate(if is_brief && memory.is_replaceable() { MOST_SUCCESSORS } else { 1 });
                }
            }
        }
        rivals.into_iter().map(|(_, successor)| successor).collect()
    }

    /// What `doc` corrects: the same speaker's statement just before it.
    pub fn corrected_by(&self, doc: DocId) -> Option<DocId> {
        let (memory, (previous, _)) = (self.summary(doc), self.neighbours(doc));
        let before = memory.is(CORRECTS).then(|| self.summary(previous))?;
        (before.is(LIVE) && before.speaker == memory.speaker).then_some(previous)
    }

    /// If `later` may replace `earlier`, how likely that is, and whether it is sure.
    fn weigh(&self, earlier: DocId, later: DocId, cosine: impl Fn() -> Option<f32>) -> Option<(f32, bool)> {
        let (old, new) = (self.summary(earlier), self.summary(later));
        let keys = |doc: DocId| self.entries.get(doc as usize).map_or(Keys::default(), |entry| entry.keys);
        let (old_keys, new_keys) = (keys(earlier), keys(later));
        let count = old_keys.iter().filter(|&&key| key != 0).count();
        let shared = old_keys.iter().take(count).filter(|key| new_keys.contains(key)).count();
        // One shared word among many is chance.
        let overlaps = shared > 0 && 3 * shared >= count;
        let same_slot = old.facet == new.facet && old.is_replaceable() && new.is_replaceable();
        if !overlaps && !same_slot {
            return None;
        }
        let cosine = cosine();
        if !overlaps && old.facet == Facet::Possession && cosine.is_some_and(|cosine| cosine < RELATED) {
            return None;
        }
        let cosine = cosine.unwrap_or(0.0);
        // "My desk number is 14", and then "My desk number is 31".
        let restates = old.is(OWN) && new.is(OWN) && count > 2 && old_keys.get(..2) == new_keys.get(..2);
        let is_sure = old.length.max(new.length) <= BRIEF
            && (restates
                || overlaps && new.states_change()
                || same_slot && (2 * shared >= count.max(1) || cosine >= SAME_MATTER));
        let change = if new.is(CORRECTS | CONTRAST | NEGATION) { STATED_CHANGE } else { 0.0 };
        Some((cosine + SHARED_WORD * shared as f32 + change, is_sure))
    }
}
