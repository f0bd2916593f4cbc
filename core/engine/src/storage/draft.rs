//! The changes of one transaction, over the state that they started from.

use std::rc::Rc;

use carryover_text::{Digest, Timestamp};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Kept, Meta, Moment, Record, State, StoredMemory, Tombstone};

/// By key, in the order in which they were first made. `None` deletes.
pub type Changes = IndexMap<String, Option<Record>, FxBuildHasher>;

/// Reads see the draft's own changes.
pub struct Draft<'a> {
    pub state: &'a State,
    pub now: Timestamp,
    /// Whether the store must leave no bytes of what this draft overwrites.
    pub erase: bool,
    /// Whether the keys of the rows that were deleted before must go too.
    pub sweeps: bool,
    /// Whether the scope is wiped and holds nothing, so that a list may pass over it.
    pub is_at_rest: bool,
    pub(super) is_wipe: bool,
    pub(super) changes: Changes,
    /// The segments to write or delete, each with its key.
    pub(super) segments: Vec<(String, Option<String>)>,
    /// The memories put so far, by identity.
    written: FxHashMap<Digest, Rc<StoredMemory>>,
    /// The kinds of record put so far.
    kinds: Vec<&'static str>,
    next_order: u64,
}

impl<'a> Draft<'a> {
    pub(super) fn new(state: &'a State, now: Timestamp) -> Self {
        let (erase, sweeps, is_at_rest, is_wipe, changes, segments, written, kinds) = Default::default();
        Self {
            state,
            now,
            erase,
            sweeps,
            is_at_rest,
            is_wipe,
            changes,
            segments,
            written,
            kinds,
            next_order: state.next_order,
        }
    }

    pub fn get<T: Kept>(&self, id: &str) -> Option<Rc<T>> {
        debug_assert!(self.state.coverage.has(&T::key(id)), "`{}` rows are not loaded", T::PREFIX);
        T::from_record(self.record(&T::key(id))?)
    }

    /// Every record of a kind, memories aside.
    pub fn all<T: Kept>(&self) -> Vec<Rc<T>> {
        self.records(T::PREFIX).into_iter().filter_map(T::from_record).collect()
    }

    /// Whether there may be a record of this kind. It is much cheaper than working out an id to look for.
    pub fn has_any<T: Kept>(&self) -> bool {
        self.kinds.contains(&T::PREFIX) || self.state.records(T::PREFIX).next().is_some()
    }

    pub fn put<T: Kept>(&mut self, value: T) -> Rc<T> {
        if !self.kinds.contains(&T::PREFIX) {
            self.kinds.push(T::PREFIX);
        }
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
        self.drop_segments();
        self.is_wipe = true;
        let memories = self.state.memories.iter().map(|stored| StoredMemory::key(&stored.memory.id));
        let others = self.state.records("").map(|(key, _)| key).chain(&self.state.unreadable);
        for key in memories.chain(others.cloned()) {
            self.changes.insert(key, None);
        }
    }

    /// The records whose key starts with `prefix`, memories aside.
    pub fn records(&self, prefix: &str) -> Vec<Record> {
        let unchanged = self.state.records(prefix).filter(|(key, _)| !self.changes.contains_key(*key));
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

    /// A copy of the record about the scope, to change and put back.
    pub fn meta(&self) -> Meta {
        self.get::<Meta>("").map_or_else(Meta::default, Rc::unwrap_or_clone)
    }

    /// Its place in the scope's history, should it be committed.
    pub fn moment(&self) -> Moment {
        Moment { version: self.state.version + 1, at: self.now }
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
