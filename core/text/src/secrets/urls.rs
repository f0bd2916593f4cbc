//! Credentials in URLs.

use std::ops::Range;

use super::scan::{after, between, entries, is_listed, last_position, position, starts_with, take, trim_end};
use super::values::is_placeholder;

/// The host and the database's name are half of the way in, so these URLs are masked whole.
const DATABASES: &str = "postgres postgresql mysql mariadb mongodb redis rediss valkey amqp amqps mssql \
    sqlserver oracle clickhouse cockroachdb couchdb couchbase cassandra neo4j bolt snowflake redshift libsql";

/// Whoever knows the rest of one of these URLs can post with it.
const WEBHOOKS: &str = "hooks.slack.com/ discord.com/api/webhooks/ discordapp.com/api/webhooks/ \
    api.telegram.org/bot hooks.zapier.com/";

/// A user name this long, with no password, is a token.
const MIN_TOKEN: usize = 20;

/// Finds a database URL that holds a password, or the secret part of any other URL.
pub fn find(text: &str, from: usize) -> Option<Range<usize>> {
    let mut next = separator(text, from);
    while let Some(at) = next {
        next = separator(text, at + 3);
        let start = from + trim_end(between(text, from, at), is_scheme).len();
        let rest =
            take(between(text, at + 3, next.unwrap_or(text.len())), |c| c > ' ' && c != '"' && c != '`');
        let secret = if is_listed(DATABASES, take(between(text, start, at), |c| c != '+')) {
            database_end(rest).map(|end| start..at + 3 + end)
        } else {
            secret_part(rest).map(|part| at + 3 + part.start..at + 3 + part.end)
        };
        if secret.is_some() {
            return secret;
        }
    }
    None
}

fn separator(text: &str, from: usize) -> Option<usize> {
    Some(from + after(text, from).as_bytes().windows(3).position(|part| matches!(part, b"://"))?)
}

fn is_scheme(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '+'
}

/// The length of the URL that `text` starts with, without the punctuation of the sentence around it.
fn url_len(text: &str) -> usize {
    let url = take(text, |c| c.is_ascii_graphic() && !matches!(c, '\'' | '<' | '>' | '\\'));
    trim_end(url, |c| matches!(c, '.' | ',' | ';' | ':' | '!' | '?' | ')' | ']' | '}' | '*')).len()
}

/// Where a database URL ends, if it holds a password. People leave `/`, `#` and `@` in these unescaped.
fn database_end(url: &str) -> Option<usize> {
    let password = match last_position(url, b'@').and_then(|at| password(between(url, 0, at))) {
        Some(password) => password,
        None => {
            let start = position(url, "password=")? + "password=".len();
            Some(start..start)
                .filter(|_| !is_placeholder(take(after(url, start), |c| c != '&' && c != ';')))?
        }
    };
    Some(password.end + url_len(after(url, password.end)))
}

fn secret_part(url: &str) -> Option<Range<usize>> {
    if let Some(hook) = entries(WEBHOOKS).find(|hook| starts_with(url, hook)) {
        let len = url_len(after(url, hook.len()));
        return (len >= MIN_TOKEN).then_some(hook.len()..hook.len() + len);
    }
    let authority = take(url, |c| !matches!(c, '/' | '?' | ',') && c < '\u{2000}');
    let user = between(authority, 0, last_position(authority, b'@')?);
    let is_token = user.len() >= MIN_TOKEN && take(user, |c| c.is_ascii_alphanumeric()) == user;
    password(user).or(is_token.then_some(0..user.len()))
}

/// The password in `user:password`.
fn password(user: &str) -> Option<Range<usize>> {
    let start = position(user, ":")? + 1;
    (!is_placeholder(after(user, start))).then_some(start..user.len())
}
