//! Finds attached files, quoted lines, forwards and pasted mail.

use carryover_classify::{Worth, statement};
use carryover_text::head;

use super::labels::{FILE, FINDINGS, FORWARD, MAIL_HEADER, SALUTATION, label};
use super::prefixes::without_stamps;
use super::{GAP, OwnText};
use crate::PART_BREAK;
use crate::layout::cut;

/// Of a message's several parts, one that is longer than this, and than another, was attached and not typed.
const TYPED_PART_BYTES: usize = 600;
/// A remark after a paste is at most this long.
const REMARK_BYTES: usize = 300;
/// A forward is looked for in this many lines.
const LINES: usize = 400;
const FILE_ENDINGS: [&str; 9] = [".txt", ".md", ".pdf", ".doc", ".csv", ".json", ".htm", ".eml", ".rtf"];

/// The parts of a message as paragraphs, with a gap for each that is a file's text.
pub fn without_files(message: &str) -> String {
    let Some(shortest) = message.split(PART_BREAK).map(str::len).min().filter(|it| *it < message.len())
    else {
        return message.to_owned();
    };
    let is_file = |part: &str| {
        let is_long = part.len() > TYPED_PART_BYTES.max(shortest) && !part.trim_start().starts_with('<');
        is_long || part.trim_start().lines().next().is_some_and(names_file)
    };
    message
        .split(PART_BREAK)
        .map(|part| if is_file(part) { GAP } else { part })
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// "File: notes.txt", "--- notes.txt ---" and "[Source 1]".
fn names_file(line: &str) -> bool {
    let inner = line.strip_prefix('[').map_or(line, |rest| rest.split(']').next().unwrap_or(rest));
    let inner = inner.trim_matches(|c: char| !c.is_alphanumeric());
    let has_ending = FILE_ENDINGS.iter().any(|ending| head(inner, 200).contains(ending));
    let is_marked = line.starts_with(['[', '-', '=', '#']);
    let is_labelled = label(inner).is_some_and(|(name, _)| FILE.has(name));
    (has_ending
        && (is_labelled || !inner.contains(' ') || FILE.opens(inner) && (is_marked || line.ends_with(':'))))
        || (is_marked && is_labelled)
        || (line.starts_with('[') && FILE.opens(inner))
}

/// `text` without its stamps, its quoted lines, and a paste that runs to its end.
pub fn strip(text: &str) -> OwnText {
    let mut kept = String::new();
    let (mut end, mut in_block) = (0, false);
    for (number, whole) in text.split_inclusive('\n').enumerate() {
        end += whole.len();
        let (line, rest) = (without_stamps(whole), cut(text, &(end..text.len())));
        let was_in_block = in_block;
        in_block = if in_block { !is_fence(line, "END") } else { is_fence(line, "BEGIN") };
        if in_block || was_in_block || line.starts_with('>') {
            kept += if kept.ends_with(GAP) { "" } else { GAP };
        } else if number < LINES && (names_file(whole.trim()) || opens_paste(line.trim(), rest)) {
            return OwnText { text: kept + GAP, remark: remark(rest) };
        } else {
            kept += line;
        }
    }
    OwnText { text: kept, remark: None }
}

/// "--- BEGIN DOCUMENT ---" and "<<<END_CONTEXT>>>".
fn is_fence(line: &str, word: &str) -> bool {
    let inner = line.trim_start_matches(['-', '=', '<', '[', '*', '#', ' ']);
    inner.len() < line.len() && inner.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word)) && {
        line.trim_end().ends_with(['-', '=', '>', ']', '*', '#'])
    }
}

fn opens_paste(line: &str, rest: &str) -> bool {
    let is_header = |line: &str| label(line).is_some_and(|(name, _)| MAIL_HEADER.has(name));
    let is_greeting = |line: &str| SALUTATION.opens(line) && head(line, 50).contains([',', ':', '：']);
    // "Liebe Eltern, …": a few words and a comma.
    let is_address = |line: &str| {
        line.split_once([',', '，'])
            .is_some_and(|(name, _)| name.split(' ').count() <= 3 && name.starts_with(char::is_uppercase))
    };
    let next = head(rest, 300).trim_start().lines().next().unwrap_or_default();
    let bare = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    (is_header(line) && (line.contains('@') || is_header(next) || is_greeting(next) || is_address(next)))
        || (FORWARD.opens(bare) && (bare.len() < line.len() || head(line, 80).contains(':') || !next.is_empty()))
        || line.strip_suffix(':').is_some_and(|heading| FINDINGS.ends(heading))
|| (line.ends_with(" wrote:") && line.contains(|c: char| c.is_ascii_digit()))
        // A letter to the assistant ends with its request, and not with a signature.
        || (is_greeting(line) && line.len() < 50 && !next.is_empty() && !rest.contains('?'))
}

/// The last paragraph of a paste, if it tells nothing of its writer or asks something.
fn remark(paste: &str) -> Option<String> {
    let (_, last) = paste.trim_end().rsplit_once("\n\n")?;
    let is_request = || last.contains(['?', '？']) || statement(last).worth.of(Worth::Task) >= 0.7;
    (last.len() <= REMARK_BYTES && !last.contains('\n') && !last.starts_with('>') && is_request())
        .then(|| last.to_owned())
}
