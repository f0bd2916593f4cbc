//! Decides whether what follows a label is a secret, or only prose or code about one.

use std::ops::Range;

use super::MASK;
use super::numbers::is_digit;
use super::phrases::{phrase_len, seed};
use super::scan::{
    Words, after, between, byte_at, count, entries, is_listed, position, skip, starts_with, take, trim_end,
    window,
};
use super::shape::{is_email, is_product, starts_with_unit};

/// What a label promises.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Anything that a person might choose.
    Password,
    /// A wallet's twelve or more words.
    Seed,
    /// Digits.
    Pin,
    /// Something that a machine made.
    Key,
    /// Perhaps a key: words such as "token" and "secret" have everyday meanings.
    Ambiguous,
    /// Seldom a key, although the word may be "key".
    Vague,
    /// No value of its own, but talk of logging in, where a password may come up.
    Login,
}

/// How a value is tied to its label.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// `password=value`
    Setting,
    /// `password = value`
    Code,
    /// `<password>value</password>`
    Element,
    /// `password: value`
    Colon,
    /// "my password is value"
    Owned,
    /// "the password is value"
    Stated,
    /// "changed my password to value"
    Hinted,
    /// "password value"
    Beside,
}

/// What stands in code where a value is missing, or its type.
pub const LITERALS: Words = Words::new(
    "none null nil undefined true false string str text varchar bytes bool boolean int number any",
);

/// A longer value is judged by its start.
const MAX_JUDGED: usize = 48;

/// Whether `c` can be part of an unquoted value. Scripts without spaces end one.
pub fn is_value(c: char) -> bool {
    matches!(c, '!'..'\u{590}' | '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ')
        && !matches!(c, '"' | '`' | '\u{a0}' | '«' | '»')
}

/// Whether `value` only stands for a secret: `$PASSWORD`, `<your key>`, `{{token}}`, `****`.
pub fn is_placeholder(value: &str) -> bool {
    match value.as_bytes() {
        [b'$', b'{' | b'(', ..] | [b'{', b'{', ..] | [b'%', b's' | b'('] => true,
        [b'<', .., b'>'] | [b'{', .., b'}'] | [b'[', .., b']'] | [b'%', .., b'%'] => true,
        [b'$', b'A'..=b'Z' | b'_', ..] if count(value, u8::is_ascii_lowercase) == 0 => true,
        _ => {
            value.starts_with(MASK)
                || (value.len() < 12 && value.ends_with("..."))
                || skip(value, |c| matches!(c, '*' | 'x' | 'X' | '.' | '•' | '…')).is_empty()
        }
    }
}

/// The secret that `text` starts with, if it does.
pub fn read(text: &str, kind: Kind, link: Link) -> Option<Range<usize>> {
    if kind == Kind::Seed {
        return seed(text).or_else(|| read(text, Kind::Password, link));
    }
    if let Some((start, inner)) = emphasised(text).filter(|_| link != Link::Setting) {
        return read(inner, kind, link).map(|value| start + value.start..start + value.end);
    }
    if link == Link::Element {
        let value = take(text, |c| c != '<' && c != '\n');
        let is_secret =
            after(text, value.len()).starts_with("</") && is_quoted_secret(value, kind, Link::Colon);
        return (is_secret && !is_placeholder(value)).then_some(0..value.len());
    }
    let (start, value) = quoted(text).unwrap_or_else(|| (0, bare(text, link)));
    let scheme = take(value, |c| c.is_ascii_alphabetic());
    if kind == Kind::Key
        && is_listed("Basic Bearer Token Bot ApiKey", scheme)
        && let Some(rest) = after(text, start + scheme.len()).strip_prefix(' ')
    {
        let (start, value) = (text.len() - rest.len(), bare(rest, link));
        let is_word = value.len() < 16 && count(after(value, 1), u8::is_ascii_lowercase) + 1 == value.len();
        return (value.len() >= 6 && !is_word && !is_placeholder(value))
            .then_some(start..start + value.len());
    }
    let len = match kind {
        _ if is_placeholder(value) => 0,
        Kind::Pin => pin_len(after(text, start), link),
        _ if start > 0 => usize::from(is_quoted_secret(value, kind, link)) * value.len(),
        // An argument passed by name: `connect(password=password)`.
        _ if matches!(byte_at(text, value.len()), b',' | b')') && is_variable(value) => 0,
        _ if is_bare_secret(value, kind, link) => value.len(),
        Kind::Password => phrase_len(text, link),
        _ => 0,
    };
    (len > 0).then_some(start..start + len)
}

/// The offset and the content of Markdown's bold or italic text.
fn emphasised(text: &str) -> Option<(usize, &str)> {
    let marks = take(window(text, 3), |c| c == '*' || c == '_');
    let line = take(after(text, marks.len()), |c| !marks.is_empty() && c != '\n');
    let inner = between(line, 0, line.rfind(marks).filter(|&len| len > 0)?);
    let is_closed = !byte_at(line, inner.len() + marks.len()).is_ascii_alphanumeric();
    let first = inner.split_once(&[marks, " "].concat()).map_or(inner, |(first, _)| first);
    (is_closed && !inner.starts_with(['*', '_', ' '])).then_some((marks.len(), first))
}

