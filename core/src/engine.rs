//! Holds the running tasks, and steps them.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Waker};

use carryover_engine::runtime::{Instance, Op};
use carryover_meaning::{ENGLISH, Table};
use carryover_model::api::Config;
use carryover_model::{Effect, Error, ErrorCode, Notice, Reply, Result};
use carryover_text::Timestamp;
use carryover_text::time::MINUTE;
use rustc_hash::FxHashMap;

use crate::operations::{Request, Response};

/// Names one running operation.
pub type TaskId = u32;

/// A host may drop a task without a word, as Workers does when a request is cancelled.
const ABANDONED_AFTER: i64 = 5 * MINUTE;

/// What a driver must do next.
#[derive(Debug, serde::Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub task: TaskId,
    pub notices: Vec<Notice>,
    /// The caller's answer, given exactly once. Whatever follows it is background work.
    pub result: Option<Result<Response, Error>>,
    /// To perform, and then to answer through [`Engine::resume`]. The task is over when there is none.
    pub effect: Option<Effect>,
    /// How long the effect may take before the reply is [`Reply::TimedOut`].
    pub timeout_ms: u32,
}

struct Task {
    op: Op,
    flow: Pin<Box<dyn Future<Output = ()>>>,
    /// Where the flow leaves its answer, before it goes on with background work.
    result: Rc<Cell<Option<Result<Response>>>>,
    abandoned_at: Timestamp,
}

/// Carryover's whole state: its settings, a cache of scopes, and the operations under way.
pub struct Engine {
    instance: Rc<Instance>,
    tasks: FxHashMap<TaskId, Task>,
    last_task: TaskId,
}

impl Engine {
    /// Ids come from `seed`, so engines that share a store need different ones.
    pub fn new(config: Config, seed: u64) -> Result<Self> {
        Self::with_table(config, seed, Table::new(ENGLISH))
    }

    /// The same with the given word vectors, or with none. A program that calls only this links no table.
    pub fn with_table(config: Config, seed: u64, table: Option<Table>) -> Result<Self> {
        config.check()?;
        let home = carryover_remote::home(&config)?;
        let instance = Rc::new(Instance::new(config, home, seed, table));
        Ok(Self { instance, tasks: FxHashMap::default(), last_task: 0 })
    }

    /// Runs a new operation as far as its first effect.
    pub fn start(&mut self, now: Timestamp, request: Request) -> Progress {
        self.tasks.retain(|_, task| task.abandoned_at > now);
        self.last_task = self.last_task.wrapping_add(1);
        let (op, result) = (Op::new(Rc::clone(&self.instance), now), Rc::new(Cell::new(None)));
        if self.last_task == 1 && self.is_only_copy() {
            let message =
                "With a backend and no store, replay records and jobs last only as long as this instance.";
            op.report(Error::new(ErrorCode::NoStore, message));
        }
        let (running, answer) = (op.clone(), Rc::clone(&result));
        let flow = Box::pin(async move {
            answer.set(Some(request.run(&running).await));
            running.run_chores().await;
        });
        self.poll(self.last_task, Task { op, flow, result, abandoned_at: now })
    }

    /// Runs a task on, to its next effect.
    pub fn resume(&mut self, now: Timestamp, id: TaskId, reply: Reply) -> Progress {
        let Some(task) = self.tasks.remove(&id) else {
            return Progress::failed(Error::new(
                ErrorCode::Timeout,
                "The operation was given up as abandoned.",
            ));
        };
        task.op.deliver(now, reply);
        self.poll(id, task)
    }

    /// Keeps a task until it is resumed, however long that takes. For a driver that puts work off.
    pub fn hold(&mut self, id: TaskId) {
        if let Some(task) = self.tasks.get_mut(&id) {
            task.abandoned_at = Timestamp(i64::MAX);
        }
    }

    /// The bytes that cached scopes take.
    pub fn cached_bytes(&self) -> u64 {
        self.instance.cache.bytes()
    }

    /// The writes that the store has not taken yet. A driver keeps them where a trap cannot reach, for `requeue`.
    pub fn unsaved(&self) -> Option<String> {
        self.instance.home.unsaved(&self.instance.cache)
    }

    /// Whether dropping the engine would lose nothing but its cache.
    pub fn is_idle(&self) -> bool {
        self.tasks.is_empty() && self.instance.cache.unsaved().is_empty() && self.instance.home.is_idle()
    }

    /// Whether no store backs the cache, so that dropping even an idle engine would break replay.
    pub fn is_only_copy(&self) -> bool {
        self.instance.home.is_per_instance()
    }

    fn poll(&mut self, id: TaskId, mut task: Task) -> Progress {
        // A flow only ever waits for its one effect, so there is nothing to wake.
        let running = task.flow.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending();
        let (effect, timeout_ms) = task.op.take_effect().unzip();
        let (notices, result) = (task.op.take_notices(), task.result.take());
        let mut progress =
            Progress { task: id, notices, result, effect, timeout_ms: timeout_ms.unwrap_or(0) };
        if running {
            task.abandoned_at = task.op.now() + i64::from(progress.timeout_ms) + ABANDONED_AFTER;
            self.tasks.insert(id, task);
        } else {
            let now = task.op.now();
            drop(task);
            if let lost @ 1.. = self.instance.cache.trim(now) {
                let message =
                    format!("{lost} writes that the store had not taken no longer fit `cacheBytes`.");
                progress.notices.push(Notice::Error(Error::new(ErrorCode::StoreFailed, &message)));
            }
        }
        progress
    }
}

impl Progress {
    /// All the progress of an operation that could not start.
    pub fn failed(error: Error) -> Self {
        Self { task: 0, notices: Vec::new(), result: Some(Err(error)), effect: None, timeout_ms: 0 }
    }
}
