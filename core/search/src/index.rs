//! The index of one scope: segments that are used as they were stored, and memories inserted on top.

use std::borrow::Cow;

use carryover_classify::{Facet, Label};
use carryover_meaning::Table;

use super::flags::*;
use super::focus::gist;
use super::lexicon::Term;
use super::lists::Lists;
use super::matches::{Matches, Tally};
use super::matrix::Matrix;
use super::period::day_of;
use super::postings::{Posting, Postings};
use super::rank::rank;
use super::sketch::{Sketch, sketch};
use super::speakers::Speakers;
use super::summary::{Entry, NOBODY, Summary};
use super::words::words;
use super::{DocId, Document, Extent, Hit, Query, Standing, Vector};

/// The searchable form of one scope's memories. It holds no text.
#[derive(Default)]
pub struct Index {
    pub(super) table: Option<Table>,
    pub(super) summaries: Vec<Summary>,
    pub(super) entries: Vec<Entry>,
    /// Empty without a table.
    pub(super) sketches: Vec<Sketch>,
    pub(super) live: usize,
    /// The sizes of the live memories together.
    pub(super) size: usize,
    pub(super) postings: Postings,
    pub(super) speakers: Speakers,
    /// The memories of each thread, in write order.
    threads: Lists,
    /// The memories of each [`Group`], in the order in which they were said.
    groups: Lists,
    pub(super) vectors: Matrix,
    /// Working space for a search, all zero between searches.
    tallies: Vec<Tally>,
}

/// Memories that are looked through together.
#[derive(Clone, Copy)]
pub(super) enum Group {
    /// Those that tell of one part of the user's life.
    Facet(Facet),
    /// Those that deny or correct something, or set the present against the past.
    Changes,
}

impl Group {
    fn of(memory: &Summary) -> impl Iterator<Item = Group> + use<> {
        let facet = memory.tells_of_user().then_some(Group::Facet(memory.facet));
        facet.into_iter().chain(memory.states_change().then_some(Group::Changes))
    }

    fn term(self) -> Term {
        match self {
            Group::Facet(facet) => facet.index() as Term,
            Group::Changes => Term::MAX,
        }
    }
}

impl Index {
    /// Without a word table, it goes by words, facets and worth.
    pub fn new(table: Option<Table>) -> Self {
        Self { table, ..Self::default() }
    }

    pub fn table(&self) -> Option<Table> {
        self.table
    }

    /// Adds a memory. Ids count up from 0, and only [`Index::compact`] changes them.
    pub fn insert(&mut self, document: &Document) -> DocId {
        let (doc, words) = (self.entries.len() as DocId, words(document.text));
        let terms = words.iter().filter(|word| !word.is(STOP));
        self.postings.insert(doc, terms.map(|word| (word.term, word.is(NAME | CODE))));
        let mut summary = Summary::new(document, &words, self.speakers.read(document.subject));
        let sketch =
            self.table.and_then(|table| table.vector(&gist(document.text))).map(|vector| sketch(&vector));
        summary.flags |= if sketch.is_some() { SKETCHED } else { 0 };
        self.speakers.count(summary.speaker, 1);
        self.push(summary, Entry::new(document, &words), sketch.as_ref());
        doc
    }

    /// Removes a memory. Removing it again does nothing.
    pub fn remove(&mut self, doc: DocId) {
        let Some(summary) = self.summaries.get_mut(doc as usize).filter(|summary| summary.is(LIVE)) else {
            return;
        };
        let summary = std::mem::replace(summary, Summary::ABSENT);
        self.speakers.count(summary.speaker, -1);
        self.vectors.remove(doc);
        self.live -= 1;
        self.size -= usize::from(summary.size);
        for group in Group::of(&summary) {
            let said = |doc| said(&self.entries, doc);
            self.groups.remove(group.term(), |other| said(other) < said(doc), |other| other == doc);
        }
        if let Some(&Entry { thread, previous, next, .. }) = self.entries.get(doc as usize) {
            let written = |doc| written(&self.entries, doc);
            self.threads.remove(thread, |other| written(other) < written(doc), |other| other == doc);
            self.join(previous, next);
        }
    }

    /// Frees what removed memories left behind, and gives the former id of each id that there is now.
    pub fn compact(&mut self) -> Vec<DocId> {
        let mut old = std::mem::replace(self, Self::new(self.table));
        (self.postings, self.speakers) =
            (std::mem::take(&mut old.postings), std::mem::take(&mut old.speakers));
        let mut is_kept: Vec<bool> = old.summaries.iter().map(|summary| summary.is(LIVE)).collect();
        for doc in self.postings.drop_segments(|doc| old.summary(doc).is(LIVE)) {
            is_kept.get_mut(doc as usize).into_iter().for_each(|is_kept| *is_kept = true);
        }
        let (mut former, mut new_ids) = (Vec::new(), Vec::new());
        for ((doc, entry), is_kept) in (0..).zip(&old.entries).zip(is_kept) {
            let new_id = is_kept.then_some(former.len() as DocId);
            new_ids.push(new_id);
            let Some(new_id) = new_id else { continue };
            former.push(doc);
            self.push(*old.summary(doc), Entry { previous: NOBODY, next: NOBODY, ..*entry }, old.sketch(doc));
            old.vector(doc).inspect(|vector| _ = self.vectors.insert(new_id, vector));
        }
        self.postings.renumber(|doc| *new_ids.get(doc as usize)?);
        former
    }

