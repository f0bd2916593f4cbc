//! The spelling in which a phrase is looked for. It overlooks more than the one that digests are made of.

use std::ops::Range;

use super::spelling::{is_markup, is_quote, is_stop, spell};
use crate::fold::push_folded;
use crate::is_word_char;

/// A text as [`spell`] gives it, but without quotes, emphasis and the accents that capitals go without.
#[derive(Clone, Debug, Default)]
pub struct Letters {
    pub spelling: String,
    /// For each byte, the sum of the accents that were taken off its letter. A small letter with none has 1, so 0 is
    /// for letters that say nothing of their accents: capitals, and Arabic or Hebrew without vowel signs.
    accents: Vec<u32>,
    /// The offsets, in the spelling and in the text, at which each character starts.
    starts: Vec<(usize, usize)>,
}

impl Letters {
    pub fn of(text: &str, keeps_stars: bool) -> Self {
        let mut blanked = String::with_capacity(text.len());
        for c in text.chars() {
            if is_markup(c) && !(keeps_stars && c == '*') {
                blanked.extend(std::iter::repeat_n(' ', c.len_utf8()));
            } else {
                blanked.push(c);
            }
        }
        let mut starts = Vec::new();
        let spelling = spell(&blanked, |spelled, source| starts.push((spelled, source)));
        let mut starts = starts.into_iter().peekable();
        let (mut letters, mut is_small) = (Self::default(), false);
        for (at, c) in spelling.char_indices() {
            while let Some((_, source)) = starts.next_if(|&(spelled, _)| spelled <= at) {
                letters.starts.push((letters.spelling.len(), source));
                is_small = text.get(source..).is_some_and(|rest| rest.starts_with(char::is_lowercase));
            }
            letters.push(c, is_small);
        }
        letters.starts.push((letters.spelling.len(), text.len()));
        letters
    }

    /// The letters of a phrase, whose opening and final stops do not count.
    pub fn of_phrase(phrase: &str, keeps_stars: bool) -> Self {
        let Self { spelling, accents, .. } = Self::of(phrase, keeps_stars);
        let rest = spelling.trim_start_matches(['¿', '¡']);
        let accents = accents.get(spelling.len() - rest.len()..).unwrap_or_default().to_vec();
        Self { spelling: rest.trim_end_matches(is_stop).to_owned(), accents, starts: Vec::new() }
    }

    fn push(&mut self, c: char, is_small: bool) {
        match (c, self.accents.last_mut()) {
            // Most Russians type "е" for "ё".
            ('\u{308}', _) if self.spelling.ends_with('е') => {}
            (
                '\u{300}'..='\u{302}' | '\u{342}' | '\u{5b0}'..='\u{5bd}' | '\u{64b}'..='\u{652}',
                Some(sum),
            ) => {
                *sum = if *sum == 1 { c.into() } else { sum.wrapping_add(c.into()) };
            }
            _ => {
                self.spelling.push(c);
                self.accents.resize(self.spelling.len(), u32::from(is_small && c.is_alphabetic()));
            }
        }
    }

    /// The part of the text that `phrase` stands for, with the gap after it, if its spelling is found `at` an offset.
    /// None if an accent makes it another word.
    pub fn source(&self, at: usize, phrase: &Self) -> Option<Range<usize>> {
        let end = at + phrase.spelling.len();
        let mut accents = self.accents.get(at..end)?.iter().zip(&phrase.accents);
        let source = |spelled| self.starts.get(self.starts.binary_search_by_key(&spelled, |it| it.0).ok()?);
        let next = end + usize::from(self.spelling.as_bytes().get(end) == Some(&b' '));
        let part = source(at)?.1..source(next)?.1;
        accents.all(|(&one, &other)| one == other || one == 0 || other == 0).then_some(part)
    }
}

/// Only the letters and digits of `text`, folded. This is quick, and a text that holds a phrase holds its outline.
pub fn outline(text: &str) -> String {
    let mut outline = String::with_capacity(text.len());
    text.chars().filter(|&c| is_word_char(c) && !is_quote(c)).for_each(|c| push_folded(&mut outline, c));
    outline
}
