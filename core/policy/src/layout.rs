//! Reads the shape of a message: quotations and sentence boundaries.

use std::ops::Range;

use carryover_classify::{Class, words};
use carryover_text::head;

/// Stands in for each quoted byte.
pub const QUOTED: char = '"';
/// A line at least this long that runs on in lower case was wrapped by an editor.
const WRAPPED_BYTES: usize = 50;

/// A quotation of more words is somebody's speech. One of fewer is a name or a term.
const TERM_WORDS: usize = 2;
const ABBREVIATIONS: [&str; 11] = ["mr", "mrs", "ms", "dr", "prof", "st", "sr", "sra", "jr", "vs", "vit"];

/// A range of bytes in the message.
pub type Span = Range<usize>;

/// The part of `text` in `span`.
pub fn cut<'a>(text: &'a str, span: &Span) -> &'a str {
    text.get(span.clone()).unwrap_or_default()
}

/// A copy of `text`, byte for byte as long, with its quotations blanked: they are not the user's claims.
pub fn blank_quotations(text: &str) -> String {
    let mut blanked = String::with_capacity(text.len());
    let mut open: Option<(usize, &str)> = None;
    let mut previous = ' ';
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let start = blanked.len();
        blanked.push(c);
        let in_word = chars.peek().is_some_and(char::is_ascii_alphanumeric);
        match open {
            Some((from, closers)) if closers.contains(c) && !in_word => {
                let length = blanked.len() - from;
                if words(head(cut(&blanked, &(from..from + length)), 100)).len() > TERM_WORDS {
                    blanked.truncate(from);
                    blanked.extend(std::iter::repeat_n(QUOTED, length));
                }
                open = None;
            }
            // A quotation that opens a line may run over several.
            Some((from, _)) if c == '\n' && !opens_line(text, from) => open = None,
            None if !previous.is_ascii_alphanumeric() => {
                open = closers(c, previous).map(|closers| (start, closers));
            }
            _ => {}
        }
        previous = c;
    }
    blanked
}

fn opens_line(text: &str, at: usize) -> bool {
    at == 0 || cut(text, &(0..at)).ends_with('\n')
}

fn closers(opener: char, previous: char) -> Option<&'static str> {
    match opener {
        '"' | '“' | '„' => Some("\"”“"),
        '\'' | '‘' if previous.is_whitespace() => Some("'’"),
        '`' => Some("`"),
        '«' => Some("»"),
        '「' => Some("」"),
        _ => None,
    }
}

/// The sentences of `passage`, trimmed. A list stays with the line that introduces it.
pub fn sentences(text: &str, passage: &Span) -> Vec<Span> {
    let mut found = Vec::new();
    let (mut start, mut line_start, mut in_list) = (passage.start, passage.start, false);
    for (offset, c) in cut(text, passage).char_indices() {
        let at = passage.start + offset;
        let end = at + c.len_utf8();
        let (before, after) = (cut(text, &(start..at)), cut(text, &(end..passage.end)));
        let ends = match c {
            '\n' => {
                let wrapped = at - line_start >= WRAPPED_BYTES && after.starts_with(char::is_lowercase);
                in_list = (in_list || before.ends_with(':')) && continues_list(after);
                line_start = end;
                !wrapped && !in_list
            }
            _ if in_list => false,
            '。' | '！' | '？' | '؟' | '।' => true,
            '!' | '?' => after.starts_with(|next: char| next.is_whitespace() || !next.is_ascii()),
            '.' => after.starts_with(char::is_whitespace) && !ends_in_abbreviation(before, after),
            _ => false,
        };
        if ends {
            found.push(trim(text, start..end));
            start = end;
        }
    }
    found.push(trim(text, start..passage.end));
    found.retain(|sentence| !sentence.is_empty());
    found
}

/// The sentences of `text`, each joined by those after it that refer back to it.
pub fn matters(text: &str) -> Vec<Span> {
    let refers_back = |sentence: &Span| {
        let opening = words(cut(text, sentence)).first().and_then(|word| word.class);
        matches!(opening, Some(Class::This | Class::That | Class::Joint | Class::Oops))
    };
    let all = sentences(text, &(0..text.len()));
    all.chunk_by(|_, next| refers_back(next))
        .filter_map(|run| Some(run.first()?.start..run.last()?.end))
        .collect()
}

/// Whether `line` opens with a bullet or a number.
pub fn is_list_item(line: &str) -> bool {
    line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with(['-', '*', '•', '.', ')'])
}

/// Whether the first of `lines` is an item that means nothing by itself, unlike "- Name: Tom".
fn continues_list(lines: &str) -> bool {
    let item = lines.lines().next().unwrap_or_default();
    let opening = words(head(item, 40)).first().and_then(|word| word.class);
    is_list_item(item)
        && !item.contains(':')
        && !matches!(opening, Some(Class::I | Class::We | Class::My | Class::Always | Class::Never))
}

fn ends_in_abbreviation(before: &str, after: &str) -> bool {
    let word = before.rsplit(|c: char| c.is_whitespace() || c == '.').next().unwrap_or_default();
    let is_initial = word.len() == 1 && word != "I" && word.starts_with(char::is_alphabetic);
    // "Plan b. Not the other", but not "z. B." or "p. 12".
    let is_word = before.rsplit(' ').next() == Some(word)
        && word.starts_with(char::is_lowercase)
        && after.trim_start().chars().take(2).all(char::is_alphabetic);
    is_initial && !is_word || ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word))
}

/// `span` without the white space around it, or the punctuation that joined it to a neighbour.
pub fn trim(text: &str, span: Span) -> Span {
    let is_joint = |c: char| c.is_whitespace() || ",;，、،—–".contains(c);
    let rest = cut(text, &span).trim_start_matches(is_joint);
    let start = span.end - rest.len();
    let rest = rest.trim_end_matches(is_joint);
    start..start + rest.strip_suffix(" -").unwrap_or(rest).len()
}
