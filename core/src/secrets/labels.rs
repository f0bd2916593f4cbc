//! Secrets that the text itself names: `password=…`, `"api_key": "…"`, "my PIN is …".

use std::ops::Range;

use super::scan::{
    after, between, byte_at, byte_before, count, entries, is_listed, skip, take, trim_end, window,
};
use super::values::{self, Kind, Link};

/// The last words of names for secrets. `_` stands for `_`, `-`, a space or nothing.
const LABELS: &[(&str, Kind)] = &[
    ("password", Kind::Password),
    ("passwd", Kind::Password),
    ("pass_phrase", Kind::Password),
    ("pass_code", Kind::Password),
    ("seed_phrase", Kind::Password),
    ("recovery_phrase", Kind::Password),
    ("pwd", Kind::Password),
    ("passwort", Kind::Password),
    ("kennwort", Kind::Password),
    ("wachtwoord", Kind::Password),
    ("lösenord", Kind::Password),
    ("passord", Kind::Password),
    ("adgangskode", Kind::Password),
    ("salasana", Kind::Password),
    ("salasanani", Kind::Password),
    ("mot_de_passe", Kind::Password),
    ("contraseña", Kind::Password),
    ("contrasena", Kind::Password),
    ("senha", Kind::Password),
    ("hasło", Kind::Password),
    ("heslo", Kind::Password),
    ("şifre", Kind::Password),
    ("şifrem", Kind::Password),
    ("Şifre", Kind::Password),
    ("Şifrem", Kind::Password),
    ("kata_sandi", Kind::Password),
    ("mật_khẩu", Kind::Password),
    ("пароль", Kind::Password),
    ("Пароль", Kind::Password),
    ("密码", Kind::Password),
    ("密碼", Kind::Password),
    ("パスワード", Kind::Password),
    ("비밀번호", Kind::Password),
    ("비번", Kind::Password),
    ("पासवर्ड", Kind::Password),
    ("รหัสผ่าน", Kind::Password),
    ("كلمة_المرور", Kind::Password),
    ("كلمة_السر", Kind::Password),
    ("סיסמה", Kind::Password),
    ("pin", Kind::Pin),
    ("cvv", Kind::Pin),
    ("cvc", Kind::Pin),
    ("ssn", Kind::Pin),
    ("social_security_number", Kind::Pin),
    ("security_code", Kind::Pin),
    ("door_code", Kind::Pin),
    ("alarm_code", Kind::Pin),
    ("geheimzahl", Kind::Pin),
    ("пин", Kind::Pin),
    ("ПИН", Kind::Pin),
    ("暗証番号", Kind::Pin),
    ("api_key", Kind::Key),
    ("access_key", Kind::Key),
    ("secret_key", Kind::Key),
    ("secret_key_base", Kind::Key),
    ("private_key", Kind::Key),
    ("account_key", Kind::Key),
    ("master_key", Kind::Key),
    ("encryption_key", Kind::Key),
    ("signing_key", Kind::Key),
    ("license_key", Kind::Key),
    ("subscription_key", Kind::Key),
    ("client_secret", Kind::Key),
    ("access_token", Kind::Key),
    ("refresh_token", Kind::Key),
    ("auth_token", Kind::Key),
    ("api_token", Kind::Key),
    ("authorization", Kind::Key),
    ("bearer", Kind::Key),
    ("密钥", Kind::Key),
    ("APIキー", Kind::Key),
    ("secret", Kind::Ambiguous),
    ("token", Kind::Ambiguous),
    ("pass", Kind::Ambiguous),
    ("pw", Kind::Ambiguous),
    ("clave", Kind::Ambiguous),
    ("sig", Kind::Ambiguous),
];

/// A bit for each pair of bytes that a label starts with, which rules out most words at one look.
const STARTS: [u32; 32] = {
    let mut starts = [0; 32];
    let mut labels = LABELS;
    while let [(label, _), rest @ ..] = labels {
        if let [first, second, ..] = label.as_bytes() {
            #[expect(clippy::indexing_slicing, reason = "checked while compiling")]
            {
                starts[*first as usize % 32] |= 1 << (*second % 32);
            }
        }
        labels = rest;
    }
    starts
};

/// Words that say what a secret is.
const VERBS: &str = "is was 's ist lautet war es era est c'est é è är er jest adalah là — это";
/// The same in scripts that put no space around them.
const PARTICLES: &str = "是 为 為 成 は を 는 은 คือ هي هو היא";
/// Words that may come before a secret, and before much else.
const HINTS: &str = "to be as on je s - – : ： =";
const PREPOSITIONS: &str = "for to at on of für de del du para pour per voor от для";
/// After one of these, the sentence is about something else: "my password manager is 1Password".
const TOPICS: &str = "manager app policy hint length limit field hash hashing expires expired count";
const POSSESSIVES: &str =
    "my our his her their wifi wi-fi mein unser mi mon notre minha mia mijn moje мой Мой";

/// How many words may stand between a label and its verb: "the password *for my work laptop* is".
const MAX_GAP: usize = 6;
/// How far past a label to look. A value that goes on beyond this is judged by its start.
const MAX_SPAN: usize = 320;

