//! Steps the core. A component has no background, so the work that follows an answer is parked.

use std::collections::VecDeque;
use std::time::SystemTime;

use carryover_core::api::{Config, Request, Response};
use carryover_core::{Effect, Engine, Error, ErrorCode, Notice, Progress, Result, TaskId, Timestamp};

use crate::convert::IntoWit;
use crate::effects::perform;
use crate::wit::observer;

/// Bounds what a host that only ever makes prompt calls can leave behind.
const MOST_PARKED: usize = 256;

/// A task, stopped just before an effect.
struct Paused {
    task: TaskId,
    effect: Effect,
    timeout_ms: u32,
}

pub struct Driver {
    engine: Engine,
    /// Oldest first.
    parked: VecDeque<Paused>,
    /// What the latest operation survived on the way to its answer.
    pub survived: Vec<Error>,
}

impl Driver {
    pub fn new(config: Config) -> Result<Self> {
        let no_entropy = |_| Error::new(ErrorCode::Unsupported, "The host gave no random bytes.");
        let engine = Engine::new(config, getrandom::u64().map_err(no_entropy)?)?;
        Ok(Self { engine, parked: VecDeque::new(), survived: Vec::new() })
    }

    /// Runs an operation as far as its answer, and parks the rest.
    pub fn promptly(&mut self, request: Request) -> Result<Response> {
        self.finish_parked(MOST_PARKED - 1);
        self.survived.clear();
        let mut step = self.engine.start(now(), request);
        loop {
            let errors = step.notices.iter().filter_map(|notice| match notice {
                Notice::Error(error) => Some(error.clone()),
                Notice::Span(_) => None,
            });
            self.survived.extend(errors);
            match (step.result.take(), announce(step)) {
                (None, Some(paused)) => step = self.resume(paused),
                (result, rest) => {
                    if let Some(paused) = rest {
                        self.engine.hold(paused.task);
                        self.parked.push_back(paused);
                    }
                    return result.unwrap_or_else(|| Err(no_answer()));
                }
            }
        }
    }

    /// Runs an operation to its end, after everything that was asked for before it.
    pub fn fully(&mut self, request: Request) -> Result<Response> {
        self.catch_up();
        let result = self.promptly(request);
        self.catch_up();
        result
    }

    pub fn catch_up(&mut self) {
        self.finish_parked(0);
    }

    fn finish_parked(&mut self, leave: usize) {
        while self.parked.len() > leave {
            let mut next = self.parked.pop_front();
            while let Some(paused) = next {
                next = announce(self.resume(paused));
            }
        }
    }

    fn resume(&mut self, Paused { task, effect, timeout_ms }: Paused) -> Progress {
        let reply = perform(effect, timeout_ms);
        self.engine.resume(now(), task, reply)
    }
}

/// `run!(driver, fully, Recall(request))` runs that operation, and gives the response of the same name.
macro_rules! run {
    ($driver:expr, $how:ident, $name:ident($request:expr)) => {
        carryover_core::answer!($name, $driver.$how(carryover_core::api::Request::$name($request)))
    };
}
pub(crate) use run;

/// The core answers every request in kind, but its types cannot say so.
pub fn no_answer() -> Error {
    Error::new(ErrorCode::Unsupported, "The core gave no answer to this request.")
}

pub fn report(error: Error) {
    observer::on_error(&error.into_wit());
}

/// Hands a step's notices to the host, and gives what the task waits for.
fn announce(Progress { task, notices, effect, timeout_ms, .. }: Progress) -> Option<Paused> {
    for notice in notices {
        match notice {
            Notice::Error(error) => report(error),
            Notice::Span(span) => observer::on_span(&span.into_wit()),
        }
    }
    effect.map(|effect| Paused { task, effect, timeout_ms })
}

fn now() -> Timestamp {
    Timestamp(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as i64))
}
