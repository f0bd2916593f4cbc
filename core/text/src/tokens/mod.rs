//! An estimate of the o200k token count that needs no vocabulary.
//!
//! Text is cut where the tokenizer cuts it: into words, runs of symbols and groups of digits. Each such
//! piece is at least one token. Fitted weights guess how many more it takes, and each line then judges
//! how far to trust those guesses.

mod class;
mod piece;
mod tables;
#[cfg(test)]
mod tests;

use class::Class;
use piece::Piece;

/// The weight of one token. Weights are finer than tokens so that sums do not gather rounding errors.
pub const WEIGHT_PER_TOKEN: u32 = 64;

/// The excess that the weights may wrongly find in a piece of ordinary English, on average over a line.
const ALLOWANCE: u64 = WEIGHT_PER_TOKEN as u64 * 3 / 8;

/// A colon that comes later in a line than this does not end a subject.
const MAX_SUBJECT: u64 = WEIGHT_PER_TOKEN as u64 * 8;

/// The weight of `text`. Parts that end in a newline weigh as much together as apart.
pub fn weight(text: &str) -> u32 {
    let mut total = 0;
    let mut line = Line::default();
    let mut piece = Piece::default();
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        let class = Class::of(c);
        let (next, next_class) = characters.clone().next().map(|c| (c, Class::of(c))).unwrap_or_default();
        if !piece.takes(c, class, next_class) {
            line.add(&piece);
            if c == ':' {
                line.end_subject();
            }
            piece = Piece::starting_with(c, class, next, next_class);
        }
        piece.push(c, class);
        let rest = piece.push_lowercase(characters.as_str());
        characters = rest.chars();
        if class == Class::Newline || rest.is_empty() {
            line.add(&std::mem::take(&mut piece));
            total += std::mem::take(&mut line).weight();
        }
    }
    u32::try_from(total).unwrap_or(u32::MAX)
}

/// The most weight that may be packed into `budget` tokens.
///
/// The margin covers chance errors, which grow as the square root of the length, and the one line of rare
/// words that can upset a short block.
pub fn capacity(budget: u32) -> u32 {
    let margin = (9 + budget.isqrt() / 2).min(budget.div_ceil(7));
    (budget - margin).saturating_mul(WEIGHT_PER_TOKEN)
}

/// The estimated number of tokens in `text`. It errs high on anything but ordinary English.
pub fn estimate(text: &str) -> u32 {
    weight(text).div_ceil(WEIGHT_PER_TOKEN)
}

#[derive(Default)]
struct Line {
    /// The weight that is certain.
    floor: u64,
    /// The further weight that is guessed.
    excess: u64,
    allowance: u64,
}

impl Line {
    fn add(&mut self, piece: &Piece) {
        self.floor += u64::from(piece.floor());
        self.excess += piece.excess();
        if piece.is_prose() {
            self.allowance += ALLOWANCE;
        }
    }

    /// A name before a colon may open every line of a block, where errors would add up. So it errs high.
    fn end_subject(&mut self) {
        if self.floor <= MAX_SUBJECT {
            self.floor += std::mem::take(&mut self.excess) * 3 / 2;
        }
    }

    /// A little excess is noise on English, where nearly every word is one token. More than that means
    /// rare words, and others in the line will have passed for common ones.
    fn weight(&self) -> u64 {
        let surplus = self.excess.saturating_sub(self.allowance);
        self.floor + (self.excess - surplus) / 8 + surplus + self.allowance.min(2 * surplus)
    }
}