/// Finds the value that follows a label.
pub fn find(text: &str, from: usize) -> Option<Range<usize>> {
    (from..text.len()).find_map(|at| {
        let (kind, len) = label_at(text, at)?;
        let rest = window(after(text, at + len), MAX_SPAN);
        let value = value_after(between(text, 0, at + len), kind, rest)?;
        let end = at + len + value.end;
        let unseen = if value.end == rest.len() { take(after(text, end), values::is_value).len() } else { 0 };
        Some(at + len + value.start..end + unseen)
    })
}

fn label_at(text: &str, at: usize) -> Option<(Kind, usize)> {
    let first = byte_at(text, at);
    if STARTS.get(usize::from(first % 32))? >> (byte_at(text, at + 1) % 32) & 1 == 0 {
        return None;
    }
    let before = byte_before(text, at);
    let starts_word =
        !before.is_ascii_alphabetic() || (before.is_ascii_lowercase() && first.is_ascii_uppercase());
    let rest = text.get(at..)?;
    LABELS.iter().find_map(|&(label, kind)| {
        // A long label may end a compound such as PGPASSWORD.
        let may_start = byte_at(label, 0).eq_ignore_ascii_case(&first) && (starts_word || label.len() > 5);
        let len = may_start.then(|| label_len(rest, label))??;
        let ends_word = byte_at(label, 0) >= 0xe0 || !byte_at(rest, len).is_ascii_alphanumeric();
        ends_word.then_some((kind, len))
    })
}

fn label_len(text: &str, label: &str) -> Option<usize> {
    label.bytes().try_fold(0, |len, expected| match (expected, byte_at(text, len)) {
        (b'_', found) => Some(len + usize::from(matches!(found, b'_' | b'-' | b' '))),
        (_, found) => found.eq_ignore_ascii_case(&expected).then_some(len + 1),
    })
}

/// `head` ends with the label, and `tail` follows it.
fn value_after(head: &str, kind: Kind, tail: &str) -> Option<Range<usize>> {
    let read = |rest: &str, kind, link| {
        let start = tail.len() - rest.len();
        values::read(rest, kind, link).map(|value| start + value.start..start + value.end)
    };
    let head = after(head, head.ceil_char_boundary(head.len().saturating_sub(40)));
    let name = after(head, trim_end(head, |c| c.is_ascii_alphanumeric() || c == '_').len());
    let is_variable = count(name, u8::is_ascii_lowercase) == 0 && count(name, |&byte| byte == b'_') > 0;
    let unquoted = skip(tail, |c| matches!(c, '"' | '\'' | '\\' | ']' | '*' | '`'));
    if let Some((link, rest)) = assignment(unquoted) {
        return read(rest, if is_variable && kind == Kind::Ambiguous { Kind::Key } else { kind }, link);
    }
    if !matches!(byte_at(tail, 0), b' ' | b'\'' | b'-' | 0x80..) && byte_before(head, head.len()).is_ascii() {
        return None;
    }
    let is_owned = entries(head).any(|word| is_listed(POSSESSIVES, word));
    let mut rest = skip(tail, is_space);
    let mut link = Some(Link::Beside);
    // What a verb at this point would say about the next word.
    let mut stated = if is_owned { Link::Owned } else { Link::Stated };
    for _ in 0..=MAX_GAP {
        if let Some(value) = link.and_then(|link| read(rest, kind, link)) {
            return Some(value);
        }
        let particle = entries(PARTICLES).find(|particle| rest.starts_with(particle));
        let word = particle.unwrap_or_else(|| next_word(rest));
        if word.ends_with(['.', '!', '?', ';', ',', '\n', '。', '，', '(', '{', '='])
            || is_listed(TOPICS, word)
        {
            return None;
        }
        link = match link {
            _ if particle.is_some() => Some(Link::Stated),
            _ if is_listed(VERBS, word) => Some(stated),
            Some(Link::Beside) if is_listed("code -code number -код", word) => link,
            Some(Link::Owned | Link::Stated) if is_listed(": now still just currently actually", word) => {
                link
            }
            _ => {
                let says_which = is_owned && link.is_none_or(|_| is_listed(PREPOSITIONS, word));
                stated = if says_which { stated } else { Link::Hinted };
                is_listed(HINTS, word).then_some(Link::Hinted)
            }
        };
        rest = skip(after(rest, word.len()), is_space);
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

/// Reads `=`, `:` or one of their relatives, and returns what follows.
fn assignment(text: &str) -> Option<(Link, &str)> {
    let spaced = skip(text, is_space);
    let sign = take(spaced, |c| matches!(c, '=' | ':' | '>' | '：' | '＝'));
    let rest = after(spaced, sign.len());
    let rest = skip(rest.strip_prefix("** ").unwrap_or(rest), is_space);
    let link = match sign {
        "=" if rest.len() + 1 == text.len() => Link::Setting,
        ":" | "：" => Link::Colon,
        "=" | ":=" | "=>" | "＝" => Link::Code,
        _ => return None,
    };
    Some((link, rest))
}
