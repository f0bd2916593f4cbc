//! The changes of one transaction, over the state that they started from.

use std::rc::Rc;

use carryover_text::{Digest, Timestamp};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Kept, Meta, Record, State, StoredMemory, Tombstone};

/// By key, in the order in which they were first made. `None` deletes.
pub type Changes = IndexMap<String, Option<Record>, FxBuildHasher>;

/// Reads see the draft's own changes.
pub struct Draft<'a> {
    pub state: &'a State,
    pub now: Timestamp,
    /// Whether the store must leave no bytes of what this draft overwrites.
    pub erase: bool,
    pub(super) changes: Changes,
    /// The memories put so far, by identity.
    written: FxHashMap<Digest, Rc<StoredMemory>>,
    next_order: u64,
}

impl<'a> Draft<'a> {
    pub(super) fn new(state: &'a State, now: Timestamp) -> Self {
        let (changes, written) = Default::default();
        Self { state, now, erase: false, changes, written, next_order: state.next_order }
    }

    pub fn get<T: Kept>(&self, id: &str) -> Option<Rc<T>> {
        T::from_record(self.record(&T::key(id))?)
    }

    /// Every record of a kind, memories aside.
    pub fn all<T: Kept>(&self) -> Vec<Rc<T>> {
        self.records(T::PREFIX).into_iter().filter_map(T::from_record).collect()
    }

    pub fn put<T: Kept>(&mut self, value: T) -> Rc<T> {
        let value = Rc::new(value);
        self.put_record(Rc::clone(&value).into_record());
        value
    }

    pub fn delete<T: Kept>(&mut self, id: &str) {
        self.delete_key(T::key(id));
    }

    pub fn delete_key(&mut self, key: String) {
        if self.record(&key).is_some() {
            self.changes.insert(key, None);
        }
    }

    /// Deletes every row, even those that cannot be read.
    pub fn delete_everything(&mut self) {
        let memories = self.state.memories.iter().map(|stored| StoredMemory::key(&stored.memory.id));
        let others = self.state.records("").into_iter().map(|(key, _)| key).chain(&self.state.unreadable);
        for key in memories.chain(others.cloned()) {
            self.changes.insert(key, None);
        }
    }

    /// The records whose key starts with `prefix`, memories aside.
    pub fn records(&self, prefix: &str) -> Vec<Record> {
        let unchanged =
            self.state.records(prefix).into_iter().filter(|(key, _)| !self.changes.contains_key(*key));
        let changed = self.changes.iter().filter(|(key, _)| key.starts_with(prefix));
        let changed =
            changed.filter_map(|(_, record)| record.as_ref()).filter(|it| !matches!(it, Record::Memory(_)));
        unchanged.map(|(_, record)| record).chain(changed).cloned().collect()
    }

    /// The memory with the same text and subject as `new`.
    pub fn repeated_by(&self, new: &StoredMemory) -> Option<Rc<StoredMemory>> {
        let known =
            self.written.get(&new.identity()).or_else(|| self.state.memories.repeated_by(&new.memory))?;
        self.get::<StoredMemory>(&known.memory.id).filter(|current| current.memory.text == new.memory.text)
    }

    pub fn next_order(&mut self) -> u64 {
        self.next_order += 1;
        self.next_order - 1
    }

    pub fn is_gone(&self, digest: Digest) -> bool {
        self.get::<Tombstone>(&digest.to_string()).is_some()
    }

    /// Writes the record about the scope, unless this draft already has.
    pub(super) fn touch_meta(&mut self) {
        if !self.changes.contains_key(Meta::PREFIX) {
            self.put(self.state.meta.clone());
        }
    }

    fn put_record(&mut self, record: Record) {
        if let Record::Memory(stored) = &record {
            self.state.memories.restore_vector(stored);
            self.written.insert(stored.identity(), Rc::clone(stored));
        }
        self.changes.insert(record.key(), Some(record));
    }

    fn record(&self, key: &str) -> Option<Record> {
        self.changes.get(key).map_or_else(|| self.state.record(key), Clone::clone)
    }
}
