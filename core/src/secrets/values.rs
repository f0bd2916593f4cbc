//! Decides whether what follows a label is a secret, or only prose or code about one.

use std::ops::Range;

use super::MASK;
use super::scan::{
    after, between, byte_at, count, entries, is_listed, position, skip, take, trim_end, window,
};

/// What a label promises.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Anything that a person might choose.
    Password,
    /// Digits.
    Pin,
    /// Something that a machine made.
    Key,
    /// Perhaps a key: words such as "token" and "secret" have everyday meanings.
    Ambiguous,
}

/// How a value is tied to its label.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// `password=value`
    Setting,
    /// `password = value`
    Code,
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

/// Words that go on with a sentence, so that no passphrase includes them.
const FUNCTION_WORDS: &str = "a an the and or but so if in on at of for to by with from as is it its this that \
    not no my your i too very way also always never what which where how like about only all one please you we \
    und zu nicht sehr y muy et trop très e muito не и очень";

/// Words that describe a password, or stand where one would in code.
const DESCRIPTIONS: &str = "weak strong long short wrong right correct incorrect invalid valid safe secure insecure \
    unsafe easy hard simple complex good bad fine ok okay great old new same different empty blank private secret \
    unique random gone lost set reset stolen forgotten written hidden broken kept sent unknown due out case \
    something somewhere here there now still just pretty quite super much more less important mandatory optional \
    necessary temporary ridiculous string str text varchar bytes bool boolean int number any none null nil \
    undefined true false yes value self await function required \
    falsch sicher schwach abgelaufen segura débil incorrecta faible incorrect fraca forte errada";

/// Whether `c` can be part of an unquoted value. Scripts without spaces end one.
pub fn is_value(c: char) -> bool {
    c > ' ' && c < '\u{590}' && !matches!(c, '"' | '`' | '\u{a0}' | '«' | '»')
}

/// Whether `value` only stands for a secret: `$PASSWORD`, `<your key>`, `{{token}}`, `****`.
pub fn is_placeholder(value: &str) -> bool {
    match value.as_bytes() {
        [b'$', b'{' | b'(', ..] | [b'{', b'{', ..] | [b'%', b's' | b'('] => true,
        [b'<', .., b'>'] | [b'{', .., b'}'] | [b'[', .., b']'] | [b'%', .., b'%'] => true,
        [b'$', b'A'..=b'Z' | b'_', ..] if count(value, u8::is_ascii_lowercase) == 0 => true,
        _ => {
            value.starts_with(MASK)
                || skip(value, |c| matches!(c, '*' | 'x' | 'X' | '.' | '•' | '…')).is_empty()
        }
    }
}

/// The secret that `text` starts with, if it does.
pub fn read(text: &str, kind: Kind, link: Link) -> Option<Range<usize>> {
    let (start, value) = match quoted(text) {
        Some((start, value)) => (start, value),
        None => (0, bare(text, link)),
    };
    let scheme = take(value, |c| c.is_ascii_alphabetic());
    if kind == Kind::Key && is_listed("Basic Bearer Token Bot ApiKey", scheme) {
        let rest = after(text, start + scheme.len()).strip_prefix(' ')?;
        let (start, value) = (text.len() - rest.len(), bare(rest, link));
        let is_word = value.len() < 16 && count(after(value, 1), u8::is_ascii_lowercase) + 1 == value.len();
        return (value.len() >= 6 && !is_word && !is_placeholder(value))
            .then_some(start..start + value.len());
    }
    let len = match kind {
        _ if is_placeholder(value) => 0,
        Kind::Pin => pin_len(after(text, start), link),
        _ if start > 0 => usize::from(is_quoted_secret(value, kind, link)) * value.len(),
        _ if is_bare_secret(value, kind, link) => value.len(),
        Kind::Password => phrase_len(text, link),
        _ => 0,
    };
    (len > 0).then_some(start..start + len)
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
    let pin = trim_end(take(window(text, 24), |c| c.is_ascii_digit() || c == ' ' || c == '-'), |c| c < '0');
    let least = if link == Link::Beside { 4 } else { 3 };
    let is_pin = count(pin, u8::is_ascii_digit) >= least && byte_at(pin, 0).is_ascii_digit();
    if is_pin && !byte_at(text, pin.len()).is_ascii_alphabetic() { pin.len() } else { 0 }
}

