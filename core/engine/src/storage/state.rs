//! One scope's rows, parsed, as of some version.

use std::rc::Rc;

use carryover_directives::{Directive, DirectiveSet};
use carryover_meaning::Table;
use carryover_model::store::Head;
use carryover_model::{Error, ErrorCode, Result};
use carryover_text::{Digest, Timestamp};

use super::memories::Memories;
use super::{Kept, Meta, Moment, Record, StoredMemory, Tombstone};

#[derive(Default)]
pub struct State {
    /// Every change up to this version has been applied. It trails the head between pages.
    pub version: u64,
    pub(super) head: Head,
    pub memories: Memories,
    pub directives: DirectiveSet,
    pub meta: Meta,
    /// Everything but memories. They are in order of key, so that a prefix finds a kind, or a turn's kin.
    records: Vec<Entry>,
    record_bytes: usize,
    pub(super) unreadable: Vec<String>,
    pub next_order: u64,
    /// Null rows since the last sweep.
    pub(super) deleted_rows: usize,
}

struct Entry {
    key: String,
    record: Record,
    bytes: usize,
}

impl State {
    pub fn new(table: Option<Table>) -> Self {
        Self { memories: Memories::new(table), ..Self::default() }
    }

    pub fn get<T: Kept>(&self, id: &str) -> Option<Rc<T>> {
        T::from_record(self.record(&T::key(id))?)
    }

    /// The records whose id starts with `prefix`, in order of id. Memories are in [`Self::memories`].
    pub fn starting_with<T: Kept>(&self, prefix: &str) -> Vec<Rc<T>> {
        self.records(&T::key(prefix))
            .into_iter()
            .filter_map(|(_, record)| T::from_record(record.clone()))
            .collect()
    }

    pub fn is_gone(&self, digest: Digest) -> bool {
        self.get::<Tombstone>(&digest.to_string()).is_some()
    }

    pub fn moment(&self, at: Timestamp) -> Moment {
        Moment { version: self.version, at }
    }

    pub fn was_wiped_since(&self, moment: Moment) -> bool {
        self.meta.wiped.is_some_and(|wiped| wiped.follows(moment))
    }

    pub fn has_work_due(&self, now: Timestamp) -> bool {
        self.head.due_at.is_some_and(|due| due <= now.0)
    }

    /// Whether the store has ever had a row of this scope.
    pub fn exists(&self) -> bool {
        self.version > 0
    }

    pub fn check_readable(&self) -> Result<()> {
        let Some(key) = self.unreadable.first() else { return Ok(()) };
        let kind = key.split('/').next().unwrap_or(key);
        let message = format!("A stored `{kind}` row is damaged, or from a newer format.");
        Err(Error::new(ErrorCode::UnsupportedFormat, &message))
    }

    pub(super) fn record(&self, key: &str) -> Option<Record> {
        match key.strip_prefix(StoredMemory::PREFIX) {
            Some(id) => self.memories.get(id).cloned().map(Record::Memory),
            None => self.records.get(self.place(key).ok()?).map(|entry| entry.record.clone()),
        }
    }

    pub(super) fn records(&self, prefix: &str) -> Vec<(&String, &Record)> {
        let (Ok(first) | Err(first)) = self.place(prefix);
        let entries = self.records.iter().skip(first).take_while(|entry| entry.key.starts_with(prefix));
        entries.map(|entry| (&entry.key, &entry.record)).collect()
    }

    fn place(&self, key: &str) -> Result<usize, usize> {
        self.records.binary_search_by(|entry| entry.key.as_str().cmp(key))
    }

    pub(super) fn live_rows(&self) -> usize {
        self.memories.len() + self.records.len()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.memories.heap_bytes() + self.directives.heap_bytes() + self.record_bytes
    }

    pub(super) fn apply_row(&mut self, key: &str, value: Option<&str>) {
        let record = value.and_then(|json| Record::decode(key, json));
        let unreadable = (value.is_some() && record.is_none()).then(|| key.to_owned());
        self.apply(key, record, value.map_or(0, str::len));
        self.unreadable.extend(unreadable);
    }

    /// Replaces or deletes a record, whose JSON is `size` bytes long.
    pub(super) fn apply(&mut self, key: &str, record: Option<Record>, size: usize) {
        const BOOKKEEPING: usize = 400;
        self.unreadable.retain(|other| other != key);
        self.deleted_rows += usize::from(record.is_none());
        match &record {
            Some(Record::Memory(stored)) => {
                self.next_order = self.next_order.max(stored.order + 1);
                return self.memories.insert(Rc::clone(stored));
            }
            Some(Record::Directive(directive)) => self.directives.insert(Rc::clone(directive)),
            Some(Record::Meta(meta)) => {
                self.meta = Meta::clone(meta);
                self.memories.use_model(meta.model.as_ref().map(|model| model.id));
            }
            Some(Record::Job(stored)) => self.next_order = self.next_order.max(stored.order + 1),
            Some(_) => {}
            None => {
                if let Some(id) = key.strip_prefix(StoredMemory::PREFIX) {
                    return self.memories.remove(id);
                } else if let Some(id) = key.strip_prefix(Directive::PREFIX) {
                    self.directives.remove(id);
                }
            }
        }
        let found = self.place(key);
        let (Ok(place) | Err(place)) = found;
        if found.is_ok() {
            self.record_bytes -= self.records.remove(place).bytes;
        }
        if let Some(record) = record {
            self.record_bytes += size + BOOKKEEPING;
            self.records.insert(place, Entry { key: key.to_owned(), record, bytes: size + BOOKKEEPING });
        }
    }
}
