//! What one piece weighs.

use super::WEIGHT_PER_TOKEN;
use super::class::{Class, script};
use super::common::is_common;
use super::piece::{Kind, Piece};
use super::tables::{BIGRAMS, PAIRS, PLACES, SCRIPTS, TRIGRAMS};

const TOKEN: u64 = WEIGHT_PER_TOKEN as u64;

pub struct Price {
    /// The weight that rules give.
    pub floor: u64,
    /// The further weight that is guessed.
    pub excess: u64,
}

pub fn price(piece: &Piece) -> Price {
    let exactly = |floor| Price { floor, excess: 0 };
    let floor = u64::from(piece.least_tokens) * TOKEN;
    if piece.kind == Kind::Syllables {
        // The tokenizer may cut a little worse than we do.
        return exactly(floor + TOKEN / 32);
    }
    let bytes = piece.text.as_bytes();
    let is_single = matches!(bytes, [b' ', _]) || piece.text.ceil_char_boundary(1) == bytes.len();
    let is_guessed = matches!(piece.kind, Kind::Word | Kind::Symbols) && !is_single;
    if !is_guessed || is_common(piece.text.bytes()) {
        return exactly(floor);
    }
    let floor = match bytes {
        [b' ', b'A'..=b'Z', rest @ ..] if rest.is_ascii() => {
            let is_word = rest.len() >= 2 && !rest.iter().any(u8::is_ascii_uppercase);
            // Most common words are one token with a capital too.
            if is_word && is_common(bytes.iter().map(u8::to_ascii_lowercase)) {
                return exactly(TOKEN * 5 / 4);
            }
            // A name, a code or a move in chess. Its letters say little about whether it is one token.
            2 * TOKEN
        }
        // The same in Greek and Cyrillic.
        [b' ', ..]
            if piece.text.chars().nth(1).is_some_and(|c| script(c) == 0 && Class::of(c) == Class::Letter) =>
        {
            2 * TOKEN
        }
        _ => floor,
    };
    Price { floor, excess: u64::try_from(fitted(piece)).unwrap_or(0).saturating_sub(floor) }
}

/// The sum of the fitted weights of each character, by its class, its place and the two before it.
fn fitted(piece: &Piece) -> i64 {
    let (mut sum, mut last, mut place, mut has_capital) = (0, Class::Edge, 0, false);
    // One byte for each of the last three characters.
    let mut recent = 0_u32;
    for c in piece.text.chars() {
        let class = Class::of(c);
        if class.is_letter() || class.is_symbol() {
            let code = u32::from(c.to_ascii_lowercase());
            recent = (recent << 8 | (code ^ (code >> 8 << 3)) & 0xff) & 0xff_ffff;
            has_capital |= class == Class::Upper;
            let column = usize::from(has_capital) * 16 + place.min(15);
            let by_place = if piece.kind == Kind::Word { lookup(&PLACES, column) } else { 0 };
            sum += lookup(&PAIRS, last as usize * 8 + class as usize);
            sum += match class {
                Class::Letter => lookup(&SCRIPTS, script(c)) + hashed(BIGRAMS, recent & 0xffff),
                Class::Accented => lookup(&SCRIPTS, script(c)) + by_place + hashed(TRIGRAMS, recent),
                _ => by_place + hashed(TRIGRAMS, recent),
            };
            place += 1;
        }
        last = class;
    }
    sum + if last.is_latin() { hashed(TRIGRAMS, recent << 8) } else { 0 }
}

fn lookup(table: &[i8], index: usize) -> i64 {
    table.get(index).map_or(0, |&weight| i64::from(weight))
}

fn hashed(table: &[u8], characters: u32) -> i64 {
    let index = (characters.wrapping_mul(0x9e37_79b1) >> 16) as usize & (2 * table.len() - 1);
    let level = table.get(index / 2).map_or(8, |&pair| pair >> (index % 2 * 4) & 15);
    (i64::from(level) - 8) * i64::from(WEIGHT_PER_TOKEN / 8)
}
