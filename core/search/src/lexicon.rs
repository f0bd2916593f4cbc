//! What is known about a word before any memory is seen.

use carryover_text::fold;

use super::flags::{Flags, STOP, VAGUE};
use super::stem::stem;
use super::term_map::TermMap;
use super::vocabulary::{CONTENT_WORDS, FUNCTION_WORDS, IRREGULAR, SERIES};

/// A word's identity: the 64-bit hash of its stem. No spelling is kept, so the index holds no text.
pub(super) type Term = u64;

#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    pub term: Term,
    pub flags: Flags,
    /// For a number, a month or a weekday.
    pub value: u16,
}

impl Word {
    pub fn new(term: Term, flags: Flags) -> Word {
        Word { term, flags, ..Word::default() }
    }

    /// Whether it has any of `flags`.
    pub fn is(&self, flags: Flags) -> bool {
        self.flags & flags != 0
    }

    /// Whether it can tell one memory from another.
    pub fn is_telling(&self) -> bool {
        !self.is(STOP | VAGUE)
    }

    /// Whether it is a form of one of `spellings`, which are folded and parted by spaces.
    pub fn is_one_of(&self, spellings: &str) -> bool {
        spellings.split(' ').any(|spelling| stem_term(spelling) == self.term)
    }
}

#[derive(Default)]
pub(super) struct Lexicon {
    spellings: TermMap,
    stems: TermMap,
    words: Vec<Word>,
}

impl Lexicon {
    /// Reads a folded word.
    pub fn read(&self, word: &str) -> Word {
        self.spelled(word).unwrap_or_else(|| {
            let term = stem_term(word);
            self.at(self.stems.get(term)).unwrap_or(Word::new(term, 0))
        })
    }

    /// The listed word with exactly this folded spelling.
    pub fn spelled(&self, word: &str) -> Option<Word> {
        self.at(self.spellings.get(hash(word.as_bytes())))
    }

    fn at(&self, place: Option<usize>) -> Option<Word> {
        self.words.get(place?).copied()
    }

    pub fn build() -> Lexicon {
        let mut lexicon = Lexicon::default();
        for (flags, list) in CONTENT_WORDS {
            lexicon.edit(list, true, |word| word.flags |= flags);
        }
        for (base, forms) in IRREGULAR.split(',').filter_map(|group| group.split_once(' ')) {
            let base = lexicon.read(base);
            lexicon.edit(forms, false, |word| *word = base);
        }
        for (flags, list) in FUNCTION_WORDS {
            lexicon.edit(list, false, |word| word.flags |= flags);
        }
        for (flags, list) in SERIES {
            let mut value = 0;
            lexicon.edit(list, false, |word| {
                value += 1;
                *word = Word { flags: word.flags | flags, value, ..*word };
            });
        }
        lexicon
    }

    fn edit(&mut self, list: &str, in_any_form: bool, mut change: impl FnMut(&mut Word)) {
        for spelling in fold(list).split(' ') {
            let term = stem_term(spelling);
            let (map, key) = if in_any_form {
                (&mut self.stems, term)
            } else {
                (&mut self.spellings, hash(spelling.as_bytes()))
            };
            let place = map.get_or_insert(key, self.words.len());
            if place == self.words.len() {
                self.words.push(Word::new(term, 0));
            }
            if let Some(word) = self.words.get_mut(place) {
                change(word);
            }
        }
    }
}

/// The term of a folded word that the lexicon gives no other.
fn stem_term(word: &str) -> Term {
    let (stem, ending) = stem(word);
    extend(hash(stem), ending)
}

/// FNV-1a, which is the same on every host and so can be stored.
pub fn hash(bytes: &[u8]) -> u64 {
    extend(0xcbf2_9ce4_8422_2325, bytes)
}

fn extend(hash: Term, bytes: &[u8]) -> Term {
    bytes.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// The term for two things together.
pub(super) fn pair(first: Term, second: Term) -> Term {
    (first.rotate_left(23) ^ second).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
