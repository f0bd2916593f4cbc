//! Cuts a message into parts, and gives each its role.

use super::Skip;
use super::clauses::{Clause, clauses};
use super::code::passages;
use super::intent::{reason_to_skip, request};
use super::layout::{QUOTED, Span, blank_quotations, cut};
use super::lexicon::{ASIDE, BACK_REFERENCE, FORGET, LEAD_IN, MAKE_BELIEVE, OFF_THE_RECORD, QUALIFIER, YOU};
use super::profile::is_profile;
use super::voice::{Voice, attribute};

/// A longer clause would crowd the rest of the profile out of its share of the budget.
const PROFILE_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Fact,
    Profile,
    Skipped(Skip),
    /// A command whose words must not be kept, even beside a fact.
    Withheld,
}

/// A sentence, or the clauses of one that share a role.
pub struct Part {
    pub span: Span,
    pub role: Role,
    /// It has a word such as "it" or "them", and so needs the part before.
    pub refers_back: bool,
}

impl Part {
    fn new(span: Span, role: Role) -> Self {
        Self { span, role, refers_back: false }
    }
}

/// The parts of `message`, in order. Pasted code shows as an empty part of bulk.
pub fn parts(message: &str) -> Vec<Part> {
    let text = blank_quotations(message);
    let (passages, has_code) = passages(message);
    let bulk = |span| Part::new(span, Role::Skipped(Skip::Bulk));
    let mut reader = Reader { text: &text, parts: Vec::new(), pretending: false, off_the_record: false };
    for passage in &passages {
        for (sentence, voice) in attribute(&text, passage) {
            match voice {
                Voice::Pasted => reader.parts.push(bulk(sentence)),
                _ => reader.read(&sentence, voice),
            }
        }
        reader.parts.extend(has_code.then(|| bulk(passage.end..passage.end)));
    }
    if reader.off_the_record {
        return vec![Part::new(0..text.len(), Role::Withheld)];
    }
    reader.parts.extend(has_code.then(|| bulk(text.len()..text.len())));
    reader.parts
}

struct Reader<'a> {
    text: &'a str,
    parts: Vec<Part>,
    /// A role-play or a text to translate has begun.
    pretending: bool,
    off_the_record: bool,
}

impl Reader<'_> {
    fn read(&mut self, sentence: &Span, voice: Voice) {
        let all = clauses(self.text, sentence);
        self.off_the_record |= all.iter().any(|clause| OFF_THE_RECORD.opens(clause.body()));
        let (clauses, erasure) = all.split_at(all.iter().position(asks_to_forget).unwrap_or(all.len()));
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
        self.parts
            .extend(erasure.first().map(|first| Part::new(first.span.start..sentence.end, Role::Withheld)));
        // A request that quotes its text has said where that text ends.
        if cut(self.text, sentence).contains(QUOTED) && clauses.iter().any(starts_pretence) {
            self.pretending = false;
        }
    }

    fn push(&mut self, clauses: &[Clause], profile: bool) {
        let (Some(first), Some(last)) = (clauses.first(), clauses.last()) else { return };
        let span = first.span.start..last.span.end;
        let (role, refers_back) = if profile {
            (Role::Profile, BACK_REFERENCE.closes(&first.words))
        } else {
            let pretence = request(first).filter(|_| starts_pretence(first));
            let reason = pretence.or_else(|| reason_to_skip(cut(self.text, &span), clauses));
            (reason.map_or(Role::Fact, Role::Skipped), BACK_REFERENCE.opens(first.body()))
        };
        self.parts.push(Part { span, role, refers_back });
    }
}

fn starts_pretence(clause: &Clause) -> bool {
    MAKE_BELIEVE.opens(clause.body()) || (MAKE_BELIEVE.occurs(&clause.words) && request(clause).is_some())
}

fn asks_to_forget(clause: &Clause) -> bool {
    FORGET.opens(LEAD_IN.skip(YOU.skip(clause.body())))
}
