//! Cuts a message into parts, and gives each its role.

use super::Skip;
use super::clauses::{Clause, clauses};
use super::intent::{reason_to_skip, request};
use super::layout::{Span, blank_quotations, cut, passages};
use super::lexicon::{ASIDE, BACK_REFERENCE, MAKE_BELIEVE, QUALIFIER};
use super::profile::is_profile;
use super::voice::{Voice, attribute};

/// A longer clause would crowd the rest of the profile out of its share of the budget.
const PROFILE_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Fact,
    Profile,
    Skipped(Skip),
}

/// A sentence, or the clauses of one that share a role.
pub struct Part {
    pub span: Span,
    pub role: Role,
    /// It has a word such as "it" or "them", and so needs the part before.
    pub refers_back: bool,
}

/// The parts of `message`, in order. Pasted code shows as an empty part of bulk.
pub fn parts(message: &str) -> Vec<Part> {
    let text = blank_quotations(message);
    let (passages, has_code) = passages(message);
    let bulk = |span| Part { span, role: Role::Skipped(Skip::Bulk), refers_back: false };
    let mut reader = Reader { text: &text, parts: Vec::new(), pretending: false };
    for passage in &passages {
        for (sentence, voice) in attribute(&text, passage) {
            match voice {
                Voice::Pasted => reader.parts.push(bulk(sentence)),
                _ => reader.read(&sentence, voice),
            }
        }
        reader.parts.extend(has_code.then(|| bulk(passage.end..passage.end)));
    }
    reader.parts.extend(has_code.then(|| bulk(text.len()..text.len())));
    reader.parts
}

struct Reader<'a> {
    text: &'a str,
    parts: Vec<Part>,
    /// A role-play or a text to translate has begun.
    pretending: bool,
}

impl Reader<'_> {
    fn read(&mut self, sentence: &Span, voice: Voice) {
        let clauses = clauses(self.text, sentence);
        let (mut start, mut in_profile) = (0, false);
        for (index, clause) in clauses.iter().enumerate() {
            self.pretending = (self.pretending && !ASIDE.occurs(&clause.words)) || starts_pretence(clause);
            let qualifies = in_profile && QUALIFIER.opens(&clause.words) && request(clause).is_none();
            let profile = voice == Voice::Own
                && !self.pretending
                && clause.span.len() <= PROFILE_BYTES
                && (qualifies || is_profile(cut(self.text, &clause.span), clause));
            if profile != in_profile {
                self.push(clauses.get(start..index).unwrap_or_default(), in_profile);
                (start, in_profile) = (index, profile);
            }
        }
        self.push(clauses.get(start..).unwrap_or_default(), in_profile);
    }

    fn push(&mut self, clauses: &[Clause], profile: bool) {
        let (Some(first), Some(last)) = (clauses.first(), clauses.last()) else { return };
        let span = first.span.start..last.span.end;
        let (role, refers_back) = if profile {
            let words = first.words.trim_end();
            (
                Role::Profile,
                BACK_REFERENCE
                    .opens(first.words.get(words.rfind(' ').map_or(0, |at| at + 1)..).unwrap_or_default()),
            )
        } else if starts_pretence(first) && request(first).is_some() {
            (Role::Skipped(request(first).unwrap_or(Skip::Command)), false)
        } else {
            let role = reason_to_skip(cut(self.text, &span), clauses).map_or(Role::Fact, Role::Skipped);
            (role, BACK_REFERENCE.opens(first.body()))
        };
        self.parts.push(Part { span, role, refers_back });
    }
}

fn starts_pretence(clause: &Clause) -> bool {
    MAKE_BELIEVE.opens(clause.body()) || (MAKE_BELIEVE.occurs(&clause.words) && request(clause).is_some())
}