fn is_quoted_secret(value: &str, kind: Kind, link: Link) -> bool {
    let has_spaces = count(value, u8::is_ascii_whitespace) > 0;
    match kind {
        // "password": "Enter your password" is a caption.
        Kind::Password if has_spaces || link == Link::Beside => {
            link != Link::Beside && !names_secret(value) || is_bare_secret(value, kind, link) && !has_spaces
        }
        Kind::Password => true,
        Kind::Key if link != Link::Beside => !has_spaces && value.len() >= 6,
        _ => !has_spaces && is_bare_secret(value, kind, link),
    }
}

fn is_bare_secret(value: &str, kind: Kind, link: Link) -> bool {
    let digits = count(value, u8::is_ascii_digit);
    let name =
        take(value, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | ':' | '-' | '?' | '$' | '&'));
    let is_call = matches!(byte_at(value, name.len()), b'(' | b'[' | b'<' | b'{')
        && count(name, u8::is_ascii_digit) < 3;
    let is_path = matches!(value.as_bytes(), [b'/' | b'~', ..] | [b'.', b'/' | b'.', ..]) && digits < 3;
    if is_call || is_path || position(value, "://").is_some() || (digits == 0 && names_secret(value)) {
        return false;
    }
    let symbols = count(trim_end(value, |c| c == '!'), |byte| b"!@#$%^&*+=".contains(byte));
    let is_unit = digits <= 3 && byte_at(value, digits) == b'-' && byte_at(value, 0).is_ascii_digit();
    let is_member = digits == 0 && count(value, |&byte| byte == b'.') > 0;
    let is_odd =
        (digits > 0 && !is_unit) || (symbols > 0 && !matches!(byte_at(value, 0), b'&' | b'*' | b'!' | b'$'));
    match (kind, link) {
        (Kind::Password, Link::Setting) => !is_member && !is_listed(DESCRIPTIONS, value),
        (Kind::Password, Link::Beside | Link::Hinted) => is_odd && value.len() >= 6,
        (Kind::Password, _) => is_odd && value.len() >= 4,
        (Kind::Key, Link::Setting) => value.len() >= 6 && !is_member && !is_listed(DESCRIPTIONS, value),
        (Kind::Key, _) => digits > 0 && value.len() >= 8,
        (_, Link::Setting | Link::Colon) => digits > 0 && digits < value.len() && value.len() >= 6,
        _ => digits >= 3 && value.len() >= 12,
    }
}

/// Code passes secrets around in variables that are named for them.
fn names_secret(value: &str) -> bool {
    entries("passw pwd token secret key").any(|name| position(value, name).is_some())
}

/// The length of a password made of plain words: "my password is swordfish".
fn phrase_len(text: &str, link: Link) -> usize {
    if !matches!(link, Link::Colon | Link::Owned | Link::Stated) {
        return 0;
    }
    let (mut len, mut words) = (0, 0);
    let mut rest = text;
    loop {
        let word = take(rest, |c| c.is_ascii_alphanumeric() || c == '-' || (c >= 'À' && is_value(c)));
        if word.is_empty() || is_listed(FUNCTION_WORDS, word) {
            break;
        }
        len = text.len() - rest.len() + word.len();
        words += 1;
        rest = after(text, len).strip_prefix(' ').unwrap_or_default();
    }
    let first = take(between(text, 0, len), |c| c != ' ');
    let is_description = is_listed(DESCRIPTIONS, first)
        || names_secret(first) && link == Link::Colon
        || entries("ed ing ly ble less").any(|ending| first.ends_with(ending));
    let ends_sentence = match after(text, len).as_bytes() {
        [b'.' | b'!', next, ..] => next.is_ascii_whitespace(),
        [] | [b'.' | b'!' | b'\n' | b'\r' | 0x80.., ..] => true,
        _ => false,
    };
    let is_secret = match link {
        _ if words >= 4 && ends_sentence => true,
        _ if is_description || first.len() < 4 => false,
        Link::Owned => true,
        _ => words == 1 && ends_sentence,
    };
    if is_secret { len } else { 0 }
}
