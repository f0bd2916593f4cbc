//! Finds unbroken runs of letters and digits. This is the inner loop of indexing, so ASCII goes eight bytes at a time.

use carryover_text::fold::is_dropped;
use carryover_text::is_word_char;

const EVERY_BYTE: u64 = u64::MAX / 255;
const HIGH_BITS: u64 = EVERY_BYTE * 0x80;

pub(super) struct Run {
    pub start: usize,
    pub end: usize,
    /// A hash of its exact spelling.
    pub spelling: u64,
}

/// The first run from `at`. It is empty at the end of the text.
#[inline(always)]
pub(super) fn next_run(text: &str, at: usize) -> Run {
    let mut run = Run { start: at, end: at, spelling: 1 };
    if text.as_bytes().get(at) == Some(&b' ') {
        (run.start, run.end) = (at + 1, at + 1);
    }
    while let Some(rest @ [_, ..]) = text.as_bytes().get(run.end..) {
        let bytes = match rest.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => rest.iter().rev().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte)),
        };
        let length = leading_alphanumerics(bytes);
        if length > 0 {
            run.spelling = mix(run.spelling, bytes << (64 - 8 * length));
            run.end += length as usize;
            if length == 8 {
                continue;
            }
        }
        let is_wide = bytes >> (8 * length) & 0x80 != 0;
        let wide = if is_wide { text.get(run.end..).and_then(|rest| rest.chars().next()) } else { None };
        if let Some(letter) = wide.filter(|&c| is_word_char(c) || is_dropped(c)) {
            run.spelling = mix(run.spelling, letter.into());
            run.end += letter.len_utf8();
        } else if run.start < run.end {
            break;
        } else {
            run.end += wide.map_or(1, char::len_utf8);
            run.start = run.end;
        }
    }
    run
}

/// How many of the bytes, from the lowest, are ASCII letters or digits.
#[inline(always)]
fn leading_alphanumerics(bytes: u64) -> u32 {
    // Adding to seven-bit bytes carries into each high bit exactly when the byte has reached a bound.
    let within = |bytes: u64, least: u8, most: u8| {
        (bytes + EVERY_BYTE * u64::from(0x80 - least)) & !(bytes + EVERY_BYTE * u64::from(0x7f - most))
    };
    let low = bytes & !HIGH_BITS;
    let matching = (within(low | (EVERY_BYTE * 0x20), b'a', b'z') | within(low, b'0', b'9')) & !bytes;
    (!matching & HIGH_BITS).trailing_zeros() / 8
}

#[inline(always)]
fn mix(hash: u64, unit: u64) -> u64 {
    let value = hash ^ unit;
    (value ^ value >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
