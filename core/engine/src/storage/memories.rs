//! A scope's memories, and their index.

use std::cell::OnceCell;
use std::rc::Rc;

use carryover_meaning::Table;
use carryover_model::api::{MemoryKind, MemoryRecord, RecalledMemory};
use carryover_search::{DocId, Document, Evidence, Index, Query};
use carryover_text::Digest;

use super::lookup::Lookup;
use super::{Embedding, StoredMemory};

/// A memory that a search found.
#[derive(Clone)]
pub struct Found {
    pub stored: Rc<StoredMemory>,
    pub score: f32,
    /// The latest statement that appears to update it.
    pub successor: Option<Rc<StoredMemory>>,
    /// Whether it matched by itself, and not only as a neighbour.
    pub direct: bool,
}

impl Found {
    pub fn recalled(&self) -> RecalledMemory {
        let memory = &self.stored.memory;
        RecalledMemory {
            id: memory.id.clone(),
            text: memory.text.clone(),
            kind: memory.kind,
            at: memory.at,
            subject: memory.subject.clone(),
            session_id: memory.session_id.clone(),
            score: self.score,
            replaced_by: self.successor.as_ref().map(|successor| successor.memory.id.clone()),
        }
    }
}

impl From<Rc<StoredMemory>> for Found {
    fn from(stored: Rc<StoredMemory>) -> Self {
        Self { stored, score: 0.0, successor: None, direct: true }
    }
}

#[derive(Default)]
pub struct Memories {
    /// The word vectors, which `carryover/lite` goes without.
    table: Option<Table>,
    index: Index,
    /// By [`DocId`]. A removed memory leaves a hole until the next rebuild.
    docs: Vec<Option<Rc<StoredMemory>>>,
    by_id: Lookup,
    /// Only a write needs it, so the first recall does not wait for it.
    by_text: OnceCell<Lookup>,
    profiles: Vec<Rc<StoredMemory>>,
    /// Only this model's vectors are in the index.
    model: Option<Digest>,
    embedded: usize,
    bytes: usize,
}

impl Memories {
    pub fn new(table: Option<Table>) -> Self {
        Self { table, ..Self::default() }
    }

    pub fn table(&self) -> Option<Table> {
        self.table
    }

    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Rc<StoredMemory>> {
        self.docs.iter().flatten()
    }

    pub fn profiles(&self) -> &[Rc<StoredMemory>] {
        &self.profiles
    }

    pub fn all_embedded(&self) -> bool {
        self.embedded == self.len()
    }

    pub fn heap_bytes(&self) -> usize {
        self.bytes + self.index.heap_bytes()
    }

    pub fn get(&self, id: &str) -> Option<&Rc<StoredMemory>> {
        self.doc(self.find(id)?)
    }

    /// The memory with the same text and subject.
    pub fn repeated_by(&self, new: &MemoryRecord) -> Option<&Rc<StoredMemory>> {
        let by_text = self.by_text.get_or_init(|| {
            let mut by_text = Lookup::default();
            for (doc, stored) in (0..).zip(&self.docs) {
                stored.as_ref().inspect(|stored| by_text.insert(&stored.memory.text, doc));
            }
            by_text
        });
        let is_same =
            |old: &Rc<StoredMemory>| old.memory.text == new.text && old.memory.subject == new.subject;
        self.doc(by_text.find(&new.text, |doc| self.doc(doc).is_some_and(is_same))?)
    }

    /// Replaces any memory with the same id.
    pub fn insert(&mut self, stored: Rc<StoredMemory>) {
        self.remove(&stored.memory.id);
        let doc = self.index.insert(&document(&stored));
        self.by_id.insert(&stored.memory.id, doc);
        if let Some(by_text) = self.by_text.get_mut() {
            by_text.insert(&stored.memory.text, doc);
        }
        self.index_vector(doc, &stored);
        if stored.memory.kind == MemoryKind::Profile {
            self.profiles.push(Rc::clone(&stored));
        }
        self.bytes += stored.heap_bytes();
        self.docs.push(Some(stored));
    }

