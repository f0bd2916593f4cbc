//! Counts what a dry run's requests to forget would withdraw, on a copy of the scope that has no store.

use std::rc::Rc;

use carryover_model::Result;
use carryover_text::Digest;
use rustc_hash::FxHashSet;

use super::reader::{IMPORTED_FROM, Reader};
use crate::runtime::Op;
use crate::storage::{StoredMemory, Withdrawn};
use crate::write::{self, withdraw};

pub async fn withdrawals(op: &Op, Reader { apart, scope, batch, .. }: &Reader<'_>) -> Result<Option<u32>> {
    if batch.forget_requests.is_empty() {
        return Ok(None);
    }
    let (cached, copy) = (op.cached(scope)?, apart.cached(scope)?);
    let reading = cached.transact(op, |draft| {
        let withdrawn: FxHashSet<_> = draft.all::<Withdrawn>().iter().map(|it| it.stored.gist()).collect();
        let mut memories: Vec<_> = draft.state.memories.iter().cloned().collect();
        for memory in &batch.memories {
            let mut new = StoredMemory::from(memory.clone());
            if draft.repeated_by(&new).is_some() {
                new.memory.metadata = None;
            }
            memories.extend((!withdrawn.contains(&new.gist())).then(|| Rc::new(new)));
        }
        Ok(memories)
    });
    let memories = reading.await?;
    let copying = copy.transact(apart, |draft| {
        memories.iter().for_each(|stored| drop(write::keep(draft, stored)));
        Ok(())
    });
    copying.await?;

    let mut marks = FxHashSet::default();
    for message in &batch.forget_requests {
        let Some(request) = carryover_policy::Reader::default().user(&message.content).forget else {
            continue;
        };
        for stored in withdraw::meant_by(apart, &copy, &request, &[], Vec::new()).await?.unwrap_or_default() {
            let memory = &stored.memory;
            let mark = withdraw::done_mark(Digest::of(&[&memory.id]));
            if memory.metadata.as_ref().is_some_and(|it| it.0.contains_key(IMPORTED_FROM))
                && message.at.is_some_and(|asked| memory.at < asked.instant)
                && cached.state().tombstone(mark).is_none()
            {
                marks.insert(mark);
            }
        }
        op.sleep(0).await;
    }
    Ok((!marks.is_empty()).then_some(marks.len() as u32))
}
