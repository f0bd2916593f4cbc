//! Finds the later statement that appears to update an earlier one.
//!
//! A statement has *keys* for what it is about. A later one by the same speaker *announces* the keys that it may
//! change. A wrong guess only shows one more memory, so the rules lean towards guessing.

use super::DocId;
use super::flags::*;
use super::index::{Entry, Summary, said};
use super::lexicon::{Term, Word, pair};
use super::lists::Lists;
use super::vocabulary::PLACES;
use super::words::{by_sentence, flags_of};

/// The most keys that are kept for one memory.
const MAX_KEYS: usize = 8;
/// A memory with more telling words than this says too much for one shared word to mean anything.
const MAX_STATEMENT_WORDS: usize = 7;
/// How many of a key's latest announcements are weighed.
const MAX_RIVALS: usize = 4;

/// The votes that a later statement gets for announcing a key: an attribute, a name, any other word.
const ATTRIBUTE_VOTES: u32 = 7;
const NAME_VOTES: u32 = 2;
const WORD_VOTES: u32 = 1;

/// A hash of the speaker and the matter, with its votes in the lowest three bits.
#[derive(Clone, Copy)]
struct Key(u32);

impl Key {
    fn term(self) -> Term {
        (self.0 >> 3).into()
    }

    fn votes(self) -> usize {
        (self.0 & 7) as usize
    }
}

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
    pub fn insert(&mut self, doc: DocId, summary: Summary, words: &[Word], entries: &[Entry]) {
        let start = self.keys.len();
        for (key, announced) in keys(summary, words) {
            if self.keys.len() < start + MAX_KEYS {
                self.keys.push(key);
            }
            if announced {
                self.announcements.insert(key.term(), doc, |other| said(entries, other) < said(entries, doc));
            }
        }
        self.ends.push(self.keys.len() as u32);
    }

    pub fn remove(&mut self, doc: DocId, summary: Summary, words: &[Word], entries: &[Entry]) {
        for (key, _) in keys(summary, words) {
            let precedes = |other| said(entries, other) < said(entries, doc);
            self.announcements.remove(key.term(), precedes, |other| other == doc);
        }
    }

    /// The later memory with the most votes from the keys of `doc`; of equals, the latest.
    pub fn replacement(&self, doc: DocId, entries: &[Entry]) -> Option<DocId> {
        let end = |doc: DocId| self.ends.get(doc as usize).map_or(0, |&end| end as usize);
        let keys = self.keys.get(end(doc.wrapping_sub(1))..end(doc))?;
        let mut votes: Vec<(DocId, usize)> = Vec::new();
        for &key in keys {
            let latest = self.announcements.get(key.term()).iter().rev().take(MAX_RIVALS);
            for &later in latest.take_while(|&&other| said(entries, other) > said(entries, doc)) {
                match votes.iter_mut().find(|(other, _)| *other == later) {
                    Some((_, count)) => *count += key.votes(),
                    None => votes.push((later, key.votes())),
                }
            }
        }
        let (later, count) = votes.into_iter().max_by_key(|&(later, count)| (count, said(entries, later)))?;
        // One shared word among many is chance.
        (count * 4 >= keys.len()).then_some(later)
    }

    pub fn heap_bytes(&self) -> usize {
        (self.keys.capacity() + self.ends.capacity()) * size_of::<u32>() + self.announcements.heap_bytes()
    }
}

