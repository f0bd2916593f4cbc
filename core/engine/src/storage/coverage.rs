//! Which of a scope's rows the cache has, and what to ask the store for next.
//!
//! A few kinds of row are always read. The others are read by part, when an operation needs them, so that a turn's
//! cost does not grow with the scope's past. A part is a prefix of keys, and once read it is kept up to date.

use carryover_model::api::Session;
use carryover_model::store::KeyRange;
use rustc_hash::FxHashMap;

use super::derived::SEGMENTS;
use super::{Advised, FinishedJob, Kept, Receipt, StoredMemory, Turn};

pub const MEMORIES: &str = StoredMemory::PREFIX;

/// The kinds of row that are read by part.
pub const EVERYTHING: [&str; 6] =
    [MEMORIES, Advised::PREFIX, FinishedJob::PREFIX, Receipt::PREFIX, Session::PREFIX, Turn::THREADS];

/// With the gaps between them, more would pass the twelve ranges that a store must take.
const MOST_PARTS_AT_ONCE: usize = 3;
/// Sorts after the first character of every key.
const LAST_KEY: &str = "~";

pub fn everything() -> Vec<String> {
    EVERYTHING.map(str::to_owned).into()
}

/// The part that holds the row with this id.
pub fn part_of<T: Kept>(id: &str) -> String {
    T::key(id).chars().take_while(|&c| (' '..'~').contains(&c)).collect()
}

#[derive(Default)]
pub(super) struct Coverage {
    /// Whether the rows that are always read have been read to their end.
    pub is_begun: bool,
    /// Each part, with the version that it has reached if it is still behind the other rows.
    parts: FxHashMap<String, Option<u64>>,
    loaded: usize,
}

/// One read: the changes above `since`, and some parts, each above a version of its own.
pub struct Reading {
    pub since: u64,
    pub ranges: Vec<KeyRange>,
    pub limit: u32,
    pub(super) parts: Vec<String>,
    /// What the state was when it was asked for.
    pub(super) generation: u32,
    pub(super) loaded: usize,
}

impl Coverage {
    pub fn has(&self, key: &str) -> bool {
        !EVERYTHING.iter().any(|kind| key.starts_with(kind))
            || (0..=key.len())
                .filter_map(|end| key.get(..end))
                .any(|part| self.parts.get(part) == Some(&None))
    }

    pub fn loaded(&self) -> usize {
        self.loaded
    }

    /// Whether some part has been read only in part.
    pub fn is_loading(&self) -> bool {
        self.parts.values().any(|&reached| reached > Some(0))
    }

    /// For a scope with no rows yet, and for a store that can only give them all.
    pub fn take_everything(&mut self) {
        EVERYTHING.into_iter().for_each(|kind| self.finish(kind));
    }

    /// Starts to read a part, or starts again, from above `version`.
    pub fn begin(&mut self, part: &str, version: u64) {
        self.parts.insert(part.to_owned(), Some(version));
    }

    pub fn reached(&self, part: &str) -> Option<u64> {
        *self.parts.get(part)?
    }

    pub fn advance(&mut self, part: &str, version: u64) {
        if let Some(Some(reached)) = self.parts.get_mut(part) {
            *reached = version.max(*reached);
        }
    }

    pub fn abandon(&mut self, part: &str) {
        self.parts.remove(part);
    }

    pub fn finish(&mut self, part: &str) {
        self.loaded += usize::from(self.parts.insert(part.to_owned(), None) != Some(None));
    }

    /// As many of the `wanted` parts as one read can bring. Memories wait for the row that describes their index.
    pub fn next_parts(&mut self, wanted: &[&str]) -> Vec<String> {
        let missing = wanted.iter().filter(|&&part| !self.has(part) && (self.is_begun || part != MEMORIES));
        // Whole kinds close the gaps of a first read, instead of adding ranges to it.
        let is_free = |part: &str| !self.is_begun && EVERYTHING.contains(&part);
        let mut parts: Vec<String> = Vec::new();
        for part in missing {
            let is_covered = parts.iter().any(|other| part.starts_with(other) || other.starts_with(part));
            if !is_covered && (is_free(part) || parts.len() < MOST_PARTS_AT_ONCE) {
                parts.push((*part).to_owned());
            }
        }
        for part in parts.iter().filter(|&part| part != MEMORIES) {
            self.begin(part, self.reached(part).unwrap_or(0));
        }
        parts
    }

    /// The keys to read: the changes above `since` to whatever the cache has, and the `parts`.
    pub fn ranges(&self, since: u64, parts: &[String]) -> Vec<KeyRange> {
        let is_passed_over = |kind: &&str| !self.has(kind) && (*kind == MEMORIES || !self.is_begun);
        let passed_over = EVERYTHING.into_iter().filter(is_passed_over).chain([SEGMENTS]);
        // Of the rules for a key, the last holds.
        let mut rules: Vec<(&str, Option<u64>)> = passed_over.map(|kind| (kind, None)).collect();
        rules.extend(parts.iter().map(|part| (part.as_str(), self.reached(part))));

        let mut edges = vec![String::new(), LAST_KEY.to_owned()];
        for edge in rules.iter().flat_map(|&(prefix, _)| [prefix.to_owned(), after(prefix)]) {
            if let Err(place) = edges.binary_search(&edge) {
                edges.insert(place, edge);
            }
        }
        let mut ranges: Vec<KeyRange> = Vec::new();
        for (from, to) in edges.iter().zip(edges.iter().skip(1)) {
            let rule = rules.iter().rfind(|(prefix, _)| from.starts_with(prefix));
            let Some(since) = rule.map_or(Some(since), |&(_, since)| since) else { continue };
            match ranges.last_mut() {
                Some(last) if last.to == *from && last.since == since => last.to.clone_from(to),
                _ => ranges.push(KeyRange { from: from.clone(), to: to.clone(), since }),
            }
        }
        ranges
    }
}

/// The first key after all that start with `prefix`, which is ASCII.
fn after(prefix: &str) -> String {
    let mut key = prefix.to_owned();
    let last = key.pop().map(|last| char::from(last as u8 + 1));
    key.extend(last);
    key
}
