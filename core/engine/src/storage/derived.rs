//! Rows that only save time: the segments of the index, and a copy of the profile.
//!
//! Every memory has a row of its own, which is the truth. A commit that changes one also rewrites the copies of it,
//! so an erasure reaches them at once. A copy that is missing or damaged is made again.

use std::ops::RangeInclusive;
use std::rc::Rc;

use carryover_model::api::{MemoryKind, MemoryRecord};
use carryover_model::store::Row;
use carryover_policy::Facet;
use macro_rules_attribute::apply;

use super::coverage::MEMORIES;
use super::memories::Memories;
use super::{Draft, Meta, Record, State, StoredMemory};
use crate::Stored;
use crate::sort::sort_by;

pub(super) const SEGMENTS: &str = "index/";

/// A cold turn parses and indexes up to this many memories one by one.
const MOST_UNSEALED: usize = 48;
const SEGMENT_MEMORIES: usize = 512;
/// Well within the 2 MB that D1 allows a row.
const SEGMENT_BYTES: usize = 700_000;
/// More than a quarter of any usual budget holds.
const PROFILE_BYTES: usize = 4000;

/// The memories whose row has a version up to `last`, and above that of the segment before.
#[apply(Stored!)]
#[derive(Copy)]
pub struct Segment {
    last: u64,
    /// The version at which it was written. Its value starts with this too, which tells a stale one.
    stamp: u64,
}

impl Segment {
    fn key(self) -> String {
        format!("{SEGMENTS}{}", self.last)
    }
}

/// What a turn shows if the other memories are late.
#[apply(Stored!)]
#[derive(PartialEq)]
pub struct ProfileCopy {
    pub memories: Vec<MemoryRecord>,
}

impl Meta {
    /// The version up to which memories are in segments.
    pub(super) fn sealed(&self) -> u64 {
        self.segments.last().map_or(0, |segment| segment.last)
    }

    fn versions_of(&self, place: usize) -> RangeInclusive<u64> {
        let last = |place| self.segments.get(place).map_or(0, |it: &Segment| it.last);
        place.checked_sub(1).map_or(0, last) + 1..=last(place)
    }
}

impl State {
    /// Takes the memories from the segments and the later rows. False, with none taken, if a segment is unfit.
    pub(super) fn open_index(&mut self, rows: &[Row]) -> bool {
        for segment in &self.meta.segments {
            let (key, stamp) = (segment.key(), format!("{}\n", segment.stamp));
            let value = rows.iter().rfind(|row| row.key == key).and_then(|row| row.value.as_deref());
            if !value.and_then(|it| it.strip_prefix(&stamp)).is_some_and(|it| self.memories.open(it)) {
                self.memories = Memories::new(self.memories.table());
                self.memories.use_model(self.meta.model.as_ref().map(|model| model.id));
                self.unfit_segments = self.meta.segments.iter().map(|it| it.stamp).max();
                return false;
            }
        }
        self.next_order = self.next_order.max(self.memories.next_order());
        let sealed = self.meta.sealed();
        for row in rows.iter().filter(|row| row.key.starts_with(MEMORIES) && row.version > sealed) {
            self.apply_row(&row.key, row.version, row.value.as_deref());
        }
        true
    }

    /// Whether the stored index lacks many memories, or must be made again.
    pub fn needs_sealing(&self) -> bool {
        self.has_unfit_segments() || self.memories.count_after(self.meta.sealed()) >= MOST_UNSEALED
    }

    fn has_unfit_segments(&self) -> bool {
        self.meta.segments.iter().any(|segment| Some(segment.stamp) <= self.unfit_segments)
    }
}