/// A memory's distinct keys, attributes first, each with whether the memory announces it.
fn keys(Summary { speaker, flags: signs, is_talk, .. }: Summary, words: &[Word]) -> Vec<(Key, bool)> {
    let mut keys: Vec<(Key, bool)> = Vec::new();
    // Most memories are talk with none of the signs, and need not be read again.
    if is_talk && signs & (WORKS | LIVES | OWN | CHANGE) == 0 {
        return keys;
    }
    let mut add = |matter: Term, votes: u32, announced: bool| {
        let key = Key((pair(speaker.into(), matter) >> 32) as u32 & !7 | votes);
        let has_room = keys.len() < 4 * MAX_KEYS;
        match keys.iter_mut().find(|(known, _)| known.term() == key.term()) {
            Some((_, known)) => *known |= announced,
            None => keys.extend(has_room.then_some((key, announced))),
        }
    };
    let is_matter = |word: &&Word| !word.is(CHANGE) & (word.is_telling() | word.is(PREFERENCE));
    let is_brief = |words: &[Word]| {
        words.iter().fold(0, |count, word| count + usize::from(is_matter(&word))) <= MAX_STATEMENT_WORDS
    };
    let is_short = is_brief(words);
    let is_fact = is_short && !is_talk;
    let sentences = |wanted: bool| by_sentence(if wanted { words } else { &[] });
    // Sentences are read twice, so that attributes are kept when there is no room for more.
    for sentence in
        sentences(signs & (WORKS | LIVES) != 0 || signs & OWN != 0 && (is_short || signs & CHANGE != 0))
    {
        let changes = flags_of(sentence) & CHANGE != 0;
        for (at, _) in sentence.iter().enumerate().filter(|(_, word)| word.is(OWN | WORKS | LIVES)) {
            let Some((attribute, certainty)) = attribute(sentence, at) else { continue };
            let counts = match certainty {
                Certainty::Plain => true,
                Certainty::Likely => changes || is_short,
                Certainty::Mention => is_fact,
            };
            if counts {
                add(attribute, ATTRIBUTE_VOTES, changes || certainty != Certainty::Mention);
                // A second key, so that "I now work at Initech" outvotes any later "I work in the mornings".
                add(pair(attribute, 0), ATTRIBUTE_VOTES, changes);
            }
        }
    }
    for sentence in sentences(is_fact || signs & CHANGE != 0) {
        let flags = flags_of(sentence);
        let changes = flags & CHANGE != 0 && flags & (ASKED | LISTENER) == 0 && is_brief(sentence);
        if !is_fact && !changes {
            continue;
        }
        for word in sentence.iter().filter(is_matter) {
            let votes = if word.is(NAME) && is_fact { NAME_VOTES } else { WORD_VOTES };
            add(word.term, votes, changes || flags & NEGATION != 0 && word.is_telling());
            word.topic_terms().for_each(|topic| add(topic, votes, changes && is_short));
        }
    }
    keys
}

/// How sure it is that a phrase gives an attribute its value.
#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    /// "I work at Acme".
    Plain,
    /// "My car is a Honda", which has the same form as "my car is dirty".
    Likely,
    /// "I quit my job".
    Mention,
}

/// The attribute that the word at `at` begins to give a value.
fn attribute(sentence: &[Word], at: usize) -> Option<(Term, Certainty)> {
    let (before, [word, after @ ..]) = sentence.split_at_checked(at)? else { return None };
    if word.is(OWN) {
        let name = after.get(..after.iter().take(4).position(|word| word.is(COPULA))?)?;
        let name = name.iter().filter(|word| !word.is(STOP) && !word.is_one_of("new current"));
        return Some((name.map(|word| word.term).reduce(pair)?, Certainty::Likely));
    }
    let attribute = Some(Term::from(word.flags & (WORKS | LIVES))).filter(|&attribute| attribute != 0)?;
    let links = TO_WORK | NAME | COPULA | if word.is(LIVES) { TO_PLACE } else { 0 };
    let leads_to_place = |word: &Word| word.is(links);
    let mut after = after.iter().take(4).filter(|word| !word.is(CHANGE | TIME));
    let has_place = word.is(FRAGMENT)
        || after.next().is_some_and(|next| {
            leads_to_place(next)
                || next.is(STOP) && after.next().is_some_and(leads_to_place) && !next.is_one_of("with on")
        });
    // "I work", "we just moved" and a bare "Moved" are about the speaker; "Ana works" is about Ana.
    // A place may come before its verb: "nach Hamburg gezogen", "大阪に引っ越した".
    let is_someone =
        |word: &Word| word.is_telling() && !word.is(CHANGE | FRAGMENT) && word.topics[0] != PLACES;
    let is_doer = |word: &&Word| word.is(SELF | LISTENER | REFERS_BACK) || is_someone(word);
    match before.iter().rev().take(8).find(is_doer) {
        Some(doer) if !doer.is(SELF) => has_place.then_some((pair(doer.term, attribute), Certainty::Likely)),
        _ => Some((attribute, if has_place { Certainty::Plain } else { Certainty::Mention })),
    }
}
