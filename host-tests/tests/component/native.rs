//! The core with no wasm, on the same imports as the component: the reference for parity and for speed.

use carryover_core::api::{Config, Request, Response};
use carryover_core::{Effect, Engine, Notice, Progress, Reply, Result, Timestamp};
use carryover_host::Imports;

use crate::convert::{IntoWit, reply};

pub struct Native {
    engine: Engine,
    imports: Imports,
    /// What follows the latest answer.
    rest: Option<Progress>,
}

impl Native {
    pub fn new(config: Config, seed: u64, imports: Imports) -> Result<Self> {
        Ok(Self { engine: Engine::new(config, seed)?, imports, rest: None })
    }

    /// Runs an operation as far as its answer. Call [`Self::catch_up`] next.
    pub fn answer(&mut self, now: Timestamp, request: Request) -> Option<Result<Response>> {
        let mut step = self.engine.start(now, request);
        while step.result.is_none() {
            step = self.advance(now, step)?;
        }
        self.rest.insert(step).result.take()
    }

    pub fn catch_up(&mut self, now: Timestamp) {
        while let Some(step) = self.rest.take() {
            self.rest = self.advance(now, step);
        }
    }

    fn advance(&mut self, now: Timestamp, step: Progress) -> Option<Progress> {
        let Imports { store, http, hooks, observer, .. } = &mut self.imports;
        for notice in step.notices {
            match notice {
                Notice::Error(error) => observer.on_error(error.into_wit()),
                Notice::Span(span) => observer.on_span(span.into_wit()),
            }
        }
        let ms = step.timeout_ms;
        let outcome = match step.effect? {
            Effect::Read(it) => reply(Reply::Read, store.read(it.scope.into_wit(), it.since, it.limit, ms)),
            Effect::Select(it) => {
                reply(Reply::Select, store.select(it.scope.into_wit(), it.ranges.into_wit(), it.limit, ms))
            }
            Effect::Commit(it) => reply(Reply::Commit, store.commit(it.into_wit(), ms)),
            Effect::List(it) => reply(Reply::List, store.list_scopes(it.into_wit(), ms)),
            Effect::Fetch(it) => reply(Reply::Fetch, http.fetch(it.into_wit(), ms)),
            Effect::CountTokens(it) => reply(Reply::CountTokens, hooks.count_tokens(it, ms)),
            Effect::Embed(it) => reply(Reply::Embed, hooks.embed(it, ms)),
            Effect::Extract(it) => reply(Reply::Extract, hooks.extract(it.into_wit(), ms)),
            Effect::Llm(it) => reply(Reply::Llm, hooks.llm(it.system, it.prompt, ms)),
            Effect::Judge(it) => reply(Reply::Judge, hooks.judge(it.into_wit(), ms)),
            Effect::Mask(it) => reply(Reply::Mask, hooks.mask(it, ms)),
            Effect::Veto(it) => reply(Reply::Veto, hooks.veto(it.into_wit(), ms)),
            Effect::Sleep(_) => Reply::Sleep(()),
            Effect::Linger(_) => Reply::Linger(false),
        };
        Some(self.engine.resume(now, step.task, outcome))
    }
}
