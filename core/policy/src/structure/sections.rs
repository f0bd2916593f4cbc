//! Reads templates that label their sections: "Context: … Question: …".

use super::labels::{ANSWER, CONTEXT, INPUT, REQUEST, label};
use crate::layout::cut;

/// More text than this before "Question:" was put there by a template, whether or not it has a label.
const PREAMBLE_BYTES: usize = 300;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Request,
    Context,
    Answer,
}

struct Section {
    role: Role,
    start: usize,
    /// Where the text after the label begins.
    body: usize,
    /// The label has its line to itself.
    is_heading: bool,
}

/// The part of `text` that a template gives to the user, or all of it if it is no template.
pub fn request(text: &str) -> &str {
    let sections = sections(text);
    let rest = |from: usize| cut(text, &(from..text.len()));
    let Some(index) = sections.iter().rposition(|section| section.role == Role::Request) else {
        return match sections.iter().find(|section| section.role == Role::Context && section.is_heading) {
            Some(context) if cut(text, &(0..context.start)).trim().is_empty() => {
                last_paragraph(rest(context.body))
            }
            _ => text,
        };
    };
    let (before, [request, after @ ..]) = sections.split_at(index) else { return text };
    let is_answered = |next: &Section| next.role == Role::Answer && !rest(next.body).trim().is_empty();
    match after.first() {
        // A transcript, which an app sends to have it titled or summarised.
        Some(next) if is_answered(next) => cut(text, &(0..before.first().unwrap_or(request).start)),
        Some(next) => cut(text, &(request.body..next.start)),
        None if !before.is_empty() || request.start > PREAMBLE_BYTES => rest(request.body),
        None if cut(text, &(0..request.start)).trim().is_empty() => rest(request.body),
        None => text,
    }
}

/// What follows a context that nothing closes, if a blank line sets it apart.
fn last_paragraph(text: &str) -> &str {
    text.trim().rsplit_once("\n\n").map_or("", |(_, last)| last)
}

fn sections(text: &str) -> Vec<Section> {
    let mut found: Vec<Section> = Vec::new();
    let (mut start, mut opens_line) = (0, true);
    for piece in text.split_inclusive(['\n', '.', '?', '!', '。']) {
        // Within a line, a label counts only once the text has shown itself to be a template.
        if opens_line || !found.is_empty() {
            found.extend(section(piece, start, opens_line));
        }
        start += piece.len();
        opens_line = piece.ends_with('\n');
    }
    // The one-line form needs no full stop before its second label.
    if let [context] = found.as_slice()
        && context.role == Role::Context
        && let Some(start) = text.rfind(" Question:")
    {
        found.push(Section {
            role: Role::Request,
            start,
            body: start + " Question:".len(),
            is_heading: false,
        });
    }
    found
}

fn section(piece: &str, start: usize, opens_line: bool) -> Option<Section> {
    let heading = || piece.strip_prefix('#').map(|name| (name.trim_matches(['#', ' ', '\n']), ""));
    let (name, rest) = label(piece).or_else(heading)?;
    let is_heading = rest.trim().is_empty();
    let role = match name {
        _ if REQUEST.has(name) || REQUEST.ends(name) && (is_heading || name.starts_with("User")) => {
            Role::Request
        }
        _ if INPUT.has(name) && start > 0 && opens_line => Role::Request,
        _ if CONTEXT.ends(name) => Role::Context,
        _ if ANSWER.ends(name) && opens_line => Role::Answer,
        _ => return None,
    };
    Some(Section { role, start, body: start + piece.len() - rest.len(), is_heading })
}
