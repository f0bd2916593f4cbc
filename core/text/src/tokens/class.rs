//! What the tokenizer makes of one character.

use super::tables::{KNOWN, PAGES};

/// The first eight index the table of pairs.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Class {
    /// The edge of a piece or of the text.
    #[default]
    Edge,
    Space,
    Symbol,
    /// A symbol beyond ASCII.
    WideSymbol,
    Lower,
    Upper,
    Accented,
    /// A letter of any alphabet but Latin.
    Letter,
    /// A Han character, a kana or a Hangul syllable.
    Syllable,
    Digit,
    Newline,
    /// A Hebrew or Arabic vowel sign. These are rare in print, so each is a token and breaks its word.
    Point,
    /// Has no token of its own, so the tokenizer spells out its bytes.
    Spelled,
}

impl Class {
    pub fn of(c: char) -> Self {
        match c {
            'a'..='z' => Self::Lower,
            ' ' => Self::Space,
            'A'..='Z' => Self::Upper,
            '0'..='9' => Self::Digit,
            '\n' => Self::Newline,
            '\t' | '!'..='~' => Self::Symbol,
            _ if !is_known(c) => Self::Spelled,
            '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{670}' => Self::Point,
            ..'\u{c0}' | '\u{2000}'..'\u{3040}' | '\u{e000}'.. => Self::WideSymbol,
            ..'\u{370}' | '\u{1e00}'..'\u{1f00}' => Self::Accented,
            '\u{3040}'.. => Self::Syllable,
            _ => Self::Letter,
        }
    }

    pub fn is_latin(self) -> bool {
        matches!(self, Self::Lower | Self::Upper | Self::Accented)
    }

    pub fn is_letter(self) -> bool {
        self.is_latin() || self == Self::Letter
    }

    pub fn is_symbol(self) -> bool {
        matches!(self, Self::Symbol | Self::WideSymbol)
    }
}

fn is_known(c: char) -> bool {
    KNOWN.get(c as usize / 8).is_some_and(|bits| bits >> (c as u32 % 8) & 1 == 1)
}

/// The most tokens that a spelled character takes, never more than its bytes, and what a space before it adds.
pub fn spelling(c: char) -> (u32, u32) {
    let entry = PAGES.get(c as usize / 64).map_or(7, |&digit| u32::from(digit - b'1'));
    (entry % 4 + 1, entry / 4)
}

/// A letter's place in the table of scripts.
pub fn script(c: char) -> usize {
    match c {
        // Greek and Cyrillic capitals seldom join their neighbours.
        '\u{386}'..'\u{3ac}' | '\u{400}'..'\u{430}' => 0,
        // Unicode gives each alphabet a block of 128.
        _ => (c as usize / 128).min(48),
    }
}
