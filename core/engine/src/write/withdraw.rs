//! Takes memories out of use, and brings them back. Nothing is erased on a guess, so a guess withdraws.

use std::rc::Rc;

use carryover_model::Result;
use carryover_model::api::{MemoryRecord, RecallRequest};
use carryover_policy::{ForgetRequest, Pick, Suspect};
use carryover_text::{Digest, Timestamp};

use super::earlier::Earlier;
use super::scrub::Eraser;
use super::{bury_memory, keep, unbury};
use crate::recall;
use crate::runtime::Op;
use crate::storage::{
    CachedScope, Draft, Moment, Outcome, Outline, Since, StoredMemory, Tombstone, Withdrawn,
};

const MOST_SUSPECTS: usize = 20;
/// How many of the latest rows are searched for what the user has just said.
const RECENT_ROWS: u64 = 200;

/// The memories that a request in chat means, from those of a loaded scope and the `unsaved` ones.
pub async fn meant_by(
    op: &Op,
    cached: &CachedScope,
    request: &ForgetRequest,
    earlier: &Earlier,
    unsaved: Vec<Rc<StoredMemory>>,
) -> Result<Result<Vec<Rc<StoredMemory>>, Outcome>> {
    let search = RecallRequest { query: request.topic().to_owned(), ..RecallRequest::default() };
    let messages = earlier.within_reach();
    let mirror = op.home().mirror(op, cached, &messages).await?;
    let cached = mirror.as_ref().unwrap_or(cached);
    let found = recall::answers(op, cached, &search, MOST_SUSPECTS).await;
    let state = cached.state();
    let recent = taught_by(cached, &messages, state.version.saturating_sub(RECENT_ROWS));
    let mut suspects: Vec<Rc<StoredMemory>> = Vec::new();
    for stored in
        found.into_iter().map(|it| it.stored).chain(recent).chain(unsaved).chain(state.memories.profiles())
    {
        let is_in_use = !stored.is_expired(op.now()) && !cached.withdraws(&stored.memory.id);
        if is_in_use && !suspects.iter().any(|other| other.memory.id == stored.memory.id) {
            suspects.push(stored);
        }
    }

    let vector = |text: &str| state.memories.table()?.vector(text);
    let topic = vector(request.topic());
    let described = suspects.iter().map(|stored| Suspect {
        text: &stored.memory.text,
        facet: stored.appraisal().facet,
        closeness: topic.and_then(|topic| Some(topic.cosine(&vector(&stored.memory.text)?))),
        just_said: earlier.has_just_said(stored),
        place: earlier.place_of(stored),
    });
    Ok(match request.pick(&described.collect::<Vec<_>>()) {
        Pick::These(places) => {
            Ok(with_echoes(cached, places.into_iter().filter_map(|at| suspects.get(at).cloned()).collect()))
        }
        Pick::Unclear => Err(Outcome::Unclear),
        Pick::Nothing => Err(Outcome::NothingMatched),
    })
}

/// The memories that came from these messages, among those that are queued or were written after `version`.
pub fn taught_by(cached: &CachedScope, messages: &[Digest], version: u64) -> Vec<Rc<StoredMemory>> {
    let mut memories = cached.state().memories.with_versions(version + 1..);
    memories.append(&mut cached.queued_memories());
    memories.retain(|stored| stored.sources.iter().any(|source| messages.contains(source)));
    memories
}

/// These memories, and every other that holds their words.
pub fn with_echoes(cached: &CachedScope, meant: Vec<Rc<StoredMemory>>) -> Vec<Rc<StoredMemory>> {
    let (state, queued) = (cached.state(), cached.queued_memories());
    let erasers: Vec<_> = meant.iter().map(|stored| Eraser::of(stored, &state.memories)).collect();
    let is_echo = |other: &&Rc<StoredMemory>| {
        erasers.iter().any(|eraser| eraser.is_repeated_in(other))
            && !meant.iter().any(|stored| stored.memory.id == other.memory.id)
    };
    meant.iter().chain(state.memories.iter().chain(&queued).filter(is_echo)).cloned().collect()
}

/// The record that withdraws a memory.
pub fn record(op: &Op, stored: &StoredMemory) -> Withdrawn {
    let memory = MemoryRecord { withdrawn_at: Some(op.now()), ..stored.memory.clone() };
    Withdrawn {
        stored: StoredMemory { memory, embedding: None, ..stored.clone() },
        is_remote: op.home().extracts(),
    }
}

/// Withdraws a memory as of `version`, and tells whether it was still in use. Whatever is said later may restore it.
pub fn apply(draft: &mut Draft, withdrawn: &Withdrawn, version: u64) -> bool {
    let Withdrawn { stored: meant, is_remote } = withdrawn;
    let current = draft.get::<StoredMemory>(&meant.memory.id).or_else(|| draft.repeated_by(meant));
    let Some(mut stored) = current.map(Rc::unwrap_or_clone).or_else(|| is_remote.then(|| meant.clone()))
    else {
        return false;
    };
    (stored.embedding, stored.memory.withdrawn_at) = (None, meant.memory.withdrawn_at);
    draft.delete::<StoredMemory>(&stored.memory.id);
    bury_memory(draft, &stored, Moment { version, at: draft.now });
    draft.put(Withdrawn { stored, is_remote: *is_remote });
    true
}

/// Puts a memory back in use.
pub fn restore(draft: &mut Draft, withdrawn: &Withdrawn) -> Rc<StoredMemory> {
    let mut stored = withdrawn.stored.clone();
    stored.memory.withdrawn_at = None;
    // It comes back later in the write order, where a cursor from before would not look.
    stored.move_to(stored.place());
    draft.delete::<Withdrawn>(&stored.memory.id);
    stored.sources.iter().for_each(|source| draft.delete::<Tombstone>(&source.to_string()));
    unbury(draft, &stored);
    if withdrawn.is_remote { Rc::new(stored) } else { keep(draft, &stored) }
}

/// The memories that were withdrawn with this one, for holding its words.
pub fn withdrawn_with(draft: &Draft, Withdrawn { stored, .. }: &Withdrawn) -> Vec<Rc<Withdrawn>> {
    let (eraser, mut all) = (Eraser::of(stored, &draft.state.memories), draft.all::<Withdrawn>());
    all.retain(|it| {
        it.stored.memory.withdrawn_at == stored.memory.withdrawn_at && eraser.is_repeated_in(&it.stored)
    });
    all
}

/// Restores the memory that `new` says again, in whatever case or punctuation.
pub(super) fn restore_repeated(draft: &mut Draft, new: &StoredMemory) -> Option<Rc<StoredMemory>> {
    let gist = draft.has_any::<Withdrawn>().then(|| new.gist()).filter(|&gist| draft.is_gone(gist))?;
    let is_same = |old: &StoredMemory| old.memory.subject == new.memory.subject && old.gist() == gist;
    let withdrawn = draft.all::<Withdrawn>().into_iter().find(|it| is_same(&it.stored))?;
    Some(restore(draft, &withdrawn))
}

/// Recognises a request that has been carried out. Resent, it must not take what the user has said since.
pub fn done_mark(request: Digest) -> Digest {
    Digest::of(&["asked", &request.to_string()])
}

pub fn done(request: Digest, outline: Option<Outline>, since: Since, at: Timestamp) -> Tombstone {
    // It stands against the request's own turn too, whose job may come to it again.
    Tombstone {
        of: done_mark(request),
        at,
        version: since.version + 1,
        outlines: outline.into_iter().collect(),
    }
}
