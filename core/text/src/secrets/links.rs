//! What stands between a label and its value: a sign in code, a few words in prose.

use std::ops::Range;

use super::MASK;
use super::labels::label_at;
use super::scan::{
    Words, after, between, byte_at, count, entries, is_listed, skip, starts_with, take, trim_end, window,
};
use super::values::{self, Kind, Link};
use crate::tail;

/// Words that say what a secret is.
pub const VERBS: Words =
    Words::new("is was are 's it's ist lautet war es era est c'est é è är er jest adalah là — это هو");
/// The same in scripts that put no space around them.
const PARTICLES: &str = "是 为 為 成 了 从 從 は を から に 는 은 를 을 에서 คือ هي هو היא";
/// Words that may come before a secret, and before much else.
const HINTS: Words = Words::new("to be as a je s - – : ： | →");
pub const PREPOSITIONS: Words = Words::new("for to at on of für de del du para pour per voor от для");
/// After one of these, the sentence is about something else: "my password manager is 1Password".
pub const TOPICS: Words =
    Words::new("manager app policy hint length limit field hash hashing expires expired count reset");
const POSSESSIVES: Words =
    Words::new("my our his her their wifi wi-fi mein unser mi mon notre minha mia mijn moje мой Мой");

/// After one of these, "to" leads to the secret: "I changed my password to swordfish".
const CHANGES: Words = Words::new("change changed set reset updated switched");

/// How many words may stand between a label and its verb: "the password *for my work laptop* is".
const MAX_GAP: usize = 6;

