//! Many memories in one row, with their index, so that a cold turn neither parses nor indexes them.
//!
//! In order, a row has a checksum of the rest, its version, the embedding model, the next `order`, the index, the
//! memories' JSON end to end, and each memory's label, length and vector.

use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use carryover_model::json;
use carryover_search::digits::{Reader, Writer};
use carryover_search::{DocId, Segment, Vector};
use carryover_text::Timestamp;

use super::slot::{Label, Slot};
use super::{Memories, document};
use crate::storage::StoredMemory;

const VERSION: u64 = 1;
const HASH_DIGITS: usize = 11;
const TEXT_HASH_DIGITS: usize = 5;

const IS_PROFILE: u64 = 1;
const EXPIRES: u64 = 2;
const HAS_EMBEDDING: u64 = 4;
const IS_EMBEDDED: u64 = 8;

impl Memories {
    /// The value of a segment row for these memories, in this order, each with the version that it has here.
    pub fn seal(&self, members: &[Rc<StoredMemory>]) -> String {
        let mut out = Writer::default();
        out.number(VERSION);
        let has_embeddings = members.iter().any(|stored| stored.embedding.is_some());
        out.text(&if has_embeddings { self.model_name() } else { String::new() });
        out.number(members.iter().map(|stored| stored.order.saturating_add(1)).max().unwrap_or(0));
        Segment::write(self.table(), members.iter().map(|stored| document(stored)), &mut out);

        let (mut rows, mut labels, mut last_version) = (String::new(), Writer::default(), 0);
        for stored in members {
            let version = self.version_of(&stored.memory.id).unwrap_or(0);
            let (label, (row, vector)) = (Label::of(stored, version, self.model), self.split(stored));
            write_label(&label, &mut last_version, &mut labels);
            labels.number(row.len() as u64);
            rows.push_str(&row);
            if label.is_embedded {
                labels.text(
                    &BASE64_STANDARD_NO_PAD.encode(vector.as_ref().map(Vector::to_bytes).unwrap_or_default()),
                );
            }
        }
        out.text(&rows);
        out.0.push_str(&labels.0);

        let mut sum = Writer::default();
        sum.fixed(checksum(out.0.as_bytes()), HASH_DIGITS);
        sum.0 + &out.0
    }

    /// Adds a segment's memories, which replace any with the same ids. False, with nothing changed, if the row is
    /// damaged, of another version, sealed under another embedding model, or without the word table that is here.
    pub fn open(&mut self, segment: &str) -> bool {
        self.try_open(Reader(segment.as_bytes())).is_some()
    }

    fn try_open(&mut self, mut reader: Reader) -> Option<()> {
        let is_sound = reader.fixed(HASH_DIGITS)? == checksum(reader.0) && reader.number()? == VERSION;
        reader
            .text()
            .filter(|&model| is_sound && (model.is_empty() || model == self.model_name().as_bytes()))?;
        let next_order = reader.number()?;
        let index = Segment::read(self.table(), &mut reader)?;
        let rows: Rc<[u8]> = reader.text()?.into();
        let (mut members, mut last_version, mut start) = (Vec::with_capacity(index.count()), 0, 0_usize);
        for _ in 0..index.count() {
            let label = read_label(&mut reader, &mut last_version)?;
            let end = start.checked_add(reader.size()?)?;
            let vector = if label.is_embedded { Some(reader.text()?) } else { None };
            members.push((Slot::sealed(label, Rc::clone(&rows), start..end), vector));
            start = end;
        }

        self.next_order = self.next_order.max(next_order);
        self.index.append(index);
        for (slot, vector) in members {
            let doc = self.slots.len() as DocId;
            self.push(slot);
            let bytes = vector.and_then(|vector| BASE64_STANDARD_NO_PAD.decode(vector).ok());
            if let Some(vector) = bytes.and_then(|bytes| Vector::from_bytes(&bytes)) {
                self.index.set_vector(doc, &vector);
            }
        }
        self.compact_if_due();
        Some(())
    }

    /// Never empty.
    fn model_name(&self) -> String {
        self.model.unwrap_or_default().to_string()
    }

    /// A memory's JSON without the current model's vector, and that vector.
    fn split(&self, stored: &StoredMemory) -> (String, Option<Vector>) {
        if !stored.is_embedded_by(self.model) {
            return (json::to_string(stored), None);
        }
        let copy = stored.clone();
        self.restore_vector(&copy);
        let vector = copy.embedding.as_ref().and_then(|embedding| embedding.vector.0.take());
        (json::to_string(&copy), vector)
    }
}

fn write_label(label: &Label, last_version: &mut u64, out: &mut Writer) {
    let bit = |is_set, bit| if is_set { bit } else { 0 };
    out.number(
        bit(label.is_profile, IS_PROFILE)
            | bit(label.expires_at.is_some(), EXPIRES)
            | bit(label.has_embedding, HAS_EMBEDDING)
            | bit(label.is_embedded, IS_EMBEDDED),
    );
    out.fixed(label.id, HASH_DIGITS);
    out.fixed(label.text.into(), TEXT_HASH_DIGITS);
    out.step(last_version, label.version);
    label.expires_at.inspect(|at| out.number(at.0.cast_unsigned()));
}

fn read_label(reader: &mut Reader, last_version: &mut u64) -> Option<Label> {
    let bits = reader.number()?;
    Some(Label {
        id: reader.fixed(HASH_DIGITS)?,
        text: reader.fixed(TEXT_HASH_DIGITS)? as u32,
        version: reader.step(last_version)?,
        expires_at: if bits & EXPIRES == 0 { None } else { Some(Timestamp(reader.number()?.cast_signed())) },
        is_profile: bits & IS_PROFILE != 0,
        has_embedding: bits & HAS_EMBEDDING != 0,
        is_embedded: bits & IS_EMBEDDED != 0,
    })
}

/// Notices damage, not forgery. It takes 32 bytes a step, since a cold turn runs it over every row, unoptimised.
fn checksum(bytes: &[u8]) -> u64 {
    #[inline(always)]
    fn mix(sum: u64, word: [u8; 8]) -> u64 {
        (sum ^ u64::from_le_bytes(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    }

    let (blocks, _) = bytes.as_chunks::<8>().0.as_chunks::<4>();
    let mut sum =
        carryover_search::hash(bytes.get(blocks.len() * 32..).unwrap_or_default()) ^ bytes.len() as u64;
    for &[a, b, c, d] in blocks {
        sum = mix(mix(mix(mix(sum, a), b), c), d);
    }
    sum
}
