//! Finds memories by a hash that several may share.

use carryover_search::DocId;
use hashbrown::HashTable;

#[derive(Default)]
pub struct Lookup(HashTable<(u32, DocId)>);

impl Lookup {
    pub fn insert(&mut self, hash: u32, doc: DocId) {
        self.0.insert_unique(spread(hash), (hash, doc), |&(hash, _)| spread(hash));
    }

    pub fn remove(&mut self, hash: u32, doc: DocId) {
        if let Ok(entry) = self.0.find_entry(spread(hash), |&(_, other)| other == doc) {
            entry.remove();
        }
    }

    /// Of the memories with `hash`, the one that `is_wanted`.
    pub fn find(&self, hash: u32, is_wanted: impl Fn(DocId) -> bool) -> Option<DocId> {
        self.0.find(spread(hash), |&(other, doc)| other == hash && is_wanted(doc)).map(|&(_, doc)| doc)
    }
}

/// The table reads both the low bits and the top ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
