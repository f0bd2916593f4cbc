//! What turns owe the server. A write stays here until the server has acknowledged or refused it.

use std::cell::RefCell;
use std::rc::Rc;

use carryover_engine::runtime::Op;
use carryover_engine::storage::Lease;
use carryover_engine::write::upkeep::{RETRY_PAUSES, RETRY_WINDOW};
use carryover_model::api::Capability;
use carryover_model::store::ScopeKey;
use carryover_model::{Error, ErrorCode, Result, json};
use carryover_text::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Reach, Route, Server, reply};

const MOST_WRITES: usize = 10_000;
/// What a turn takes on besides its own, within what a platform allows after a response.
const WRITES_PER_TURN: usize = 5;
/// One write may fail by itself. After this many, it is the server.
const MOST_FAILURES: usize = 3;

#[derive(Default)]
pub struct Outbox {
    /// Oldest first, except that a write that fails goes to the end.
    writes: RefCell<Vec<Rc<Owed>>>,
    retrying: Lease,
}

/// A request that is safe to repeat.
#[derive(Serialize, Deserialize)]
struct Owed {
    scope: ScopeKey,
    operation: String,
    body: String,
    /// The same for each retry of one model call.
    identity: String,
    first_tried: Timestamp,
    #[serde(skip)]
    sending: Lease,
}

impl Outbox {
    pub fn is_empty(&self) -> bool {
        self.writes.borrow().is_empty()
    }

    pub fn unsaved(&self) -> Option<String> {
        (!self.is_empty()).then(|| json::to_string(&self.all()))
    }

    pub(super) fn discard(&self, is_erased: impl Fn(&ScopeKey) -> bool) {
        self.writes.borrow_mut().retain(|owed| !is_erased(&owed.scope));
    }

    fn remove(&self, owed: &Rc<Owed>) -> Option<Rc<Owed>> {
        let mut all = self.writes.borrow_mut();
        let place = all.iter().position(|other| Rc::ptr_eq(other, owed))?;
        Some(all.remove(place))
    }

    fn holds(&self, owed: &Rc<Owed>) -> bool {
        self.writes.borrow().iter().any(|other| Rc::ptr_eq(other, owed))
    }

    /// The writes that no task is sending.
    fn idle(&self, op: &Op) -> Vec<Rc<Owed>> {
        let mut idle = self.all();
        idle.retain(|owed| owed.sending.take(op.now(), 0).is_some());
        idle
    }

    fn all(&self) -> Vec<Rc<Owed>> {
        self.writes.borrow().clone()
    }
}

impl Server {
    /// Queues a write, and sends it once the caller has its answer.
    pub fn owe(&self, op: &Op, scope: ScopeKey, operation: &str, body: String, identity: String) {
        let mut all = self.outbox.writes.borrow_mut();
        if all.iter().any(|other| other.identity == identity && other.scope == scope) {
            return;
        }
        let owed = Rc::new(Owed {
            scope,
            operation: operation.to_owned(),
            body,
            identity,
            first_tried: op.started_at(),
            sending: Lease::default(),
        });
        all.push(Rc::clone(&owed));
        let mut bytes: u64 = all.iter().map(|owed| owed.body.len() as u64).sum();
        while all.len() > MOST_WRITES || (all.len() > 1 && bytes > op.config().cache_bytes()) {
            bytes -= all.remove(0).body.len() as u64;
            op.report(Error::new(
                ErrorCode::BackendFailed,
                "A write that the server had not taken was given up.",
            ));
        }
        let server = self.clone();
        op.later(async move |op| {
            if op.or_report(server.send(op, &owed).await).is_some() {
                op.or_report(server.send_backlog(op).await);
            }
            server.retry(op).await;
            Ok(())
        });
    }

    /// Takes over what [`Outbox::unsaved`] gave.
    pub fn owe_again(&self, op: &Op, unsaved: &str) -> Result<()> {
        self.outbox.writes.borrow_mut().append(&mut json::parse(unsaved)?);
        let server = self.clone();
        op.later(async move |op| {
            server.retry(op).await;
            Ok(())
        });
        Ok(())
    }

    /// Sits out a short outage. Its first failure has been reported, and whatever is left waits for the next turn.
    async fn retry(&self, op: &Op) {
        let until = op.now() + RETRY_WINDOW;
        let lease = self.outbox.retrying.take(op.now(), RETRY_WINDOW);
        for pause in RETRY_PAUSES.into_iter().filter(|_| lease.is_some() && op.has(Capability::Linger)) {
            if self.outbox.idle(op).is_empty() || op.now() >= until || !op.linger(pause).await {
                break;
            }
            while self.send_backlog(op).await.is_ok() && !self.outbox.idle(op).is_empty() && op.now() < until
            {
            }
        }
    }

    async fn send_backlog(&self, op: &Op) -> Result<()> {
        let mut backlog = self.outbox.idle(op);
        backlog.truncate(WRITES_PER_TURN);
        self.send_all(op, backlog).await
    }

    /// Sends what some scopes owe, even if another task is sending it, since no task may wait for another.
    pub async fn send_owed(&self, op: &Op, is_wanted: impl Fn(&ScopeKey) -> bool) -> Result<()> {
        let mut wanted = self.outbox.all();
        wanted.retain(|owed| is_wanted(&owed.scope));
        self.send_all(op, wanted).await
    }

    async fn send_all(&self, op: &Op, writes: Vec<Rc<Owed>>) -> Result<()> {
        let (mut outcome, mut failures) = (Ok(()), 0);
        for owed in writes {
            if let Err(error) = self.send(op, &owed).await {
                failures += 1;
                if failures == MOST_FAILURES || error.code == ErrorCode::Timeout {
                    return Err(error);
                }
                outcome = Err(error);
            }
        }
        outcome
    }

    async fn send(&self, op: &Op, owed: &Rc<Owed>) -> Result<()> {
        if !self.outbox.holds(owed) {
            return Ok(());
        }
        let _lease = owed.sending.take(op.now(), op.time_left());
        let outcome = self
            .post(op, &Route::new(&owed.operation, Reach::Scope), owed.body.clone(), Some(owed.first_tried))
            .await;
        // A garbled success is no acknowledgement.
        let outcome = outcome.and_then(|answer| {
            answer.get("memories").or(answer.get("finished")).map(drop).ok_or_else(reply::wrong_shape)
        });
        let removed = self.outbox.remove(owed);
        match outcome {
            Ok(()) => {}
            Err(error) if reply::is_refusal(error.code) => op.report(error),
            Err(error) => {
                self.outbox.writes.borrow_mut().extend(removed);
                return Err(error);
            }
        }
        Ok(())
    }
}
