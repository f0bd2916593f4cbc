//! A scenario is written by running it on the native core, since later steps use the ids that earlier ones gave.

use carryover_core::api::Response;
use carryover_core::{HttpResponse, Result, Timestamp, json};
use carryover_host::Imports;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::convert::{IntoCore, IntoWit};
use crate::doubles::{Transcript, Watched};
use crate::native::Native;
use crate::wit::errors::Failure;
use crate::wit::http;
use crate::wit::settings::Config;

const START: Timestamp = Timestamp(1_772_355_600_000);

pub struct Scenario {
    /// Of the scenario's own choices.
    pub seed: u8,
    pub config: Config,
    /// What the backend answers to each instance, in this order, over and over.
    pub replies: Vec<HttpResponse>,
    /// One after another, on the same store.
    pub instances: Vec<Instance>,
    /// The native core's.
    pub transcript: Vec<String>,
}

pub struct Instance {
    pub seed: u16,
    /// Each request, and the time at which it is made.
    pub steps: Vec<(Timestamp, Value)>,
}

impl Scenario {
    pub fn to_json(&self) -> Value {
        let instances = self.instances.iter().map(|Instance { seed, steps }| {
            json!({ "seed": seed, "steps": Value::from_iter(steps.iter().map(|(now, it)| json!([now.0, it]))) })
        });
        let config = self.config.clone().into_core().unwrap();
        json!({ "config": config, "replies": self.replies, "instances": Value::from_iter(instances) })
    }

    /// Imports that write down what they are asked.
    pub fn imports(&self, store: &Watched) -> Imports {
        Imports { http: Box::new(Backend(store.transcript.clone(), self.replies.clone())), ..store.imports() }
    }

    fn start_instance(&mut self, store: &Watched) -> Native {
        let seed = u16::from_le_bytes([self.seed, self.instances.len() as u8]);
        self.instances.push(Instance { seed, steps: vec![] });
        Native::new(self.config.clone().into_core().unwrap(), seed.into(), self.imports(store)).unwrap()
    }
}

pub struct Script {
    pub rng: Rng,
    scenario: Scenario,
    native: Native,
    store: Watched,
    now: Timestamp,
}

impl Script {
    pub fn new(seed: u8, rng: Rng, config: Config, replies: Vec<HttpResponse>) -> Self {
        let mut scenario = Scenario { seed, config, replies, instances: vec![], transcript: vec![] };
        let store = Watched::new(&Transcript::default());
        Self { native: scenario.start_instance(&store), rng, scenario, store, now: START }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.rng.choice(choices).copied().unwrap()
    }

    /// Adds a step, a second to a few days after the last. Gives its output, or null if it failed.
    pub fn run(&mut self, name: &str, input: Value) -> Value {
        self.now = self.now + (1000 << self.rng.u32(..19));
        let request = json!({ name: input });
        let mut result = self.native.answer(self.now, json::from_value(&request).unwrap()).unwrap();
        self.native.catch_up(self.now);
        if let Ok(Response::CloseStep(closed)) = &mut result {
            // Only the npm package's cache of providers needs it.
            closed.next_key = None;
        }
        add_result(&self.store.transcript, &result);
        self.scenario.instances.last_mut().unwrap().steps.push((self.now, request));
        json!(&result)["Ok"][name].clone()
    }

    /// Goes on in a new instance, which has nothing but the store.
    pub fn restart(&mut self) {
        self.run("flush", Value::Null);
        self.native = self.scenario.start_instance(&self.store);
    }

    pub fn finish(mut self) -> Scenario {
        self.run("flush", Value::Null);
        Scenario { transcript: self.store.transcript.take(), ..self.scenario }
    }
}

/// By way of a `Value`, which spells a score with all of its digits, as JavaScript does.
pub fn add_result(transcript: &Transcript, result: &Result<Response>) {
    transcript.add("result", &json!(result).to_string());
}

struct Backend(Transcript, Vec<HttpResponse>);

impl http::Host for Backend {
    fn fetch(&mut self, request: http::Request, _: u32) -> Result<http::Response, Failure> {
        let key = request.headers.iter().find(|(name, _)| name == "authorization").map(|(_, value)| value);
        let asked = json!([request.method, request.url, key, request.body.as_deref().unwrap_or("")]);
        self.0.add("fetch", &json::to_string(&asked));
        let reply = self.1[0].clone();
        self.1.rotate_left(1);
        Ok(reply.into_wit())
    }
}
