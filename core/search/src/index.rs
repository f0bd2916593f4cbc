//! The incremental index of one scope.

use super::flags::*;
use super::lexicon::{Term, Word, hash, pair};
use super::lists::Lists;
use super::matches::{Matches, Tally};
use super::matrix::Matrix;
use super::period::day_of;
use super::prior::appeal;
use super::rank::rank;
use super::subjects::{Subject, Subjects};
use super::updates::Updates;
use super::words::{flags_of, is_talk, words};
use super::{DocId, Document, Query, Ranking, Vector};

/// Stands for no neighbour. No entry has this id, so looking it up finds nothing.
const NOBODY: DocId = DocId::MAX;
/// So that a few long memories, which may not fit a block at all, cannot use up [`Query::room`].
const MOST_SIZE: usize = 50;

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

/// What every match is weighed by. Kept apart from [`Entry`], and small, to stay in the cache.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// Those of all its words together.
    pub flags: Flags,
    /// 0 for none.
    pub speaker: u32,
    pub day: i32,
    /// The part of its prior that no query changes.
    pub appeal: f32,
    pub is_live: bool,
    pub in_session: bool,
    pub is_talk: bool,
    /// What it takes of [`Query::room`]: its words, or nothing if it has overlapping fragments for words.
    pub size: u8,
}

const ABSENT: Summary = Summary {
    flags: 0,
    speaker: 0,
    day: 0,
    appeal: 0.0,
    is_live: false,
    in_session: false,
    is_talk: false,
    size: 0,
};

/// A memory's place in time and in its conversation.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub at: i64,
    pub order: u64,
    pub thread: Term,
    pub previous: DocId,
    pub next: DocId,
}

/// The searchable form of one scope's memories. It holds no text.
#[derive(Default)]
pub struct Index {
    pub(super) summaries: Vec<Summary>,
    pub(super) entries: Vec<Entry>,
    pub(super) live: usize,
    /// By term, in id order.
    pub(super) postings: Lists,
    /// The memories of each session, or of each day for those with no session, in write order.
    threads: Lists,
    /// By each word of a subject, the speaker of every memory with that subject, in ascending order.
    pub(super) speakers: Lists,
    subjects: Subjects,
    pub(super) updates: Updates,
    pub(super) vectors: Matrix,
    /// Working space for a search, all zero between searches.
    tallies: Vec<Tally>,
}

impl Index {
    /// Adds a memory. Ids count up from 0 and are never reused.
    pub fn insert(&mut self, document: &Document) -> DocId {
        let doc = self.entries.len() as DocId;
        let words = words(document.text);
        let (mut length, mut met) = (1_u16, 0_u64);
        each_term(&words, |term, is_name| {
            let Some(list) = self.postings.open(term) else { return };
            // Reading a list's end misses the cache, so a bit for each term rules out most repeats first.
            let may_repeat = met >> (term % 64) & 1 == 1;
            met |= 1 << (term % 64);
            match list.last_mut().filter(|last| may_repeat && Posting(**last).doc() == doc) {
                Some(last) => *last |= u32::from(is_name),
                None => list.push(doc << 1 | u32::from(is_name)),
            }
            length = length.saturating_add(1);
        });
        let &Subject { speaker, ref names } = self.subjects.read(document.subject);
        for &name in names {
            self.speakers.insert(name, speaker, |other| other <= speaker);
        }
        let (day, in_session) = (day_of(document.at), document.session.is_some());
        let flags = flags_of(&words);
        let is_talk = is_talk(&words, flags);
        let appeal = appeal(flags, length);
        let size = if flags & FRAGMENT == 0 { words.len().min(MOST_SIZE) as u8 } else { 0 };
        let summary = Summary { flags, speaker, day, appeal, is_live: true, in_session, is_talk, size };
        self.summaries.push(summary);
        self.tallies.push(Tally::default());
        self.live += 1;
        self.link(doc, document);
        self.updates.insert(doc, summary, &words, &self.entries);
        doc
    }

