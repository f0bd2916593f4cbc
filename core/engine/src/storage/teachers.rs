//! Which conversations taught a memory, and what is left of it when one of them is erased.

use carryover_model::api::{MemoryKind, MemoryRecord, Metadata};
use carryover_model::limits;
use carryover_text::{Digest, Timestamp};
use macro_rules_attribute::apply;

use super::memory::keep_last;
use super::{StoredMemory, said, session_mark};
use crate::Stored;
use crate::write::Changes;

/// A memory that more conversations have taught outlives any of them.
const MOST_SESSIONS: usize = 200;

/// One of a memory's earlier texts, with the conversations that taught it.
#[apply(Stored!)]
pub struct Lesson {
    text: Digest,
    at: Timestamp,
    sessions: Vec<Option<String>>,
    /// Absent in a row from before these were kept.
    traits: Option<Traits>,
}

/// What a new text may have changed with it.
#[apply(Stored!)]
struct Traits {
    kind: MemoryKind,
    metadata: Option<Metadata>,
    expires_at: Option<Timestamp>,
}

/// When a conversation last said a memory's text.
pub type Telling = (Option<Digest>, Timestamp);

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

    /// Takes on the conversations that taught `other`, which says the same. Those of the later one go first.
    pub fn add_teachers(&mut self, other: &Self, is_later: bool) {
        let (mut tellings, own) = (self.all_tellings(), self.memory.clone());
        for (session, at) in other.all_tellings() {
            match tellings.iter_mut().find(|it| it.0 == session) {
                Some(known) => known.1 = at.max(known.1),
                None => tellings.push((session, at)),
            }
        }
        let [first, second] = if is_later { [&other.memory, &own] } else { [&own, &other.memory] };
        self.set_sessions(first.sessions().chain(second.sessions()));
        self.tellings = if tellings.len() > 1 { tellings } else { Vec::new() };
    }

    fn all_tellings(&self) -> Vec<Telling> {
        let known = |session| self.tellings.iter().copied().find(|it| it.0 == session);
        let marks = self.memory.sessions().map(|id| id.map(session_mark));
        marks.map(|session| known(session).unwrap_or((session, self.memory.at))).collect()
    }

    /// Its own metadata, and that of its earlier texts.
    pub fn all_metadata(&self) -> impl Iterator<Item = &Metadata> {
        let earlier = self.replaced.iter().filter_map(|it| it.traits.as_ref()?.metadata.as_ref());
        earlier.chain(&self.memory.metadata)
    }

    pub fn all_metadata_mut(&mut self) -> impl Iterator<Item = &mut Metadata> {
        let earlier = self.replaced.iter_mut().filter_map(|it| it.traits.as_mut()?.metadata.as_mut());
        earlier.chain(&mut self.memory.metadata)
    }

    /// Makes what the app has set hold for the earlier texts too, should one of them come back.
    pub fn label_earlier_texts(&mut self, changes: &Changes) {
        for traits in self.replaced.iter_mut().filter_map(|it| it.traits.as_mut()) {
            traits.kind = changes.kind.unwrap_or(traits.kind);
            traits.metadata = changes.metadata.clone().or(traits.metadata.take());
            traits.expires_at = changes.expires_at.unwrap_or(traits.expires_at);
        }
    }

    /// Before its text gives way to that of `new`, which its own conversations did not teach.
    pub fn hand_over_to(&mut self, new: &Self) {
        let sessions = self.memory.sessions().map(|it| it.map(str::to_owned)).collect();
        let MemoryRecord { ref text, at, kind, ref metadata, expires_at, .. } = self.memory;
        let traits = Some(Traits { kind, metadata: metadata.clone(), expires_at });
        self.replaced.push(Lesson { text: said(text), at, sessions, traits });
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
            rest.tellings = rest.all_tellings();
            let last_said = rest.tellings.iter().map(|it| it.1).max();
            if let Some(at) = last_said.filter(|&at| at < rest.memory.at) {
                rest.move_to((at, rest.order));
            }
            return Some(rest);
        }
        let (lesson, mut history) = (rest.replaced.pop()?, rest.memory.history.take()?);
        let place =
            history.iter().rposition(|it| it.previous_text.as_deref().map(said) == Some(lesson.text))?;
        rest.memory.text = history.drain(place..).next()?.previous_text?;
        rest.memory.history = (!history.is_empty()).then_some(history);
        rest.set_sessions(lesson.sessions.iter().map(Option::as_deref));
        rest.move_to((lesson.at, rest.order));
        if let Some(Traits { kind, metadata, expires_at }) = lesson.traits {
            (rest.memory.kind, rest.memory.metadata, rest.memory.expires_at) = (kind, metadata, expires_at);
        }
        (rest.embedding, rest.appraised, rest.sources, rest.outlines, rest.tellings) = Default::default();
        Some(rest)
    }
}