impl Draft<'_> {
    /// Writes one more segment, if one is needed, and tells whether it changed anything.
    pub fn seal(&mut self) -> bool {
        let state = self.state;
        if state.has_unfit_segments() {
            self.drop_segments();
            return true;
        }
        if !state.needs_sealing() {
            return false;
        }
        // The last segment grows until it is half full, so that a scope has few of them.
        let mut meta = self.meta();
        let vector_bytes =
            meta.model.as_ref().and_then(|it| Some(it.probe.0.borrow().as_ref()?.dimensions()));
        let vector_bytes = vector_bytes.unwrap_or(0);
        let last = state.memories.with_versions(meta.versions_of(meta.segments.len().saturating_sub(1)));
        if fitting(&last, 2, vector_bytes) == last.len() {
            meta.segments.pop().inspect(|segment| self.set_segment(segment.key(), None));
        }
        let first = meta.sealed() + 1;
        let mut members = state.memories.with_versions(first..=u64::MAX);
        members.truncate(fitting(&members, 1, vector_bytes).max(1));
        let last = members.last().and_then(|it| state.memories.version_of(&it.memory.id)).unwrap_or(first);
        meta.segments.push(self.write_segment(last, &members));
        self.put(meta);
        true
    }

    /// Brings the copies in line with this draft. They are first made only if the store `selects`.
    pub(super) fn update_derived(&mut self, selects: bool) {
        if self.meta().model.map(|it| it.id) != self.state.meta.model.as_ref().map(|it| it.id) {
            self.drop_segments();
        }
        self.update_segments();
        self.update_profile(selects);
    }

    pub(super) fn drop_segments(&mut self) {
        let listed = self.state.meta.segments.iter().map(|segment| segment.key());
        listed.chain(self.state.segment_keys.iter().cloned()).for_each(|key| self.set_segment(key, None));
        self.put(Meta { segments: Vec::new(), ..self.meta() });
    }

    fn update_segments(&mut self) {
        let (memories, mut meta) = (&self.state.memories, self.meta());
        let versions = self.changes.keys().filter_map(|key| memories.version_of(key.strip_prefix(MEMORIES)?));
        let places = versions.map(|version| meta.segments.partition_point(|it| it.last < version));
        let mut is_touched = vec![false; meta.segments.len()];
        places.for_each(|place| is_touched.get_mut(place).into_iter().for_each(|it| *it = true));
        for (place, _) in is_touched.iter().enumerate().rev().filter(|(_, is_touched)| **is_touched) {
            let mut members = memories.with_versions(meta.versions_of(place));
            members.retain(|stored| !self.changes.contains_key(&[MEMORIES, &stored.memory.id].concat()));
            let old = meta.segments.remove(place);
            if members.is_empty() {
                self.set_segment(old.key(), None);
            } else {
                meta.segments.insert(place, self.write_segment(old.last, &members));
            }
        }
        if is_touched.contains(&true) {
            self.put(meta);
        }
    }

    fn write_segment(&mut self, last: u64, members: &[Rc<StoredMemory>]) -> Segment {
        let segment = Segment { last, stamp: self.state.version + 1 };
        let value = format!("{}\n{}", segment.stamp, self.state.memories.seal(members));
        self.set_segment(segment.key(), Some(value));
        segment
    }

    fn set_segment(&mut self, key: String, value: Option<String>) {
        self.segments.retain(|(other, _)| *other != key);
        self.segments.push((key, value));
    }

    fn update_profile(&mut self, selects: bool) {
        let changed = self.changes.values().flatten().filter_map(|record| match record {
            Record::Memory(stored) if stored.memory.kind == MemoryKind::Profile => Some(Rc::clone(stored)),
            _ => None,
        });
        let mut profile = self.state.memories.profiles();
        profile.retain(|stored| !self.changes.contains_key(&[MEMORIES, &stored.memory.id].concat()));
        profile.extend(changed);
        sort_by(&mut profile, |stored| {
            let urgency =
                [Facet::Health, Facet::Allergy].iter().position(|&it| it == stored.appraisal().facet);
            [urgency.map_or(-1, |it| it as i64), stored.memory.at.0, stored.order.cast_signed()]
        });
        let mut bytes = 0;
        let first = profile.iter().rev().take_while(|stored| {
            bytes += stored.memory.text.len();
            bytes <= PROFILE_BYTES
        });
        let copy = ProfileCopy { memories: first.map(|stored| as_shown(&stored.memory)).collect() };
        let old = self.get::<ProfileCopy>("");
        if copy.memories.is_empty() || !selects {
            if old.is_some_and(|old| *old != copy) {
                self.delete::<ProfileCopy>("");
            }
        } else if old.is_none_or(|old| *old != copy) {
            self.put(copy);
        }
    }
}

fn as_shown(memory: &MemoryRecord) -> MemoryRecord {
    let &MemoryRecord { kind, at, utc_offset, expires_at, .. } = memory;
    let (id, text, subject) = (memory.id.clone(), memory.text.clone(), memory.subject.clone());
    MemoryRecord { id, text, kind, at, utc_offset, subject, expires_at, ..MemoryRecord::default() }
}

/// How many of the first `members` fit a segment's room divided by `share`.
fn fitting(members: &[Rc<StoredMemory>], share: usize, vector_bytes: usize) -> usize {
    let mut bytes = 0;
    let first = members.iter().take(SEGMENT_MEMORIES / share).take_while(|stored| {
        bytes += stored.heap_bytes() + vector_bytes;
        bytes <= SEGMENT_BYTES / share
    });
    first.count()
}
