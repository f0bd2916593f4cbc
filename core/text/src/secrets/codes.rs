//! PINs and the codes of locks, in sentences of any build: a short number that is said to be one.

use std::ops::Range;

use super::labels::labels;
use super::links::{TOPICS, VERBS};
use super::postcodes::is_postcode;
use super::scan::{Words, after, between, byte_at, byte_before, count, entries, take, trim_end};
use super::shape::starts_with_unit;
use super::values::Kind;
use crate::{fold, tail};

/// How far before a number its name may be, in bytes.
const REACH: usize = 96;

/// A word that starts or ends with one of these names a secret only together with a lock. Like the next two lists, it
/// is folded.
const CODES: &str = "code codigo codice combination combinacion kombination clave код رمز कोड";

/// How the names of things that a code opens start.
const LOCKS: &str = "door gate garage safe lock unlock padlock keypad keybox alarm entry access building voicemail \
    phone iphone ipad card wifi wlan router verif authent login 2fa sms security \
    tur haustur tresor schloss handy karte zugang bestatigung porte portail coffre cadenas carte acces immeuble \
    puerta porton candado tarjeta celular porta cofre cartao acesso allarme cancello cassaforte carta \
    двер домофон сеиф замк карт подъезд сигнализ подтвержд смс доступ الباب التحقق";

/// How the names of codes that open nothing start.
const OPEN_CODES: &str = "error erreur erro fehler ошибк status fault zip post area country sort promo discount product model source";

/// These may stand around the verb without changing what it speaks of: "but *now it* is".
const FILLERS: Words =
    Words::new("it that now still just actually the new old one le jetzt ahora agora теперь");
const CONJUNCTIONS: Words = Words::new("and but because so und aber y pero et mais e mas и но");

/// Finds every such number, in order.
pub fn find_all(text: &str) -> Vec<Range<usize>> {
    numbers(text).filter(|number| is_code(text, number)).collect()
}

/// Words with three or more digits, such as `4821`, `48 21`, `34-12-56` and `45A82#`, but no dates or amounts.
fn numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_digit = move |at| byte_at(text, at).is_ascii_digit();
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let digit = (end..text.len()).find(|&at| is_digit(at))?;
            let start = end + trim_end(between(text, end, digit), |c| c.is_ascii_alphabetic()).len();
            end = digit;
            while byte_at(text, end).is_ascii_alphanumeric()
                || (b" -.,:/".contains(&byte_at(text, end)) && is_digit(end - 1) && is_digit(end + 1))
            {
                end += 1;
            }
            end += usize::from(byte_at(text, end) == b'#');
            let word = between(text, start, end);
            if (4..=16).contains(&word.len())
                && (3..=8).contains(&count(word, u8::is_ascii_digit))
                && !word.contains(['.', ',', ':', '/'])
                && word.find('-') != Some(4)
                && !b"$_-./".contains(&byte_before(text, start))
            {
                return Some(start..end);
            }
        }
    })
}

fn is_code(text: &str, number: &Range<usize>) -> bool {
    let (before, rest) = (tail(between(text, 0, number.start), REACH), after(text, number.end));
    let Some(subject) = subject(before).filter(|_| !starts_with_unit(rest)) else { return false };
    let name = between(before, subject.name.start, subject.name.end);
    let is_label = |(_, kind): &(_, Kind)| matches!(kind, Kind::Pin | Kind::Password);
    let label = labels(name, 0).filter(is_label).last();
    let folded = fold(name);
    let words = || folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_code = |word: &str| entries(CODES).any(|code| word.starts_with(code) || word.ends_with(code));
    if !(label.is_some() || (words().any(is_code) && words().any(is_lock)))
        || words().any(|word| TOPICS.has(word))
    {
        return false;
    }
    let ends_with_label = label.as_ref().is_some_and(|(label, _)| label.end + 1 >= name.len());
    let is_beside = (ends_with_label
        || words().next_back().is_some_and(|word| is_code(word) || is_lock(word)))
        && !rest.trim_start_matches(' ').starts_with(|c: char| c.is_ascii_alphanumeric());
    let is_secret = match label {
        Some((label, Kind::Pin)) => {
            let at = number.start - before.len() + subject.name.start + label.start;
            let (link, digits) = (between(text, at, number.start), between(text, number.start, number.end));
            !digits.starts_with(char::is_alphabetic) && !is_postcode(between(text, 0, at), link, digits, rest)
        }
        // `nearby` judges what may follow a word for "password", apart from bare digits.
        Some(_) => {
            between(text, number.start, number.end).parse::<u32>().is_ok()
                && (ends_with_label || (subject.has_verb && words().next_back().is_some_and(is_lock)))
        }
        None => !words().any(|word| entries(OPEN_CODES).any(|open| word.starts_with(open))),
    };
    is_secret && (subject.has_verb || is_beside)
}

/// Whether a folded word names something that a password or a code opens.
pub fn is_lock(word: &str) -> bool {
    entries(LOCKS).any(|lock| word.starts_with(lock))
}

/// What a sentence says that a number is.
struct Subject {
    name: Range<usize>,
    has_verb: bool,
}

/// The subject of the number that comes after `before`. "It" leads to the clause before.
fn subject(before: &str) -> Option<Subject> {
    let is_pause = |c: char| ",;.!?\n，。".contains(c);
    let is_sign = |c: char| ":=-–：是为は는은".contains(c);
    let (mut lead, mut has_verb, mut has_paused) = (before, false, false);
    loop {
        lead = trim_end(lead, |c| c == ' ' || c == '*');
        let word = after(lead, trim_end(lead, |c| c != ' ').len());
        let len = if let Some(last) = lead.chars().next_back().filter(|&c| is_sign(c) || is_pause(c)) {
            has_verb |= is_sign(last) && !has_paused;
            has_paused |= is_pause(last);
            last.len_utf8()
        } else if VERBS.has(word) && !has_paused {
            has_verb = true;
            word.len()
        } else if let Some(ending) = ["'s", "’s"].into_iter().find(|it| word.ends_with(it) && !has_paused) {
            has_verb = true;
            ending.len()
        } else if (FILLERS.has(word) && !has_paused) || CONJUNCTIONS.has(word) {
            has_paused |= CONJUNCTIONS.has(word);
            word.len()
        } else {
            break;
        };
        lead = between(lead, 0, lead.len() - len);
    }
    // "My PIN, in case I forget, is": after a pause the name may be anywhere in the sentence.
    let mut start = trim_end(lead, |c| !is_pause(c) || (has_paused && c == ',')).len();
    let mut at = start;
    for word in after(lead, start).split_inclusive(' ') {
        at += word.len();
        if !has_paused && CONJUNCTIONS.has(take(word, |c| c != ' ')) {
            start = at;
        }
    }
    (has_verb || !has_paused).then_some(Subject { name: start..lead.len(), has_verb })
}
