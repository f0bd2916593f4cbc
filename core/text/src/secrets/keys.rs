//! Keys that give themselves away: by a vendor's prefix, or by being long and random.

use std::ops::Range;

use super::scan::{after, between, byte_at, byte_before, count, entries, take, trim_end, window};

/// Prefixes of keys that may hold `-`, `_` and `.`. `eyJ` starts every JWT.
const SEGMENTED: &str = "sk- sk_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- \
    gldt- glptt- xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe xapp- AIza GOCSPX- ya29. SG. pypi- xai- pplx- nvapi- \
    tvly- pcsk_ lsv2_ sb_secret_ sq0atp- sq0csp- hvs. dp.pt. dp.st. pscale_ sntrys_ sntryu_ xkeysib- PMAK- \
    ATATT AGE-SECRET-KEY- eyJ";

/// Prefixes that ordinary names have too. Here a key goes on with letters and digits alone.
const SOLID: &str = "hf_ npm_ gsk_ r8_ sbp_ dop_v1_ doo_v1_ shpat_ shpss_ shpca_ lin_api_ ntn_ secret_ dapi key- \
    fc- m0-";

/// The least length of a key with no prefix. Object ids, which are as random, are mostly shorter.
const MIN_RANDOM: usize = 32;

/// Finds a key with a known prefix.
pub fn find_prefixed(text: &str, mut from: usize) -> Option<Range<usize>> {
    loop {
        let run = next_run(text, from, 16, |byte| is_segment(char::from(byte)))?;
        from = run.end;
        for start in run.start..run.end - 15 {
            let before = byte_before(text, start);
            // A key also starts after an escape such as `\n`.
            let starts_word = !before.is_ascii_alphanumeric() || byte_before(text, start - 1) == b'\\';
            if starts_word && is_prefixed(window(after(text, start), 80)) {
                return Some(
                    start..start + trim_end(take(after(text, start), is_segment), |c| c == '.').len(),
                );
            }
        }
    }
}

fn is_segment(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}

fn is_prefixed(text: &str) -> bool {
    let body = |prefixes| entries(prefixes).find_map(|prefix| text.strip_prefix(prefix));
    let aws = body("AKIA ASIA").map(|id| take(id, |c| c.is_ascii_uppercase() || c.is_ascii_digit()));
    aws.is_some_and(|id| id.len() >= 16)
        || body(SOLID).is_some_and(|body| take(body, |c| c.is_ascii_alphanumeric()).len() >= 28)
        || body(SEGMENTED).is_some_and(|body| is_generated(take(body, is_segment)))
}

/// Tells the body of a key from a name such as `sk-learn-compatible-estimators`.
fn is_generated(mut body: &str) -> bool {
    while !body.is_empty() {
        let part = take(body, |c| c.is_ascii_alphanumeric());
        if part.len() >= 20 || (part.len() >= 10 && count(part, u8::is_ascii_digit) >= 2) {
            return true;
        }
        body = after(body, part.len() + 1);
    }
    false
}

/// Finds a long random token outside a URL, where it would name a document.
pub fn find_random(text: &str, mut from: usize) -> Option<Range<usize>> {
    let mut in_url = false;
    let mut seen = from;
    loop {
        let run = next_run(text, from, MIN_RANDOM, |byte| {
            byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
        })?;
        from = run.end;
        // Reading on from the last run, never back, keeps this linear.
        for at in std::mem::replace(&mut seen, run.end)..run.start {
            let byte = byte_at(text, at);
            let opens = matches!(byte, b':' | b';')
                && entries(":// ;base64,").any(|mark| after(text, at).starts_with(mark));
            in_url = opens || (in_url && byte.is_ascii_graphic() && byte != b'"');
        }
        let token = between(text, run.start, run.end);
        if !in_url && is_random(token) && !is_public(token, byte_before(text, run.start)) {
            return Some(run.start..run.end + take(after(text, run.end), |c| c == '=').len());
        }
    }
}

/// Checksums, SSH public keys, and the path after a host name.
fn is_public(token: &str, before: u8) -> bool {
    entries("sha1- sha256- sha384- sha512- AAAAB3Nza AAAAC3Nza AAAAE2Vj 0x")
        .any(|start| token.starts_with(start))
        || (before == b'.' && byte_at(token, take(token, |c| c.is_ascii_lowercase()).len()) == b'/')
}

/// Names and paths are made of words. Random text keeps changing between capitals, small letters and digits.
fn is_random(token: &str) -> bool {
    let len = token.len();
    let (mut changes, mut in_words, mut small_run) = (0, 0, 0);
    for (previous, byte) in token.bytes().zip(token.bytes().skip(1)) {
        let digit_edge = previous.is_ascii_digit() != byte.is_ascii_digit();
        changes += usize::from(digit_edge || (previous.is_ascii_lowercase() && byte.is_ascii_uppercase()));
        small_run = if byte.is_ascii_lowercase() { small_run + 1 } else { 0 };
        in_words += usize::from(small_run >= 3);
    }
    let rarer_case = count(token, u8::is_ascii_uppercase).min(count(token, u8::is_ascii_lowercase));
    let separators = len - count(token, u8::is_ascii_alphanumeric);
    let is_hex = count(token, u8::is_ascii_hexdigit) + separators == len;
    let is_mixed = rarer_case > len / 8 && separators <= len / 6 && in_words <= len / 4;
    !is_hex && changes > len / 4 && (is_mixed || (rarer_case == 0 && separators == 0))
}

/// The next run of at least `min` bytes that `keep` accepts.
fn next_run(text: &str, from: usize, min: usize, keep: impl Fn(u8) -> bool) -> Option<Range<usize>> {
    let mut start = from;
    for at in from..=text.len() {
        if !keep(byte_at(text, at)) {
            if at - start >= min {
                return Some(start..at);
            }
            start = at + 1;
        }
    }
    None
}
