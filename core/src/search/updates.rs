//! Finds the later statement that appears to update an earlier one.
//!
//! A statement has *keys* for what it is about. A later one by the same speaker *announces* the keys that it may
//! change. A wrong guess only shows one more memory, so the rules lean towards guessing.

use super::{
    DocId,
    index::{Entry, said},
    lexicon::{Term, Word, pair},
    lists::Lists,
    traits::*,
    words::{by_sentence, traits_of},
};

/// The most keys that are kept for one memory.
const MAX_KEYS: usize = 8;
/// A memory with more telling words than this says too much for one shared word to mean anything.
const MAX_STATEMENT_WORDS: usize = 7;
/// How many of a key's latest announcements are weighed.
const MAX_RIVALS: usize = 4;

/// A hash of the speaker and the matter. Its lowest bit is set for an attribute, which has one value at a time.
type Key = u32;

#[derive(Default)]
pub(super) struct Updates {
    /// Every memory's keys, end to end.
    keys: Vec<Key>,
    /// Where each memory's keys end.
    ends: Vec<u32>,
    /// By key, the memories that announce it, oldest first.
    announcements: Lists,
}

impl Updates {
    pub fn insert(&mut self, doc: DocId, speaker: u32, words: &[Word], entries: &[Entry]) {
        let start = self.keys.len();
        for (key, announced) in keys(speaker, words) {
            if self.keys.len() < start + MAX_KEYS {
                self.keys.push(key);
            }
            if announced {
                self.announcements
                    .insert(key.into(), doc, &|other| said(entries, other) < said(entries, doc));
            }
        }
        self.ends.push(self.keys.len() as u32);
    }

    pub fn remove(&mut self, doc: DocId, speaker: u32, words: &[Word], entries: &[Entry]) {
        for (key, _) in keys(speaker, words) {
            let precedes = |other| said(entries, other) < said(entries, doc);
            self.announcements.remove(key.into(), &precedes, &|other| other == doc);
        }
    }

    /// The later memory that announces most of the keys of `doc`; of equals, the latest.
    pub fn replacement(&self, doc: DocId, entries: &[Entry]) -> Option<DocId> {
        let end = |doc: DocId| self.ends.get(doc as usize).map_or(0, |&end| end as usize);
        let keys = self.keys.get(end(doc.wrapping_sub(1))..end(doc))?;
        let mut votes: Vec<(DocId, usize)> = Vec::new();
        for &key in keys {
            let latest = self.announcements.get(key.into()).iter().rev().take(MAX_RIVALS);
            for &later in latest.take_while(|&&other| said(entries, other) > said(entries, doc)) {
                let weight = if key & 1 == 1 { MAX_KEYS } else { 1 };
                match votes.iter_mut().find(|(other, _)| *other == later) {
                    Some((_, count)) => *count += weight,
                    None => votes.push((later, weight)),
                }
            }
        }
        let (later, count) = votes.into_iter().max_by_key(|&(later, count)| (count, said(entries, later)))?;
        (count * 4 >= keys.len()).then_some(later)
    }

    pub fn heap_bytes(&self) -> usize {
        (self.keys.capacity() + self.ends.capacity()) * size_of::<u32>() + self.announcements.heap_bytes()
    }
}

/// A memory's distinct keys, attributes first, each with whether the memory announces it.
fn keys(speaker: u32, words: &[Word]) -> Vec<(Key, bool)> {
    let mut keys: Vec<(Key, bool)> = Vec::new();
    let mut add = |matter: Term, is_attribute: bool, announced: bool| {
        let key = (pair(speaker.into(), matter) >> 32) as Key & !1 | Key::from(is_attribute);
        let has_room = keys.len() < 4 * MAX_KEYS;
        match keys.iter_mut().find(|(known, _)| *known == key) {
            Some((_, known)) => *known |= announced,
            None => keys.extend(has_room.then_some((key, announced))),
        }
    };
    let is_telling = |word: &&Word| !word.is(STOP | VAGUE | CHANGE | ASKED);
    let is_brief = words.iter().filter(is_telling).count() <= MAX_STATEMENT_WORDS;
    let statements = || by_sentence(words).filter(|sentence| traits_of(sentence) & ASKED == 0);
    for sentence in statements() {
        let changes = traits_of(sentence) & CHANGE != 0;
        for at in 0..sentence.len() {
            if let Some((attribute, is_plain)) = attribute(sentence, at) {
                add(attribute, true, is_plain || changes);
                // "I quit my job" and "I now work at Initech" are more than a passing mention.
                if changes || is_brief {
                    add(pair(attribute, 0), false, changes);
                }
            }
        }
    }
    for sentence in statements() {
        let changes = traits_of(sentence) & CHANGE != 0
            && sentence.iter().filter(is_telling).count() <= MAX_STATEMENT_WORDS;
        for word in sentence.iter().filter(is_telling).filter(|_| is_brief || changes) {
            add(word.term, false, changes);
            word.topic().into_iter().for_each(|topic| add(topic, false, changes));
        }
    }
    keys
}

/// The attribute that the word at `at` begins to give a value, and whether it does so beyond doubt.
fn attribute(sentence: &[Word], at: usize) -> Option<(Term, bool)> {
    let (before, [word, after @ ..]) = sentence.split_at_checked(at)? else { return None };
    if word.is(WORKS | LIVES) {
        // "I work at", "we just moved to" and "Moved to", but not "my sister works at".
        let doer = before.iter().rev().find(|word| word.is(SELF) || !word.is(STOP | VAGUE | CHANGE));
        let has_place = after.iter().take(2).any(|word| word.is(LINK | NAME)) || word.is(FRAGMENT);
        let attribute = Term::from(word.traits & (WORKS | LIVES));
        return match doer {
            Some(doer) if !doer.is(SELF) => has_place.then(|| (pair(doer.term, attribute), true)),
            _ => Some((attribute, has_place)),
        };
    }
    // "My favourite colour is".
    let name =
        after.get(..after.iter().take(4).position(|word| word.is(COPULA))?).filter(|_| word.is(OWN))?;
    let name = name.iter().filter(|word| !word.is(STOP) && word.term != super::lexicon::stem_term("new"));
    Some((name.map(|word| word.term).reduce(pair)?, true))
}
