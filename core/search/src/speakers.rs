//! The subjects of a scope's memories, numbered, and found by their names.

use super::flags::STOP;
use super::lexicon::{Term, hash, pair};
use super::lists::Lists;
use super::term_map::TermMap;
use super::words::words;

pub(super) struct Speaker {
    /// The same however the name is capitalised or accented.
    pub identity: Term,
    /// The terms that name them.
    pub names: Vec<Term>,
}

#[derive(Default)]
pub(super) struct Speakers {
    /// Each with how many memories they have.
    all: Vec<(Speaker, usize)>,
    by_identity: TermMap,
    /// So that a subject is read only once.
    by_spelling: TermMap,
    by_name: Lists,
}

impl Speakers {
    /// The number for a memory's subject.
    pub fn read(&mut self, subject: Option<&str>) -> u32 {
        let subject = subject.unwrap_or_default();
        let spelling = hash(subject.as_bytes());
        let number = self.by_spelling.get(spelling).unwrap_or_else(|| {
            let words = words(subject);
            let identity = words.iter().fold(0, |hash, word| pair(hash, word.term));
            // "The" in "The Smiths" names nobody, but a lone "Will" does.
            let names = words.iter().filter(|word| words.len() == 1 || !word.is(STOP));
            let number = self.add(Speaker { identity, names: names.map(|word| word.term).collect() });
            self.by_spelling.get_or_insert(spelling, number as usize)
        });
        number as u32
    }

    pub fn add(&mut self, speaker: Speaker) -> u32 {
        let number = self.by_identity.get_or_insert(speaker.identity, self.all.len()) as u32;
        if number as usize == self.all.len() {
            for &name in &speaker.names {
                self.by_name.insert(name, number, |other| other < number);
            }
            self.all.push((speaker, 0));
        }
        number
    }

    /// Notes that a speaker has more memories, or fewer.
    pub fn count(&mut self, number: u32, change: isize) {
        if let Some((_, memories)) = self.all.get_mut(number as usize) {
            *memories = memories.saturating_add_signed(change);
        }
    }

    /// In the order of their numbers.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Speaker> {
        self.all.iter().map(|(speaker, _)| speaker)
    }

    /// Those with this name who have a memory, in an order that does not depend on how the index was built.
    pub fn named(&self, name: Term) -> Vec<u32> {
        let mut named = Vec::new();
        for &number in self.by_name.get(name) {
            if let Some((speaker, 1..)) = self.all.get(number as usize) {
                let place = named.partition_point(|&(identity, _)| identity < speaker.identity);
                named.insert(place, (speaker.identity, number));
            }
        }
        named.into_iter().map(|(_, number)| number).collect()
    }

    pub fn heap_bytes(&self) -> usize {
        self.all.capacity() * (size_of::<(Speaker, usize)>() + 4 * size_of::<Term>())
            + self.by_identity.heap_bytes()
            + self.by_spelling.heap_bytes()
            + self.by_name.heap_bytes()
    }
}
