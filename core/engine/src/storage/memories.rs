//! A scope's memories, and their index.

mod search;
mod segment;
mod slot;
#[cfg(test)]
mod tests;

use std::cell::{Cell, OnceCell};
use std::ops::RangeBounds;
use std::rc::Rc;

use carryover_meaning::Table;
use carryover_model::api::MemoryRecord;
use carryover_search::{DocId, Document, Index};
use carryover_text::{Digest, Timestamp};
use rustc_hash::FxHashMap;
pub use search::Found;
use slot::{Label, Slot, id_hash, text_hash};

use super::lookup::Lookup;
use super::{Embedding, StoredMemory};

/// A memory that came in a segment is parsed when it is first touched. Only [`Self::iter`] touches them all.
#[derive(Default)]
pub struct Memories {
    index: Index,
    /// By [`DocId`]. A removed memory leaves a hole until the next compaction.
    slots: Vec<Option<Slot>>,
    /// How many have been removed since then.
    removed: usize,
    by_id: FxHashMap<u64, DocId>,
    /// Only a write needs it, so the first recall does not wait for it.
    by_text: OnceCell<Lookup>,
    /// These two may also list holes.
    profiles: Vec<DocId>,
    expiring: Vec<DocId>,
    /// Only this model's vectors are in the index.
    model: Option<Digest>,
    embedded: usize,
    next_order: u64,
    /// What the slots hold.
    bytes: Cell<usize>,
}

impl Memories {
    /// `carryover/lite` has no table of word vectors.
    pub fn new(table: Option<Table>) -> Self {
        Self { index: Index::new(table), ..Self::default() }
    }

    pub fn table(&self) -> Option<Table> {
        self.index.table()
    }

