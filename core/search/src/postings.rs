//! Which memories have each term: in lists for those that were inserted, and as stored for those of a segment.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::DocId;
use super::digits::{Reader, Writer};
use super::lexicon::{Term, pair};
use super::lists::Lists;

/// How many terms a sealed bucket has, on average.
const BUCKET_TERMS: usize = 4;
const OFFSET_DIGITS: usize = 5;
/// Within its bucket, a term is known by 30 bits.
const FINGERPRINT_DIGITS: usize = 5;

/// A memory that has a term, and in the lowest bit whether it uses the term as a name.
#[derive(Clone, Copy)]
pub(super) struct Posting(pub u32);

impl Posting {
    pub fn doc(self) -> DocId {
        self.0 >> 1
    }

    pub fn is_name(self) -> bool {
        self.0 & 1 == 1
    }
}

#[derive(Default)]
pub(super) struct Postings {
    inserted: Lists,
    /// Each with the id of its first memory.
    sealed: Vec<(DocId, Sealed)>,
    /// What the segments have of each term that was searched for. Common words come again, and have the longest lists.
    gathered: FxHashMap<Term, Box<[u32]>>,
    gathered_bytes: usize,
}

impl Postings {
    /// Adds the terms of the newest memory, each with whether it is a name.
    pub fn insert(&mut self, doc: DocId, terms: impl Iterator<Item = (Term, bool)>) {
        let mut met = 0_u64;
        for (term, is_name) in terms {
            let Some(list) = self.inserted.open(term) else { continue };
            // Reading a list's end misses the cache, so a bit for each term rules out most repeats first.
            let may_repeat = met >> (term % 64) & 1 == 1;
            met |= 1 << (term % 64);
            match list.last_mut().filter(|last| may_repeat && Posting(**last).doc() == doc) {
                Some(last) => *last |= u32::from(is_name),
                None => list.push(doc << 1 | u32::from(is_name)),
            }
        }
    }

    pub fn append(&mut self, first: DocId, sealed: Sealed) {
        self.sealed.push((first, sealed));
        (self.gathered, self.gathered_bytes) = Default::default();
    }

    /// Gathers a term's postings from the segments, unless that has been done.
    pub fn gather(&mut self, term: Term) {
        if self.gathered.contains_key(&term) {
            return;
        }
        let mut postings = Vec::new();
        for (first, sealed) in &self.sealed {
            let Some(mut steps) = sealed.find(term) else { continue };
            let mut last = first << 1;
            while let Some(step) = steps.number() {
                last = (last & !1).wrapping_add(step as u32);
                postings.push(last);
            }
        }
        // A term that no memory has is not kept, or queries could fill the map without end.
        if !postings.is_empty() {
            self.gathered_bytes += size_of::<(Term, Box<[u32]>)>() + size_of_val(postings.as_slice());
            self.gathered.insert(term, postings.into());
        }
    }

    /// For a term that has been gathered. Removed memories are among them.
    pub fn get(&self, term: Term) -> Cow<'_, [u32]> {
        match (self.gathered.get(&term), self.inserted.get(term)) {
            (None, inserted) => inserted.into(),
            (Some(gathered), []) => Cow::Borrowed(gathered),
            (Some(gathered), inserted) => [gathered, inserted].concat().into(),
        }
    }

    /// Drops the segments that have no live memory. Those that remain need every one of their ids kept.
    pub fn drop_segments(&mut self, is_live: impl Fn(DocId) -> bool) -> impl Iterator<Item = DocId> {
        self.sealed.retain(|(first, sealed)| (*first..first + sealed.memories).any(&is_live));
        self.sealed.iter().flat_map(|(first, sealed)| *first..first + sealed.memories)
    }

    /// Gives each memory a new id, or drops it. The ids keep their order.
    pub fn renumber(&mut self, new_id: impl Fn(DocId) -> Option<DocId>) {
        (self.gathered, self.gathered_bytes) = Default::default();
        for (term, postings) in std::mem::take(&mut self.inserted).iter() {
            for &posting in postings {
                let Some(doc) = new_id(Posting(posting).doc()) else { continue };
                self.inserted.insert(term, doc << 1 | posting & 1, |_| true);
            }
        }
        for (first, _) in &mut self.sealed {
            *first = new_id(*first).unwrap_or(*first);
        }
    }

    /// Writes those that were inserted, for [`Sealed::read`].
    pub fn write(&self, out: &mut Writer) {
        let mut buckets = Vec::new();
        buckets.resize_with(self.inserted.iter().count() / BUCKET_TERMS + 1, Writer::default);
        for (term, postings) in self.inserted.iter() {
            let (mut steps, mut last) = (Writer::default(), 0);
            for &posting in postings {
                steps.number((posting - last).into());
                last = posting & !1;
            }
            let (bucket, fingerprint) = place(term, buckets.len());
            if let Some(bucket) = buckets.get_mut(bucket) {
                bucket.fixed(fingerprint, FINGERPRINT_DIGITS);
                bucket.text(&steps.0);
            }
        }
        let (mut offsets, mut terms) = (Writer::default(), String::new());
        offsets.fixed(0, OFFSET_DIGITS);
        for bucket in buckets {
            terms.push_str(&bucket.0);
            offsets.fixed(terms.len() as u64, OFFSET_DIGITS);
        }
        out.text(&offsets.0);
        out.text(&terms);
    }

    pub fn heap_bytes(&self) -> usize {
        let sealed = self.sealed.iter().map(|(_, sealed)| sealed.offsets.len() + sealed.terms.len());
        self.inserted.heap_bytes() + self.gathered_bytes + sealed.sum::<usize>()
    }
}

/// A segment's postings: a hash table that is searched as it was stored.
pub(super) struct Sealed {
    memories: u32,
    /// Where each bucket starts, and where the last one ends.
    offsets: Box<[u8]>,
    /// Each term's fingerprint, and then each of its postings as a step from the one before.
    terms: Box<[u8]>,
}

impl Sealed {
    pub fn read(reader: &mut Reader, memories: u32) -> Option<Sealed> {
        let (offsets, terms) = (reader.text()?, reader.text()?);
        (offsets.len() >= 2 * OFFSET_DIGITS).then(|| Sealed {
            memories,
            offsets: offsets.into(),
            terms: terms.into(),
        })
    }

    #[inline(always)]
    fn find(&self, term: Term) -> Option<Reader<'_>> {
        let (bucket, wanted) = place(term, self.offsets.len() / OFFSET_DIGITS - 1);
        let mut offsets = Reader(self.offsets.get(bucket * OFFSET_DIGITS..)?);
        let (start, end) = (offsets.fixed(OFFSET_DIGITS)?, offsets.fixed(OFFSET_DIGITS)?);
        let mut terms = Reader(self.terms.get(start as usize..end as usize)?);
        loop {
            let (fingerprint, steps) = (terms.fixed(FINGERPRINT_DIGITS)?, terms.text()?);
            if fingerprint == wanted {
                return Some(Reader(steps));
            }
        }
    }
}

/// A term's bucket, and its fingerprint there.
#[inline(always)]
fn place(term: Term, buckets: usize) -> (usize, u64) {
    let hash = pair(0, term);
    ((((hash >> 32) * buckets as u64) >> 32) as usize, hash % (1 << (6 * FINGERPRINT_DIGITS)))
}