/// The secret in `tail`, which follows the label that `head` ends with.
pub fn value_after(head: &str, kind: Kind, tail: &str) -> Option<Range<usize>> {
    let head = crate::tail(head, 40);
    let suffix =
        take(tail, |c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_').trim_end_matches('_');
    let unquoted =
        skip(after(tail, suffix.len()), |c| matches!(c, '"' | '\'' | '\\' | ']' | '*' | '_' | '`'));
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
    if rest.starts_with(['\r', '\n']) {
        on_next_line(tail, rest, kind, true)
    } else {
        read(tail, rest, kind, link)
    }
}

/// A value may be pasted on the next line, but so may a new sentence start there. So a plain word counts only if it
/// was announced and is all that the line holds.
fn on_next_line(tail: &str, rest: &str, kind: Kind, is_announced: bool) -> Option<Range<usize>> {
    let line = skip(rest, |c| c == '\r' || c == '\n');
    let word = take(line, char::is_alphabetic);
    let is_alone = word.len() >= 6 && matches!(byte_at(line, word.len()), 0 | b'\r' | b'\n');
    read(
        tail,
        line.trim_ascii_start(),
        kind,
        if is_announced && is_alone { Link::Stated } else { Link::Hinted },
    )
}

/// The secret in `head`, which the label comes after: "hunter2 is my wifi password".
pub fn value_before(head: &str, kind: Kind, tail: &str) -> Option<Range<usize>> {
    let topic = take(skip(tail, is_space), |c| c.is_ascii_alphabetic());
    if !matches!(kind, Kind::Password | Kind::Pin | Kind::Key) || TOPICS.has(topic) {
        return None;
    }
    let (mut rest, mut later) = (head, "");
    for _ in 0..MAX_GAP {
        let word = last_word(rest);
        rest = between(rest, 0, word.start);
        let word = between(head, word.start, word.end);
        if VERBS.has(word) && (later == "the" || POSSESSIVES.has(later)) {
            let word = last_word(rest);
            // A plain word counts when the sentence says no more, and it is too long for "this" or "where".
            let is_all =
                topic.is_empty() && later != "the" && word.len() >= 7 && starts_line(head, word.start);
            let link = if is_all && kind == Kind::Password { Link::Stated } else { Link::Hinted };
            let value = values::read(between(head, word.start, word.end), kind, link)?;
            return Some(word.start + value.start..word.start + value.end);
        } else if word == "as" && later == "my" && topic.is_empty() && kind != Kind::Key {
            let word = last_word(rest);
            let verb = last_word(between(head, 0, word.start));
            let value = values::read(between(head, word.start, word.end), kind, Link::Stated)?;
            let is_used = is_listed("use used using chose picked", between(head, verb.start, verb.end));
            return is_used.then(|| word.start + value.start..word.start + value.end);
        } else if word.ends_with(['.', '!', '?', ';', ','])
            || PREPOSITIONS.has(word)
            || label_at(word, 0).is_some_and(|(other, _)| other == kind)
        {
            break;
        }
        later = word;
    }
    None
}

fn starts_line(text: &str, at: usize) -> bool {
    matches!(byte_at(text, at.wrapping_sub(1)), 0 | b'\n')
}

/// The last word of `text`, or its end if it is very long.
pub fn last_word(text: &str) -> Range<usize> {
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
    // Emphasis may close after the colon: `**Password:** …`.
    let unmarked =
        Some(skip(rest, |c| c == '*' || c == '_')).filter(|it| it.starts_with(char::is_whitespace));
    let rest = skip(unmarked.unwrap_or(rest), is_space);
    let is_tight = rest.len() + 1 == text.len();
    match sign {
        "=" if is_tight => Some((Link::Setting, rest)),
        ">" if is_tight => Some((Link::Element, rest)),
        ":" | "：" => Some((Link::Colon, rest)),
        "=" | ":=" | "=>" | "＝" => Some((Link::Code, rest)),
        _ => None,
    }
}

fn in_prose(head: &str, kind: Kind, tail: &str) -> Option<Range<usize>> {
    let mut rest = skip(skip(tail, |c| matches!(c, '*' | '_' | '`')), is_space);
    let is_glued = byte_at(head, head.len() - 1).is_ascii()
        && byte_at(rest, 0).is_ascii_graphic()
        && !between(tail, 0, tail.len() - rest.len()).ends_with(is_space);
    if is_glued && !is_listed("'s -code", next_word(tail)) {
        return None;
    }
    // "I pin 2024 photos": after a pronoun, the label is a verb.
    if kind == Kind::Pin && entries(head).nth_back(1).is_some_and(|word| is_listed("I we they", word)) {
        return None;
    }
    let is_owned = entries(head).any(|word| POSSESSIVES.has(word));
    if rest.starts_with(['\r', '\n']) {
        // "Here is my password"
        return on_next_line(
            tail,
            rest,
            kind,
            is_owned
                && entries(head).any(|word| is_listed("here here's voici aquí hier ecco aqui Вот вот", word)),
        );
    }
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
        if word.is_empty() || ends_clause || is_label || TOPICS.has(word) {
            return None;
        }
        link = match link {
            _ if particle.is_some() => Some(Link::Stated),
            _ if VERBS.has(word) => Some(stated),
            _ if word == "be" && between(tail, 0, tail.len() - rest.len()) == " used to " => {
                Some(Link::Stated)
            }
            // "My passwords are [secret] and hunter3."
            _ if word == MASK || (link == Some(Link::Hinted) && is_listed("and or", word)) => {
                Some(Link::Hinted)
            }
            Some(Link::Beside) if is_listed("code -code number -код", word) => link,
            Some(Link::Owned | Link::Stated) if is_listed(": now still just currently actually", word) => {
                link
            }
            _ if word == "to" && kind == Kind::Password && entries(head).any(|word| CHANGES.has(word)) => {
                Some(Link::Stated)
            }
            // Another clause starts. `codes` finds a PIN that it leads back to.
            _ if kind == Kind::Pin && is_listed("and but", word) => return None,
            _ if kind == Kind::Pin && is_owned && is_listed("from von auf на", word) => Some(Link::Hinted),
            _ => {
                let says_which = is_owned && link.is_none_or(|_| PREPOSITIONS.has(word));
                stated = if says_which { stated } else { Link::Hinted };
                // "Pin the version to 2024" is no PIN.
                (HINTS.has(word) && (is_owned || kind != Kind::Pin)).then_some(Link::Hinted)
            }
        };
        rest = skip(after(rest, word.len()), is_space);
        if link.is_some() && matches!(byte_at(rest, 0), b'\r' | b'\n') {
            return on_next_line(tail, rest, kind, link == Some(Link::Owned));
        }
    }
    None
}

/// A word up to any colon, or else one character.
fn next_word(text: &str) -> &str {
    let word = take(window(text, 48), |c| values::is_value(c) && c != ':');
    between(text, 0, text.ceil_char_boundary(word.len().max(1)))
}

pub fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{a0}' | '\u{3000}')
}
