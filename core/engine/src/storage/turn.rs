//! What is kept of a turn, so that later requests can repeat it byte for byte.

use carryover_model::api::Placement;
use carryover_model::conversation::{Gap, Position};
use carryover_policy::Setting;
use carryover_text::{Digest, Timestamp};
use macro_rules_attribute::apply;

use super::{Block, Outcome, Outline, RETENTION, Since};
use crate::Stored;

/// A long tool loop is known well enough by its first steps and its last.
const MOST_MARKS: usize = 64;

#[apply(Stored!)]
#[derive(Default)]
pub struct Turn {
    /// Its [thread](Self::thread), the digest of the conversation up to its user message, and a part of its own.
    /// Format 1 has no thread.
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
    /// Whether its block shares a string with the user's text. Otherwise it is a part of its own, as all of format 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_joined: bool,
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
    /// Whether it is to be captured.
    pub capture: bool,
    /// Whether its answer is too. One to fiction, to others' words or to a request to forget may well repeat them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps_answer: bool,
    /// When it began. Whatever it writes, however late, counts from then.
    pub since: Option<Since>,
    /// What the write policy carries on to the next message, such as that a role-play has begun.
    #[serde(default, skip_serializing_if = "is_default")]
    pub setting: Setting,
    /// The digest of the conversation before its user message, which an edit of that message shares.
    pub stem: Option<Digest>,
    /// Its user's messages, as the memories that came from them know them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub said: Vec<Digest>,
    pub outline: Option<Outline>,
    /// Whether its message is an edit of an earlier turn's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_edit: bool,
    pub outcome: Option<Outcome>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Turn {
    /// The keys of all the turns that have a thread. No digest starts with its last letter.
    pub const THREADS: &str = "turn/t";

    /// What the ids of one conversation's turns start with, so that they can be read without any other's.
    pub fn thread(conversation: Digest) -> String {
        format!("t{conversation}-")
    }

    pub fn thread_of_session(session_id: &str) -> String {
        Self::thread(super::session_mark(session_id))
    }

    /// The part of the scope that holds the turn with this id, and the rest of its thread.
    pub fn part(id: &str) -> String {
        super::part_of::<Self>(id.split_inclusive('-').next().unwrap_or(id))
    }

    pub fn erased(self) -> Self {
        Self { block: None, erased: true, ..self }
    }

    /// Whether its request had a block, be that gone by now or not.
    pub fn had_block(&self) -> bool {
        self.erased || self.block.is_some()
    }

    /// What the next turn carries: the earlier blocks, and this turn's own.
    pub fn carried_on(&self) -> Vec<(u32, String)> {
        let is_carried = self.placement == Placement::User && self.had_block();
        self.carried.iter().cloned().chain(is_carried.then(|| (self.exchange, self.id.clone()))).collect()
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
