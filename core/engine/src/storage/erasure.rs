//! What is left of erased text: enough to know a late write or a resent message, and no text.

use std::rc::Rc;

use carryover_text::time::MINUTE;
use carryover_text::{Digest, Timestamp};
use macro_rules_attribute::apply;
use serde::{Deserialize, Serialize};

use super::{RETENTION, State, StoredMemory};
use crate::Stored;

/// A writer that could not read the store has only its clock to go by, and that may be off.
const CLOCK_SKEW: i64 = 10 * MINUTE;

/// The place of an erasure in a scope's history.
#[apply(Stored!)]
#[derive(Copy)]
pub struct Moment {
    pub version: u64,
    pub at: Timestamp,
}

/// The place in a scope's history at which a write began. No erasure from then on may be undone by it.
#[apply(Stored!)]
#[derive(Copy, Default)]
pub struct Since {
    pub version: u64,
    /// Set if `version` may be stale. An erasure from before this time then still counts as earlier.
    unless_before: Option<Timestamp>,
    /// Whether its message has been sent before, so that every erasure of the same words counts as later.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_resent: bool,
    /// The version at which a conversation with no id began. Nothing in it is a resend of what was erased by then.
    pub opened: Option<u64>,
}

impl Since {
    /// For a write that has just read the store.
    pub fn read(state: &State) -> Self {
        Self { version: state.version, ..Self::default() }
    }

    /// For a write that could not.
    pub fn unread(state: &State, now: Timestamp) -> Self {
        Self { unless_before: Some(now + -CLOCK_SKEW), ..Self::read(state) }
    }

    /// For a write that a client has held since this time.
    pub fn queued_at(at: Timestamp) -> Self {
        Self { unless_before: Some(at + 1), ..Self::default() }
    }

    pub fn resent(self, is_resent: bool) -> Self {
        Self { is_resent: self.is_resent || is_resent, ..self }
    }

    pub fn precedes(self, erasure: Moment) -> bool {
        erasure.version > self.version && self.unless_before.is_none_or(|time| erasure.at >= time)
    }
}

/// A user's message, known by its place in a conversation and its size. It holds nothing of the text.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Outline(Option<Digest>, u32, u32, u32);

impl Outline {
    /// `conversation` is any id of it. The message has `earlier` user messages and this `answer` before it.
    pub fn new(conversation: Option<Digest>, earlier: usize, answer: &str, message: &str) -> Self {
        Self(conversation, earlier as u32, answer.trim().len() as u32, message.trim().len() as u32)
    }

    /// Whether both have the same place in one conversation, where only the later can be sent again.
    pub fn shares_place_with(self, other: Self) -> bool {
        self == other || (self.0.is_some() && (self.0, self.1, self.2) == (other.0, other.1, other.2))
    }

    /// Whether `new` may be the same message again. History moves as its window does, so its place says less.
    fn is_repeated_by(self, new: Self, is_history: bool) -> bool {
        let (Self(conversation, place, answer, size), Self(_, new_place, new_answer, _)) = (self, new);
        let may_open_a_new_chat = conversation.is_none() && new_place == 0;
        let has_slid = conversation.is_some() && answer > 0 && new_place < place;
        (conversation, size) == (new.0, new.3)
            && if is_history {
                answer == new_answer || new_place == 0
            } else {
                answer == new_answer && (place == new_place || has_slid) && !may_open_a_new_chat
            }
    }
}

/// Recognises one text that was erased or withdrawn.
#[apply(Stored!)]
pub struct Tombstone {
    pub of: Digest,
    pub at: Timestamp,
    #[serde(default)]
    pub version: u64,
    /// The messages that it was said in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outlines: Vec<Outline>,
}

/// Stands for a vendor's memory in a tombstone, by its id alone.
pub fn id_mark(id: &str) -> Digest {
    Digest::of(&["id", id])
}

/// Stands for a conversation that was erased, in a tombstone and in the id of each of its turns.
pub fn session_mark(id: &str) -> Digest {
    Digest::of(&["session", id])
}

/// The latest messages of a scope that was wiped. A digest of their text could confirm a guess, so none is kept.
#[apply(Stored!)]
pub struct Wiped {
    pub at: Timestamp,
    pub outlines: Vec<Outline>,
}

/// A memory that is out of use, and can be restored until it is erased.
#[apply(Stored!)]
pub struct Withdrawn {
    pub stored: StoredMemory,
    /// Whether the memory itself lives with a vendor.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_remote: bool,
}

impl Withdrawn {
    pub fn due_at(&self) -> Option<Timestamp> {
        let memory = &self.stored.memory;
        memory.withdrawn_at.map(|at| at + RETENTION).into_iter().chain(memory.expires_at).min()
    }
}

impl Tombstone {
    /// Whether it stands against a write of the same words. Said anew, they are the user's to say.
    pub fn bars(&self, outline: Option<Outline>, since: Since) -> bool {
        let is_repeat = |new| self.outlines.iter().any(|old| old.is_repeated_by(new, false));
        since.precedes(Moment { version: self.version, at: self.at })
            || (since.opened < Some(self.version) && (since.is_resent || outline.is_some_and(is_repeat)))
    }
}

impl State {
    pub fn tombstone(&self, of: Digest) -> Option<Rc<Tombstone>> {
        self.get(&of.to_string())
    }

    pub fn is_gone(&self, digest: Digest) -> bool {
        self.tombstone(digest).is_some()
    }

    pub fn was_wiped_since(&self, since: Since) -> bool {
        self.meta.wiped.is_some_and(|wiped| since.precedes(wiped))
    }

    /// Whether the conversation of a message has been erased since.
    pub fn was_session_erased_since(&self, outline: Option<Outline>, since: Since) -> bool {
        outline.and_then(|it| it.0).is_some_and(|mark| self.was_chat_erased_since(mark, since))
    }

    pub fn was_chat_erased_since(&self, mark: Digest, since: Since) -> bool {
        self.tombstone(mark).is_some_and(|it| since.precedes(Moment { version: it.version, at: it.at }))
    }

    /// Whether anything at all has been erased or withdrawn since.
    pub fn was_erased_since(&self, since: Since) -> bool {
        self.was_wiped_since(since) || self.meta.erased.is_some_and(|erased| since.precedes(erased))
    }

    /// Whether writing a message would undo a wipe, or the erasure of its conversation.
    pub fn wipe_bars(&self, outline: Option<Outline>, since: Since, now: Timestamp) -> bool {
        let wiped = self.get::<Wiped>("").filter(|wiped| now < wiped.at + RETENTION);
        let wiped = wiped.filter(|_| self.meta.wiped.is_none_or(|it| since.opened < Some(it.version)));
        self.was_wiped_since(since)
            || self.was_session_erased_since(outline, since)
            || wiped.zip(outline).is_some_and(|(wiped, new)| {
                wiped.outlines.iter().any(|old| old.is_repeated_by(new, since.is_resent))
            })
    }

    /// Whether writing a message or a memory with these marks would undo any erasure.
    pub fn bars(
        &self,
        marks: impl IntoIterator<Item = Digest>,
        outline: Option<Outline>,
        since: Since,
        now: Timestamp,
    ) -> bool {
        self.wipe_bars(outline, since, now)
            || marks.into_iter().filter_map(|mark| self.tombstone(mark)).any(|it| it.bars(outline, since))
    }
}
