//! Finds memories by a string that they hold themselves, so the table keeps only its hash.

use std::hash::BuildHasher;

use carryover_search::DocId;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Default)]
pub struct Lookup(HashTable<(u32, DocId)>);

impl Lookup {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn insert(&mut self, key: &str, doc: DocId) {
        let hash = hash(key);
        self.0.insert_unique(spread(hash), (hash, doc), |&(hash, _)| spread(hash));
    }

    pub fn remove(&mut self, key: &str, doc: DocId) {
        if let Ok(entry) = self.0.find_entry(spread(hash(key)), |&(_, other)| other == doc) {
            entry.remove();
        }
    }

    /// Of the memories that may have `key`, the one that `is_wanted`.
    pub fn find(&self, key: &str, is_wanted: impl Fn(DocId) -> bool) -> Option<DocId> {
        let wanted = hash(key);
        self.0.find(spread(wanted), |&(hash, doc)| hash == wanted && is_wanted(doc)).map(|&(_, doc)| doc)
    }
}

fn hash(text: &str) -> u32 {
    FxBuildHasher.hash_one(text) as u32
}

/// The table reads both the low bits and the top ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
