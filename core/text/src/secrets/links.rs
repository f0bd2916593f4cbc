//! What stands between a label and its value: a sign in code, a few words in prose.

use std::ops::Range;

use super::MASK;
use super::labels::label_at;
use super::scan::{
    after, between, byte_at, count, entries, is_listed, skip, starts_with, take, trim_end, window,
};
use super::values::{self, Kind, Link};
use crate::tail;

/// Words that say what a secret is.
const VERBS: &str = "is was are 's it's ist lautet war es era est c'est é è är er jest adalah là — это";
/// The same in scripts that put no space around them.
const PARTICLES: &str = "是 为 為 成 了 は を 는 은 คือ هي هو היא";
/// Words that may come before a secret, and before much else.
const HINTS: &str = "to be as a je s - – : ： | →";
const PREPOSITIONS: &str = "for to at on of für de del du para pour per voor от для";
/// After one of these, the sentence is about something else: "my password manager is 1Password".
const TOPICS: &str = "manager app policy hint length limit field hash hashing expires expired count";
const POSSESSIVES: &str =
    "my our his her their wifi wi-fi mein unser mi mon notre minha mia mijn moje мой Мой";

/// How many words may stand between a label and its verb: "the password *for my work laptop* is".
const MAX_GAP: usize = 6;