/// The offset and the content of a quotation. One that is never closed ends with its first word.
fn quoted(text: &str) -> Option<(usize, &str)> {
    let escape = usize::from(text.starts_with('\\'));
    let open = after(text, escape).chars().next()?;
    let close = match open {
        '"' | '\'' | '`' => between(text, 0, escape + 1),
        '“' => "”",
        '„' => "“",
        '‘' => "’",
        '«' => "»",
        '「' => "」",
        _ => return None,
    };
    let start = escape + open.len_utf8();
    let line = after(text, start);
    let mut at = 0;
    while !matches!(byte_at(line, at), 0 | b'\n') {
        if after(line, at).starts_with(close) {
            return Some((start, between(line, 0, at)));
        }
        at += 1 + usize::from(byte_at(line, at) == b'\\');
    }
    Some((start, take(line, is_value)))
}

/// An unquoted value, without the punctuation or the next setting that follows it.
fn bare(text: &str, link: Link) -> &str {
    let mut word = take(text, is_value);
    if link == Link::Setting {
        let starts_setting = |at: usize| {
            matches!(byte_at(word, at), b'&' | b';' | b',')
                && skip(after(text, at + 1), |c| c.is_ascii_alphabetic() || c == '_' || c == '-')
                    .starts_with('=')
        };
        word = between(word, 0, (0..word.len()).find(|&at| starts_setting(at)).unwrap_or(word.len()));
    }
    let trimmed = trim_end(word, |c| matches!(c, '.' | ',' | ';' | ':' | '?' | ')' | '\'' | '\\'));
    if word.starts_with('{') { trimmed } else { trim_end(trimmed, |c| c == '}' || c == ')') }
}

fn pin_len(text: &str, link: Link) -> usize {
    let pin = take(window(text, 48), |c| is_digit(c) || c == ' ' || c == '-');
    let pin = trim_end(pin, |c| c < '0');
    let least = if link == Link::Beside { 4 } else { 3 };
    let is_pin = pin.chars().filter(|&c| c >= '0').count() >= least && byte_at(pin, 0) >= b'0';
    let is_amount = link == Link::Hinted && starts_with_unit(after(text, pin.len()));
    if is_pin && !is_amount && !byte_at(text, pin.len()).is_ascii_alphabetic() { pin.len() } else { 0 }
}

fn is_quoted_secret(value: &str, kind: Kind, link: Link) -> bool {
    let has_spaces = count(value, u8::is_ascii_whitespace) > 0;
    match kind {
        // The quotation mark closed a prompt: `ask("Password: ", hidden)`.
        _ if matches!(byte_at(value, 0), b' ' | b',' | b')') => false,
        // "Enter your password" is a caption.
        Kind::Password if link != Link::Beside => !has_spaces || position(value, "password").is_none(),
        Kind::Key if link != Link::Beside => !has_spaces && value.len() >= 6,
        _ => !has_spaces && is_bare_secret(value, kind, link),
    }
}

fn is_bare_secret(value: &str, kind: Kind, link: Link) -> bool {
    let value = window(value, MAX_JUDGED);
    let (len, digits) = (value.len(), count(value, u8::is_ascii_digit));
    let is_unit = digits <= 3 && byte_at(value, digits) == b'-' && byte_at(value, 0).is_ascii_digit();
    let symbols = count(after(trim_end(value, |c| c == '!'), 1), |byte| b"!@#$%^&*+=".contains(byte));
    // In code, `my_dog_rex` would be a variable.
    let is_joined = matches!(link, Link::Owned | Link::Stated | Link::Hinted)
        && value.trim_matches('_').contains('_')
        && count(value, u8::is_ascii_lowercase) > 0
        && !is_variable(value);
    let is_odd = (digits > 0 && !is_unit) || symbols > 0 || is_joined;
    let fits = match (kind, link) {
        (Kind::Password, Link::Setting) => !LITERALS.has(value),
        (Kind::Password, Link::Beside | Link::Hinted) => {
            is_odd
                && len >= 6
                && value.contains(char::is_alphanumeric)
                && !is_product(value)
                && !is_email(value)
        }
        (Kind::Password, _) => is_odd && len >= 4,
        (Kind::Key, Link::Setting) => len >= 6 && !LITERALS.has(value),
        (Kind::Key, _) => digits > 0 && len >= 8,
        (Kind::Vague, _) => digits >= 4 && len >= 24 && count(value, |byte| b"-_/:.".contains(byte)) < 3,
        (_, Link::Setting | Link::Colon) => digits > 0 && digits < len && len >= 6,
        (_, Link::Owned | Link::Stated) => digits > 0 && digits < len && len >= 8,
        _ => digits >= 3 && len >= 12,
    };
    fits && !is_reference(value, kind, digits)
}

/// Whether `value` says where a secret is: a call, a field, a variable, a path or a URL.
fn is_reference(value: &str, kind: Kind, digits: usize) -> bool {
    let name =
        take(value, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | ':' | '-' | '?' | '$' | '&'));
    let is_call = matches!(byte_at(value, name.len()), b'(' | b'[' | b'<' | b'{')
        && count(name, u8::is_ascii_digit) < 3;
    let is_field = digits == 0 && name == value && count(value, |&byte| byte == b'.') > 0;
    let is_path = matches!(value.as_bytes(), [b'/' | b'~', ..] | [b'.', b'/' | b'.', ..]) && digits < 3;
    let is_named = kind != Kind::Password && (1..4).contains(&digits) && is_variable(value);
    is_call || is_field || is_path || is_named || position(value, "://").is_some()
}

/// Code passes secrets around in variables that are named for them.
pub fn is_variable(value: &str) -> bool {
    entries("password passwd pwd token secret key")
        .any(|name| starts_with(after(value, value.len().saturating_sub(name.len())), name))
}
