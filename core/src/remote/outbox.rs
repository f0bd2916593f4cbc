//! What turns owe the server. A write stays here until the server has acknowledged or refused it.

use std::cell::RefCell;
use std::rc::Rc;

use super::{post, reply};
use crate::lean::List;
use crate::runtime::Op;
use crate::storage::{Lease, ScopeKey};
use crate::{Error, ErrorCode, Result};

const MOST_WRITES: usize = 10_000;
/// What a turn takes on besides its own, within what a platform allows after a response.
const WRITES_PER_TURN: usize = 5;
/// One write may fail by itself. After this many, it is the server.
const MOST_FAILURES: usize = 3;

/// Oldest first, except that a write that fails goes to the end.
#[derive(Default)]
pub struct Outbox(RefCell<Vec<Rc<Owed>>>);

/// A request that is safe to repeat.
struct Owed {
    scope: ScopeKey,
    operation: &'static str,
    body: String,
    /// The same for each retry of one model call.
    identity: String,
    sending: Lease,
}

impl Outbox {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub(super) fn discard(&self, is_erased: &dyn Fn(&ScopeKey) -> bool) {
        self.0.borrow_mut().keep(|owed| !is_erased(&owed.scope));
    }

    fn remove(&self, owed: &Rc<Owed>) -> Option<Rc<Owed>> {
        let mut all = self.0.borrow_mut();
        let place = all.iter().position(|other| Rc::ptr_eq(other, owed))?;
        Some(all.remove(place))
    }

    fn holds(&self, owed: &Rc<Owed>) -> bool {
        self.0.borrow().iter().any(|other| Rc::ptr_eq(other, owed))
    }

    fn all(&self) -> Vec<Rc<Owed>> {
        self.0.borrow().clone()
    }
}

/// Queues a write, and sends it once the caller has its answer.
pub fn owe(op: &Op, scope: ScopeKey, operation: &'static str, body: String, identity: String) {
    let mut all = op.outbox().0.borrow_mut();
    if all.iter().any(|other| other.identity == identity && other.scope == scope) {
        return;
    }
    let owed = Rc::new(Owed { scope, operation, body, identity, sending: Lease::default() });
    all.push(Rc::clone(&owed));
    let mut bytes: u64 = all.iter().map(|owed| owed.body.len() as u64).sum();
    while all.len() > MOST_WRITES || (all.len() > 1 && bytes > op.config().cache_bytes()) {
        bytes -= all.remove(0).body.len() as u64;
        op.report(Error::new(
            ErrorCode::BackendFailed,
            "A write that the server had not taken was given up.",
        ));
    }
    op.later(async move |op| {
        send(op, &owed).await?;
        let mut backlog = op.outbox().all();
        backlog.keep(|owed| owed.sending.take(op.now(), 0).is_some());
        backlog.truncate(WRITES_PER_TURN);
        send_all(op, backlog).await
    });
}

/// Sends what some scopes owe, even if another task is sending it, since no task may wait for another.
pub async fn deliver(op: &Op, is_wanted: &dyn Fn(&ScopeKey) -> bool) -> Result<()> {
    let mut wanted = op.outbox().all();
    wanted.keep(|owed| is_wanted(&owed.scope));
    send_all(op, wanted).await
}

pub async fn flush(op: &Op) {
    op.or_report(deliver(op, &|_| true).await);
}

async fn send_all(op: &Op, writes: Vec<Rc<Owed>>) -> Result<()> {
    let (mut outcome, mut failures) = (Ok(()), 0);
    for owed in writes {
        if let Err(error) = send(op, &owed).await {
            failures += 1;
            if failures == MOST_FAILURES || error.code == ErrorCode::Timeout {
                return Err(error);
            }
            outcome = Err(error);
        }
    }
    outcome
}

async fn send(op: &Op, owed: &Rc<Owed>) -> Result<()> {
    if !op.outbox().holds(owed) {
        return Ok(());
    }
    let _lease = owed.sending.take(op.now(), op.time_left());
    let outcome = post(op, owed.operation, owed.body.clone()).await;
    // A garbled success is no acknowledgement.
    let outcome = outcome.and_then(|answer| {
        answer.get("memories").or(answer.get("finished")).map(drop).ok_or_else(reply::wrong_shape)
    });
    let removed = op.outbox().remove(owed);
    match outcome {
        Ok(()) => {}
        Err(error) if reply::is_refusal(error.code) => op.report(error),
        Err(error) => {
            op.outbox().0.borrow_mut().add_all(removed);
            return Err(error);
        }
    }
    Ok(())
}