    /// Removes a memory, given the same document that was inserted. Removing it again does nothing.
    pub fn remove(&mut self, doc: DocId, document: &Document) {
        let Some(summary) = self.summaries.get_mut(doc as usize).filter(|summary| summary.is_live) else {
            return;
        };
        let summary = std::mem::replace(summary, ABSENT);
        let &Subject { speaker, ref names } = self.subjects.read(document.subject);
        let words = words(document.text);
        each_term(&words, |term, _| {
            self.postings.remove(
                term,
                |other| Posting(other).doc() < doc,
                |other| Posting(other).doc() == doc,
            );
        });
        for &name in names {
            self.speakers.remove(name, |other| other < speaker, |other| other == speaker);
        }
        self.updates.remove(doc, summary, &words, &self.entries);
        self.vectors.remove(doc);
        self.live -= 1;
        if let Some(&Entry { thread, previous, next, .. }) = self.entries.get(doc as usize) {
            let written = |doc| written(&self.entries, doc);
            self.threads.remove(thread, |other| written(other) < written(doc), |other| other == doc);
            self.join(previous, next);
        }
    }

    /// Gives a memory its embedding. False if it is not there, or the others are of another size.
    pub fn set_vector(&mut self, doc: DocId, vector: &Vector) -> bool {
        self.vectors.remove(doc);
        self.summary(doc).is_live && self.vectors.insert(doc, vector)
    }

    /// A copy of what [`Index::set_vector`] was given.
    pub fn vector(&self, doc: DocId) -> Option<Vector> {
        self.vectors.get(doc)
    }

    /// Drops every embedding, as when the model has changed.
    pub fn clear_vectors(&mut self) {
        self.vectors = Matrix::default();
    }

    /// The best `limit` memories for `query`, and how far to trust them.
    pub fn search(&mut self, query: &Query, limit: usize) -> Ranking {
        let mut tallies = std::mem::take(&mut self.tallies);
        let ranking = rank(Matches::find(self, query, &mut tallies), limit);
        self.tallies = tallies;
        ranking
    }

    /// About how much memory the index holds, vectors included.
    pub fn heap_bytes(&self) -> usize {
        self.entries.capacity() * (size_of::<Entry>() + size_of::<Summary>() + size_of::<Tally>())
            + [&self.postings, &self.threads, &self.speakers].map(Lists::heap_bytes).iter().sum::<usize>()
            + self.updates.heap_bytes()
            + self.vectors.heap_bytes()
    }

    /// All zero for a memory that is not there.
    #[inline(always)]
    pub(super) fn summary(&self, doc: DocId) -> &Summary {
        self.summaries.get(doc as usize).unwrap_or(&ABSENT)
    }

    /// The memories before and after `doc` in its thread. Either may be an id that no memory has.
    #[inline(always)]
    pub(super) fn neighbours(&self, doc: DocId) -> (DocId, DocId) {
        self.entries.get(doc as usize).map_or((NOBODY, NOBODY), |entry| (entry.previous, entry.next))
    }

    fn link(&mut self, doc: DocId, document: &Document) {
        let day = pair(0, day_of(document.at) as Term);
        let thread = document.session.map_or(day, |session| hash(session.as_bytes()));
        self.entries.push(Entry {
            at: document.at,
            order: document.order,
            thread,
            previous: NOBODY,
            next: NOBODY,
        });
        let written = |doc| written(&self.entries, doc);
        let place = self.threads.insert(thread, doc, |other| written(other) < written(doc));
        let members = self.threads.get(thread);
        let member = |place| members.get(place).copied().unwrap_or(NOBODY);
        let (previous, next) = (member(place.wrapping_sub(1)), member(place + 1));
        self.join(previous, doc);
        self.join(doc, next);
    }

    fn join(&mut self, previous: DocId, next: DocId) {
        if let Some(entry) = self.entries.get_mut(previous as usize) {
            entry.next = next;
        }
        if let Some(entry) = self.entries.get_mut(next as usize) {
            entry.previous = previous;
        }
    }
}

/// Sorts memories in write order.
fn written(entries: &[Entry], doc: DocId) -> (u64, DocId) {
    (entries.get(doc as usize).map_or(0, |entry| entry.order), doc)
}

/// Sorts memories by when they were said.
pub(super) fn said(entries: &[Entry], doc: DocId) -> (i64, u64, DocId) {
    entries.get(doc as usize).map_or((0, 0, doc), |entry| (entry.at, entry.order, doc))
}

/// Visits what a memory is found by, its words and their topics, with whether each is a name.
#[inline(always)]
fn each_term(words: &[Word], mut visit: impl FnMut(Term, bool)) {
    for word in words.iter().filter(|word| !word.is(STOP)) {
        visit(word.term, word.is(NAME | CODE));
        word.topic_terms().for_each(|topic| visit(topic, false));
    }
}
