//! Reads memories' subjects. A scope has few, so the first ones are not read again.

use super::flags::STOP;
use super::lexicon::{Term, hash, pair};
use super::words::words;

const MOST_KEPT: usize = 16;
const NOBODY: &Subject = &Subject { speaker: 0, names: Vec::new() };

pub(super) struct Subject {
    /// 0 for none.
    pub speaker: u32,
    /// The terms that name them.
    pub names: Vec<Term>,
}

/// By the hash of their spelling.
#[derive(Default)]
pub(super) struct Subjects(Vec<(Term, Subject)>);

impl Subjects {
    pub fn read(&mut self, subject: Option<&str>) -> &Subject {
        let subject = subject.unwrap_or_default();
        let spelling = hash(subject.as_bytes());
        let place = self.0.iter().position(|(other, _)| *other == spelling).unwrap_or_else(|| {
            self.0.truncate(MOST_KEPT - 1);
            self.0.push((spelling, Subject::new(subject)));
            self.0.len() - 1
        });
        self.0.get(place).map_or(NOBODY, |(_, subject)| subject)
    }
}

impl Subject {
    fn new(subject: &str) -> Self {
        let words = words(subject);
        let speaker = (words.iter().fold(0, |hash, word| pair(hash, word.term)) >> 32) as u32;
        // "The" in "The Smiths" names nobody, but a lone "Will" does.
        let names = words.iter().filter(|word| words.len() == 1 || !word.is(STOP));
        Self { speaker, names: names.map(|word| word.term).collect() }
    }
}
