//! One memory, as its row has it.

use std::cell::Cell;
use std::rc::Rc;

use carryover_model::api::{MemoryRecord, Revision};
use carryover_model::limits;
use carryover_model::store::ScopeKey;
use carryover_policy::{Appraisal, appraise};
use carryover_text::{Digest, Timestamp, phrase};
use macro_rules_attribute::apply;

use super::teachers::{Lesson, Telling};
use super::{Embedding, Outline};
use crate::Stored;
use crate::sort::sort_by;

const MOST_SOURCES: usize = 8;
const MOST_EARLIER_PLACES: usize = 4;

/// Orders memories by when they were said, and then by when they were written.
pub type Place = (Timestamp, u64);

/// Recognises a masked message or statement when it is said again, whatever its spacing.
pub fn said(text: &str) -> Digest {
    Digest::of(&["said", &text.split_ascii_whitespace().collect::<String>()])
}

pub fn gist(text: &str) -> Digest {
    Digest::of(&["words", &phrase::canonical(text)])
}

pub(super) fn keep_last<T>(items: &mut Vec<T>, most: usize) {
    items.drain(..items.len().saturating_sub(most));
}

fn add_new<T: PartialEq + Copy>(items: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !items.contains(item) {
            items.push(*item);
        }
    }
    keep_last(items, MOST_SOURCES);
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
    /// The same messages by their shape, the latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outlines: Vec<Outline>,
    /// Where it stood in a list before its latest changes, so that a cursor from then still finds it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_places: Vec<Place>,
    /// Who taught the texts that later conversations have replaced, the latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaced: Vec<Lesson>,
    /// Empty unless several conversations have taught its text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tellings: Vec<Telling>,
    pub embedding: Option<Embedding>,
    /// Absent until the text is first written in this format. Read it with [`Self::appraisal`].
    #[serde(rename = "worth")]
    pub appraised: Option<Appraisal>,
    /// Set on a copy that is shown to another scope.
    #[serde(skip)]
    pub shared_from: Option<Rc<ScopeKey>>,
    /// The token weight of its line in a block, once that is known.
    #[serde(skip)]
    pub line_weight: Memo,
}

/// The shared scope that a memory is from, if any, and its id. An import keeps ids, so two scopes may have the same.
pub type Address<'a> = (Option<&'a ScopeKey>, &'a str);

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
    pub fn address(&self) -> Address<'_> {
        (self.shared_from.as_deref(), &self.memory.id)
    }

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
        sort_by(memories, |stored| [stored.memory.at.0, stored.order.cast_signed()]);
    }

    pub fn place(&self) -> Place {
        (self.memory.at, self.order)
    }

    pub fn move_to(&mut self, place: Place) {
        self.earlier_places.push(self.place());
        keep_last(&mut self.earlier_places, MOST_EARLIER_PLACES);
        (self.memory.at, self.order) = place;
    }

    /// The same for the same words, whatever their case and punctuation.
    pub fn gist(&self) -> Digest {
        gist(&self.memory.text)
    }

    /// What would recognise it if it were said again.
    pub fn marks(&self) -> impl Iterator<Item = Digest> {
        self.sources.iter().copied().chain([said(&self.memory.text), self.gist()])
    }

    /// Takes on the messages that `other` came from.
    pub fn add_sources(&mut self, other: &Self) {
        add_new(&mut self.sources, &other.sources);
        add_new(&mut self.outlines, &other.outlines);
    }

    pub fn add_revision(&mut self, revision: Revision) {
        let history = self.memory.history.get_or_insert_default();
        history.push(revision);
        keep_last(history, limits::REVISIONS);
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
        let labels = self.all_metadata().flat_map(|it| &it.0);
        let labels: usize =
            labels.map(|(key, value)| 128 + key.len() + value.as_str().map_or(0, str::len)).sum();
        BOOKKEEPING + (1 + revisions) * self.memory.text.len() + labels
    }
}
