//! A turn's writes wait here until the store has them. Each can be admitted twice without harm.

use std::rc::Rc;

use carryover_model::{Error, ErrorCode, Result, SpanName};

use super::{admit, keep};
use crate::runtime::Op;
use crate::storage::{Advised, CachedScope, Draft, Queued, Record, StoredJob, Turn};

/// The most writes that one scope holds back while its store is down.
const MOST_QUEUED: usize = 1000;

impl CachedScope {
    /// Queues a write, in place of any earlier version of the same turn.
    pub fn queue(&self, op: &Op, queued: Queued) {
        let mut pending = self.pending.borrow_mut();
        if let Record::Turn(new) = &queued.record {
            pending.retain(|other| !matches!(&other.record, Record::Turn(old) if old.id == new.id));
        }
        if pending.len() >= MOST_QUEUED {
            // A lost turn costs a prompt cache, and a lost memory a fact.
            let oldest_turn = pending.iter().position(|other| matches!(other.record, Record::Turn(_)));
            pending.remove(oldest_turn.unwrap_or(0));
            op.report(Error::new(
                ErrorCode::StoreFailed,
                "Too many writes are waiting for the store; one was dropped.",
            ));
        }
        pending.push(Rc::new(queued));
    }

    pub fn queue_turn(&self, op: &Op, turn: Turn) {
        let since = self.state().moment(op.now());
        self.queue(op, Queued { record: Record::Turn(Rc::new(turn)), since, answers: None });
    }

    /// Saves the pending. Explicit operations do this first, so that they see and reach what turns have written.
    pub async fn settle(&self, op: &Op) -> Result<()> {
        if self.pending.borrow().is_empty() {
            return Ok(());
        }
        let saving = self.transact(op, |draft| {
            let saved = self.pending.borrow().clone();
            let written: Vec<String> =
                saved.iter().filter_map(|queued| admit_queued(draft, queued)).collect();
            Ok((saved, written))
        });
        let (saved, written) = saving.await?;
        let waiting = self.pending.borrow().len();
        self.pending.borrow_mut().retain(|queued| !saved.iter().any(|other| Rc::ptr_eq(other, queued)));
        if !written.is_empty() && self.pending.borrow().len() < waiting {
            op.trace(SpanName::Write, &self.key, &written);
        }
        Ok(())
    }

    /// Saves the pending, and reads what the store has that the cache lacks.
    pub async fn refresh(&self, op: &Op) -> Result<()> {
        self.settle(op).await?;
        self.load(op).await
    }
}

/// Gives the id of the memory that it wrote, if it wrote one.
fn admit_queued(draft: &mut Draft, Queued { record, since, answers }: &Queued) -> Option<String> {
    let silenced = answers.as_ref().is_some_and(|id| draft.get::<Turn>(id).is_none_or(|turn| !turn.capture));
    match record {
        _ if silenced || draft.state.was_wiped_since(*since) => {}
        Record::Memory(new) if !admit::was_forgotten(draft, new) => {
            return Some(keep(draft, new).memory.id.clone());
        }
        Record::Turn(turn) => {
            let merged = turn.over(draft.get(&turn.id).as_deref(), draft.now, |digest| draft.is_gone(digest));
            draft.put(merged);
        }
        Record::Advised(advised) => drop(draft.put(Advised::clone(advised))),
        Record::Job(half) => StoredJob::admit_half(draft, half),
        _ => {}
    }
    None
}
