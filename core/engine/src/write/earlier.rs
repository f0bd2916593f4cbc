//! The user's messages before a request to forget, which may point at one of them.

use carryover_text::{Digest, secrets};

use crate::hearing::Hearing;
use crate::storage::{StoredMemory, said};

/// A request reaches the first message and this many of the last. With a vendor, each costs a read.
const REACH: usize = 20;

#[derive(Default)]
pub struct Earlier {
    /// In order, each with the digests that its memories may have for it.
    messages: Vec<Vec<Digest>>,
    /// Whether the conversation began before the first of them.
    pub is_midway: bool,
}

impl Earlier {
    /// The messages before the user's half. `recorded` has the digests that a message's own turn gave it.
    pub fn of(hearing: &Hearing, recorded: impl Fn(usize) -> Vec<Digest>) -> Self {
        let count = hearing.half.first().map_or(0, |first| first.exchange);
        let exchanges = hearing.conversation.exchanges.iter().take(count).enumerate();
        let messages = exchanges.map(|(place, exchange)| {
            let digest = is_within_reach(place, count).then(|| said(&secrets::mask(&exchange.said)));
            recorded(place).into_iter().filter(|&it| Some(it) != digest).chain(digest).collect()
        });
        Self { messages: messages.collect(), is_midway: false }
    }

    pub fn push(&mut self, message: Digest) {
        self.messages.push(vec![message]);
    }

    pub(super) fn within_reach(&self) -> Vec<Digest> {
        let messages = self.messages.iter().enumerate();
        let reached = messages.filter(|(place, _)| is_within_reach(*place, self.messages.len()));
        reached.flat_map(|(_, digests)| digests).copied().collect()
    }

    /// The place of the last message that taught a memory. Only the conversation's very first has 0.
    pub(super) fn place_of(&self, stored: &StoredMemory) -> Option<usize> {
        Some(self.messages.iter().rposition(|it| taught(it, stored))? + usize::from(self.is_midway))
    }

    pub(super) fn has_just_said(&self, stored: &StoredMemory) -> bool {
        self.messages.last().is_some_and(|it| taught(it, stored))
    }
}

fn is_within_reach(place: usize, count: usize) -> bool {
    place == 0 || place + REACH >= count
}

fn taught(message: &[Digest], stored: &StoredMemory) -> bool {
    stored.sources.iter().any(|source| message.contains(source))
}
