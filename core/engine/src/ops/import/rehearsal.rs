//! Counts what a dry run's requests to forget would withdraw, on a copy of the scope that has no store.

use std::rc::Rc;

use carryover_model::Result;
use rustc_hash::FxHashSet;

use super::add::{done_mark, meant_by};
use super::reader::Reader;
use crate::runtime::Op;
use crate::storage::{StoredMemory, Withdrawn};
use crate::write;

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
        let meant = meant_by(apart, &copy, message).await?;
        marks.extend(meant.iter().map(|stored| done_mark(stored)).filter(|&it| !cached.state().is_gone(it)));
        op.sleep(0).await;
    }
    Ok((!marks.is_empty()).then_some(marks.len() as u32))
}
