//! An estimate of the o200k token count that needs no vocabulary.

/// The weight of one token. Weights are finer than tokens so that sums do not gather rounding errors.
pub const WEIGHT_PER_TOKEN: u32 = 16;

/// The weight of `text`. Pieces that end in a newline weigh as much together as apart.
pub fn weight(text: &str) -> u32 {
    text.bytes().fold(0, |total: u32, byte| {
        total.saturating_add(match byte {
            b'a'..=b'z' | b' ' => 3,
            0x80.. => 8,
            _ => 13,
        })
    })
}

/// The most weight that may be packed into `budget` tokens.
pub fn capacity(budget: u32) -> u32 {
    (budget - budget / 20).saturating_sub(budget.isqrt() / 2).saturating_mul(WEIGHT_PER_TOKEN)
}

/// The estimated number of tokens in `text`.
pub fn estimate(text: &str) -> u32 {
    weight(text).div_ceil(WEIGHT_PER_TOKEN)
}
