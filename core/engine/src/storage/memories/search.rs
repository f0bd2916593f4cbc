//! Searches a scope's memories, and gives the hits their records.

use std::rc::Rc;

use carryover_classify::Facet;
use carryover_model::api::RecalledMemory;
use carryover_search::{DocId, Extent, Hit, Query, Reason, Standing, Successor};
use carryover_text::Timestamp;

use super::Memories;
use crate::storage::StoredMemory;

/// How many replacements of a replacement are followed.
const LONGEST_CHAIN: usize = 8;

/// A memory that a search found.
#[derive(Clone)]
pub struct Found {
    pub stored: Rc<StoredMemory>,
    pub score: f32,
    pub reason: Reason,
    /// The later statement that may replace it, and that it is never shown without.
    pub successor: Option<Rc<StoredMemory>>,
    /// Whether the successor is plainly about the same matter.
    pub is_outdated: bool,
}

impl Found {
    pub fn recalled(&self) -> RecalledMemory {
        let memory = &self.stored.memory;
        RecalledMemory {
            id: memory.id.clone(),
            text: memory.text.clone(),
            kind: memory.kind,
            at: memory.at,
            utc_offset: memory.utc_offset,
            subject: memory.subject.clone(),
            session_id: memory.session_id.clone(),
            expires_at: memory.expires_at,
            metadata: memory.metadata.clone(),
            shared_from: self.stored.shared_from.as_ref().map(|key| key.to_scope()),
            score: self.score,
            replaced_by: self.successor.as_ref().map(|successor| successor.memory.id.clone()),
        }
    }
}

/// A match that was found elsewhere.
impl From<Rc<StoredMemory>> for Found {
    fn from(stored: Rc<StoredMemory>) -> Self {
        Self { stored, score: 0.0, reason: Reason::Meaning, successor: None, is_outdated: false }
    }
}

impl Memories {
    /// The best memories for `query`, best first. With `only`, the others are passed over before any limit applies.
    pub fn search(
        &mut self,
        query: &Query,
        extent: Extent,
        only: Option<&dyn Fn(&StoredMemory) -> bool>,
    ) -> Vec<Found> {
        let (slots, bytes) = (&self.slots, &self.bytes);
        let stored = |doc: DocId| slots.get(doc as usize)?.as_ref()?.stored(bytes);
        let is_wanted = |doc| only.is_none_or(|only| stored(doc).is_some_and(|stored| only(stored)));
        let hits = self.index.search(query, extent, only.and(Some(&is_wanted)));
        let wanted = |hit: Hit| Hit { successor: hit.successor.filter(|it| is_wanted(it.doc)), ..hit };
        hits.into_iter().filter_map(|hit| self.found(wanted(hit), is_wanted)).collect()
    }

    /// The profile, each memory with its facet. A correction is followed by what it corrects.
    pub fn standing_memories(&self) -> Vec<(Facet, Found)> {
        let found = |doc, reason| {
            let successor = self.index.successors(doc).into_iter().find(|it| it.is_sure);
            self.found(Hit { doc, score: 0.0, reason, successor }, |_| true)
        };
        let mut standing = Vec::new();
        for &doc in &self.profiles {
            let corrected = self.index.corrected_by(doc).and_then(|doc| found(doc, Reason::Corrected));
            let both = found(doc, Reason::Profile).into_iter().chain(corrected);
            standing.extend(both.map(|it| (self.index.facet(doc), it)));
        }
        standing
    }

    /// What a memory is worth at `now`.
    pub fn standing(&self, id: &str, now: Timestamp) -> Option<Standing> {
        Some(self.index.standing(self.find(id)?, now.0))
    }

    /// Runs `read` as if the `queued` memories, which the store does not have yet, were here too.
    pub fn with_queued<T>(&mut self, queued: &[Rc<StoredMemory>], read: impl FnOnce(&mut Self) -> T) -> T {
        let mut guests = Vec::new();
        for stored in queued {
            if self.find(&stored.memory.id).is_none() && self.repeated_by(&stored.memory).is_none() {
                self.insert(Rc::clone(stored));
                guests.push(&stored.memory.id);
            }
        }
        let result = read(self);
        guests.into_iter().for_each(|id| self.remove(id));
        result
    }

    /// A memory that was replaced more than once gets the last replacement as its successor.
    fn found(&self, hit: Hit, is_wanted: impl Fn(DocId) -> bool) -> Option<Found> {
        let next = |last: &Successor| {
            let later = last.is_sure.then(|| self.index.successors(last.doc))?;
            later.into_iter().find(|it| it.is_sure && is_wanted(it.doc))
        };
        let latest = std::iter::successors(hit.successor, next).take(LONGEST_CHAIN).last();
        Some(Found {
            stored: Rc::clone(self.doc(hit.doc)?),
            score: hit.score,
            reason: hit.reason,
            successor: latest.and_then(|it| self.doc(it.doc)).cloned(),
            is_outdated: latest.is_some_and(|it| it.is_sure),
        })
    }
}
