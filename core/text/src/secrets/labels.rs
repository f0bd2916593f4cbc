//! Secrets that the text itself names: `password=…`, `"api_key": "…"`, "my PIN is …".

use std::ops::Range;

use super::links::{value_after, value_before};
use super::scan::{after, between, byte_at, byte_before, starts_with, take, window};
use super::values::{Kind, is_value};

/// The last words of names for secrets. `_` stands for `_`, `-`, a space or nothing.
const LABELS: &[(&str, Kind)] = &[
    ("password", Kind::Password),
    ("passwords", Kind::Password),
    ("identified_by", Kind::Password),
    ("mdp", Kind::Password),
    ("passwd", Kind::Password),
    ("pass_phrase", Kind::Password),
    ("pass_code", Kind::Password),
    ("seed_phrase", Kind::Seed),
    ("recovery_phrase", Kind::Seed),
    ("pwd", Kind::Password),
    ("passwort", Kind::Password),
    ("kennwort", Kind::Password),
    ("wachtwoord", Kind::Password),
    ("lösenord", Kind::Password),
    ("passord", Kind::Password),
    ("adgangskode", Kind::Password),
    ("mot_de_passe", Kind::Password),
    ("contraseña", Kind::Password),
    ("contraseÑa", Kind::Password),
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
    ("ПАРОЛЬ", Kind::Password),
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
    ("recovery_code", Kind::Key),
    ("backup_code", Kind::Key),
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
    ("key", Kind::Vague),
    ("cookie", Kind::Vague),
    ("credential", Kind::Vague),
    ("credentials", Kind::Vague),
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

/// How far past a label to look. A value that goes on beyond this is judged by its start.
const MAX_SPAN: usize = 256;

/// Finds the value that a label names.
pub fn find(text: &str, from: usize) -> Option<Range<usize>> {
    let pairs = (from..).zip(after(text, from).as_bytes().windows(2));
    pairs.filter(|(_, pair)| may_start_label(pair)).find_map(|(at, _)| {
        let (kind, len) = label_at(text, at)?;
        let tail = window(after(text, at + len), MAX_SPAN);
        let Some(value) = value_after(between(text, 0, at + len), kind, tail) else {
            return value_before(between(text, from, at), kind, tail)
                .map(|it| from + it.start..from + it.end);
        };
        let end = at + len + value.end;
        let unseen = if value.end == tail.len() { take(after(text, end), is_value).len() } else { 0 };
        Some(at + len + value.start..end + unseen)
    })
}

fn may_start_label(pair: &[u8]) -> bool {
    let [first, second] = *pair else { return false };
    STARTS.get(usize::from(first % 32)).is_some_and(|seconds| seconds >> (second % 32) & 1 == 1)
}

/// The kind and the length of the label that starts at an offset.
pub fn label_at(text: &str, at: usize) -> Option<(Kind, usize)> {
    let first = byte_at(text, at);
    let before = byte_before(text, at);
    let starts_word =
        !before.is_ascii_alphabetic() || (before.is_ascii_lowercase() && first.is_ascii_uppercase());
    // "Password" also ends compounds, such as PGPASSWORD and Bankpasswort.
    let rest = text.get(at..).filter(|rest| starts_word || starts_with(rest, "passw"))?;
    LABELS.iter().filter(|(label, _)| byte_at(label, 0) % 32 == first % 32).find_map(|&(label, kind)| {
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
