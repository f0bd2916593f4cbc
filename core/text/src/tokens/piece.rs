//! Cuts text into stretches that no token crosses.

use super::class::{Class, spelling};
use super::common::is_common;
use super::tables::BROKEN_BY_SPACE;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Letters, after at most one space or symbol.
    Word,
    /// Symbols, after at most one space.
    Symbols,
    /// East Asian characters that are known to be one token together, with any space or symbol before them.
    Syllables,
    Spaces,
    Digits,
    Single,
}

pub struct Piece<'a> {
    pub text: &'a str,
    pub kind: Kind,
    pub least_tokens: u32,
}

pub fn pieces(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let piece = Piece::plain_word(text).or_else(|| Piece::first_of(text))?;
        text = text.get(piece.text.len()..)?;
        Some(piece)
    })
}

impl<'a> Piece<'a> {
    /// A short cut for a space and a word in ASCII, which is most of any English.
    fn plain_word(text: &'a str) -> Option<Self> {
        let [b' ', b'a'..=b'z', rest @ ..] = text.as_bytes() else { return None };
        let letters = rest.iter().position(|byte| !byte.is_ascii_lowercase())?;
        rest.get(letters).filter(|&&next| next.is_ascii() && next != b'\'')?;
        Some(Self { text: text.get(..2 + letters)?, kind: Kind::Word, least_tokens: 1 })
    }

    fn first_of(text: &'a str) -> Option<Self> {
        let mut characters = text.chars().map(|c| (c, Class::of(c)));
        let (first, class) = characters.next()?;
        let (next, next_class) = characters.next().unwrap_or_default();
        let (kind, least_tokens) = match class {
            _ if class.is_letter() => (Kind::Word, 1),
            Class::Space | Class::Symbol | Class::WideSymbol if next_class.is_letter() => (Kind::Word, 1),
            Class::Space if next_class == Class::Syllable && BROKEN_BY_SPACE.contains(next) => {
                (Kind::Single, 2)
            }
            Class::Space | Class::Symbol | Class::WideSymbol if next_class == Class::Syllable => {
                (Kind::Syllables, 1)
            }
            Class::Syllable => (Kind::Syllables, 1),
            Class::Symbol | Class::WideSymbol => (Kind::Symbols, 1),
            Class::Space if next_class.is_symbol() => (Kind::Symbols, 1),
            Class::Space if next_class == Class::Spelled => (Kind::Single, spelling(next).1),
            Class::Space => (Kind::Spaces, 1),
            Class::Digit => (Kind::Digits, 1),
            Class::Spelled => (Kind::Single, spelling(first).0),
            _ => (Kind::Single, 1),
        };
        let (mut len, mut last, mut current) = (first.len_utf8(), class, (next, next_class));
        while current.1 != Class::Edge {
            let following = characters.next().unwrap_or_default();
            if !kind.takes(text, len, last, current, following.1) {
                break;
            }
            (len, last, current) = (len + current.0.len_utf8(), current.1, following);
        }
        Some(Self { text: text.get(..len)?, kind, least_tokens })
    }
}

impl Kind {
    /// Whether the first `len` bytes of `text` go on with `c`.
    fn takes(self, text: &str, len: usize, last: Class, (c, class): (char, Class), next: Class) -> bool {
        match self {
            Kind::Word if c == '\'' => next == Class::Lower,
            Kind::Word => class.is_letter() && (last, class) != (Class::Lower, Class::Upper),
            // Punctuation merges into longer tokens. Pictographs do not.
            Kind::Symbols if c >= '\u{2600}' && last == Class::WideSymbol => false,
            Kind::Symbols => class.is_symbol() || class == Class::Newline,
            Kind::Syllables => class == Class::Syllable && is_common(text.bytes().take(len + c.len_utf8())),
            Kind::Spaces => class == Class::Space && next == Class::Space && len < 16,
            Kind::Digits => class == Class::Digit && len < 3,
            Kind::Single => false,
        }
    }
}
