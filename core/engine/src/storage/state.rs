//! One scope's rows, parsed, as of some version.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::rc::Rc;

use carryover_directives::{Directive, DirectiveSet};
use carryover_meaning::Table;
use carryover_model::store::{Head, Row};
use carryover_model::{Error, ErrorCode, Result};

use super::coverage::Coverage;
use super::derived::ProfileCopy;
use super::memories::Memories;
use super::timeline::Timeline;
use super::{Kept, Meta, Record, StoredMemory};

#[derive(Default)]
pub struct State {
    /// Every change up to this version has been applied. It trails the head between pages.
    pub version: u64,
    pub(super) head: Head,
    pub(super) coverage: Coverage,
    /// Counts the times that it was cleared, so that an answer to an earlier read is not applied.
    pub(super) generation: u32,
    pub memories: Memories,
    /// Made when memories are first listed.
    pub(super) timeline: OnceCell<Timeline>,
    pub directives: DirectiveSet,
    pub meta: Meta,
    /// Everything but memories, each with its size.
    records: BTreeMap<String, (Record, usize)>,
    record_bytes: usize,
    pub(super) unreadable: Vec<String>,
    pub next_order: u64,
    /// Null rows since the last sweep.
    pub(super) deleted_rows: usize,
    /// Segments and later memories, which wait until they are all here.
    pub(super) arriving: Option<Vec<Row>>,
    /// The segments that the store was seen to have.
    pub(super) segment_keys: Vec<String>,
    /// The newest stamp among segments that could not be opened.
    pub(super) unfit_segments: Option<u64>,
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
        self.records(&T::key(prefix)).filter_map(|(_, record)| T::from_record(record.clone())).collect()
    }

    /// The profile, as the copy has it.
    pub fn copied_profile(&self) -> Vec<Rc<StoredMemory>> {
        let memories = self.get::<ProfileCopy>("").map(|copy| copy.memories.clone()).unwrap_or_default();
        memories.into_iter().map(|memory| Rc::new(memory.into())).collect()
    }

    /// Whether the store has ever had a row of this scope.
    pub fn exists(&self) -> bool {
        self.version > 0
    }

    /// Whether it holds nothing but what a wipe leaves.
    pub fn is_bare(&self) -> bool {
        self.memories.count() == 0
            && self.records("").all(|(_, it)| matches!(it, Record::Meta(_) | Record::Wiped(_)))
    }

    pub fn check_readable(&self) -> Result<()> {
        let Some(key) = self.unreadable.iter().find(|&key| key != ProfileCopy::PREFIX) else { return Ok(()) };
        let kind = key.split('/').next().unwrap_or(key);
        let message = format!("A stored `{kind}` row is damaged, or from a newer format.");
        Err(Error::new(ErrorCode::UnsupportedFormat, &message))
    }

    pub(super) fn clear(&mut self) {
        *self = Self { generation: self.generation + 1, ..Self::new(self.memories.table()) };
    }

    pub(super) fn adopt(&mut self, head: Head) {
        if head.swept > self.head.swept {
            self.deleted_rows = 0;
        }
        self.head = head;
    }

    pub(super) fn record(&self, key: &str) -> Option<Record> {
        match key.strip_prefix(StoredMemory::PREFIX) {
            Some(id) => self.memories.get(id).cloned().map(Record::Memory),
            None => self.records.get(key).map(|(record, _)| record.clone()),
        }
    }

    pub(super) fn records(&self, prefix: &str) -> impl Iterator<Item = (&String, &Record)> {
        let from = self.records.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from.take_while(move |(key, _)| key.starts_with(prefix)).map(|(key, (record, _))| (key, record))
    }

    pub(super) fn heap_bytes(&self) -> usize {
        const TIMELINE_ENTRY: usize = 96;
        let timeline = self.timeline.get().map_or(0, |_| TIMELINE_ENTRY * self.memories.count());
        let arriving = self.arriving.iter().flatten().filter_map(|row| row.value.as_ref()).map(String::len);
        let index = self.memories.heap_bytes() + timeline + arriving.sum::<usize>();
        index + self.directives.heap_bytes() + self.record_bytes
    }

    pub(super) fn apply_row(&mut self, key: &str, version: u64, value: Option<&str>) {
        let record = value.and_then(|json| Record::decode(key, json));
        let unreadable = (value.is_some() && record.is_none()).then(|| key.to_owned());
        self.apply(key, version, record, value.map_or(0, str::len));
        self.unreadable.extend(unreadable);
    }

    /// Replaces or deletes a record, whose JSON is `size` bytes long.
    pub(super) fn apply(&mut self, key: &str, version: u64, record: Option<Record>, size: usize) {
        const BOOKKEEPING: usize = 500;
        self.unreadable.retain(|other| other != key);
        self.deleted_rows += usize::from(record.is_none());
        if let Some(id) = key.strip_prefix(StoredMemory::PREFIX) {
            return self.apply_memory(id, version, record.and_then(StoredMemory::from_record));
        }
        match &record {
            Some(Record::Directive(directive)) => self.directives.insert(Rc::clone(directive)),
            Some(Record::Meta(meta)) => {
                self.meta = Meta::clone(meta);
                self.memories.use_model(meta.model.as_ref().map(|model| model.id));
            }
            Some(Record::Job(stored)) => self.next_order = self.next_order.max(stored.order + 1),
            Some(_) => {}
            None => drop(key.strip_prefix(Directive::PREFIX).map(|id| self.directives.remove(id))),
        }
        self.record_bytes -= self.records.remove(key).map_or(0, |(_, bytes)| bytes);
        if let Some(record) = record {
            self.record_bytes += size + BOOKKEEPING;
            self.records.insert(key.to_owned(), (record, size + BOOKKEEPING));
        }
    }

    fn apply_memory(&mut self, id: &str, version: u64, new: Option<Rc<StoredMemory>>) {
        if let Some(timeline) = self.timeline.get_mut() {
            self.memories.get(id).inspect(|old| timeline.remove(old));
            new.as_ref().inspect(|new| timeline.insert(new));
        }
        match new {
            Some(stored) => {
                self.next_order = self.next_order.max(stored.order + 1);
                self.memories.insert_at(stored, version);
            }
            None => self.memories.remove(id),
        }
    }
}
