//! Which conversations taught a memory, and what is left of it when one of them is erased.

use carryover_model::limits;
use carryover_text::{Digest, Timestamp};
use macro_rules_attribute::apply;

use super::memory::keep_last;
use super::{StoredMemory, said};
use crate::Stored;

/// A memory that more conversations have taught outlives any of them.
const MOST_SESSIONS: usize = 200;

/// One of a memory's earlier texts, with the conversations that taught it.
#[apply(Stored!)]
pub struct Lesson {
    text: Digest,
    at: Timestamp,
    sessions: Vec<Option<String>>,
}

impl StoredMemory {
    /// Records the conversations that taught it. The first that has an id becomes its `sessionId`.
    pub fn set_sessions<'a>(&mut self, sessions: impl IntoIterator<Item = Option<&'a str>>) {
        let mut all: Vec<Option<String>> = Vec::new();
        for session in sessions {
            let session = session.filter(|_| all.len() < MOST_SESSIONS).map(str::to_owned);
            if !all.contains(&session) {
                all.push(session);
            }
        }
        let named = all.iter().position(Option::is_some).or((!all.is_empty()).then_some(0));
        self.memory.session_id = named.and_then(|place| all.remove(place));
        self.memory.also_taught_by = (!all.is_empty()).then_some(all);
    }

    /// Before its text gives way to that of `new`, which its own conversations did not teach.
    pub fn hand_over_to(&mut self, new: &Self) {
        let sessions = self.memory.sessions().map(|it| it.map(str::to_owned)).collect();
        self.replaced.push(Lesson { text: said(&self.memory.text), at: self.memory.at, sessions });
        keep_last(&mut self.replaced, limits::REVISIONS);
        self.set_sessions(new.memory.sessions());
    }

    /// Whether this conversation taught its text, or an earlier one.
    pub fn was_taught_by(&self, session: &str) -> bool {
        let earlier = self.replaced.iter().flat_map(|lesson| &lesson.sessions).map(Option::as_deref);
        self.memory.sessions().chain(earlier).any(|it| it == Some(session))
    }

    /// What the other conversations taught. If its text goes, the one that it replaced comes back.
    pub fn without_session(&self, session: &str) -> Option<Self> {
        let mut rest = self.clone();
        for lesson in &mut rest.replaced {
            lesson.sessions.retain(|it| it.as_deref() != Some(session));
        }
        for revision in rest.memory.history.iter_mut().flatten() {
            revision.previous_text.take_if(|text| {
                rest.replaced.iter().any(|it| it.sessions.is_empty() && it.text == said(text))
            });
        }
        rest.replaced.retain(|lesson| !lesson.sessions.is_empty());

        let others: Vec<_> = self.memory.sessions().filter(|&it| it != Some(session)).collect();
        if !others.is_empty() {
            rest.set_sessions(others);
            return Some(rest);
        }
        let (lesson, mut history) = (rest.replaced.pop()?, rest.memory.history.take()?);
        let place =
            history.iter().rposition(|it| it.previous_text.as_deref().map(said) == Some(lesson.text))?;
        rest.memory.text = history.drain(place..).next()?.previous_text?;
        rest.memory.history = (!history.is_empty()).then_some(history);
        rest.set_sessions(lesson.sessions.iter().map(Option::as_deref));
        rest.move_to((lesson.at, rest.order));
        (rest.embedding, rest.appraised, rest.sources, rest.outlines) = Default::default();
        Some(rest)
    }
}
