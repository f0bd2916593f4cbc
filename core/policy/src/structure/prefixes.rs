//! Reads what stands before the words of a line: stamps, mentions, slash commands, speakers and actions.

use carryover_classify::{Class, words};
use carryover_text::head;

use super::labels::{ANSWER, CONTEXT, HEADING, REQUEST, label};
use crate::layout::{Span, cut};

const STAMP_BYTES: usize = 120;

/// `line` without the times and mentions that a chat program put before it.
pub fn without_stamps(mut line: &str) -> &str {
    while let Some(rest) = after_stamp(line).or_else(|| after_mention(line)) {
        line = rest.trim_start_matches([' ', ',', ':', '-']);
    }
    line
}

/// After "[Tue 2026-11-03 09:14 CET]", "(09:14)", "[Image #1]" or "2026-11-03T09:14:00Z".
fn after_stamp(line: &str) -> Option<&str> {
    let closer = match line.chars().next()? {
        '[' => ']',
        '(' => ')',
        '0'..='9' => ' ',
        _ => return None,
    };
    let (stamp, rest) = line.split_at(head(line, STAMP_BYTES).find(closer)? + 1);
    let digits = stamp.bytes().filter(u8::is_ascii_digit).count();
    let is_stamp = match closer {
        ']' => digits >= 3 && stamp.contains([':', '-', '/']) || stamp.starts_with("[Image"),
        ')' => digits >= 3 && stamp.contains(':'),
        _ => digits >= 12 && stamp.contains('T'),
    };
    is_stamp.then_some(rest)
}

/// After "<@8841>" or "@bot".
fn after_mention(line: &str) -> Option<&str> {
    let end = match line.strip_prefix('<') {
        Some(rest) if rest.starts_with(['@', '!', '#']) => head(line, STAMP_BYTES).find('>')? + 1,
        None if line.starts_with('@') => line.find([' ', '\n', ',']).unwrap_or(line.len()),
        _ => return None,
    };
    line.get(end..)
}

/// "/reset" and "/model fast", but not "/etc/hosts is empty".
pub fn is_slash_command(text: &str) -> bool {
    let command = text.trim_start().strip_prefix('/').and_then(|rest| rest.split(char::is_whitespace).next());
    command.is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains(['/', '.']))
}

/// The name in "Marta: I'm vegan" or "[Marta]: I'm vegan", and where her words begin.
pub fn speaker(line: &str) -> Option<(&str, usize)> {
    let (name, said) = label(line)?;
    let name = name.trim_matches(['[', ']', '<', '>']);
    let is_capitalised =
        name.split(' ').all(|word| word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase()));
    let is_name = is_capitalised
        && words(name).iter().all(|word| matches!(word.class, None | Some(Class::Kin)))
        && ![&HEADING, &CONTEXT, &REQUEST, &ANSWER].iter().any(|names| names.ends(name));
    // "Budget: 900 euros" has the same shape, but nobody speaks in it.
    let speaks =
        || words(head(said, 400)).iter().any(|it| matches!(it.class, Some(Class::I | Class::My | Class::We)));
    (is_name && speaks()).then(|| (name, line.len() - said.trim_start().len()))
}

/// The stage directions in `text`, such as "*draws sword*". Emphasis within a sentence is none.
pub fn actions(text: &str) -> Vec<Span> {
    let mut stars = text.match_indices('*').map(|(at, _)| at);
    let mut found = Vec::new();
    while let (Some(open), Some(close)) = (stars.next(), stars.next()) {
        let (before, inner) = (cut(text, &(0..open)).trim_end_matches(' '), cut(text, &(open + 1..close)));
        let opens_sentence = before.is_empty() || before.ends_with(['\n', '.', '!', '?', '"', '。']);
        let is_verb = inner.split_once(' ').is_some_and(|(first, _)| first.ends_with('s'));
        let ends_line = cut(text, &(close + 1..text.len())).chars().next().is_none_or(|c| c == '\n');
        if inner.starts_with(char::is_alphabetic)
            && !inner.contains('\n')
            && (opens_sentence || is_verb && ends_line)
        {
            found.push(open..close + 1);
        }
    }
    found
}
