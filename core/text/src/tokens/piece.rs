//! A stretch of text that no token crosses, and its weight.

use super::WEIGHT_PER_TOKEN;
use super::class::{Class, script, spelling};
use super::tables::{BIGRAMS, PAIRS, PLACES, SCRIPTS, TRIGRAMS};

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    /// Letters, after at most one space or symbol.
    Word,
    /// Symbols, after at most one space.
    Symbols,
    Spaces,
    Digits,
    #[default]
    Single,
}

#[derive(Default)]
pub struct Piece {
    kind: Kind,
    least_tokens: u32,
    /// In characters, without a leading space.
    len: usize,
    last: Class,
    /// One byte for each of the last three characters.
    recent: u32,
    sum: i64,
}

impl Piece {
    pub fn starting_with(c: char, class: Class, next: char, next_class: Class) -> Self {
        let (kind, least_tokens) = match class {
            _ if class.is_letter() => (Kind::Word, 1),
            Class::Space | Class::Symbol | Class::WideSymbol if next_class.is_letter() => (Kind::Word, 1),
            Class::Symbol | Class::WideSymbol => (Kind::Symbols, 1),
            Class::Space if next_class.is_symbol() => (Kind::Symbols, 1),
            Class::Space if next_class == Class::Spelled => (Kind::Single, spelling(next).1),
            Class::Space => (Kind::Spaces, 1),
            Class::Digit => (Kind::Digits, 1),
            Class::Spelled => (Kind::Single, spelling(c).0),
            _ => (Kind::Single, 1),
        };
        Self { kind, least_tokens, ..Self::default() }
    }

    /// Whether `c` belongs to this piece.
    pub fn takes(&self, c: char, class: Class, next: Class) -> bool {
        match self.kind {
            Kind::Word if c == '\'' => next == Class::Lower,
            Kind::Word => class.is_letter() && (self.last, class) != (Class::Lower, Class::Upper),
            // Punctuation merges into longer tokens. Pictographs do not.
            Kind::Symbols if c >= '\u{2600}' && self.last == Class::WideSymbol => false,
            Kind::Symbols => class.is_symbol() || class == Class::Newline,
            Kind::Spaces => class == Class::Space && next == Class::Space && self.len < 16,
            Kind::Digits => class == Class::Digit && self.len < 3,
            Kind::Single => false,
        }
    }

    /// Adds the small ASCII letters that go on with a word, which are most of any English, and gives the rest.
    pub fn push_lowercase<'a>(&mut self, text: &'a str) -> &'a str {
        let mut count = 0;
        while let (Kind::Word, Some(&letter @ b'a'..=b'z')) = (self.kind, text.as_bytes().get(count)) {
            self.push(letter.into(), Class::Lower);
            count += 1;
        }
        text.get(count..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn push(&mut self, c: char, class: Class) {
        if class.is_letter() || class.is_symbol() {
            let code = u32::from(c.to_ascii_lowercase());
            self.recent = (self.recent << 8 | (code ^ (code >> 8 << 3)) & 0xff) & 0xff_ffff;
            self.sum += self.weight_of_last(c, class);
        }
        self.last = class;
        self.len += usize::from(class != Class::Space || self.kind == Kind::Spaces);
    }

    #[inline(always)]
    fn weight_of_last(&self, c: char, class: Class) -> i64 {
        let pair = lookup(&PAIRS, self.last as usize * 8 + class as usize);
        let place = if self.kind == Kind::Word { lookup(&PLACES, self.len.min(15)) } else { 0 };
        pair + match class {
            // Pairs of East Asian characters are too many to tell apart.
            Class::Letter if c >= '\u{2000}' => lookup(&SCRIPTS, script(c)),
            Class::Letter => lookup(&SCRIPTS, script(c)) + hashed(BIGRAMS, self.recent & 0xffff),
            Class::Accented => lookup(&SCRIPTS, script(c)) + place + hashed(TRIGRAMS, self.recent),
            _ => place + hashed(TRIGRAMS, self.recent),
        }
    }

    /// The least that the piece weighs.
    pub fn floor(&self) -> u32 {
        self.least_tokens * WEIGHT_PER_TOKEN
    }

    /// A guess at how much more it weighs.
    pub fn excess(&self) -> u64 {
        let ending = if self.last.is_latin() { hashed(TRIGRAMS, self.recent << 8) } else { 0 };
        u64::try_from(self.sum + ending - i64::from(self.floor())).unwrap_or(0)
    }

    /// Whether this is a word or plain punctuation, for which the guess is often too high.
    pub fn is_prose(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbols) && self.last != Class::WideSymbol
    }
}

#[inline(always)]
fn lookup(table: &[i8], index: usize) -> i64 {
    table.get(index).map_or(0, |&weight| i64::from(weight))
}

#[inline(always)]
fn hashed(table: &[u8], characters: u32) -> i64 {
    let index = (characters.wrapping_mul(0x9e37_79b1) >> 16) as usize & (2 * table.len() - 1);
    let level = table.get(index / 2).map_or(8, |&pair| pair >> (index % 2 * 4) & 15);
    (i64::from(level) - 8) * i64::from(WEIGHT_PER_TOKEN / 8)
}
