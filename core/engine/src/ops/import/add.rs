//! Adds a batch to a scope. Whatever the scope has, by id or as a repeat, stays as it is.

use std::rc::Rc;

use carryover_directives::Directive;
use carryover_model::api::{Imported, MemoryKind, MemoryRecord, Message, Scope, Session};
use carryover_model::{Result, SpanName};
use carryover_policy::Reader;
use carryover_text::Digest;
use rustc_hash::FxHashSet;

use super::{Batch, own};
use crate::hooks::{mask_all, mask_memories};
use crate::runtime::Op;
use crate::storage::{CachedScope, Draft, Kept, Since, StoredMemory, Withdrawn, gist, said, session_mark};
use crate::write::{self, Earlier, Start, withdraw};

pub async fn add(op: &Op, scope: &Scope, mut batch: Batch, start: Start, is_dry: bool) -> Result<Imported> {
    let cached = op.cached(scope)?;
    mask_memories(op, batch.memories.iter_mut().collect()).await?;
    mask_all(op, batch.directives.iter_mut().flat_map(Directive::fields_mut).collect()).await?;
    for session in &mut batch.sessions {
        own::screen_session(op, scope, session).await?;
    }
    if batch.origin.is_some() {
        batch.memories.iter_mut().for_each(|memory| memory.expires_at = op.expiry(memory.expires_at));
    }

    cached.settle(op).await?;
    let parts = [Session::key("")];
    let adding = cached.transact_on(op, &parts, |draft| {
        start.unless_wiped(draft.state).map(|since| batch.add_to(draft, since, is_dry))
    });
    let (mut imported, ids) = adding.await?;
    if is_dry {
        return Ok(imported);
    }
    op.trace(SpanName::Import, &cached.key, &ids);
    let withdrawn = carry_out(op, &cached, &batch.forget_requests).await?;
    if !withdrawn.is_empty() {
        op.trace(SpanName::Withdrawal, &cached.key, &withdrawn);
        imported.withdrawn = Some(withdrawn.len() as u32);
    }
    op.later_index(&cached);
    Ok(imported)
}

impl Batch {
    /// Gives the counts, and the ids of the new memories.
    fn add_to(&self, draft: &mut Draft, since: Since, is_dry: bool) -> (Imported, Vec<String>) {
        let (mut imported, mut ids) =
            (Imported { cut_short: self.cut_short, ..Imported::default() }, Vec::new());
        let (is_foreign, taken_back) = (self.origin.is_some(), taken_back(draft, self.origin.is_some()));
        let (state, now) = (draft.state, draft.now);
        let has_erasures = state.was_erased_since(since);
        let is_erased_chat = |id: &str| state.was_chat_erased_since(session_mark(id), since);
        for memory in &self.memories {
            let new = StoredMemory::from(memory.clone());
            let is_known = draft.get::<StoredMemory>(&memory.id).is_some()
                || draft.get::<Withdrawn>(&memory.id).is_some()
                || (has_erasures && write::was_forgotten(draft, &new, since))
                || memory.session_id.as_deref().is_some_and(is_erased_chat)
                || (!taken_back.is_empty() && taken_back.contains(&wording(memory, &memory.text)));
            match draft.repeated_by(&new) {
                Some(old) if is_foreign && !is_dry => add_session(draft, &old.memory, new),
                Some(_) => {}
                None if is_known => {}
                None if is_dry => imported.memories += 1,
                None => {
                    ids.push(write::keep(draft, &new).memory.id.clone());
                    if memory.withdrawn_at.is_some() {
                        withdraw::apply(
                            draft,
                            &Withdrawn { stored: new, is_remote: false },
                            draft.moment().version,
                        );
                    }
                    imported.memories += 1;
                }
            }
        }
        for new in &self.directives {
            if draft.get::<Directive>(&new.id).is_none() {
                imported.directives += 1;
                if !is_dry {
                    draft.put(new.clone());
                }
            }
        }
        for new in &self.sessions {
            let marks = new.messages.iter().map(|message| said(&message.content));
            let is_erased =
                has_erasures && (is_erased_chat(&new.session_id) || state.bars(marks, None, since, now));
            if !is_erased && draft.get::<Session>(&new.session_id).is_none() {
                imported.sessions += 1;
                if !is_dry {
                    draft.put(new.clone());
                }
            }
        }
        let offered = (self.memories.len() + self.directives.len() + self.sessions.len()) as u32;
        imported.unchanged = offered - imported.memories - imported.directives - imported.sessions;
        (imported, ids)
    }
}

fn wording(memory: &MemoryRecord, text: &str) -> Digest {
    Digest::of(&[memory.subject.as_deref().unwrap_or(""), &gist(text).to_string()])
}

/// What the user has withdrawn, which a second run must not restore. A foreign file has no ids by which to know a
/// memory that was revised or merged since, so there the replaced texts count too.
fn taken_back(draft: &Draft, is_foreign: bool) -> FxHashSet<Digest> {
    let (mut wordings, withdrawn) = (FxHashSet::default(), draft.all::<Withdrawn>());
    let revised = draft.state.memories.iter().filter(|it| is_foreign && it.memory.history.is_some());
    for stored in withdrawn.iter().map(|it| &it.stored).chain(revised.map(|it| &**it)) {
        for text in stored.texts() {
            wordings.insert(wording(&stored.memory, text));
        }
    }
    wordings
}

/// Notes that another conversation taught a memory, or taught it later, and leaves the rest of it alone.
fn add_session(draft: &mut Draft, old: &MemoryRecord, mut new: StoredMemory) {
    let session = new.memory.session_id.as_deref();
    if session.is_some() && (!old.sessions().any(|it| it == session) || new.memory.at > old.at) {
        (new.memory.kind, new.memory.metadata, new.memory.expires_at) =
            (MemoryKind::Fact, None, old.expires_at);
        write::keep(draft, &new);
    }
}

/// The imported memories that this message asks to forget, and that were said before it.
pub async fn meant_by(op: &Op, cached: &CachedScope, message: &Message) -> Result<Vec<Rc<StoredMemory>>> {
    let Some(request) = Reader::default().user(&message.content).forget else { return Ok(Vec::new()) };
    let mut meant =
        withdraw::meant_by(op, cached, &request, &Earlier::default(), Vec::new()).await?.unwrap_or_default();
    meant.retain(|stored| {
        stored.memory.is_imported() && message.at.is_some_and(|asked| stored.memory.at < asked.instant)
    });
    Ok(meant)
}

/// An import withdraws each memory once, so that a second run spares one that the user has restored.
pub fn done_mark(stored: &StoredMemory) -> Digest {
    withdraw::done_mark(Digest::of(&[&stored.memory.id]))
}

/// Withdraws what these messages ask to forget, and gives the ids. It takes one commit, since each would write the
/// index again.
async fn carry_out(op: &Op, cached: &CachedScope, messages: &[Message]) -> Result<Vec<String>> {
    let mut meant = Vec::new();
    for message in messages {
        meant.extend(meant_by(op, cached, message).await?);
        op.sleep(0).await;
    }
    if meant.is_empty() {
        return Ok(Vec::new());
    }
    let withdrawing = cached.transact_on(op, &[], |draft| {
        let mut ids = Vec::new();
        for stored in &meant {
            let done = done_mark(stored);
            if !draft.is_gone(done)
                && withdraw::apply(draft, &withdraw::record(op, stored), draft.moment().version)
            {
                write::bury(draft, done, &[]);
                ids.push(stored.memory.id.clone());
            }
        }
        Ok(ids)
    });
    withdrawing.await
}
