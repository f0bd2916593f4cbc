//! What some messages should change, and its admission to a draft.

use std::rc::Rc;

use carryover_model::api::{Captured, MemoryRecord, Revision, SkipReason, Skipped};
use carryover_text::Digest;

use super::{Changes, keep, revise, was_forgotten, withdraw};
use crate::storage::{Draft, Outline, Since, StoredMemory, Tombstone, Withdrawn};

/// The subject of what the assistant said.
pub const ASSISTANT: &str = "Assistant";

#[derive(Default)]
pub struct Distilled {
    pub proposals: Vec<Proposal>,
    pub withdrawals: Vec<Withdrawn>,
    /// The requests that those carry out.
    pub done: Vec<Tombstone>,
    pub skipped: Vec<Skipped>,
    pub since: Since,
    /// A vendor is proposed whole messages. These are the statements in them.
    pub told: Vec<Proposal>,
    /// What a vendor made of the proposals.
    pub delivered: Vec<MemoryRecord>,
    /// The user's messages that it was sent.
    pub sent: Vec<(Digest, Option<Outline>)>,
}

pub struct Proposal {
    /// The place of the message that it comes from.
    pub index: u32,
    pub stored: StoredMemory,
    pub since: Since,
    /// The id of the memory that it replaces, and what else changes besides the text.
    pub supersedes: Option<(String, Changes)>,
}

impl Distilled {
    pub fn skip(&mut self, index: u32, reason: SkipReason) {
        self.skipped.push(Skipped { index, reason });
    }

    /// Makes the withdrawals, and then writes the proposals that nothing has erased in the meantime.
    pub fn admit(&self, draft: &mut Draft) -> Captured {
        let (memories, skipped) = (self.delivered.clone(), self.skipped.clone());
        let mut captured = Captured { memories, skipped, withdrawn: None };
        if !draft.state.was_wiped_since(self.since) {
            super::sent::note_sent(draft, &self.sent, &self.delivered);
            for withdrawn in &self.withdrawals {
                if withdraw::apply(draft, withdrawn, self.since.version) {
                    captured.withdrawn.get_or_insert_default().push(withdrawn.stored.memory.id.clone());
                }
            }
            self.done.iter().for_each(|done| drop(draft.put(done.clone())));
        }
        for proposal in &self.proposals {
            match proposal.admit(draft) {
                Some(kept) => captured.memories.push(kept.view()),
                None => {
                    captured.skipped.push(Skipped { index: proposal.index, reason: SkipReason::Forgotten })
                }
            }
        }
        captured
    }
}

impl Proposal {
    fn admit(&self, draft: &mut Draft) -> Option<Rc<StoredMemory>> {
        let new = &self.stored;
        if was_forgotten(draft, new, self.since) {
            return None;
        }
        let Some((id, changes)) = &self.supersedes else { return Some(keep(draft, new)) };
        let old = draft.get::<StoredMemory>(id)?;
        // A job or a backfill may bring a statement that is older than the one it would replace.
        if old.memory.at > new.memory.at {
            return Some(keep(draft, new));
        }
        let reason = "superseded by `extract`".to_owned();
        let revision = Revision { at: draft.now, reason, evidence: None, previous_text: None };
        let mut old = Rc::unwrap_or_clone(old);
        if old.memory.text == new.memory.text {
            old.add_teachers(new, true);
        } else {
            old.hand_over_to(new);
        }
        Some(revise(draft, &old, &Changes { text: Some((new.clone(), revision)), ..changes.clone() }))
    }
}
