//! An estimate of the o200k token count that needs no vocabulary.
//!
//! Text is cut where the tokenizer cuts it: into words, runs of symbols and groups of digits. Each such
//! piece is at least one token. The commonest are known to be just one, and fitted weights price the rest.

mod class;
mod common;
mod piece;
mod price;
mod tables;
#[cfg(test)]
mod tests;

use piece::pieces;
use price::price;

/// The weight of one token. Weights are finer than tokens so that sums do not gather rounding errors.
pub const WEIGHT_PER_TOKEN: u32 = 64;

/// A colon that comes later in a line than this does not end a subject.
const MAX_SUBJECT: u64 = WEIGHT_PER_TOKEN as u64 * 8;

/// The weight of `text`. Parts that end in a newline weigh as much together as apart.
pub fn weight(text: &str) -> u32 {
    let total: u64 = text.split_inclusive('\n').map(line_weight).sum();
    u32::try_from(total).unwrap_or(u32::MAX)
}

fn line_weight(line: &str) -> u64 {
    let (mut floor, mut excess) = (0, 0);
    for piece in pieces(line) {
        // A name before a colon may open every line of a block, where errors would add up. So it errs high.
        if piece.text.starts_with(':') && floor <= MAX_SUBJECT {
            excess += excess / 2;
        }
        let price = price(&piece);
        floor += price.floor;
        excess += price.excess;
    }
    floor + excess
}

/// The most weight that may be packed into `budget` tokens.
///
/// The margin covers chance errors, which grow as the square root of the length, and the one line of rare
/// words that can upset a short block.
pub fn capacity(budget: u32) -> u32 {
    let margin = (5 + budget.isqrt() / 3).min(budget.div_ceil(7));
    (budget - margin).saturating_mul(WEIGHT_PER_TOKEN)
}

/// The estimated number of tokens in `text`. It errs high on anything but ordinary English.
pub fn estimate(text: &str) -> u32 {
    weight(text).div_ceil(WEIGHT_PER_TOKEN)
}
