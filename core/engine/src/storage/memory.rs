//! One memory, as its row has it.

use std::cell::Cell;
use std::rc::Rc;

use carryover_model::api::{MemoryRecord, Revision};
use carryover_model::limits;
use carryover_policy::{Appraisal, appraise};
use carryover_text::{Digest, Timestamp};
use macro_rules_attribute::apply;

use super::Embedding;
use crate::Stored;

const MOST_SOURCES: usize = 8;

/// Recognises a masked message or statement when it is said again, whatever its spacing.
pub fn said(text: &str) -> Digest {
    Digest::of(&["said", &text.split_ascii_whitespace().collect::<String>()])
}

/// A memory, with what callers never see.
#[apply(Stored!)]
#[derive(Default)]
pub struct StoredMemory {
    pub memory: MemoryRecord,
    /// Its place in the scope's write order.
    pub order: u64,
    /// The messages that it was captured from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Digest>,
    pub embedding: Option<Embedding>,
    /// Absent until the text is first written in this format. Read it with [`Self::appraisal`].
    #[serde(rename = "worth")]
    pub appraised: Option<Appraisal>,
    /// The token weight of its line in a block, once that is known.
    #[serde(skip)]
    pub line_weight: Memo,
}

/// A derived value that a clone forgets, since a memory is cloned in order to be changed.
#[derive(Default)]
pub struct Memo(pub Cell<Option<u32>>);

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl From<MemoryRecord> for StoredMemory {
    fn from(memory: MemoryRecord) -> Self {
        Self { memory, ..Self::default() }
    }
}

impl StoredMemory {
    /// The same for exact repeats, and for nothing else.
    pub fn identity(&self) -> Digest {
        Digest::of(&["memory", self.memory.subject.as_deref().unwrap_or(""), &self.memory.text])
    }

    pub fn appraisal(&self) -> Appraisal {
        self.appraised.unwrap_or_else(|| appraise(&self.memory.text))
    }

    pub fn is_expired(&self, now: Timestamp) -> bool {
        self.memory.expires_at.is_some_and(|at| at <= now)
    }

    pub fn is_embedded_by(&self, model: Option<Digest>) -> bool {
        self.embedding.as_ref().is_some_and(|embedding| Some(embedding.model) == model)
    }

    /// Oldest first.
    pub fn sort(memories: &mut [Rc<Self>]) {
        memories.sort_unstable_by_key(|stored| (stored.memory.at, stored.order));
    }

    /// What would recognise it if it were said again.
    pub fn marks(&self) -> impl Iterator<Item = Digest> {
        self.sources.iter().copied().chain([said(&self.memory.text)])
    }

    pub fn add_sources(&mut self, sources: &[Digest]) {
        for source in sources {
            if !self.sources.contains(source) {
                self.sources.push(*source);
            }
        }
        self.sources.drain(..self.sources.len().saturating_sub(MOST_SOURCES));
    }

    pub fn add_revision(&mut self, revision: Revision) {
        let history = self.memory.history.get_or_insert_default();
        history.push(revision);
        history.drain(..history.len().saturating_sub(limits::REVISIONS));
    }

    /// Its text, and those that it replaced.
    pub fn texts(&self) -> Vec<&str> {
        let earlier =
            self.memory.history.iter().flatten().filter_map(|revision| revision.previous_text.as_deref());
        earlier.chain([self.memory.text.as_str()]).collect()
    }

    /// What callers see. Replaced text shows only where they ask for it.
    pub fn view(&self) -> MemoryRecord {
        let mut memory = self.memory.clone();
        for revision in memory.history.iter_mut().flatten() {
            revision.previous_text = None;
        }
        memory
    }

    pub(super) fn heap_bytes(&self) -> usize {
        const BOOKKEEPING: usize = size_of::<StoredMemory>() + 128;
        let revisions = self.memory.history.as_ref().map_or(0, Vec::len);
        BOOKKEEPING + (1 + revisions) * self.memory.text.len()
    }
}
