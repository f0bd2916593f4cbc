//! A turn's writes wait here until the store has them. Each can be admitted twice without harm.

use std::rc::Rc;

use carryover_model::api::SkipReason;
use carryover_model::store::ScopeKey;
use carryover_model::{Error, ErrorCode, Result, SpanName, json};

use super::{keep, upkeep, was_forgotten, withdraw};
use crate::runtime::Op;
use crate::storage::{
    Advised, Cache, CachedScope, Draft, FinishedJob, Queued, Record, Since, StoredJob, Tombstone, Turn,
    part_of,
};

/// The most writes that one scope holds back while its store is down.
const MOST_QUEUED: usize = 1000;

/// What came of a queued write, where a trace should tell.
enum Admitted {
    Written(String),
    Withdrawn(String),
    Erased,
}

impl CachedScope {
    /// Queues a write, in place of any earlier version of the same turn.
    pub fn queue(&self, op: &Op, record: Record, since: Since) {
        self.push(op, Queued { record, since, is_answer: false });
    }

    pub fn push(&self, op: &Op, queued: Queued) {
        let mut pending = self.pending.borrow_mut();
        if let Record::Turn(new) = &queued.record {
            pending.retain(|other| !matches!(&other.record, Record::Turn(old) if old.id == new.id));
        }
        if pending.len() >= MOST_QUEUED {
            // A lost turn costs a prompt cache, and a lost memory a fact.
            let oldest_turn = pending.iter().position(|other| matches!(other.record, Record::Turn(_)));
            pending.remove(oldest_turn.unwrap_or(0));
            let message = "Too many writes are waiting for the store; one was dropped.";
            op.report(Error::new(ErrorCode::StoreFailed, message));
        }
        pending.push(Rc::new(queued));
        op.cache().note_unsaved(&self.key);
    }

    /// Saves the pending writes. Explicit operations do this first, so that they reach what turns have written.
    pub async fn settle(&self, op: &Op) -> Result<()> {
        let saved = self.pending.borrow().clone();
        if saved.is_empty() {
            return Ok(());
        }
        let parts: Vec<String> = saved.iter().filter_map(|queued| part_for(&queued.record)).collect();
        let is_waiting = |queued: &&Rc<Queued>| self.pending.borrow().iter().any(|it| Rc::ptr_eq(it, queued));
        let saving = |draft: &mut Draft| {
            Ok(saved.iter().filter(is_waiting).filter_map(|queued| admit(draft, queued)).collect::<Vec<_>>())
        };
        let admitted = self.transact_on(op, &parts, saving).await?;
        self.pending.borrow_mut().retain(|queued| !saved.iter().any(|other| Rc::ptr_eq(other, queued)));

        let (mut written, mut withdrawn) = (Vec::new(), Vec::new());
        for outcome in admitted {
            match outcome {
                Admitted::Written(id) => written.push(id),
                Admitted::Withdrawn(id) => withdrawn.push(id),
                Admitted::Erased => {
                    op.emit(SpanName::Skip, Some(&self.key), &[], |it| {
                        it.reason = Some(SkipReason::Forgotten)
                    });
                }
            }
        }
        for (name, ids) in [(SpanName::Write, written), (SpanName::Withdrawal, withdrawn)] {
            if !ids.is_empty() {
                op.trace(name, &self.key, &ids);
            }
        }
        Ok(())
    }

    /// Saves the pending writes, and reads what the store has that the cache lacks.
    pub async fn refresh(&self, op: &Op) -> Result<()> {
        self.settle(op).await?;
        self.load(op).await
    }
}

/// The part of the scope that admitting a record reads.
fn part_for(record: &Record) -> Option<String> {
    match record {
        Record::Turn(turn) => Some(Turn::part(&turn.id)),
        Record::Job(half) => Some(part_of::<FinishedJob>(&half.job.id)),
        _ => None,
    }
}

fn admit(draft: &mut Draft, &Queued { ref record, since, is_answer }: &Queued) -> Option<Admitted> {
    let is_void = draft.state.was_wiped_since(since) || (is_answer && draft.state.was_erased_since(since));
    match record {
        Record::Memory(new) if is_void || was_forgotten(draft, new, since) => return Some(Admitted::Erased),
        Record::Memory(new) => return Some(Admitted::Written(keep(draft, new).memory.id.clone())),
        Record::Job(half) if is_void => {
            // The user's half still waits for an answer, and now gets an empty one.
            if is_answer && !draft.state.was_wiped_since(since) {
                StoredJob::admit_half(draft, &StoredJob { messages: Vec::new(), ..StoredJob::clone(half) });
            }
            return Some(Admitted::Erased);
        }
        _ if is_void => {}
        Record::Turn(turn) if draft.state.was_session_erased_since(turn.outline, since) => {}
        Record::Withdrawn(it) => {
            return withdraw::apply(draft, it, since.version)
                .then(|| Admitted::Withdrawn(it.stored.memory.id.clone()));
        }
        Record::Turn(turn) => {
            let merged = turn.over(draft.get(&turn.id).as_deref(), draft.now, |digest| draft.is_gone(digest));
            draft.put(merged);
        }
        Record::Tombstone(tombstone) => drop(draft.put(Tombstone::clone(tombstone))),
        Record::Advised(advised) => drop(draft.put(Advised::clone(advised))),
        Record::Job(half) => StoredJob::admit_half(draft, half),
        _ => {}
    }
    None
}

/// A queued write, outside any engine: its scope, its row's key and value, and the rest of its [`Queued`].
type Saved = (ScopeKey, String, String, Since, bool);

/// Everything that is queued, for a host to keep where a trap cannot reach it.
pub fn unsaved(cache: &Cache) -> Option<String> {
    let mut all: Vec<Saved> = Vec::new();
    for cached in cache.unsaved() {
        let save = |it: &Rc<Queued>| {
            (cached.key.clone(), it.record.key(), it.record.encode(), it.since, it.is_answer)
        };
        all.extend(cached.pending.borrow().iter().map(save));
    }
    (!all.is_empty()).then(|| json::to_string(&all))
}

/// Queues again what [`unsaved`] gave.
pub fn requeue(op: &Op, unsaved: &str) -> Result<()> {
    let mut scopes: Vec<Rc<CachedScope>> = Vec::new();
    for (scope, key, value, since, is_answer) in json::parse::<Vec<Saved>>(unsaved)? {
        let record =
            Record::decode(&key, &value).ok_or_else(|| Error::invalid("A queued write is damaged."))?;
        let cached = op.cache().scope(&scope);
        cached.holds_jobs.set(cached.holds_jobs.get() || matches!(record, Record::Job(_)));
        cached.push(op, Queued { record, since, is_answer });
        if !scopes.iter().any(|other| other.key == scope) {
            scopes.push(cached);
        }
    }
    scopes.iter().for_each(|cached| upkeep::after_turn(op, cached));
    Ok(())
}
