//! A scenario is written by running it on the native core, since later steps use the ids that earlier ones gave.

use carryover_core::api::Config;
use carryover_core::{HttpResponse, Timestamp, json};
use carryover_host::{Imports, SqliteStore};
use serde_json::{Value, json};

use crate::convert::{IntoCore, IntoWit};
use crate::native::Native;
use crate::support::{Hooks, Transcript};
use crate::wit::errors::Failure;
use crate::wit::{http, store};

const START: Timestamp = Timestamp(1_772_355_600_000);

pub struct Scenario {
    /// Of the scenario's own choices, and of each engine that runs it.
    pub seed: u8,
    pub config: Config,
    /// What the backend answers, in this order, over and over.
    pub replies: Vec<HttpResponse>,
    pub steps: Vec<(Timestamp, Value)>,
    /// The native core's.
    pub transcript: Vec<String>,
}

impl Scenario {
    pub fn to_json(&self) -> Value {
        let steps: Vec<_> =
            self.steps.iter().map(|(now, request)| json!({ "now": now.0, "request": request })).collect();
        json!({ "seed": u32::from(self.seed), "config": self.config, "replies": self.replies, "steps": steps })
    }
}

pub struct Script {
    pub rng: fastrand::Rng,
    scenario: Scenario,
    native: Native,
    transcript: Transcript,
}

impl Script {
    pub fn new(seed: u8, rng: fastrand::Rng, config: Config, replies: Vec<HttpResponse>) -> Self {
        let transcript = Transcript::default();
        let native = Native::new(config.clone(), seed.into(), recording(&transcript, &replies)).unwrap();
        let scenario = Scenario { seed, config, replies, steps: vec![], transcript: vec![] };
        Self { rng, scenario, native, transcript }
    }

    /// Adds a step, a second to a few days after the last. Gives its output, or null if it failed.
    pub fn run(&mut self, name: &str, input: Value) -> Value {
        let last = self.scenario.steps.last().map_or(START, |step| step.0);
        let now = Timestamp(last.0 + (1000 << self.rng.u32(..19)));
        let request = Value::Object(vec![(name.to_owned(), input)].into());
        let result = self.native.answer(now, json::from_value(&request).unwrap()).unwrap();
        self.native.catch_up(now);
        self.transcript.add("result", &json::to_string(&result));
        self.scenario.steps.push((now, request));
        json!(&result)["Ok"][name].clone()
    }

    pub fn finish(self) -> Scenario {
        Scenario { transcript: self.transcript.take(), ..self.scenario }
    }
}

/// Imports that write down what they are asked.
pub fn recording(transcript: &Transcript, replies: &[HttpResponse]) -> Imports {
    Imports {
        store: Box::new(Recorded(transcript.clone(), SqliteStore::in_memory().unwrap())),
        http: Box::new(Recorded(transcript.clone(), Vec::from(replies))),
        hooks: Box::new(Hooks),
        observer: Box::new(transcript.clone()),
        ..Imports::default()
    }
}

struct Recorded<T>(Transcript, T);

impl store::Host for Recorded<SqliteStore> {
    fn read(
        &mut self,
        scope: store::ScopeKey,
        since: u64,
        limit: u32,
        ms: u32,
    ) -> Result<store::Page, Failure> {
        self.1.read(scope, since, limit, ms)
    }

    fn commit(&mut self, change: store::Change, ms: u32) -> Result<bool, Failure> {
        self.0.add("commit", &json::to_string(&change.clone().into_core().unwrap()));
        self.1.commit(change, ms)
    }

    fn list_scopes(&mut self, filter: store::ScopeFilter, ms: u32) -> Result<Vec<store::ScopeKey>, Failure> {
        self.1.list_scopes(filter, ms)
    }
}

impl http::Host for Recorded<Vec<HttpResponse>> {
    fn fetch(&mut self, request: http::Request, _: u32) -> Result<http::Response, Failure> {
        let key = request.headers.iter().find(|(name, _)| name == "authorization").map(|(_, value)| value);
        let asked = json!([request.method, request.url, key, request.body.as_deref().unwrap_or("")]);
        self.0.add("fetch", &json::to_string(&asked));
        let reply = self.1[0].clone();
        self.1.rotate_left(1);
        Ok(reply.into_wit())
    }
}
