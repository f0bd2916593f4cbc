//! Takes parts out of a text and closes the gaps.

use std::ops::Range;

use super::spelling::{is_markup, is_stop};
use crate::is_word_char;

/// Their stop ends no sentence.
const ABBREVIATIONS: [&str; 12] =
    ["mr", "mrs", "ms", "dr", "prof", "st", "sr", "sra", "vs", "e.g", "i.e", "z.b"];

/// What is left of `text` without `parts`, which are in order, or nothing if no word is.
pub fn remove(text: &str, parts: &[Range<usize>]) -> String {
    let starts = parts.iter().map(|part| part.start).chain([text.len()]);
    let ends = [0].into_iter().chain(parts.iter().map(|part| part.end));
    let mut pieces = ends.zip(starts).map(|(from, to)| text.get(from..to).unwrap_or_default());
    let mut left = pieces.next().unwrap_or_default().to_owned();
    pieces.for_each(|piece| join(&mut left, piece));
    if left.contains(is_word_char) { left.trim().to_owned() } else { String::new() }
}

/// Widens `part` to the other end of a quotation or an emphasis that has only one end inside it.
pub fn with_markup(text: &str, part: Range<usize>) -> Range<usize> {
    let (before, rest) = text.split_at(part.start);
    let (inside, after) = rest.split_at(part.len());
    // Inside a word, these are no markup: "it's", "user_id".
    let words = inside.split_whitespace().map(|word| {
        let is_inner =
            |run: &str| matches!(run, "'" | "’" | "_") && word.trim_matches(is_markup).contains(run);
        word.split(|c| !is_markup(c)).filter(|run| !run.is_empty() && !is_inner(run)).count()
    });
    if words.sum::<usize>().is_multiple_of(2) {
        return part;
    }
    let closing = after.trim_start_matches(is_stop);
    if closing.starts_with(is_markup) {
        part.start..text.len() - closing.trim_start_matches(is_markup).len()
    } else {
        before.trim_end_matches(is_markup).len()..part.end
    }
}

fn join(left: &mut String, mut right: &str) {
    trim_end(left, |c| matches!(c, '¿' | '¡'));
    while left.ends_with(|c| is_markup(c) || matches!(c, '(' | '[' | '（'))
        && let Some(rest) = right.trim_start_matches(is_stop).strip_prefix(is_closing)
    {
        left.pop();
        right = rest;
    }
    let mut had_space = left.ends_with(is_blank);
    trim_end(left, is_blank);
    if left.is_empty() || left.ends_with(|c| is_stop(c) || c == '\n') {
        right = right.trim_start_matches(|c| is_blank(c) || is_stop(c) || is_pause(c));
        if left.ends_with('\n') {
            right = right.trim_start_matches(['\r', '\n']);
        }
    } else {
        had_space |= right.starts_with(is_blank);
        right = right.trim_start_matches(is_blank);
        if right.starts_with(|c| is_stop(c) || is_pause(c)) {
            trim_end(left, is_pause);
            had_space = false;
        }
    }
    if had_space && !left.ends_with('\n') && !right.starts_with(['\r', '\n']) {
        left.push(' ');
    }
    left.push_str(right);
}

fn trim_end(text: &mut String, drop: fn(char) -> bool) {
    text.truncate(text.trim_end_matches(drop).len());
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n' && c != '\r'
}

fn is_pause(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '，' | '、' | '；' | '：' | '،')
}

fn is_closing(c: char) -> bool {
    is_markup(c) || matches!(c, ')' | ']' | '）')
}

/// Widens each of `parts`, which are in order, to whole sentences.
pub fn sentences_around(text: &str, parts: &[Range<usize>]) -> Vec<Range<usize>> {
    let ends = sentence_ends(text);
    let around = |part: &Range<usize>| {
        let start = ends.partition_point(|&end| end <= part.start).checked_sub(1).and_then(|at| ends.get(at));
        let end = ends.get(ends.partition_point(|&end| end < part.end));
        let start = start.copied().unwrap_or(0);
        let gap = text.get(start..part.start).and_then(|lead| lead.find(|c| !is_blank(c)));
        gap.map_or(part.start, |gap| start + gap)..end.copied().unwrap_or(text.len())
    };
    let mut sentences: Vec<Range<usize>> = Vec::new();
    let mut covered = 0;
    for part in parts {
        if part.end > covered {
            let sentence = around(part);
            covered = sentence.end;
            sentences.push(sentence);
        }
    }
    sentences
}

fn sentence_ends(text: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut characters = text.char_indices().peekable();
    while let Some((at, c)) = characters.next() {
        if c == '\n' {
            ends.extend([at, at + 1]);
        } else if is_stop(c) {
            let closes = |next: char| is_stop(next) || (is_closing(next) && !matches!(next, '「' | '『'));
            while characters.next_if(|&(_, next)| closes(next)).is_some() {}
            let (end, next) = characters.peek().copied().unwrap_or((text.len(), ' '));
            let word = crate::tail(text.get(..at).unwrap_or_default(), 6).rsplit([' ', '(', '\n']).next();
            let is_short =
                ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word.unwrap_or_default()));
            if (next.is_whitespace() || c > '…') && !(c == '.' && is_short) {
                ends.push(end);
            }
        }
    }
    ends
}
