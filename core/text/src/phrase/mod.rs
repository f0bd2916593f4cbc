//! Finds the same words in another text, however they were typed, and takes them out.
//!
//! Case, spacing, quotes, emphasis, the style of dashes, Unicode's normal forms and a phrase's final stop make no
//! difference.

mod cut;
mod letters;
mod spelling;

use std::ops::Range;

use letters::{Letters, outline};
use spelling::{Script, is_markup, is_quote, is_stop, script, spell};

use crate::fold::is_dropped;
use crate::is_word_char;

/// A cut can bring the two halves of another occurrence together. Only text built for the purpose does so this
/// often, and nothing is left of it.
const MAX_ROUNDS: usize = 8;

/// Without spaces, a phrase of fewer letters than this may well be part of another word, as 京都 is of 東京都.
/// A Han character counts as two.
const DISTINCT_LETTERS: usize = 6;

/// A spelling that is equal for texts that are the same phrase. It is for comparing, not for showing.
pub fn canonical(text: &str) -> String {
    let spelling = spell(text, |_, _| {});
    spelling.trim_start_matches(['¿', '¡']).trim_end_matches(is_stop).to_owned()
}

/// [`Phrase::without`], for one text.
pub fn without(text: &str, phrase: &str) -> Option<String> {
    Phrase::new(phrase).without(text)
}

/// [`Phrase::sentences_without`], for one text.
pub fn sentences_without(text: &str, phrase: &str) -> Option<String> {
    Phrase::new(phrase).sentences_without(text)
}

/// A phrase that is ready to be looked for in many texts. One with nothing but stops and spaces is in none.
#[derive(Clone, Debug)]
pub struct Phrase {
    letters: Letters,
    outline: String,
    is_distinct: bool,
    /// One star is no emphasis, but part of a word: "A*".
    keeps_stars: bool,
}

impl Phrase {
    pub fn new(phrase: &str) -> Self {
        let keeps_stars = phrase.bytes().filter(|&byte| byte == b'*').count() == 1;
        let (letters, outline) = (Letters::of_phrase(phrase, keeps_stars), outline(phrase));
        let length: usize =
            letters.spelling.chars().filter_map(script).map(|it| 1 + usize::from(it == Script::Han)).sum();
        Self { letters, outline, is_distinct: length >= DISTINCT_LETTERS, keeps_stars }
    }

    /// Whether `text` holds the phrase, as whole words.
    pub fn is_in(&self, text: &str) -> bool {
        !self.occurrences(text).is_empty()
    }

    /// What is left of `text` without the phrase, which is empty if no word is. `None` if it does not hold it.
    pub fn without(&self, text: &str) -> Option<String> {
        self.remove(text, cut::remove)
    }

    /// The same, but each sentence that holds the phrase goes whole, since the rest of it may mean something else.
    pub fn sentences_without(&self, text: &str) -> Option<String> {
        self.remove(text, |text, found| cut::remove(text, &cut::sentences_around(text, found)))
    }

    fn remove(&self, text: &str, cut: fn(&str, &[Range<usize>]) -> String) -> Option<String> {
        let mut left: Option<String> = None;
        for _ in 0..MAX_ROUNDS {
            let text = left.as_deref().unwrap_or(text);
            let found = self.occurrences(text);
            if found.is_empty() {
                return left;
            }
            left = Some(cut(text, &found));
        }
        Some(String::new())
    }

    fn occurrences(&self, text: &str) -> Vec<Range<usize>> {
        let (mut found, wanted) = (Vec::new(), &self.letters.spelling);
        if wanted.is_empty() || !outline(text).contains(&self.outline) {
            return found;
        }
        let letters = Letters::of(text, self.keeps_stars);
        let mut from = 0;
        while let Some(at) = letters.spelling.get(from..).and_then(|rest| rest.find(wanted)) {
            let start = from + at;
            let part = letters.source(start, &self.letters).and_then(|part| self.whole(text, part));
            from = start + if part.is_some() { wanted.len() } else { wanted.ceil_char_boundary(1) };
            found.extend(part.map(|part| cut::with_markup(text, part)));
        }
        found
    }

    /// `part` without the gap after it and with any possessive ending, unless it starts or ends inside a word.
    fn whole(&self, text: &str, part: Range<usize>) -> Option<Range<usize>> {
        let is_gap = |c: char| c.is_whitespace() || (is_markup(c) && !(self.keeps_stars && c == '*'));
        let inside = text.get(part.clone())?.trim_end_matches(is_gap);
        let end = part.start + inside.len();
        let (before, after) = (text.get(..part.start)?, text.get(end..)?);
        let ending = after.strip_prefix(is_quote).unwrap_or_default();
        let ends_with =
            |letters: [char; 2]| ending.strip_prefix(letters).filter(|it| !it.starts_with(is_word_char));
        // "I can" is not in "I can't".
        let is_whole = self.is_edge(inside.chars().next()?, before.chars().rev())
            && self.is_edge(inside.chars().rfind(|&c| !is_dropped(c))?, after.chars())
            && !(inside.ends_with(|c: char| c.is_ascii_alphanumeric()) && continues_name(after))
            && ends_with(['t', 'T']).is_none();
        is_whole.then(|| part.start..ends_with(['s', 'S']).map_or(end, |rest| text.len() - rest.len()))
    }

    /// Whether a word ends between a phrase's outermost character and those beyond it, nearest first.
    fn is_edge(&self, inner: char, outer: impl Iterator<Item = char>) -> bool {
        let mut outer = outer.filter(|&c| !is_dropped(c));
        let Some(nearest) = outer.next() else { return true };
        if inner.is_numeric() && matches!(nearest, '.' | ',' | ':') {
            return !outer.next().is_some_and(char::is_numeric);
        }
        match script(inner) {
            // "Ann-Marie", "ann@example.com", "AT&T"
            Some(Script::Spaced) if matches!(nearest, '-' | '‐' | '‑' | '_' | '@' | '&') => {
                outer.next().and_then(script) != Some(Script::Spaced)
            }
            Some(own) if script(nearest) == Some(own) => own != Script::Spaced && self.is_distinct,
            _ => true,
        }
    }
}

/// Whether `rest` makes another name of the word before it: "C++", "C#", "Node.js".
fn continues_name(rest: &str) -> bool {
    match rest.as_bytes() {
        [b'+' | b'#', next, ..] => !next.is_ascii_alphabetic(),
        [b'+' | b'#'] | [b'.', b'a'..=b'z', b'a'..=b'z', ..] => true,
        _ => false,
    }
}
