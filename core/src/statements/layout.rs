//! Reads the shape of a message: quotations, pasted code and sentence boundaries.

use std::ops::Range;

use super::lexicon::ABBREVIATION;
use super::phrases::plain;

/// What the secret masking leaves in place of a secret.
pub const SECRET: &str = "[secret]";
/// Stands in for each quoted byte.
pub const QUOTED: char = '"';
/// A line at least this long that runs on in lower case was wrapped by an editor.
const WRAPPED_BYTES: usize = 50;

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
                blanked.truncate(from);
                blanked.extend(std::iter::repeat_n(QUOTED, length));
                open = None;
            }
            Some(_) if c == '\n' => open = None,
            None if !previous.is_ascii_alphanumeric() => {
                open = closers(c, previous).map(|closers| (start, closers));
            }
            _ => {}
        }
        previous = c;
    }
    blanked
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

/// The runs of lines that read as prose, and whether anything else lay around them.
pub fn passages(text: &str) -> (Vec<Span>, bool) {
    let mut passages: Vec<Span> = Vec::new();
    let (mut end, mut fenced, mut pasted, mut in_prose) = (0, false, false, false);
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let content = line.trim();
        let fence = ["```", "~~~", "\"\"\""].iter().any(|mark| content.matches(mark).count() == 1);
        fenced ^= fence;
        if content.is_empty() {
            continue;
        }
        // A fence may open at the end of a line of prose.
        let prose_end = match line.find("```") {
            Some(at) if fence && fenced => start + at,
            _ if fence || fenced || is_machine_text(line) => start,
            _ => end,
        };
        match passages.last_mut() {
            _ if prose_end == start => {}
            Some(passage) if in_prose => passage.end = prose_end,
            _ => passages.push(start..prose_end),
        }
        in_prose = prose_end == end;
        pasted |= !in_prose;
    }
    (passages, pasted)
}

/// Whether a line is code, a log, a table or quoted mail.
fn is_machine_text(line: &str) -> bool {
    let content = line.trim();
    let tokens = content.split_whitespace().count();
    if content.contains(SECRET) && tokens <= 3 {
        return false;
    }
    let technical = content.split_whitespace().filter(|token| is_technical(token)).count();
    let indented = line.starts_with("    ") || line.starts_with('\t');
    let opens = |marks: &[&str]| marks.iter().any(|mark| content.starts_with(mark));
    let is_level = |token: &str| {
        ["INFO", "WARN", "WARNING", "ERROR", "DEBUG", "FATAL", "ERR"]
            .contains(&token.trim_matches(|c: char| c.is_ascii_punctuation()))
    };
    let is_timestamp = |token: &str| {
        token.matches(':').count() >= 2 && token.bytes().filter(u8::is_ascii_digit).count() >= 6
    };
    opens(&[
        ">",
        "$ ",
        "//",
        "#!",
        "#include",
        "|",
        "{",
        "}",
        "<",
        "Traceback ",
        "File \"",
        "SELECT ",
        "import ",
        "def ",
    ]) || content.ends_with(['{', '}'])
        || (technical > 0 && (content.ends_with(';') || indented || content.contains(" = ") && tokens < 6))
        || (technical > 0 && technical * 2 >= tokens && content.is_ascii())
        || content.split_whitespace().take(3).any(|token| is_level(token) || is_timestamp(token))
        || content.split_whitespace().next().is_some_and(|first| first.ends_with("Error:"))
}

fn is_technical(token: &str) -> bool {
    token.contains(['=', '{', '}', '_', '\\', '<', '|'])
        || token.contains("::")
        || token.contains("://")
        || token.find('(').is_some_and(|at| at > 1)
        || token.matches(',').count() > 2
        || (token.len() > 60 && token.is_ascii())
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
                in_list = (in_list || before.ends_with(':')) && is_list_item(after);
                line_start = end;
                !wrapped && !in_list
            }
            _ if in_list => false,
            '。' | '！' | '？' | '؟' | '।' => true,
            '!' | '?' => after.starts_with(|next: char| next.is_whitespace() || !next.is_ascii()),
            '.' => after.starts_with(char::is_whitespace) && !ends_in_abbreviation(before),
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

fn is_list_item(line: &str) -> bool {
    line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with(['-', '*', '•', '.', ')'])
}

fn ends_in_abbreviation(before: &str) -> bool {
    let word = before.rsplit(|c: char| c.is_whitespace() || c == '.').next().unwrap_or_default();
    let is_initial = word.len() == 1 && word != "I" && word.starts_with(char::is_alphabetic);
    is_initial || (word.len() <= 6 && ABBREVIATION.strip(&plain(word)) == Some(""))
}

/// `span` without the white space around it, or the punctuation that joined it to a neighbour.
pub fn trim(text: &str, span: Span) -> Span {
    let is_joint = |c: char| c.is_whitespace() || ",;，、،—–".contains(c);
    let rest = cut(text, &span).trim_start_matches(is_joint);
    let start = span.end - rest.len();
    start..start + rest.trim_end_matches(is_joint).trim_end_matches(" -").len()
}
