//! Lists of phrases, matched against a plain form of the text.
//!
//! In the plain form, words are folded and each is followed by one space. Each character of Chinese,
//! Japanese and Korean counts as a word, since those scripts give no boundary to go by.

use std::sync::OnceLock;

use carryover_text::{fold, is_word_char};

/// The plain form of `text`: "I'm Zoë!" gives `"i m zoe "`.
pub fn plain(text: &str) -> String {
    let mut words = String::with_capacity(text.len() + 1);
    for c in fold(text).chars().chain([' ']) {
        let alone = is_cjk(c);
        if (alone || !is_word_char(c)) && !words.is_empty() && !words.ends_with(' ') {
            words.push(' ');
        }
        if is_word_char(c) {
            words.push(c);
            words.extend(alone.then_some(' '));
        }
    }
    words
}

/// Whether `c` is Chinese, Japanese or Korean.
fn is_cjk(c: char) -> bool {
    matches!(c, '\u{1100}'..='\u{11ff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// The first of plain `words`.
pub fn first_word(words: &str) -> &str {
    words.split_once(' ').map_or(words, |(first, _)| first)
}

/// Plain `words` without the first.
pub fn after_word(words: &str) -> &str {
    words.split_once(' ').map_or("", |(_, rest)| rest)
}

/// Plain `words` from the first on, then from the second on, and so on.
pub fn tails(words: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(words), |rest| Some(after_word(rest))).take_while(|rest| !rest.is_empty())
}

/// Comma-separated phrases in their natural spelling. A final `*` stands for any ending.
pub struct Phrases {
    source: &'static str,
    sorted: OnceLock<Vec<String>>,
}

impl Phrases {
    pub const fn new(source: &'static str) -> Self {
        Self { source, sorted: OnceLock::new() }
    }

    fn sorted(&self) -> &[String] {
        self.sorted.get_or_init(|| {
            // Inserting in order spares the wasm another copy of the sort routine.
            let mut sorted: Vec<String> = Vec::new();
            for spelling in self.source.split_terminator(',') {
                let mut phrase = plain(spelling);
                if spelling.ends_with('*') {
                    phrase.pop();
                }
                sorted.insert(sorted.partition_point(|other| *other < phrase), phrase);
            }
            sorted
        })
    }

    /// What follows the longest phrase that `words` opens with.
    pub fn strip<'a>(&self, words: &'a str) -> Option<&'a str> {
        let initial = words.get(..words.chars().next()?.len_utf8())?;
        let sorted = self.sorted();
        let up_to_words = sorted.get(..sorted.partition_point(|phrase| phrase.as_str() <= words))?;
        up_to_words.iter().rev().take_while(|phrase| phrase.starts_with(initial)).find_map(|phrase| {
            let rest = words.strip_prefix(phrase.as_str())?;
            Some(if phrase.ends_with(' ') { rest } else { after_word(rest) })
        })
    }

    /// What follows all the phrases that `words` opens with, one after another.
    pub fn skip<'a>(&self, mut words: &'a str) -> &'a str {
        while let Some(rest) = self.strip(words) {
            words = rest;
        }
        words
    }

    /// Whether `words` opens with one of the phrases.
    pub fn opens(&self, words: &str) -> bool {
        self.strip(words).is_some()
    }

    /// Whether `words` ends with one of the phrases.
    pub fn closes(&self, words: &str) -> bool {
        tails(words).any(|rest| self.strip(rest) == Some(""))
    }

    /// Whether one of the phrases stands anywhere in `words`.
    pub fn occurs(&self, words: &str) -> bool {
        tails(words).any(|rest| self.opens(rest))
    }
}

/// Declares lists of [`Phrases`]. By convention English comes first, then the other languages in the
/// order es, fr, de, pt, it, ru, zh, ja, ko, ar, hi.
macro_rules! phrases {
    ($($(#[$doc:meta])* $name:ident = $($line:literal)+;)+) => {$(
        $(#[$doc])*
        pub static $name: $crate::phrases::Phrases =
            $crate::phrases::Phrases::new(concat!($($line, ","),+));
    )+};
}
pub(super) use phrases;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_whole_phrase_wins() {
        let list = Phrases::new("I, I'm, I'm not, allerg*, 过敏");
        assert_eq!(list.strip(&plain("I’m NOT Zoë")), Some("zoe "));
        assert_eq!(list.strip(&plain("I'm nothing")), Some("nothing "));
        assert_eq!(list.strip(&plain("Allergies: none")), Some("none "));
        assert_eq!(list.strip(&plain("Ice")), None);
        assert!(list.occurs(&plain("对花生过敏。")));
    }
}