/// The secret in `tail`, which follows the label that `head` ends with.
pub fn value_after(head: &str, kind: Kind, tail: &str) -> Option<Range<usize>> {
    let head = crate::tail(head, 40);
    let suffix = take(tail, |c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let unquoted = skip(after(tail, suffix.len()), |c| matches!(c, '"' | '\'' | '\\' | ']' | '*' | '`'));
    let Some((link, rest)) = assignment(unquoted) else {
        return in_prose(head, kind, tail);
    };
    let name = after(head, trim_end(head, |c| c.is_ascii_alphanumeric() || c == '_').len());
    let is_variable = count(name, u8::is_ascii_lowercase) == 0 && count(name, |&byte| byte == b'_') > 0;
    let kind = match kind {
        // API_KEY_PROD holds a key, but PASSWORD_MIN_LENGTH does not.
        _ if !suffix.is_empty() => Kind::Ambiguous,
        Kind::Ambiguous if is_variable => Kind::Key,
        Kind::Vague if is_variable => Kind::Ambiguous,
        _ => kind,
    };
    // A type may come first: `password: str = "…"`.
    let typed = assignment(skip(rest, |c| c.is_ascii_alphabetic())).filter(|&(link, _)| link == Link::Code);
    let (link, rest) = typed.unwrap_or((link, rest));
    read(tail, rest, kind, link)
}

/// The secret in `head`, which the label comes after: "hunter2 is my wifi password".
pub fn value_before(head: &str, kind: Kind, tail: &str) -> Option<Range<usize>> {
    let topic = take(skip(tail, is_space), |c| c.is_ascii_alphabetic());
    if !matches!(kind, Kind::Password | Kind::Pin | Kind::Key) || is_listed(TOPICS, topic) {
        return None;
    }
    let (mut rest, mut later) = (head, "");
    for _ in 0..MAX_GAP {
        let word = last_word(rest);
        rest = between(rest, 0, word.start);
        let word = between(head, word.start, word.end);
        if is_listed(VERBS, word) && (later == "the" || is_listed(POSSESSIVES, later)) {
            let word = last_word(rest);
            let value = values::read(between(head, word.start, word.end), kind, Link::Hinted)?;
            return Some(word.start + value.start..word.start + value.end);
        } else if word.ends_with(['.', '!', '?', ';', ',']) || is_listed(PREPOSITIONS, word) {
            break;
        }
        later = word;
    }
    None
}

/// The last word of `text`, or its end if it is very long.
fn last_word(text: &str) -> Range<usize> {
    let start = text.len() - tail(text, 128).len();
    let words = trim_end(after(text, start), is_space);
    start + trim_end(words, |c| !c.is_whitespace()).len()..start + words.len()
}

/// Reads the value at `rest`, as a range of the `tail` that it is the end of.
fn read(tail: &str, rest: &str, kind: Kind, link: Link) -> Option<Range<usize>> {
    let start = tail.len() - rest.len();
    values::read(rest, kind, link).map(|value| start + value.start..start + value.end)
}

/// Reads `=`, `:` or one of their relatives, and returns what follows.
fn assignment(text: &str) -> Option<(Link, &str)> {
    let spaced = skip(text, is_space);
    let sign = take(spaced, |c| matches!(c, '=' | ':' | '>' | '：' | '＝'));
    let rest = after(spaced, sign.len());
    let rest = skip(rest.strip_prefix("** ").unwrap_or(rest), is_space);
    let is_tight = rest.len() + 1 == text.len();
    match sign {
        "=" if is_tight => Some((Link::Setting, rest)),
        ">" if is_tight => Some((Link::Element, rest)),
        ":" | "：" if matches!(byte_at(rest, 0), b'\r' | b'\n') => {
            Some((Link::Hinted, rest.trim_ascii_start()))
        }
        ":" | "：" => Some((Link::Colon, rest)),
        "=" | ":=" | "=>" | "＝" => Some((Link::Code, rest)),
        _ => None,
    }
}

fn in_prose(head: &str, kind: Kind, tail: &str) -> Option<Range<usize>> {
    let mut rest = skip(tail, is_space);
    let is_glued =
        rest.len() == tail.len() && byte_at(head, head.len() - 1).is_ascii() && byte_at(tail, 0).is_ascii();
    if is_glued && !is_listed("'s -code", next_word(tail)) {
        return None;
    }
    let is_owned = entries(head).any(|word| is_listed(POSSESSIVES, word));
    // Three digits beside "pin" may be a chip's.
    let is_cvv = starts_with(after(head, head.len().saturating_sub(3)), "cv");
    let mut link = Some(if is_cvv { Link::Hinted } else { Link::Beside });
    // What a verb at this point would say about the next word.
    let mut stated = if is_owned { Link::Owned } else { Link::Stated };
    for _ in 0..=MAX_GAP {
        if let Some(value) = link.and_then(|link| read(tail, rest, kind, link)) {
            return Some(value);
        }
        let particle = entries(PARTICLES).find(|particle| rest.starts_with(particle));
        let word = particle.unwrap_or_else(|| next_word(rest));
        let ends_clause = word.ends_with(['.', '!', '?', ';', ',', '\n', '。', '，', '(', '{']);
        let is_label = label_at(rest, 0).is_some_and(|(other, _)| other == kind);
        if word.is_empty() || ends_clause || is_label || is_listed(TOPICS, word) {
            return None;
        }
        link = match link {
            _ if particle.is_some() => Some(Link::Stated),
            _ if is_listed(VERBS, word) => Some(stated),
            // "My passwords are [secret] and hunter3."
            _ if word == MASK || (link == Some(Link::Hinted) && is_listed("and or", word)) => {
                Some(Link::Hinted)
            }
            Some(Link::Beside) if is_listed("code -code number -код", word) => link,
            Some(Link::Owned | Link::Stated) if is_listed(": now still just currently actually", word) => {
                link
            }
            _ => {
                let says_which = is_owned && link.is_none_or(|_| is_listed(PREPOSITIONS, word));
                stated = if says_which { stated } else { Link::Hinted };
                // "Pin the version to 2024" is no PIN.
                (is_listed(HINTS, word) && (is_owned || kind != Kind::Pin)).then_some(Link::Hinted)
            }
        };
        rest = skip(after(rest, word.len()), is_space);
        // A value may be pasted on the next line, but so may a new sentence start there.
        if link.is_some() && matches!(byte_at(rest, 0), b'\r' | b'\n') {
            return read(tail, rest.trim_ascii_start(), kind, Link::Hinted);
        }
    }
    None
}

/// A word up to any colon, or else one character.
fn next_word(text: &str) -> &str {
    let word = take(window(text, 48), |c| values::is_value(c) && c != ':');
    between(text, 0, text.ceil_char_boundary(word.len().max(1)))
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{a0}' | '\u{3000}')
}
