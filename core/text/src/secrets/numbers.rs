//! Payment card numbers and US social security numbers.

use std::ops::Range;

use super::scan::{after, byte_at, byte_before, take, window};

/// Finds a number that is not part of a longer one, a name or a path.
pub fn find(text: &str, mut from: usize) -> Option<Range<usize>> {
    loop {
        let start = from + take(after(text, from), |c| !is_digit(c)).len();
        let rest = Some(after(text, start)).filter(|rest| !rest.is_empty())?;
        from = start + digits(rest).len();
        let before = byte_before(text, start);
        if before == b'+' || before == b'/' || continues(before, byte_before(text, start.saturating_sub(1))) {
            continue;
        }
        if let Some(len) = secret_len(window(rest, 96)) {
            return Some(start..start + len);
        }
    }
}

fn digits(text: &str) -> &str {
    take(text, is_digit)
}

/// Whether the two bytes beside a number, nearest first, make it part of something longer.
fn continues(nearest: u8, next: u8) -> bool {
    match nearest {
        b'.' => next.is_ascii_digit(),
        b'-' => next.is_ascii_hexdigit(),
        _ => nearest.is_ascii_alphanumeric() || nearest == b'_',
    }
}

/// Reads groups of digits until they make a secret. An expiry date may follow a card number.
fn secret_len(text: &str) -> Option<usize> {
    let mut number = Vec::new();
    // The length of each group, one to a hex digit.
    let mut layout = 0_u32;
    let mut rest = text;
    let mut separator = None;
    loop {
        let (group, earlier) = (digits(rest), number.len());
        number.extend(group.chars().filter_map(digit));
        let len = number.len() - earlier;
        if !(2..=19).contains(&len) {
            return None;
        }
        layout = layout.checked_mul(16)? + if len > 12 { 1 } else { len as u32 };
        rest = after(rest, group.len());
        let is_secret = match layout {
            0x324 => is_ssn(&number),
            0x1 | 0x4444 | 0x44443 | 0x465 | 0x464 | 0x4443 => is_card(&number),
            _ => false,
        };
        if is_secret && !continues(byte_at(rest, 0), byte_at(rest, 1)) {
            return Some(text.len() - rest.len());
        }
        let next = rest
            .chars()
            .next()
            .filter(|c| matches!(c, ' ' | '-' | '.' | '\u{a0}' | '–' | '\u{3000}' | '－'))?;
        if *separator.get_or_insert(next) != next {
            return None;
        }
        rest = after(rest, next.len_utf8());
    }
}

fn is_ssn(number: &[u8]) -> bool {
    !matches!(number, [0, 0, 0, ..] | [_, _, _, 0, 0, ..] | [.., 0, 0, 0, 0])
}

/// One number in ten passes the Luhn check, so the issuer and the length must fit too.
fn is_card(number: &[u8]) -> bool {
    let is_issued = matches!(
        (number, number.len()),
        ([4, ..], 16 | 19)
            | ([5, ..] | [2, 2..=7, ..], 16)
            | ([3, 4 | 7, ..], 15)
            | ([3, 0 | 6 | 8 | 9, ..], 14 | 16)
            | ([3, 5, ..] | [6, ..], 16..=19)
    );
    let luhn = number.iter().rev().enumerate().map(|(place, &digit)| {
        let value = u32::from(digit) << (place % 2);
        value / 10 + value % 10
    });
    is_issued && luhn.sum::<u32>() % 10 == 0
}

/// In ASCII, full width, and the Arabic, Indian and South-East Asian scripts.
pub(super) fn is_digit(c: char) -> bool {
    digit(c).is_some()
}

fn digit(c: char) -> Option<u8> {
    const ZEROS: &str = "0０٠۰०০੦૦୦௦౦೦൦๐໐၀០";
    let value = |zero: char| u32::from(c).checked_sub(zero.into()).filter(|&value| value < 10);
    c.is_numeric().then(|| ZEROS.chars().find_map(value))?.map(|value| value as u8)
}
