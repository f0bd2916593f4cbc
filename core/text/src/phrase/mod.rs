//! Finds the same words in another text, however they were typed, and takes them out.
//!
//! Case, spacing, the style of quotes and dashes, Unicode's normal forms and a phrase's final stop make no difference.

mod cut;
mod spelling;

use std::ops::Range;

use spelling::{Script, is_quote, is_stop, script, spell};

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
    spelling: String,
    longest_word: String,
    is_distinct: bool,
}

impl Phrase {
    pub fn new(phrase: &str) -> Self {
        let spelling = canonical(phrase);
        let words = spelling.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
        let longest_word = words.max_by_key(|word| word.len()).unwrap_or_default().to_owned();
        let letters: usize =
            spelling.chars().filter_map(script).map(|it| 1 + usize::from(it == Script::Han)).sum();
        Self { spelling, longest_word, is_distinct: letters >= DISTINCT_LETTERS }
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

    fn may_be_in(&self, text: &str) -> bool {
        if text.is_ascii() {
            text.to_ascii_lowercase().contains(&self.longest_word)
        } else {
            spell(text, |_, _| {}).contains(&self.spelling)
        }
    }

    fn occurrences(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if self.spelling.is_empty() || !self.may_be_in(text) {
            return found;
        }
        let mut starts = Vec::new();
        let spelling = spell(text, |spelled, source| starts.push((spelled, source)));
        starts.push((spelling.len(), text.len()));
        let source = |spelled| starts.get(starts.binary_search_by_key(&spelled, |start| start.0).ok()?);
        let step = self.spelling.chars().next().map_or(1, char::len_utf8);
        let mut from = 0;
        while let Some(at) = spelling.get(from..).and_then(|rest| rest.find(&self.spelling)) {
            let (start, end) = (from + at, from + at + self.spelling.len());
            let next = end + usize::from(spelling.as_bytes().get(end) == Some(&b' '));
            let part =
                source(start).zip(source(next)).and_then(|(start, next)| self.whole(text, start.1..next.1));
            from = if part.is_some() { end } else { start + step };
            found.extend(part);
        }
        found
    }

    /// `part` without the spaces after it and with any possessive ending, unless it starts or ends inside a word.
    fn whole(&self, text: &str, part: Range<usize>) -> Option<Range<usize>> {
        let inside = text.get(part.clone())?.trim_end();
        let end = part.start + inside.len();
        let (before, after) = (text.get(..part.start)?, text.get(end..)?);
        let ending = after.strip_prefix(is_quote).unwrap_or_default();
        let ends_with =
            |letters: [char; 2]| ending.strip_prefix(letters).filter(|it| !it.starts_with(is_word_char));
        // "I can" is not in "I can't".
        let is_whole = self.is_edge(inside.chars().next()?, before.chars().rev())
            && self.is_edge(inside.chars().rfind(|&c| !is_dropped(c))?, after.chars())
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
            Some(own) if script(nearest) == Some(own) => own != Script::Spaced && self.is_distinct,
            _ => true,
        }
    }
}
