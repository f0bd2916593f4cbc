//! A turn's writes wait here until the store has them. Each can be admitted twice without harm.

use std::rc::Rc;

use super::{StoredJob, admit, keep};
use crate::lean::{List, Listed};
use crate::runtime::Op;
use crate::storage::{Advised, Draft, Kept, Queued, Record, Shelf, StoredMemory};
use crate::turn::Turn;
use crate::{Error, ErrorCode, Result, SpanName};

/// The most writes that one scope holds back while its store is down.
const MOST_QUEUED: usize = 1000;

impl Shelf {
    /// Queues a write, in place of any earlier version of the same turn.
    pub fn queue(&self, op: &Op, queued: Queued) {
        let mut outbox = self.outbox.borrow_mut();
        if let Record::Turn(new) = &queued.record {
            outbox.keep(|other| !matches!(&other.record, Record::Turn(old) if old.id == new.id));
        }
        if outbox.len() >= MOST_QUEUED {
            // A lost turn costs a prompt cache, and a lost memory a fact.
            let oldest_turn = outbox.iter().position(|other| matches!(other.record, Record::Turn(_)));
            outbox.remove(oldest_turn.unwrap_or(0));
            op.report(Error::new(
                ErrorCode::StoreFailed,
                "Too many writes are waiting for the store; one was dropped.",
            ));
        }
        outbox.push(Rc::new(queued));
    }

    pub fn queue_turn(&self, op: &Op, turn: Turn) {
        let since = self.state().moment(op.now());
        self.queue(op, Queued { record: Record::Turn(Rc::new(turn)), since, answers: None });
    }

    /// A place in the write order after everything stored or queued.
    pub fn next_queued_order(&self) -> u64 {
        self.state().next_order + self.outbox.borrow().len() as u64
    }

    pub fn has_held_jobs(&self) -> bool {
        self.state
            .borrow()
            .starting_with::<StoredJob>("")
            .iter()
            .chain(&self.queued())
            .any(|stored| stored.held)
    }

    pub fn queued_memories(&self) -> Vec<Rc<StoredMemory>> {
        let state = self.state();
        let mut memories = self.queued::<StoredMemory>();
        memories.keep(|stored| !stored.marks().any(|digest| state.is_gone(digest)));
        memories
    }

    /// The turns whose id starts with `prefix`, as they will be once the outbox is saved.
    pub fn turns(&self, op: &Op, prefix: &str) -> Vec<Rc<Turn>> {
        let state = self.state();
        let mut turns = state.starting_with::<Turn>(prefix);
        for queued in self.queued::<Turn>().into_iter().filter(|turn| turn.id.starts_with(prefix)) {
            let stored = turns.iter().position(|turn| turn.id == queued.id).map(|at| turns.remove(at));
            turns.push(Rc::new(queued.over(stored.as_deref(), op.now(), &|digest| state.is_gone(digest))));
        }
        turns
    }

    /// Saves the outbox. Explicit operations do this first, so that they see and reach what turns have written.
    pub async fn settle(&self, op: &Op) -> Result<()> {
        if self.outbox.borrow().is_empty() {
            return Ok(());
        }
        let saving = self.transact(op, |draft| {
            let saved = self.outbox.borrow().clone();
            let written: Vec<String> = saved.iter().filter_map(|queued| admit_queued(draft, queued)).list();
            Ok((saved, written))
        });
        let (saved, written) = saving.await?;
        let waiting = self.outbox.borrow().len();
        self.outbox.borrow_mut().keep(|queued| !saved.iter().any(|other| Rc::ptr_eq(other, queued)));
        if !written.is_empty() && self.outbox.borrow().len() < waiting {
            op.trace(SpanName::Write, &self.key, &written);
        }
        Ok(())
    }

    /// Saves the outbox, and reads what the store has that the cache lacks.
    pub async fn refresh(&self, op: &Op) -> Result<()> {
        self.settle(op).await?;
        self.load(op).await
    }

    pub fn queued<T: Kept>(&self) -> Vec<Rc<T>> {
        let (state, outbox) = (self.state(), self.outbox.borrow());
        let standing = outbox.iter().filter(|queued| !state.was_wiped_since(queued.since));
        standing.filter_map(|queued| T::from_record(queued.record.clone())).list()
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
            let merged =
                turn.over(draft.get(&turn.id).as_deref(), draft.now, &|digest| draft.is_gone(digest));
            draft.put(merged);
        }
        Record::Advised(advised) => drop(draft.put(Advised::clone(advised))),
        Record::Job(half) => StoredJob::admit_half(draft, half),
        _ => {}
    }
    None
}
