//! Passwords in sentences of any build: the more a word looks like one, the less else must speak for it.

use std::ops::Range;

use super::codes::is_lock;
use super::labels::labels;
use super::links::{PREPOSITIONS, VERBS, is_space, last_word};
use super::scan::{Words, after, between, byte_at, entries, is_listed, skip, take, trim_end};
use super::shape::{PRODUCTS, Shape, is_email, shape};
use super::values::{Kind, is_value};
use crate::fold;

/// How far from its label a password may be, in bytes.
const REACH: usize = 120;

/// What comes after one of these is a thing with a name or a number, not the password.
const NAMING: Words = Words::new(
    "my our your the a an in into of via since user username name id account order ticket case error code commit \
    version model router call phone number port room flight do sur sul im bei usuario utilisateur benutzer логин в",
);

/// These lead to a password as often as to a place: "from hunter2 to hunter3".
const CHANGING: Words = Words::new("to de para");

#[derive(Clone, Copy)]
struct Cue {
    start: usize,
    end: usize,
    /// It is a word for "password", not just one for logging in.
    is_label: bool,
}

/// Finds every such password, in order.
pub fn find_all(text: &str) -> Vec<Range<usize>> {
    let mut cues = None;
    let is_password = |word: &Range<usize>| match shape(between(text, word.start, word.end)) {
        Shape::Ordinary => false,
        Shape::Certain => true,
        shape => {
            let cues: &Vec<Cue> = cues.get_or_insert_with(|| cues_in(text));
            let next = cues.partition_point(|cue| cue.start < word.start);
            let mut near = cues.iter().skip(next.saturating_sub(3)).take(5);
            speaks_for_itself(text, word, shape) || near.any(|&cue| points_to(text, cue, word, shape))
        }
    };
    words(text).filter(is_password).collect()
}

/// Finds the passwords in a text that comes right after their label.
pub fn find_after_label(text: &str) -> Vec<Range<usize>> {
    let cue = Cue { start: 0, end: 0, is_label: true };
    let is_password = |word: &Range<usize>| {
        let shape = shape(between(text, word.start, word.end));
        shape != Shape::Ordinary && points_to(text, cue, word, shape)
    };
    words(text).take_while(|word| word.start <= REACH).filter(is_password).collect()
}

fn cues_in(text: &str) -> Vec<Cue> {
    let cue = |(Range { start, end }, kind)| {
        let name = between(text, start, end);
        let is_label = kind == Kind::Password || is_listed("pw p/w psw clave", name);
        (is_label || kind == Kind::Login || is_listed("pass credentials", name)).then_some(Cue {
            start,
            end,
            is_label,
        })
    };
    labels(text, 0).filter_map(cue).collect()
}

/// The words that are not just letters, without the punctuation, the emphasis or the `user:` around them.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let odd = from
            + after(text, from)
                .bytes()
                .position(|byte| b"!@#$%^&*+".contains(&byte) || byte.is_ascii_digit())?;
        let start = from + trim_end(between(text, from, odd), is_value).len();
        from = odd + take(after(text, odd), is_value).len();
        let word = trim_end(between(text, start, from), |c| ".,;:?)]'*_~|".contains(c));
        let value = match word.split_once([':', '/']) {
            Some((user, value)) if user.starts_with(char::is_alphabetic) && !value.starts_with('/') => value,
            _ => word,
        };
        let value = skip(value, |c| "(['*_~|¿¡".contains(c));
        Some(start + word.len() - value.len()..start + word.len())
    })
}

/// Whether the word is the whole message, or is paired with an email address.
fn speaks_for_itself(text: &str, word: &Range<usize>, shape: Shape) -> bool {
    let (before, rest) = (between(text, 0, word.start), after(text, word.end));
    let is_blank = |side: &str| side.len() < 16 && !side.contains(char::is_alphanumeric);
    match shape {
        Shape::Likely if is_blank(before) && is_blank(rest) => true,
        Shape::Likely => crate::tail(before, 40).split_whitespace().rev().take(2).any(is_email),
        Shape::Possible => paired_user(before).is_some_and(is_email),
        _ => false,
    }
}

/// The `ada` of `ada / …`, `ada:…` or `ada | …`.
fn paired_user(before: &str) -> Option<&str> {
    let before = crate::tail(before, REACH);
    let user = before.strip_suffix(':').or_else(|| trim_end(before, is_space).strip_suffix(['/', '|']))?;
    let word = last_word(user);
    Some(between(user, word.start, word.end))
}

fn points_to(text: &str, cue: Cue, word: &Range<usize>, shape: Shape) -> bool {
    let follows = cue.end <= word.start;
    let gap = if follows { between(text, cue.end, word.start) } else { between(text, word.end, cue.start) };
    if gap.len() > REACH || (cue.start < word.end && !follows) {
        return false;
    }
    let (before, rest) = (between(text, 0, word.start), after(text, word.end));
    if shape == Shape::Likely || (shape == Shape::Possible && follows && paired_user(before).is_some()) {
        return true;
    }
    let previous = last_word(before);
    let previous = between(before, previous.start, previous.end);
    let is_named = NAMING.has(previous)
        || PRODUCTS.has(previous)
        || (PREPOSITIONS.has(previous) && !CHANGING.has(previous));
    // "Pass" is also a ticket, whose name has a capital and opens nothing.
    let is_pass = is_listed("pass", between(text, cue.start, cue.end))
        && follows
        && shape == Shape::Possible
        && (gap.trim().is_empty() || VERBS.has(previous))
        && (after(text, word.start).starts_with(char::is_lowercase)
            || entries(&fold(crate::tail(before, 48))).any(is_lock));
    // "The password for the guest network is" does not lead to the network's name.
    let says_which = follows && entries(gap).next().is_some_and(|word| PREPOSITIONS.has(word));
    if !(cue.is_label || is_pass) || is_named || (is_user_name(before) && !says_which) {
        return false;
    }
    match (follows, breaks(gap)) {
        (true, 0) => true,
        _ if shape == Shape::Number => false,
        // "I forgot my password. I think it was hunter2."
        (true, 1 | 2) => {
            ends_clause(rest) && between(text, word.start, word.end).contains(char::is_lowercase)
        }
        // Right before its label, a word says whose password it is: "my Fritzbox7590 password".
        (false, 0) => {
            !matches!(gap.trim(), "" | "的" | "の" | "의" | "का" | "'s") && !gap.contains([',', '，'])
        }
        _ => false,
    }
}

fn is_user_name(before: &str) -> bool {
    let mut recent =
        crate::tail(before, 24).split([' ', ':', '\n']).filter(|word| !word.is_empty()).rev().take(2);
    recent.any(|word| is_listed("username login nickname handle ssid network", word))
}

/// How many sentences or lines end in `gap`.
fn breaks(gap: &str) -> usize {
    let is_break = |&(at, c): &(usize, char)| match c {
        '.' | '!' | '?' => byte_at(gap, at + 1) == b' ',
        '\n' => byte_at(gap, at + 1) != b'\n',
        _ => matches!(c, '。' | '！' | '？' | '।' | '؟'),
    };
    gap.char_indices().filter(is_break).count()
}

fn ends_clause(rest: &str) -> bool {
    !skip(crate::head(rest, 16), is_space).starts_with(|c: char| c.is_alphanumeric() && is_value(c))
}
