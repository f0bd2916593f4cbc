//! Secrets that the text itself names: `password=…`, `"api_key": "…"`, "my PIN is …".

use std::ops::Range;

use super::links::{value_after, value_before};
use super::names::LABELS;
use super::postcodes::is_postcode;
use super::scan::{after, between, byte_at, byte_before, starts_with, take, window};
use super::values::{Kind, is_value};

/// For each pair of bytes that a label starts with, a bit for its third byte. This rules out most words at one look.
#[expect(clippy::indexing_slicing, reason = "checked while compiling")]
static STARTS: [u32; 1024] = {
    let mut starts = [0; 1024];
    let mut kinds = LABELS;
    while let [(_, labels), other_kinds @ ..] = kinds {
        let mut labels = *labels;
        while let [label, others @ ..] = labels {
            let label = label.as_bytes();
            let is_open = label.len() < 3 || label[2] == b'_';
            starts[pair(label[0], label[1])] |= if is_open { u32::MAX } else { 1 << (label[2] % 32) };
            labels = others;
        }
        kinds = other_kinds;
    }
    starts
};

const fn pair(first: u8, second: u8) -> usize {
    first as usize % 32 * 32 + second as usize % 32
}

/// How far past a label to look. A value that goes on beyond this is judged by its start.
const MAX_SPAN: usize = 400;

/// Finds the value that a label names.
pub fn find(text: &str, from: usize) -> Option<Range<usize>> {
    labels(text, from).filter(|&(_, kind)| kind != Kind::Login).find_map(|(label, kind)| {
        let tail = window(after(text, label.end), MAX_SPAN);
        let Some(value) = value_after(between(text, 0, label.end), kind, tail) else {
            return value_before(between(text, from, label.start), kind, tail)
                .map(|it| from + it.start..from + it.end);
        };
        let (start, end) = (label.end + value.start, label.end + value.end);
        let (before, link) = (between(text, 0, label.start), between(text, label.start, start));
        if starts_with(link, "pin") && is_postcode(before, link, between(text, start, end), after(text, end))
        {
            return None;
        }
        let unseen = if value.end == tail.len() { take(after(text, end), is_value).len() } else { 0 };
        Some(start..end + unseen)
    })
}

/// The labels at or after an offset.
pub fn labels(text: &str, from: usize) -> impl Iterator<Item = (Range<usize>, Kind)> {
    (from..text.len())
        .filter(|&at| may_start_label(text, at))
        .filter_map(|at| label_at(text, at).map(|(kind, len)| (at..at + len, kind)))
}

fn may_start_label(text: &str, at: usize) -> bool {
    let thirds = STARTS.get(pair(byte_at(text, at), byte_at(text, at + 1)));
    thirds.is_some_and(|thirds| thirds >> (byte_at(text, at + 2) % 32) & 1 == 1)
}

/// The kind and the length of the label that starts at an offset.
pub fn label_at(text: &str, at: usize) -> Option<(Kind, usize)> {
    let first = byte_at(text, at);
    let before = byte_before(text, at);
    let starts_word =
        !before.is_ascii_alphabetic() || (before.is_ascii_lowercase() && first.is_ascii_uppercase());
    // "Password" also ends compounds, such as PGPASSWORD and Bankpasswort.
    let rest = text
        .get(at..)
        .filter(|rest| may_start_label(text, at) && (starts_word || starts_with(rest, "passw")))?;
    let all = LABELS.iter().flat_map(|&(kind, labels)| labels.iter().map(move |label| (label, kind)));
    all.filter(|(label, _)| byte_at(label, 0) % 32 == first % 32).find_map(|(label, kind)| {
        let len = label_len(rest, label)?;
        let ends_word = first >= 0xe0 || !byte_at(rest, len).is_ascii_alphanumeric();
        ends_word.then_some((kind, len))
    })
}

fn label_len(text: &str, label: &str) -> Option<usize> {
    label.bytes().try_fold(0, |len, expected| match (expected, byte_at(text, len)) {
        (b'_', found) => Some(len + usize::from(matches!(found, b'_' | b'-' | b' '))),
        (_, found) => found.eq_ignore_ascii_case(&expected).then_some(len + 1),
    })
}