    /// Gives a memory its embedding. False if it is not there, or the others are of another size.
    pub fn set_vector(&mut self, doc: DocId, vector: &Vector) -> bool {
        self.vectors.remove(doc);
        self.summary(doc).is(LIVE) && self.vectors.insert(doc, vector)
    }

    /// A copy of what [`Index::set_vector`] was given.
    pub fn vector(&self, doc: DocId) -> Option<Vector> {
        self.vectors.get(doc)
    }

    /// Drops every embedding, as when the model has changed.
    pub fn clear_vectors(&mut self) {
        self.vectors = Matrix::default();
    }

    /// The best memories for `query`, best first. With `only`, the others are passed over before any limit applies.
    pub fn search(
        &mut self,
        query: &Query,
        extent: Extent,
        only: Option<&dyn Fn(DocId) -> bool>,
    ) -> Vec<Hit> {
        query.terms.iter().for_each(|term| self.postings.gather(term.term));
        let mut tallies = std::mem::take(&mut self.tallies);
        tallies.resize(self.entries.len(), Tally::default());
        let hits = rank(Matches::find(self, query, &mut tallies), extent, only);
        self.tallies = tallies;
        hits
    }

    pub fn facet(&self, doc: DocId) -> Facet {
        self.summary(doc).facet
    }

    /// `now` is in milliseconds since the epoch.
    pub fn standing(&self, doc: DocId, now: i64) -> Standing {
        self.summary(doc).standing(day_of(now))
    }

    /// About how much memory the index holds, vectors included.
    pub fn heap_bytes(&self) -> usize {
        self.entries.capacity() * (size_of::<Entry>() + size_of::<Summary>() + size_of::<Tally>())
            + self.sketches.capacity() * size_of::<Sketch>()
            + self.postings.heap_bytes()
            + self.speakers.heap_bytes()
            + self.threads.heap_bytes()
            + self.groups.heap_bytes()
            + self.vectors.heap_bytes()
    }

    /// All zero for a memory that is not there.
    #[inline(always)]
    pub(super) fn summary(&self, doc: DocId) -> &Summary {
        self.summaries.get(doc as usize).unwrap_or(&Summary::ABSENT)
    }

    #[inline(always)]
    pub(super) fn sketch(&self, doc: DocId) -> Option<&Sketch> {
        self.sketches.get(doc as usize).filter(|_| self.summary(doc).is(SKETCHED))
    }

    /// The memories before and after `doc` in its thread. Either may be an id that no memory has.
    #[inline(always)]
    pub(super) fn neighbours(&self, doc: DocId) -> (DocId, DocId) {
        self.entries.get(doc as usize).map_or((NOBODY, NOBODY), |entry| (entry.previous, entry.next))
    }

    /// The live memories that have one of the query's terms, in no particular order.
    pub(super) fn postings(&self, term: Term) -> Cow<'_, [u32]> {
        let mut postings = self.postings.get(term);
        if self.live < self.summaries.len() {
            postings.to_mut().retain(|&posting| self.summary(Posting(posting).doc()).is(LIVE));
        }
        postings
    }

    /// The last `count` that were said, latest first.
    pub(super) fn latest(&self, group: Group, count: usize) -> impl Iterator<Item = DocId> {
        self.groups.get(group.term()).iter().rev().take(count).copied()
    }

    /// Adds the next memory, apart from its terms and its speaker's count.
    pub(super) fn push(&mut self, summary: Summary, entry: Entry, sketch: Option<&Sketch>) {
        let doc = self.entries.len() as DocId;
        self.summaries.push(summary);
        self.entries.push(entry);
        if self.table.is_some() {
            self.sketches.push(sketch.copied().unwrap_or([0; _]));
        }
        if !summary.is(LIVE) {
            return;
        }
        self.live += 1;
        self.size += usize::from(summary.size);
        for group in Group::of(&summary) {
            self.groups
                .insert(group.term(), doc, |other| said(&self.entries, other) < said(&self.entries, doc));
        }
        let written = |doc| written(&self.entries, doc);
        let place = self.threads.insert(entry.thread, doc, |other| written(other) < written(doc));
        let members = self.threads.get(entry.thread);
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
