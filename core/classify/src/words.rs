//! Cuts a text into words, and gives each its class from `classes.txt`.
//!
//! A class lets what the model learns of "sister" hold for "nephew" and "hermana" too.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::Class;
use crate::features::{is_spaced_letter, mix};
use crate::fold::fold;

/// No entry has more characters.
const LONGEST: usize = 24;
/// Ends the hash of an entry that is a stem, as it ends its spelling.
const STEM: u32 = '*' as u32;

/// The class of each entry, by its hash. The first class that lists an entry has it.
static CLASSES: LazyLock<FxHashMap<u32, Class>> = LazyLock::new(|| {
    let mut classes = FxHashMap::default();
    for (class, entry) in entries() {
        let hash = entry.chars().filter_map(fold).fold(0, |hash, c| mix(hash, c.into()));
        classes.entry(hash).or_insert(class);
    }
    classes
});

fn entries() -> impl Iterator<Item = (Class, &'static str)> {
    let sections = include_str!("classes.txt").split("# ").filter_map(|section| section.split_once('\n'));
    sections
        .filter_map(|(name, entries)| Some((Class::from_name(name)?, entries)))
        .flat_map(|(class, entries)| entries.split([',', '\n']).map(move |entry| (class, entry.trim())))
        .filter(|(_, entry)| !entry.is_empty())
}

/// A word, a listed phrase, or an unlisted character of a script that has no spaces.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// Its bytes in the text.
    pub span: Range<usize>,
    pub class: Option<Class>,
}

/// The words of `text`, in order.
pub fn words(text: &str) -> Vec<Word> {
    let plain = |(at, c)| fold(c).map(|c| (at, if c == '-' { ' ' } else { c }));
    let letters: Vec<(usize, char)> = text.char_indices().filter_map(plain).collect();
    let mut words = Vec::new();
    let mut rest = letters.as_slice();
    while let Some(&(start, first)) = rest.first() {
        let is_word = is_spaced_letter(first) || first.is_alphabetic();
        let listed = is_word.then(|| listed(rest).or_else(|| listed_after_article(rest))).flatten();
        let (_, after) = rest.split_at(listed.map_or(unbroken(rest).max(1), |(length, _)| length));
        // A piece of `user_name` or `NAME_1` is not the word that it is spelt as.
        let is_in_identifier = text.get(..start).is_some_and(|before| before.ends_with('_'))
            != after.first().is_some_and(|&(_, c)| c == '_');
        if is_word {
            words.push(Word {
                span: start..after.first().map_or(text.len(), |&(end, _)| end),
                class: listed.filter(|_| !is_in_identifier).map(|(_, class)| class),
            });
        }
        rest = after;
    }
    words
}

/// How many letters come before the next break between words.
fn unbroken(letters: &[(usize, char)]) -> usize {
    letters.iter().take_while(|&&(_, c)| is_spaced_letter(c)).count()
}

/// The length and class of the longest entry that `letters` open with.
fn listed(letters: &[(usize, char)]) -> Option<(usize, Class)> {
    let (mut hash, mut found) = (0, None);
    for (length, &(_, c)) in (1..=LONGEST).zip(letters) {
        hash = mix(hash, c.into());
        let goes_on = is_spaced_letter(c) && letters.get(length).is_some_and(|&(_, c)| is_spaced_letter(c));
        let whole = if goes_on { None } else { CLASSES.get(&hash) };
        if let Some(&class) = whole.or_else(|| CLASSES.get(&mix(hash, STEM))) {
            let ending = if goes_on { letters.get(length..).map_or(0, unbroken) } else { 0 };
            found = Some((length + ending, class));
        }
    }
    found
}

/// Arabic writes "the" and "and" as a part of the next word.
fn listed_after_article(letters: &[(usize, char)]) -> Option<(usize, Class)> {
    let skipped = match letters {
        [(_, 'ا'), (_, 'ل'), ..] => 2,
        [(_, 'و' | 'ب'), ..] => 1,
        _ => return None,
    };
    listed(letters.get(skipped..)?).map(|(length, class)| (skipped + length, class))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Label;

    #[test]
    fn every_class_has_entries_and_every_heading_is_a_class() {
        assert!(Class::ALL.iter().all(|class| entries().any(|(listed, _)| listed == *class)));
        assert_eq!(include_str!("classes.txt").matches("# ").count(), Class::ALL.len());
        assert!(entries().all(|(_, entry)| entry.chars().count() <= LONGEST));
    }

    #[test]
    fn the_longest_entry_wins_in_any_script() {
        let read = |text: &'static str| -> Vec<_> {
            words(text).into_iter().map(|word| (text.get(word.span).unwrap(), word.class)).collect()
        };
        assert_eq!(read("Off-the-record, Zoë"), [("Off-the-record", Some(Class::Secret)), ("Zoë", None)]);
        assert_eq!(read("I’m ALLERGIC"), [("I’m", Some(Class::I)), ("ALLERGIC", Some(Class::Allergy))]);
        assert_eq!(read("我的犀牛"), [("我的", Some(Class::My)), ("犀", None), ("牛", None)]);
        assert_eq!(read("NAME_a _name_"), [("NAME", None), ("a", None), ("name", Some(Class::Name))]);
        assert_eq!(read("الربو"), [("الربو", Some(Class::Condition))]);
    }
}