    pub fn count(&self) -> usize {
        self.by_id.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Rc<StoredMemory>> {
        self.slots.iter().flatten().filter_map(|slot| slot.stored(&self.bytes))
    }

    pub fn profiles(&self) -> Vec<Rc<StoredMemory>> {
        self.profiles.iter().filter_map(|&doc| self.doc(doc).cloned()).collect()
    }

    pub fn all_embedded(&self) -> bool {
        self.embedded == self.count()
    }

    /// Those that have no vector from the current model.
    pub fn unembedded(&self) -> impl Iterator<Item = &Rc<StoredMemory>> {
        let waiting = self.slots.iter().flatten().filter(|slot| !slot.label.is_embedded);
        waiting.filter_map(|slot| slot.stored(&self.bytes))
    }

    /// One more than the highest `order` that any memory has had.
    pub fn next_order(&self) -> u64 {
        self.next_order
    }

    pub fn earliest_expiry(&self) -> Option<Timestamp> {
        self.expiring.iter().filter_map(|&doc| self.slot(doc)?.label.expires_at).min()
    }

    pub fn expired(&self, now: Timestamp) -> Vec<Rc<StoredMemory>> {
        let is_due = |doc| self.slot(doc).and_then(|slot| slot.label.expires_at).is_some_and(|at| at <= now);
        self.expiring.iter().filter(|&&doc| is_due(doc)).filter_map(|&doc| self.doc(doc).cloned()).collect()
    }

    /// The version of the row that a memory came from.
    pub fn version_of(&self, id: &str) -> Option<u64> {
        Some(self.slot(self.find(id)?)?.label.version)
    }

    pub fn with_versions(&self, versions: impl RangeBounds<u64>) -> Vec<Rc<StoredMemory>> {
        let within = self.slots.iter().flatten().filter(|slot| versions.contains(&slot.label.version));
        within.filter_map(|slot| slot.stored(&self.bytes).cloned()).collect()
    }

    /// Rows are applied in the order of their versions, so only the newest are looked at.
    pub fn count_after(&self, version: u64) -> usize {
        self.slots.iter().rev().flatten().take_while(|slot| slot.label.version > version).count()
    }

    pub fn heap_bytes(&self) -> usize {
        self.bytes.get()
            + self.slots.capacity() * size_of::<Slot>()
            + self.by_id.capacity() * size_of::<(u64, DocId)>()
            + self.index.heap_bytes()
    }

    pub fn get(&self, id: &str) -> Option<&Rc<StoredMemory>> {
        self.doc(self.find(id)?).filter(|stored| stored.memory.id == id)
    }

    /// The memory with the same text and subject.
    pub fn repeated_by(&self, new: &MemoryRecord) -> Option<&Rc<StoredMemory>> {
        let by_text = self.by_text.get_or_init(|| {
            let mut by_text = Lookup::default();
            for (doc, slot) in (0..).zip(&self.slots) {
                slot.as_ref().inspect(|slot| by_text.insert(slot.label.text, doc));
            }
            by_text
        });
        let is_same =
            |old: &Rc<StoredMemory>| old.memory.text == new.text && old.memory.subject == new.subject;
        self.doc(by_text.find(text_hash(new), |doc| self.doc(doc).is_some_and(is_same))?)
    }

    /// Adds a memory that no row holds. It replaces any with the same id.
    pub fn insert(&mut self, stored: Rc<StoredMemory>) {
        self.insert_at(stored, 0);
    }

    /// Adds the memory of a row with this version. It replaces any with the same id.
    pub fn insert_at(&mut self, stored: Rc<StoredMemory>, version: u64) {
        let doc = self.index.insert(&document(&stored));
        let label = Label::of(&stored, version, self.model);
        if label.is_embedded {
            give_vector(&mut self.index, doc, &stored);
        }
        self.next_order = self.next_order.max(stored.order.saturating_add(1));
        self.push(Slot::parsed(label, stored));
        self.compact_if_due();
    }

    pub fn remove(&mut self, id: &str) {
        if let Some(doc) = self.by_id.remove(&id_hash(id)) {
            self.vacate(doc);
            self.compact_if_due();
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
        let with_vectors = self.slots.iter().flatten().filter(|slot| slot.label.is_embedded);
        with_vectors
            .filter_map(|slot| slot.stored(&self.bytes))
            .for_each(|stored| self.restore_vector(stored));
        self.index.clear_vectors();
        (self.model, self.embedded) = (model, 0);
        for (doc, slot) in (0..).zip(&mut self.slots) {
            let Some(slot) = slot.as_mut().filter(|slot| slot.label.has_embedding) else { continue };
            let stored = slot.stored(&self.bytes).filter(|stored| stored.is_embedded_by(model));
            slot.label.is_embedded =
                stored.inspect(|stored| give_vector(&mut self.index, doc, stored)).is_some();
            self.embedded += usize::from(slot.label.is_embedded);
        }
    }

    fn slot(&self, doc: DocId) -> Option<&Slot> {
        self.slots.get(doc as usize)?.as_ref()
    }

    fn doc(&self, doc: DocId) -> Option<&Rc<StoredMemory>> {
        self.slot(doc)?.stored(&self.bytes)
    }

    fn find(&self, id: &str) -> Option<DocId> {
        self.by_id.get(&id_hash(id)).copied()
    }

    /// Adds the slot of the next memory in the index.
    fn push(&mut self, slot: Slot) {
        let (doc, label) = (self.slots.len() as DocId, slot.label);
        *self.bytes.get_mut() += slot.heap_bytes();
        self.slots.push(Some(slot));
        self.embedded += usize::from(label.is_embedded);
        self.profiles.extend(label.is_profile.then_some(doc));
        self.expiring.extend(label.expires_at.map(|_| doc));
        if let Some(by_text) = self.by_text.get_mut() {
            by_text.insert(label.text, doc);
        }
        if let Some(replaced) = self.by_id.insert(label.id, doc) {
            self.vacate(replaced);
        }
    }

    fn vacate(&mut self, doc: DocId) {
        let Some(slot) = self.slots.get_mut(doc as usize).and_then(Option::take) else { return };
        self.index.remove(doc);
        if let Some(by_text) = self.by_text.get_mut() {
            by_text.remove(slot.label.text, doc);
        }
        self.embedded -= usize::from(slot.label.is_embedded);
        *self.bytes.get_mut() -= slot.heap_bytes();
        self.removed += 1;
    }

    fn compact_if_due(&mut self) {
        if self.removed <= self.count() / 2 + 64 {
            return;
        }
        let (mut index, mut slots) = (std::mem::take(&mut self.index), std::mem::take(&mut self.slots));
        let former = index.compact();
        *self = Self { index, model: self.model, next_order: self.next_order, ..Self::default() };
        for doc in former {
            match slots.get_mut(doc as usize).and_then(Option::take) {
                Some(slot) => self.push(slot),
                None => self.slots.push(None),
            }
        }
    }
}

/// Moves a memory's vector into the index, so that it is held once.
fn give_vector(index: &mut Index, doc: DocId, stored: &StoredMemory) {
    if let Some(embedding) = &stored.embedding {
        embedding.vector.0.borrow_mut().take_if(|vector| index.set_vector(doc, vector));
    }
}

fn document(stored: &StoredMemory) -> Document<'_> {
    let (MemoryRecord { text, subject, session_id, at, .. }, appraisal) =
        (&stored.memory, stored.appraisal());
    Document {
        text,
        subject: subject.as_deref(),
        session: session_id.as_deref(),
        at: at.0,
        order: stored.order,
        lasting: appraisal.lasting,
        passing: appraisal.passing,
        facet: appraisal.facet,
        corrects: appraisal.corrects,
    }
}
