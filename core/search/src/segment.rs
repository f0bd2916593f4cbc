//! The stored form of some memories' index. Opening it reads no text: it copies a few numbers for each memory.

use carryover_classify::{Facet, Label};
use carryover_meaning::Table;

use super::digits::{Reader, Writer};
use super::flags::{LIVE, SKETCHED};
use super::lexicon::hash;
use super::period::day_of;
use super::postings::Sealed;
use super::prior::appeal;
use super::sketch::{Sketch, sketch};
use super::speakers::Speaker;
use super::summary::{Entry, KEY_BITS, Keys, NOBODY, Summary};
use super::{DocId, Document, Index};

/// Raised whenever the same memories would be written differently, as when words are read in a new way.
const VERSION: u64 = 1;
const HASH_DIGITS: usize = 11;
const FLAG_DIGITS: usize = 5;
const KEY_DIGITS: usize = KEY_BITS / 6;
/// The digits of [`packed`].
const PACKED_DIGITS: usize = 6;

/// A segment that has been read, and can be added to an index.
pub struct Segment<'a> {
    speakers: Vec<Speaker>,
    memories: Vec<(Summary, Entry, Option<&'a Sketch>)>,
    postings: Sealed,
}

impl<'a> Segment<'a> {
    /// Indexes `documents`, and writes the result.
    pub fn write<'d>(table: Option<Table>, documents: impl Iterator<Item = Document<'d>>, out: &mut Writer) {
        let mut index = Index::new(table);
        documents.for_each(|document| _ = index.insert(&document));
        out.number(VERSION);
        out.fixed(edition(table), HASH_DIGITS);
        out.number(index.speakers.iter().len() as u64);
        for Speaker { identity, names } in index.speakers.iter() {
            out.fixed(*identity, HASH_DIGITS);
            out.number(names.len() as u64);
            names.iter().for_each(|&name| out.fixed(name, HASH_DIGITS));
        }
        out.number(index.entries.len() as u64);
        let mut last = Last::default();
        for (doc, entry) in (0..).zip(&index.entries) {
            last.write(index.summary(doc), entry, out);
            out.0.extend(index.sketch(doc).into_iter().flatten().map(|&digit| char::from(digit)));
        }
        index.postings.write(out);
    }

    /// `None` if it is of another version, or lacks the meanings that `table` would give.
    pub fn read(table: Option<Table>, reader: &mut Reader<'a>) -> Option<Self> {
        let (version, sealed_with) = (reader.number()?, reader.fixed(HASH_DIGITS)?);
        if version != VERSION || table.is_some() && sealed_with != edition(table) {
            return None;
        }
        let mut speakers = Vec::new();
        for _ in 0..reader.size()? {
            let identity = reader.fixed(HASH_DIGITS)?;
            let names = (0..reader.size()?).map(|_| reader.fixed(HASH_DIGITS)).collect::<Option<_>>()?;
            speakers.push(Speaker { identity, names });
        }
        let count = reader.size().filter(|&count| count <= reader.0.len())?;
        let (mut memories, mut last) = (Vec::with_capacity(count), Last::default());
        for _ in 0..count {
            let (summary, entry) = last.read(reader)?;
            let digits = reader.0.split_off(..if summary.is(SKETCHED) { size_of::<Sketch>() } else { 0 })?;
            memories.push((summary, entry, digits.first_chunk()));
        }
        Some(Segment { speakers, memories, postings: Sealed::read(reader, count as u32)? })
    }

    /// How many memories it has.
    pub fn count(&self) -> usize {
        self.memories.len()
    }
}

impl Index {
    /// Adds a segment's memories, which get the next ids in their order.
    pub fn append(&mut self, segment: Segment) {
        self.postings.append(self.entries.len() as DocId, segment.postings);
        let speakers: Vec<u32> = segment.speakers.into_iter().map(|it| self.speakers.add(it)).collect();
        for (mut summary, entry, sketch) in segment.memories {
            summary.speaker = speakers.get(summary.speaker as usize).copied().unwrap_or_default();
            self.speakers.count(summary.speaker, 1);
            self.push(summary, entry, sketch);
        }
    }
}

/// Tells one build of the word table from another, since their vectors cannot be compared.
fn edition(table: Option<Table>) -> u64 {
    table.and_then(|table| table.vector("table")).map_or(0, |vector| hash(&sketch(&vector)))
}

/// The memory before, from which the next one usually differs little.
#[derive(Default)]
struct Last {
    at: u64,
    order: u64,
    thread: u64,
}

impl Last {
    fn write(&mut self, summary: &Summary, entry: &Entry, out: &mut Writer) {
        out.fixed(summary.flags.into(), FLAG_DIGITS);
        out.fixed(packed(summary), PACKED_DIGITS);
        let is_new_thread = std::mem::replace(&mut self.thread, entry.thread) != entry.thread;
        out.number(u64::from(summary.speaker) << 1 | u64::from(is_new_thread));
        if is_new_thread {
            out.fixed(entry.thread, HASH_DIGITS);
        }
        out.step(&mut self.at, entry.at.cast_unsigned());
        out.step(&mut self.order, entry.order);
        entry.keys.iter().for_each(|&key| out.fixed(key.into(), KEY_DIGITS));
    }

    fn read(&mut self, reader: &mut Reader) -> Option<(Summary, Entry)> {
        let flags = reader.fixed(FLAG_DIGITS)? as u32 | LIVE;
        let [lasting, passing, length, size, facet, ..] = reader.fixed(PACKED_DIGITS)?.to_le_bytes();
        let facet = *Facet::ALL.get(usize::from(facet)).filter(|_| lasting.saturating_add(passing) <= 100)?;
        let speaker = reader.number()?;
        if speaker & 1 == 1 {
            self.thread = reader.fixed(HASH_DIGITS)?;
        }
        let (at, order) = (reader.step(&mut self.at)?.cast_signed(), reader.step(&mut self.order)?);
        let mut keys = Keys::default();
        for key in &mut keys {
            *key = reader.fixed(KEY_DIGITS)? as u16;
        }
        let (speaker, day, appeal) = ((speaker >> 1) as u32, day_of(at), appeal(flags, length));
        Some((
            Summary { flags, speaker, day, appeal, lasting, passing, facet, length, size },
            Entry { at, order, thread: self.thread, previous: NOBODY, next: NOBODY, keys },
        ))
    }
}

fn packed(&Summary { lasting, passing, length, size, facet, .. }: &Summary) -> u64 {
    u64::from_le_bytes([lasting, passing, length, size, facet.index() as u8, 0, 0, 0])
}
