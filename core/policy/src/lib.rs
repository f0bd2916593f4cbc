//! The built-in write policy: which of a user's words become memories.
//!
//! A message is cut into passages of prose (`code`), sentences of the user's own (`voice`) and
//! `clauses`. Each part gets a role (`parts`, from `intent` and `profile`), and neighbouring parts are
//! joined here into statements. Every statement is a verbatim stretch of the message.

mod appraisal;
mod clauses;
mod code;
mod intent;
mod layout;
mod lexicon;
mod parts;
mod phrases;
mod profile;
mod reader;
mod voice;

use layout::{Span, cut, trim};
use parts::{Part, Role, parts};

pub use appraisal::{Appraisal, appraise};
pub use carryover_classify::Facet;
pub use parts::is_off_the_record;
pub use profile::{Urgency, urgency};
pub use reader::*;

/// The most statements that one message gives. Profile statements are the last to be left out.
pub const MAX_STATEMENTS: usize = 24;
/// The longest statement, in bytes of UTF-8. Longer text is divided.
pub const MAX_STATEMENT_BYTES: usize = 1_000;
/// A profile statement takes in a neighbour that it needs only up to this length.
const PROFILE_WITH_CONTEXT_BYTES: usize = 240;

/// Something that the user said, in their own words.
#[derive(Clone, PartialEq, Debug)]
pub struct Statement {
    pub text: String,
    /// It gives the user's own name, health, diet or a standing wish about replies.
    pub profile: bool,
    /// Who said it, from a label such as "Marta: ".
    pub speaker: Option<String>,
    pub appraisal: Appraisal,
}

/// Why a message gave no statement.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Skip {
    /// Nothing but white space.
    Empty,
    /// Greetings, thanks and acknowledgements.
    SmallTalk,
    /// A question that states nothing.
    Question,
    /// A one-off instruction.
    Command,
    /// Pasted code, logs or prose.
    Bulk,
    /// Nothing but a masked secret.
    Secret,
    NotOwnWords,
    Fiction,
    Private,
    Forget,
}

/// The statements worth keeping in one user message, whose secrets are masked already. Never `Ok` of none.
pub fn select(message: &str) -> Result<Vec<Statement>, Skip> {
    let message = message.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut parts = parts(&message);
    attach_context(&mut parts);

    let mut spans = Vec::new();
    for run in parts.chunk_by(|a, b| group(a.role) == group(b.role)) {
        gather(&message, run, &mut spans);
    }
    let profiles = spans.iter().filter(|(_, profile)| *profile).count();
    let mut room_for_facts = MAX_STATEMENTS.saturating_sub(profiles);
    let mut statements = Vec::new();
    for (span, profile) in spans {
        if (profile || room_for_facts > 0) && statements.len() < MAX_STATEMENTS {
            room_for_facts -= usize::from(!profile);
            let text = cut(&message, &span);
            statements.push(Statement {
                text: text.to_owned(),
                profile,
                speaker: None,
                appraisal: appraise(text),
            });
        }
    }
    if statements.is_empty() { Err(main_reason(&parts)) } else { Ok(statements) }
}

/// Keeps a pronoun with its antecedent where one of the two is in the profile.
fn attach_context(parts: &mut [Part]) {
    for index in 1..parts.len() {
        let Some([before, part]) = parts.get_mut(index - 1..=index) else { continue };
        if !part.refers_back || part.span.end - before.span.start > PROFILE_WITH_CONTEXT_BYTES {
            continue;
        }
        match (before.role, part.role) {
            (Role::Profile, Role::Fact) => part.role = Role::Profile,
            (Role::Fact | Role::Skipped(Skip::Question | Skip::Command), Role::Profile) => {
                before.role = Role::Profile;
            }
            _ => {}
        }
    }
}

/// Neighbouring parts of one group can share a statement.
fn group(role: Role) -> Role {
    match role {
        Role::Skipped(Skip::SmallTalk | Skip::Question | Skip::Command) => Role::Fact,
        other => other,
    }
}

/// Adds the statements in a run of parts. A question beside a fact stays, as does a command before it,
/// since they say what the fact is about.
fn gather(message: &str, run: &[Part], spans: &mut Vec<(Span, bool)>) {
    let Some(kept) = run.iter().find(|part| matches!(part.role, Role::Fact | Role::Profile)) else { return };
    let profile = kept.role == Role::Profile;
    let says_something = |part: &Part| part.role != Role::Skipped(Skip::SmallTalk);
    let first = run.iter().position(says_something).unwrap_or(0);
    let is_closing =
        |part: &Part| says_something(part) && (part.role != Role::Skipped(Skip::Command) || part.refers_back);
    let last = run.iter().rposition(is_closing).unwrap_or(0);

    let mut rest = run.get(first..=last).unwrap_or_default();
    while let Some(opening) = rest.first() {
        let fits = |part: &&Part| part.span.end - opening.span.start <= MAX_STATEMENT_BYTES;
        let mut count = rest.iter().take_while(fits).count().max(1);
        // A pronoun takes the sentence before it along.
        if count > 1 && rest.get(count).is_some_and(|next| next.refers_back) {
            count -= 1;
        }
        let (taken, left) = rest.split_at(count);
        if taken.iter().any(|part| part.role == kept.role) {
            let end = taken.last().map_or(opening.span.end, |part| part.span.end);
            let joined = cut(message, &(opening.span.start..end));
            let alone = joined.trim_start().strip_prefix("and ").unwrap_or(joined);
            divide(message, end - alone.len()..end, |span| spans.push((span, profile)));
        }
        rest = left;
    }
}

/// Gives `span` in pieces that fit a statement, divided between words where there are any.
fn divide(message: &str, mut span: Span, mut emit: impl FnMut(Span)) {
    loop {
        span = trim(message, span);
        let text = cut(message, &span);
        if text.is_empty() {
            return;
        }
        let mut length = text.floor_char_boundary(MAX_STATEMENT_BYTES);
        if length < text.len() {
            length = cut(text, &(0..length)).rfind(' ').filter(|at| *at > length / 2).unwrap_or(length);
        }
        emit(trim(message, span.start..span.start + length));
        span.start += length;
    }
}

/// The reason that says most about a message in which every part was skipped.
fn main_reason(parts: &[Part]) -> Skip {
    [Skip::Secret, Skip::Bulk, Skip::Question, Skip::Command, Skip::SmallTalk]
        .into_iter()
        .find(|reason| parts.iter().any(|part| part.role == Role::Skipped(*reason)))
        .unwrap_or(if parts.is_empty() { Skip::Empty } else { Skip::Command })
}
