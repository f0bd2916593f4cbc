//! Several engines on one store, on virtual clocks that disagree, with effects that fail, come late, get lost or repeat.

mod calls;
mod model;

use std::collections::BTreeMap;

use calls::Call;
use carryover_core::{Effect, Engine, Failure, Notice, Progress, Reply, TaskId, Timestamp};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::host::{START, Store, engine, request};
use model::{Model, text};

/// `make test-all` runs 100,000, through `SIMULATION_RUNS`.
const RUNS: u64 = 300;
const CALLS: u32 = 30;
const ENGINES: usize = 3;
const USERS: [&str; 2] = ["ada", "bob"];
const TIMEOUT_MS: i64 = 100;
const MOST_SKEW: i64 = 120_000;
const MOST_EVENTS: u32 = 100_000;

#[test]
fn no_fault_loses_doubles_leaks_or_revives_a_fact() {
    let runs = std::env::var("SIMULATION_RUNS").map_or(RUNS, |runs| runs.parse().unwrap());
    let run =
        |seed| std::panic::catch_unwind(|| World::new(seed).run()).unwrap_or_else(|_| panic!("seed {seed}"));
    // Kept, erased, withdrawn, and kept after being said again.
    let count = |half| {
        let facts = (half..runs).step_by(2).flat_map(|seed| run(seed).facts);
        facts.fold([0; 4], |sums, fact| {
            let kept = fact.kept && !fact.doomed;
            let kinds = [kept, fact.erased, fact.hidden, kept && fact.saying > 0];
            std::array::from_fn(|kind| sums[kind] + u64::from(kinds[kind]))
        })
    };
    let halves = std::thread::scope(|threads| {
        [0, 1].map(|half| threads.spawn(move || count(half))).map(|it| it.join().unwrap())
    });
    assert!(
        halves.iter().flatten().all(|&checked| checked > runs / 40),
        "too few facts were checked: {halves:?}"
    );
}

struct Task {
    call: Call,
    user: &'static str,
    started_at: Timestamp,
    before: Model,
    troubled: bool,
}

enum Event {
    Call,
    Restart(usize),
    /// A model has answered at last.
    Finish(usize, &'static str, Value),
    /// The store performs an effect. The reply, if anyone still waits for it, follows after a delay.
    Perform(Effect, Option<(Handle, i64)>),
    Reply(Handle, Reply),
}

/// An engine, by its place and its seed, and one of its tasks.
type Handle = (usize, u64, TaskId);

struct World {
    rng: Rng,
    now: Timestamp,
    config: Value,
    store: Store,
    engines: Vec<(u64, Engine)>,
    /// How far each engine's clock is ahead.
    skews: [i64; ENGINES],
    tasks: BTreeMap<Handle, Task>,
    events: BTreeMap<(Timestamp, u64), Event>,
    model: Model,
    /// Facts that must be there at the end, unless the engine with this seed is restarted first.
    owed: Vec<(Option<u64>, usize, u32)>,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let host: Vec<_> =
            ["select", "extract", "linger"].into_iter().filter(|_| rng.bool()).chain(["store"]).collect();
        let skews = [(); ENGINES].map(|()| rng.i64(-MOST_SKEW..=MOST_SKEW));
        let config = json!({ "host": host, "timeoutMs": TIMEOUT_MS });
        let engines =
            (0..ENGINES).map(|_| rng.u64(..)).map(|seed| (seed, engine(config.clone(), seed))).collect();
        let (store, tasks, events, model, owed) = Default::default();
        Self { rng, now: START, config, store, engines, skews, tasks, events, model, owed }
    }

    fn run(mut self) -> Model {
        let mut at = 0;
        for _ in 0..CALLS {
            at += if self.rng.u32(..6) == 0 { 8000 } else { self.rng.i64(0..60) };
            let event =
                if self.rng.u32(..30) == 0 { Event::Restart(self.rng.usize(..ENGINES)) } else { Event::Call };
            self.schedule(at, event);
        }
        for _ in 0..MOST_EVENTS {
            let Some(((now, _), event)) = self.events.pop_first() else { return self.settle() };
            self.now = now;
            self.handle(event);
        }
        panic!("the engines never came to rest");
    }

