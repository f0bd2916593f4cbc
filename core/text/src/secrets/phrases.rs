//! Passwords made of plain words, which only the sentence around them gives away.

use std::ops::Range;

use super::scan::{Words, after, between, count, entries, skip, take};
use super::values::{LITERALS, Link, is_value, is_variable};

/// Words that go on with a sentence, so a passphrase ends before them.
const FUNCTION_WORDS: Words = Words::new(
    "a an the and or but so if in on at of for to by with from as is it its this that \
    not no my your i too very way also always never what which where how like about only all one please you we \
    because since lol btw und zu nicht sehr y muy demasiado et trop très e muito не Не и очень ich je pas non não lo я",
);

/// Words that describe a password.
const DESCRIPTIONS: Words = Words::new(
    "weak strong long short wrong right correct incorrect invalid valid safe secure insecure \
    unsafe easy hard simple complex good bad fine okay great terrible same different empty blank private secret \
    unique random gone lost reset stolen forgotten written hidden broken kept sent unknown missing working case \
    something somewhere here there still just really pretty quite super much more less important mandatory \
    optional necessary default thanks help today yesterday again temporary falsch sicher schwach abgelaufen segura débil incorrecta faible expiré fraca forte errada",
);

/// After "I changed my password to", these say why and not to what.
const PURPOSES: Words = Words::new(
    "keep stop prevent avoid protect make improve ensure regain match meet include expire require something",
);

/// The seed phrase that `text` starts with, perhaps as a list. Its words have three to eight letters, and any may be
/// one that would end a passphrase.
pub fn seed(text: &str) -> Option<Range<usize>> {
    let mut rest = skip_list_mark(text);
    let start = text.len() - rest.len();
    let (mut end, mut words) = (0, 0);
    while let word = take(rest, |c| c.is_ascii_alphabetic())
        && (3..=8).contains(&word.len())
        && words < 24
    {
        (end, words) = (text.len() - rest.len() + word.len(), words + 1);
        rest = skip_list_mark(after(text, end));
    }
    (words >= 12).then_some(start..end)
}

/// Skips what parts two entries of a list, with a bullet or a number.
fn skip_list_mark(text: &str) -> &str {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '-' | '*' | '•' | '|' | '#' | '(');
    let text = skip(text, is_gap);
    let number = take(text, |c| c.is_ascii_digit());
    match number.len() {
        1 | 2 => skip(after(text, number.len()), |c| is_gap(c) || matches!(c, '.' | ')' | ':')),
        _ => text,
    }
}

/// The length of the passphrase that `text` starts with, or 0.
pub fn phrase_len(text: &str, link: Link) -> usize {
    if !matches!(link, Link::Owned | Link::Stated | Link::Colon | Link::Code) {
        return 0;
    }
    let (mut len, mut words) = (0, 0);
    let mut rest = text;
    loop {
        let joins = |c| c == '-' || (c == '_' && link != Link::Code);
        let word = take(rest, |c| c.is_ascii_alphanumeric() || joins(c) || (c >= 'À' && is_value(c)));
        if word.is_empty() || FUNCTION_WORDS.has(word) {
            break;
        }
        len = text.len() - rest.len() + word.len();
        words += 1;
        rest = after(text, len).strip_prefix(' ').unwrap_or_default();
    }
    if words == 0 {
        return 0;
    }
    let first = take(between(text, 0, len), |c| c != ' ');
    let ends_sentence = match after(text, len).as_bytes() {
        [b'.' | b'!', next, ..] => next.is_ascii_whitespace(),
        [] | [b'.' | b'!' | b'\n' | b'\r' | 0x80.., ..] => true,
        _ => false,
    };
    let stands_alone = words == 1 && ends_sentence;
    let is_description = DESCRIPTIONS.has(first)
        || LITERALS.has(first)
        || (first.ends_with("ed") && !first.contains('_'))
        || (!stands_alone && (first.ends_with("ing") || first.ends_with("ly")));
    let is_code = is_variable(first)
        && (first.starts_with('p') || first.contains('_') || count(first, u8::is_ascii_uppercase) > 0);
    let is_secret = match link {
        Link::Colon | Link::Owned if words >= 4 && ends_sentence => true,
        Link::Stated if words >= 3 && ends_sentence => {
            let says_more = entries(between(text, first.len(), len)).any(|word| DESCRIPTIONS.has(word));
            // One describing word may open four: "correct horse battery staple".
            let opens = !is_description || (words >= 4 && !first.ends_with("ed"));
            opens && !says_more && first.len() >= 4 && !PURPOSES.has(first)
        }
        _ if is_description || first.len() < 4 => false,
        Link::Owned => true,
        Link::Stated => stands_alone,
        _ => stands_alone && !is_code,
    };
    // A last "!" may be part of it.
    if is_secret { len + take(after(text, len), |c| c == '!').len() } else { 0 }
}
