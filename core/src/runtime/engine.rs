//! Holds the running tasks, and steps them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::{Context, Waker};

use macro_rules_attribute::apply;

use super::op::{Flow, Instance};
use super::{Effect, Op, Reply, Span};
use crate::api::{Config, Request, Response};
use crate::lean::List;
use crate::storage::Cache;
use crate::time::MINUTE;
use crate::{Error, ErrorCode, Result, Timestamp, Wire};

/// Names one running operation.
pub type TaskId = u32;

/// A host may drop a task without a word, as Workers does when a request is cancelled.
const ABANDONED_AFTER: i64 = 5 * MINUTE;

/// What a driver must do next.
#[derive(Debug, crate::json::ToJson)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub task: TaskId,
    pub notices: Vec<Notice>,
    /// The caller's answer, in exactly one step. Whatever follows it is background work.
    pub result: Option<Result<Response, Error>>,
    /// To perform, and then to answer through [`Engine::resume`]. The task is over when there is none.
    pub effect: Option<Effect>,
    /// How long the effect may take before the reply is [`Reply::TimedOut`].
    pub timeout_ms: u32,
}

/// Something for the host's `onError` or `traceSink`.
#[apply(Wire!)]
pub enum Notice {
    Error(Error),
    Span(Span),
}

struct Task {
    id: TaskId,
    op: Op,
    flow: Flow,
    abandoned_at: Timestamp,
}

/// Carryover's whole state: its settings, a cache of scopes, and the operations under way.
pub struct Engine {
    instance: Rc<Instance>,
    tasks: Vec<Task>,
    last_task: TaskId,
}

impl Engine {
    /// Ids come from `seed`, so engines that share a store need different ones.
    pub fn new(config: Config, seed: u64) -> Result<Self> {
        config.check()?;
        let cache = Cache::new(config.cache_bytes());
        let rng = RefCell::new(fastrand::Rng::with_seed(seed));
        let instance =
            Instance { config, cache, rng, backend_pause: Cell::default(), outbox: Default::default() };
        Ok(Self { instance: Rc::new(instance), tasks: Vec::new(), last_task: 0 })
    }

    /// Runs a new operation as far as its first effect.
    pub fn start(&mut self, now: Timestamp, request: Request) -> Step {
        self.tasks.keep(|task| task.abandoned_at > now);
        self.last_task = self.last_task.wrapping_add(1);
        let op = Op::new(Rc::clone(&self.instance), now);
        if self.last_task == 1 && self.is_only_copy() {
            let message =
                "With a backend and no store, replay records and jobs last only as long as this instance.";
            op.report(Error::new(ErrorCode::NoStore, message));
        }
        let flow = Box::pin(op.clone().run(request));
        self.step(self.last_task, op, flow)
    }

    /// Runs a task on, to its next effect.
    pub fn resume(&mut self, now: Timestamp, task: TaskId, reply: Reply) -> Step {
        let Some(place) = self.tasks.iter().rposition(|other| other.id == task) else {
            return Step::failed(Error::new(ErrorCode::Timeout, "The operation was given up as abandoned."));
        };
        let Task { op, flow, .. } = self.tasks.swap_remove(place);
        op.deliver(now, reply);
        self.step(task, op, flow)
    }

    /// Keeps a task until it is resumed, however long that takes. For a driver that puts work off.
    pub fn hold(&mut self, task: TaskId) {
        if let Some(task) = self.tasks.iter_mut().find(|other| other.id == task) {
            task.abandoned_at = Timestamp(i64::MAX);
        }
    }

    /// The bytes that cached scopes take.
    pub fn cached_bytes(&self) -> u64 {
        self.instance.cache.bytes()
    }

    /// Whether dropping the engine would lose nothing but its cache.
    pub fn is_idle(&self) -> bool {
        self.tasks.is_empty() && self.instance.cache.unsaved().is_empty() && self.instance.outbox.is_empty()
    }

    /// Whether no store backs the cache, so that dropping even an idle engine would break replay.
    pub fn is_only_copy(&self) -> bool {
        self.instance.config.is_per_instance()
    }

    fn step(&mut self, task: TaskId, op: Op, mut flow: Flow) -> Step {
        // A flow only ever waits for its one effect, so there is nothing to wake.
        let running = flow.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending();
        let mut step = op.take_step(task);
        if running {
            let abandoned_at = op.now() + i64::from(step.timeout_ms) + ABANDONED_AFTER;
            self.tasks.push(Task { id: task, op, flow, abandoned_at });
        } else {
            drop(flow);
            if let lost @ 1.. = self.instance.cache.trim() {
                let message =
                    format!("{lost} writes that the store had not taken no longer fit `cacheBytes`.");
                step.notices.push(Notice::Error(Error::new(ErrorCode::StoreFailed, &message)));
            }
        }
        step
    }
}

impl Step {
    /// The only step of an operation that could not start.
    pub fn failed(error: Error) -> Self {
        Self { task: 0, notices: Vec::new(), result: Some(Err(error)), effect: None, timeout_ms: 0 }
    }
}