    fn schedule(&mut self, delay: i64, event: Event) {
        self.events.insert((self.now + delay, self.rng.u64(..)), event);
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Call => self.call(),
            Event::Finish(place, user, request) => self.start(place, user, Call::Other, request),
            Event::Restart(place) => {
                self.owed.retain(|&(owner, ..)| owner != Some(self.engines[place].0));
                let seed = self.rng.u64(..);
                self.engines[place] = (seed, engine(self.config.clone(), seed));
            }
            Event::Perform(effect, waiting) => {
                let reply = self.store.perform(&effect);
                waiting.inspect(|&(handle, delay)| self.schedule(delay, Event::Reply(handle, reply)));
            }
            Event::Reply((place, seed, task), reply) if self.engines[place].0 == seed => {
                let step = self.engines[place].1.resume(self.now + self.skews[place], task, reply);
                self.advance((place, seed, task), step);
            }
            Event::Reply(..) => {}
        }
    }

    fn start(&mut self, place: usize, user: &'static str, call: Call, json: Value) {
        let step = self.engines[place].1.start(self.now + self.skews[place], request(json));
        let handle = (place, self.engines[place].0, step.task);
        self.tasks.insert(
            handle,
            Task { call, user, started_at: self.now, before: self.model.clone(), troubled: false },
        );
        self.advance(handle, step);
    }

    fn advance(&mut self, handle: Handle, step: Progress) {
        if let Some(task) = self.tasks.get_mut(&handle) {
            task.troubled |= step.notices.iter().any(|notice| matches!(notice, Notice::Error(_)));
        }
        if let Some(result) = step.result {
            let task = self.tasks.remove(&handle).expect("one result for each call");
            self.answered(handle, task, result);
        }
        let (Some(effect), timeout) = (step.effect, i64::from(step.timeout_ms)) else { return };
        let (there, back) = (self.rng.i64(0..=timeout.min(40) / 2), self.rng.i64(0..=timeout.min(40) / 2));
        let failed = Reply::Failed(Failure { message: "injected".into(), code: None });
        let too_late = timeout + self.rng.i64(0..500);
        match (self.rng.u32(..40), effect) {
            (_, Effect::Sleep(millis)) => {
                self.schedule(millis.into(), Event::Reply(handle, Reply::Sleep(())))
            }
            (_, Effect::Linger(millis)) => {
                self.schedule(millis.into(), Event::Reply(handle, Reply::Linger(true)))
            }
            (0, _) => self.schedule(there, Event::Reply(handle, failed)),
            (1, _) => self.schedule(timeout, Event::Reply(handle, Reply::TimedOut(()))),
            (2, effect) => {
                self.schedule(there, Event::Perform(effect, None));
                self.schedule(there + back, Event::Reply(handle, failed));
            }
            (3, effect) => {
                self.schedule(too_late, Event::Perform(effect, None));
                self.schedule(timeout, Event::Reply(handle, Reply::TimedOut(())));
            }
            (fault, effect) => {
                if let 4 | 5 = fault {
                    self.schedule(
                        if fault == 4 { 0 } else { too_late },
                        Event::Perform(effect.clone(), None),
                    );
                }
                let back = if fault == 6 { timeout - there } else { back };
                self.schedule(there, Event::Perform(effect, Some((handle, back))));
            }
        }
    }

    /// With the faults over, everything owed must arrive, and every cache must agree with the store.
    fn settle(mut self) -> Model {
        for round in 1..=2 {
            self.now = self.now + round * 3_600_000;
            for (_, engine) in &mut self.engines {
                self.store.run(engine, self.now, json!({ "flush": null })).unwrap();
                self.store.run(engine, self.now, json!({ "drainJobs": {} })).unwrap();
            }
        }
        for &(_, fact, saying) in &self.owed {
            self.model.facts[fact].kept |= self.model.facts[fact].saying == saying;
        }
        for user in USERS {
            let truth = self.store.texts(&mut engine(self.config.clone(), 0), self.now, user);
            self.model.check_export(&self.model, user, &truth);
            for (_, engine) in &mut self.engines {
                assert_eq!(self.store.texts(engine, self.now, user), truth);
            }
        }
        for (index, _) in self.model.facts.iter().enumerate().filter(|(_, fact)| fact.erased) {
            let holder =
                self.store.rows().find(|row| row.value.as_ref().is_some_and(|it| it.contains(&text(index))));
            assert_eq!(holder, None, "fact {index} is still in the store");
        }
        self.model
    }
}
