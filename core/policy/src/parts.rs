//! Cuts a message into parts, and gives each its role.

use carryover_text::{head, tail};

use super::clauses::{Clause, clauses};
use super::code::passages;
use super::intent::{reason_to_skip, request};
use super::layout::{QUOTED, Span, blank_quotations, cut};
use super::lexicon::*;
use super::phrases::{plain, tails};
use super::profile::is_profile;
use super::voice::{Voice, attribute};
use super::{MAX_STATEMENT_BYTES, Skip};

/// A longer clause would crowd the rest of the profile out of its share of the budget.
const PROFILE_BYTES: usize = 400;
const END_BYTES: usize = 1_000;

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
    /// It belongs with the part before, as "It was cold" and "Translate that" do.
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
    // Code is kept when the user asks for just that.
    if has_code && message.len() <= MAX_STATEMENT_BYTES && REMEMBER.opens(LEAD_IN.skip(&plain(message))) {
        return vec![Part::new(0..message.len(), Role::Fact)];
    }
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

/// Whether the user asks that `message` be left out of memory.
pub fn is_off_the_record(message: &str) -> bool {
    // Reading it in parts is slow, and seldom needed. Such a request stands at one end of a long paste.
    let (head, tail) = (head(message, END_BYTES), tail(message, END_BYTES));
    let may_ask = |text: &str| OFF_THE_RECORD.occurs(&plain(text));
    (may_ask(head) || (message.len() > END_BYTES && may_ask(tail)))
        && matches!(parts(message).as_slice(), [Part { role: Role::Withheld, .. }])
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
        let clauses = clauses(self.text, sentence);
        let (mut start, mut role) = (0, Role::Fact);
        for (index, clause) in clauses.iter().enumerate() {
            // With no "please", "don't remember that" is what people say of themselves.
            self.off_the_record |= OFF_THE_RECORD.opens(clause.body()) || OFF_THE_RECORD.opens(&clause.words);
            self.pretending = (self.pretending && !ASIDE.occurs(&clause.words)) || starts_pretence(clause);
            let next = self.role(clause, role, voice);
            if next != role {
                self.push(clauses.get(start..index).unwrap_or_default(), role);
                (start, role) = (index, next);
            }
        }
        self.push(clauses.get(start..).unwrap_or_default(), role);
        // A request that quotes its text has said where that text ends.
        if cut(self.text, sentence).contains(QUOTED) && clauses.iter().any(starts_pretence) {
            self.pretending = false;
        }
    }

    /// The role of a clause that follows one of role `previous`. A `Fact` may yet be skipped.
    fn role(&self, clause: &Clause, previous: Role, voice: Voice) -> Role {
        // "Forget my address, it's 12 Elm Street" goes on; "forget Oslo, I live in Bergen" starts afresh.
        let goes_on_forgetting = previous == Role::Withheld && !SUBJECT.opens(&clause.words);
        if goes_on_forgetting || FORGET.opens(LEAD_IN.skip(YOU.skip(clause.body()))) {
            return Role::Withheld;
        }
        let qualifies =
            previous == Role::Profile && QUALIFIER.opens(&clause.words) && request(clause).is_none();
        let may_be_profile = voice == Voice::Own && !self.pretending && clause.span.len() <= PROFILE_BYTES;
        if may_be_profile && (qualifies || is_profile(cut(self.text, &clause.span), clause)) {
            Role::Profile
        } else {
            Role::Fact
        }
    }

    fn push(&mut self, clauses: &[Clause], mut role: Role) {
        let (Some(first), Some(last)) = (clauses.first(), clauses.last()) else { return };
        let span = first.span.start..last.span.end;
        let refers_back = match role {
            Role::Profile => BACK_REFERENCE.closes(&first.words),
            _ => BACK_REFERENCE.opens(first.body()) || is_afterthought(first) || starts_pretence(first),
        };
        if role == Role::Fact {
            let pretence = request(first).filter(|_| starts_pretence(first));
            role = pretence
                .or_else(|| reason_to_skip(cut(self.text, &span), clauses))
                .map_or(role, Role::Skipped);
        }
        self.parts.push(Part { span, role, refers_back });
    }
}

/// "Also kiwi", "Not anymore" and "my sister is" mean nothing alone.
fn is_afterthought(clause: &Clause) -> bool {
    let words = &clause.words;
    let adds = AFTERTHOUGHT.opens(words) && !SUBJECT.occurs(words);
    tails(words).nth(3).is_none() && (adds || words.ends_with(" anymore ") || AUXILIARY.closes(words))
}

fn starts_pretence(clause: &Clause) -> bool {
    MAKE_BELIEVE.opens(clause.body()) || (MAKE_BELIEVE.occurs(&clause.words) && request(clause).is_some())
}
