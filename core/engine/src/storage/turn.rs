//! What is kept of a turn, so that later requests can repeat it byte for byte.

use std::rc::Rc;

use carryover_model::api::{Context, Placement};
use carryover_model::conversation::{Gap, Position};
use carryover_text::{Digest, Timestamp};
use macro_rules_attribute::apply;

use super::{RETENTION, StoredMemory};
use crate::Stored;

/// A long tool loop is known well enough by its first steps and its last.
const MOST_MARKS: usize = 64;

#[apply(Stored!)]
#[derive(Default)]
pub struct Turn {
    /// Starts with the digest of the conversation up to this turn's user message.
    pub id: String,
    /// Which exchange of its conversation it is.
    pub exchange: u32,
    /// The recorded turn before it.
    pub parent: Option<String>,
    /// Counts the turns that share its prefix, so that the newest is known even within one millisecond.
    pub take: u32,
    pub used_at: Timestamp,
    pub placement: Placement,
    pub block: Option<Block>,
    /// Whether its recall succeeded, even if that found nothing.
    pub recalled: bool,
    /// Whether it had a block that has since been erased.
    pub erased: bool,
    /// The earlier turns whose blocks its request held, each with its exchange.
    pub carried: Vec<(u32, String)>,
    /// The thinking that its request left out, and that every later one must leave out too.
    pub gaps: Vec<Gap>,
    /// Fingerprints of its reply.
    pub marks: Vec<Digest>,
    pub finished: bool,
    /// Whether its answer is to be captured.
    pub capture: bool,
}

#[apply(Stored!)]
pub struct Block {
    pub content: String,
    pub tokens: u32,
    pub memory_ids: Vec<String>,
    /// The identity of each memory, which a tombstone would name.
    shown: Vec<Digest>,
    /// When the first of them expires.
    expires_at: Option<Timestamp>,
}

impl Block {
    pub fn of(context: &Context, memories: &[Rc<StoredMemory>]) -> Option<Self> {
        (!memories.is_empty()).then(|| Self {
            content: context.content.clone(),
            tokens: context.estimated_tokens,
            memory_ids: context.memory_ids.clone(),
            shown: memories.iter().map(|stored| stored.identity()).collect(),
            expires_at: memories.iter().filter_map(|stored| stored.memory.expires_at).min(),
        })
    }

    pub fn is_expired(&self, now: Timestamp) -> bool {
        self.expires_at.is_some_and(|at| at <= now)
    }

    pub fn is_intact(&self, now: Timestamp, is_gone: impl Fn(Digest) -> bool) -> bool {
        !self.is_expired(now) && !self.shown.iter().copied().any(is_gone)
    }

    pub fn context(&self) -> Context {
        let (content, memory_ids) = (self.content.clone(), self.memory_ids.clone());
        Context { content, memory_ids, estimated_tokens: self.tokens, dropped: Vec::new() }
    }
}

impl Turn {
    pub fn erased(self) -> Self {
        Self { block: None, erased: true, ..self }
    }

    /// Its block, unless that may no longer be shown.
    pub fn live_block(&self, now: Timestamp) -> Option<&Block> {
        self.block.as_ref().filter(|block| !block.is_expired(now))
    }

    /// Whether its request had a block, be that gone by now or not.
    pub fn had_block(&self) -> bool {
        self.erased || self.block.is_some()
    }

    pub fn is_idle(&self, now: Timestamp) -> bool {
        self.used_at + RETENTION <= now
    }

    pub fn due_at(&self) -> Timestamp {
        let idle_at = self.used_at + RETENTION;
        self.block.as_ref().and_then(|block| block.expires_at).map_or(idle_at, |at| at.min(idle_at))
    }

    pub fn add_marks(&mut self, marks: &[Digest]) {
        for mark in marks {
            if !self.marks.contains(mark) {
                if self.marks.len() == MOST_MARKS {
                    self.marks.remove(MOST_MARKS / 2);
                }
                self.marks.push(*mark);
            }
        }
    }

    /// Leaves out the signed thinking from exchange `from` up to `until`, the end of the request.
    pub fn drop_thinking(&mut self, from: u32, until: Position) {
        self.gaps.retain(|gap| gap.from < from);
        self.gaps.push(Gap { from, until });
    }

    /// This version of the turn, without undoing what has happened to the `stored` one meanwhile.
    pub fn over(&self, stored: Option<&Self>, now: Timestamp, is_gone: impl Fn(Digest) -> bool) -> Self {
        let mut merged = self.clone();
        if let Some(stored) = stored {
            merged.add_marks(&stored.marks);
            merged.finished |= stored.finished;
            merged.capture &= stored.capture;
        }
        if merged.block.as_ref().is_none_or(|block| block.is_intact(now, is_gone)) {
            merged
        } else {
            merged.erased()
        }
    }
}
