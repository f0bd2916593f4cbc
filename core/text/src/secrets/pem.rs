//! Private keys in PEM, OpenSSH and PGP armour.

use std::ops::Range;

use super::scan::{after, between, position, skip, take, window};

/// A shorter word after the header is prose, unless it is the last line of the key.
const MIN_LINE: usize = 16;

/// Finds a key from its header to its footer or, where a paste was cut short, to its last line.
pub fn find(text: &str, mut from: usize) -> Option<Range<usize>> {
    loop {
        let start = from + after(text, from).bytes().position(|byte| byte == b'-')?;
        from = start + take(after(text, start), |c| c == '-').len();
        if let Some(rest) = marker(after(text, start), "BEGIN ").and_then(body) {
            return Some(start..text.len() - rest.len());
        }
    }
}

/// What follows the first footer in masked text that was cut. Its header was cut off, so what it ends is a key.
pub fn after_headless_key(masked: &str) -> &str {
    masked.match_indices("---END ").find_map(|(at, _)| marker(after(masked, at), "END ")).unwrap_or(masked)
}

/// What follows a line such as `-----BEGIN RSA PRIVATE KEY-----`.
fn marker<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let line = skip(text.strip_prefix("---")?, |c| c == '-' || c == ' ').strip_prefix(word)?;
    let name = take(window(line, 40), |c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == ' ');
    position(name, "PRIVATE KEY")?;
    Some(skip(after(line, name.len()), |c| c == '-'))
}

/// What follows the key's lines, if there are any.
fn body(mut rest: &str) -> Option<&str> {
    let mut after_key = None;
    let mut short_words = 0;
    // Fields such as `Proc-Type: 4,ENCRYPTED` put a few short words before the key.
    while short_words < 24 {
        let line = skip_line_break(rest);
        if let Some(after_footer) = marker(line, "END ") {
            return (after_key.is_some() || short_words > 0).then_some(after_footer);
        }
        if line.is_empty() || marker(line, "BEGIN ").is_some() {
            break;
        }
        let word = take(line, |c| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '='));
        let follows_key = after_key.is_some_and(|end: &str| end.len() == rest.len());
        let is_first = after_key.is_none() && short_words == 0;
        let starts_line = between(rest, 0, rest.len() - line.len()).contains('\n');
        rest = after(line, line.ceil_char_boundary(word.len().max(1)));
        let fills_line =
            starts_line && !word.is_empty() && (rest.is_empty() || rest.starts_with(['\r', '\n']));
        if word.len() >= MIN_LINE || word.starts_with("MI") || (fills_line && (follows_key || is_first)) {
            after_key = Some(rest);
        } else {
            short_words += 1;
        }
    }
    after_key
}

/// Skips a line break, also as it is written in a string literal or a quoted reply.
fn skip_line_break(mut text: &str) -> &str {
    loop {
        text = skip(text, |c| c.is_ascii_whitespace() || matches!(c, '"' | '\'' | '>'));
        match text.as_bytes() {
            [b'\\', b'n' | b'r', ..] => text = after(text, 2),
            _ => return text,
        }
    }
}
