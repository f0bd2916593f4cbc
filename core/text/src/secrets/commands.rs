//! Passwords that only a command's flag gives away: `curl -u ada:…`, `mysql -p…`.

use std::ops::Range;

use super::scan::{after, between, last_position, position, take};
use super::values::{self, Kind, Link, is_value};

/// How far before a flag its command may be.
const MAX_COMMAND: usize = 200;

/// Finds the password that follows such a flag.
pub fn find(text: &str, mut from: usize) -> Option<Range<usize>> {
    loop {
        let dash = from + after(text, from).as_bytes().windows(2).position(|pair| pair == b" -")?;
        from = dash + 2;
        let head = between(text, text.ceil_char_boundary(dash.saturating_sub(MAX_COMMAND)), dash);
        let rest = after(text, from);
        let (command, value) = match rest.as_bytes() {
            [b'p', b' ', ..] if position(head, " login ").is_some() => (" -u ", after(rest, 2)),
            [b'p', b' ', ..] => ("sshpass", after(rest, 2)),
            [b'a', b' ', ..] => ("redis-cli", after(rest, 2)),
            [b'p', ..] => ("mysql", after(rest, 1)),
            [b'u', b' ', ..] => ("curl", after_user(after(rest, 2))),
            _ => ("curl", rest.strip_prefix("-user ").map_or("", after_user)),
        };
        let start = match command {
            // Only right after it: to the `ssh` that follows, `-p` is a port.
            "sshpass" => head.len().saturating_sub(command.len()),
            "mysql" | "redis-cli" | " -u " => last_position(head, b'\n').unwrap_or(0),
            // Its flags often have a line each.
            _ => 0,
        };
        let head = after(head, start);
        if !value.is_empty()
            && position(head, command).is_some()
            // With no user named, it is more likely `find /var/lib/mysql -print`.
            && (command != "mysql" || position(head, "-u").is_some())
            && let Some(found) = values::read(value, Kind::Password, Link::Setting)
        {
            let start = text.len() - value.len();
            return Some(start + found.start..start + found.end);
        }
    }
}

/// What follows `user:`.
fn after_user(text: &str) -> &str {
    let user = take(text, |c| c == '"' || (is_value(c) && c != ':'));
    after(text, user.len()).strip_prefix(':').unwrap_or("")
}
