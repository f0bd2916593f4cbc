//! Applies what the store gives to the cache.

use carryover_model::store::{Page, Row};
use carryover_model::{Error, ErrorCode, Result};

use super::State;
use super::coverage::{MEMORIES, Reading};
use super::derived::SEGMENTS;

const PAGE_ROWS: u32 = 5000;
/// A segment of the index is about a thousand times the size of another row.
const SEGMENT_PAGE_ROWS: u32 = 128;

impl State {
    /// Whether every one of these parts has been read.
    pub fn has_parts(&self, parts: &[&str]) -> bool {
        self.coverage.is_begun && parts.iter().all(|part| self.coverage.has(part))
    }

    /// Whether the next read would be that of the memories.
    pub fn lacks_only_memories(&self) -> bool {
        self.coverage.is_begun && !self.coverage.has(MEMORIES)
    }

    /// Takes the cache for the whole truth, since there is no store.
    pub fn stand_alone(&mut self) {
        self.coverage.is_begun = true;
        self.coverage.take_everything();
    }

    /// The read that brings the cache closer to being up to date, and to having the `wanted` parts.
    pub fn next_reading(&mut self, wanted: &[&str], is_selection: bool) -> Reading {
        if !is_selection {
            self.coverage.take_everything();
        }
        let mut parts = self.coverage.next_parts(wanted);
        let mut limit = PAGE_ROWS;
        if parts.iter().any(|part| part == MEMORIES) {
            if self.coverage.reached(MEMORIES).is_none() {
                self.coverage.begin(MEMORIES, self.meta.sealed());
                self.coverage.begin(SEGMENTS, 0);
                self.arriving = (!self.meta.segments.is_empty()).then(Vec::new);
            }
            parts.extend(self.coverage.reached(SEGMENTS).map(|_| SEGMENTS.to_owned()));
            if self.arriving.is_some() && self.segment_keys.len() < self.meta.segments.len() {
                limit = SEGMENT_PAGE_ROWS;
            }
        }
        let (since, generation, loaded) = (self.version, self.generation, self.coverage.loaded());
        Reading { since, ranges: self.coverage.ranges(since, &parts), limit, parts, generation, loaded }
    }

    /// Applies the answer to a reading, and tells whether it reached the head.
    /// `is_selection` says that a page which is not full is the last.
    pub fn absorb(&mut self, reading: &Reading, page: &Page, is_selection: bool) -> Result<bool> {
        let (head, rows) = (page.head, page.all_rows());
        let floor = if is_selection { 0 } else { reading.since };
        let newest = rows.iter().try_fold(floor, |last, row| (row.version > last).then_some(row.version));
        let Some(newest) = newest.filter(|&newest| rows.is_empty() || newest <= head.version) else {
            return Err(Error::new(ErrorCode::StoreFailed, "The store gave rows out of version order."));
        };
        if reading.generation != self.generation {
            return Ok(false);
        }
        let replaced = head.version < reading.since;
        let is_behind = head.swept > self.version || self.coverage.is_loading();
        let missed_deletions = head.swept > self.head.swept && self.exists() && is_behind;
        if replaced || missed_deletions {
            self.clear();
            return Ok(false);
        }
        // It may have passed over a part that another reading has brought since.
        if reading.loaded != self.coverage.loaded() && head.version > self.version {
            return Ok(false);
        }

        if head.version >= self.head.version {
            self.adopt(head);
        }
        let is_last = rows.is_empty() || (is_selection && rows.len() < reading.limit as usize);
        let reached = if is_last { head.version } else { newest };
        for row in rows {
            let part = reading.parts.iter().find(|part| row.key.starts_with(part.as_str()));
            let is_new_to_part =
                part.and_then(|it| self.coverage.reached(it)).is_some_and(|it| row.version > it);
            let is_bulk = row.key.starts_with(MEMORIES) || row.key.starts_with(SEGMENTS);
            if row.key.starts_with(SEGMENTS)
                && row.value.is_some()
                && !self.segment_keys.iter().any(|key| key == row.key)
            {
                self.segment_keys.push(row.key.to_owned());
            }
            if let Some(arriving) = self.arriving.as_mut().filter(|_| is_bulk && is_new_to_part) {
                let (key, value) = (row.key.to_owned(), row.value.map(str::to_owned));
                arriving.push(Row { key, version: row.version, value });
            } else if !row.key.starts_with(SEGMENTS) {
                // A slow read may repeat what a faster one has applied.
                let is_new =
                    if self.coverage.has(row.key) { row.version > self.version } else { is_new_to_part };
                if is_new {
                    self.apply_row(row.key, row.version, row.value);
                }
            }
        }
        self.version = self.version.max(reached);
        reading.parts.iter().for_each(|part| self.coverage.advance(part, reached));
        if self.version < self.head.version {
            return Ok(false);
        }
        self.finish_parts(&reading.parts);
        Ok(true)
    }

    fn finish_parts(&mut self, parts: &[String]) {
        self.coverage.is_begun = true;
        if !self.exists() {
            self.coverage.take_everything();
        }
        for part in parts {
            if self.coverage.reached(part) != Some(self.version) || part == SEGMENTS {
                continue;
            }
            if part == MEMORIES {
                self.coverage.abandon(SEGMENTS);
                if self.arriving.take().is_some_and(|rows| !self.open_index(&rows)) {
                    self.coverage.begin(MEMORIES, 0);
                    continue;
                }
            }
            self.coverage.finish(part);
        }
    }
}