    pub fn remove(&mut self, id: &str) {
        let Some(doc) = self.find(id) else { return };
        let Some(stored) = self.docs.get_mut(doc as usize).and_then(Option::take) else { return };
        self.index.remove(doc, &document(&stored));
        self.by_id.remove(id, doc);
        if let Some(by_text) = self.by_text.get_mut() {
            by_text.remove(&stored.memory.text, doc);
        }
        if stored.memory.kind == MemoryKind::Profile {
            self.profiles.retain(|other| !Rc::ptr_eq(other, &stored));
        }
        self.embedded -= usize::from(stored.is_embedded_by(self.model));
        self.bytes -= stored.heap_bytes();
        if self.docs.len() > 2 * self.len() + 64 {
            self.rebuild();
        }
    }

    /// Makes a memory that was read from here whole again, so that it can be written.
    pub fn restore_vector(&self, stored: &StoredMemory) {
        let Some(Embedding { vector, .. }) = &stored.embedding else { return };
        if vector.0.borrow().is_none() && stored.is_embedded_by(self.model) {
            let doc = self.find(&stored.memory.id);
            vector.0.replace(doc.and_then(|doc| self.index.vector(doc)));
        }
    }

    pub fn use_model(&mut self, model: Option<Digest>) {
        if model == self.model {
            return;
        }
        self.restore_vectors();
        self.index.clear_vectors();
        (self.model, self.embedded) = (model, 0);
        for doc in 0..self.docs.len() as DocId {
            if let Some(stored) = self.doc(doc).cloned() {
                self.index_vector(doc, &stored);
            }
        }
    }

    /// Searches these memories and the `queued` ones, which the store does not have yet.
    pub fn search(
        &mut self,
        query: &Query,
        limit: usize,
        queued: &[Rc<StoredMemory>],
    ) -> (Vec<Found>, Evidence) {
        let mut guests = Vec::new();
        for stored in queued {
            if self.get(&stored.memory.id).is_none() && self.repeated_by(&stored.memory).is_none() {
                self.insert(Rc::clone(stored));
                guests.push(&stored.memory.id);
            }
        }
        let ranking = self.index.search(query, limit);
        let next = |doc: &DocId| ranking.hits.iter().find(|hit| hit.doc == *doc)?.replaced_by;
        let found = ranking.hits.iter().filter_map(|hit| {
            let latest = std::iter::successors(hit.replaced_by, next).take(ranking.hits.len()).last();
            let successor = latest.and_then(|doc| self.doc(doc)).cloned();
            Some(Found {
                stored: Rc::clone(self.doc(hit.doc)?),
                score: hit.score,
                successor,
                direct: hit.direct,
            })
        });
        let found: Vec<_> = found.collect();
        for id in guests {
            self.remove(id);
        }
        (found, ranking.evidence)
    }

    fn doc(&self, doc: DocId) -> Option<&Rc<StoredMemory>> {
        self.docs.get(doc as usize)?.as_ref()
    }

    fn find(&self, id: &str) -> Option<DocId> {
        self.by_id.find(id, |doc| self.doc(doc).is_some_and(|stored| stored.memory.id == id))
    }

    fn index_vector(&mut self, doc: DocId, stored: &StoredMemory) {
        if let Some(embedding) = stored.embedding.as_ref().filter(|_| stored.is_embedded_by(self.model)) {
            self.embedded += 1;
            embedding.vector.0.borrow_mut().take_if(|vector| self.index.set_vector(doc, vector));
        }
    }

    fn restore_vectors(&self) {
        self.iter().for_each(|stored| self.restore_vector(stored));
    }

    fn rebuild(&mut self) {
        self.restore_vectors();
        let docs = std::mem::take(&mut self.docs);
        *self = Self { model: self.model, ..Self::new(self.table) };
        for stored in docs.into_iter().flatten() {
            self.insert(stored);
        }
    }
}

fn document(stored: &StoredMemory) -> Document<'_> {
    let MemoryRecord { text, subject, session_id, at, .. } = &stored.memory;
    Document {
        text,
        subject: subject.as_deref(),
        session: session_id.as_deref(),
        at: at.0,
        order: stored.order,
    }
}
