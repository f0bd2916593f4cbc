//! Several engines on one store, on a virtual clock, with effects that fail, come late, get lost or repeat.

use std::collections::BTreeMap;

use carryover_core::api::Response;
use carryover_core::{Effect, Engine, Failure, Notice, Progress, Reply, Result, TaskId, Timestamp};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::host::{START, Store, engine, request, texts_of};
use crate::model::{Model, text};

const SEEDS: u64 = 1000;
const CALLS: u32 = 30;
const ENGINES: usize = 3;
const USERS: [&str; 2] = ["ada", "bob"];
const TIMEOUT_MS: i64 = 100;
const MOST_EVENTS: u32 = 100_000;

#[test]
fn no_fault_loses_doubles_leaks_or_revives_a_fact() {
    let (mut kept, mut erased) = (0, 0);
    for seed in 0..SEEDS {
        let model =
            std::panic::catch_unwind(|| World::new(seed).run()).unwrap_or_else(|_| panic!("seed {seed}"));
        kept += model.facts.iter().filter(|fact| fact.kept && !fact.doomed).count() as u64;
        erased += model.facts.iter().filter(|fact| fact.erased).count() as u64;
    }
    assert!(kept > 3 * SEEDS && erased > SEEDS, "only {kept} kept and {erased} erased facts were checked");
}

enum Call {
    Remember(usize),
    /// Its fact is owed once the engine has been flushed, or the job has been drained.
    Turn(usize),
    Enqueue(usize),
    Forget(usize),
    Wipe,
    Export,
    Other,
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
    tasks: BTreeMap<Handle, Task>,
    events: BTreeMap<(Timestamp, u64), Event>,
    model: Model,
    /// Facts that must be there at the end, unless the engine with this seed is restarted first.
    owed: Vec<(Option<u64>, usize)>,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let host = if rng.bool() { json!(["store"]) } else { json!(["store", "extract"]) };
        let config = json!({ "host": host, "timeoutMs": TIMEOUT_MS });
        let engines =
            (0..ENGINES).map(|_| rng.u64(..)).map(|seed| (seed, engine(config.clone(), seed))).collect();
        let (store, tasks, events, model, owed) = Default::default();
        Self { rng, now: START, config, store, engines, tasks, events, model, owed }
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
            Event::Restart(place) => {
                self.owed.retain(|&(owner, _)| owner != Some(self.engines[place].0));
                let seed = self.rng.u64(..);
                self.engines[place] = (seed, engine(self.config.clone(), seed));
            }
            Event::Perform(effect, waiting) => {
                let reply = self.store.perform(&effect);
                waiting.inspect(|&(handle, delay)| self.schedule(delay, Event::Reply(handle, reply)));
            }
            Event::Reply((place, seed, task), reply) if self.engines[place].0 == seed => {
                let step = self.engines[place].1.resume(self.now, task, reply);
                self.advance((place, seed, task), step);
            }
            Event::Reply(..) => {}
        }
    }

    fn call(&mut self) {
        let (place, user) = (self.rng.usize(..ENGINES), USERS[self.rng.usize(..USERS.len())]);
        let scope = json!({ "userId": user });
        let known = |(_, fact): &(usize, &crate::model::Fact)| fact.user == user && fact.id.is_some();
        let target = self
            .rng
            .choice(self.model.facts.iter().enumerate().filter(known).map(|it| it.0).collect::<Vec<_>>());
        let (call, json) = match (self.rng.u32(..20), target) {
            (0, _) => {
                self.model.wipes_under_way += 1;
                self.model
                    .facts
                    .iter_mut()
                    .filter(|fact| fact.user == user)
                    .for_each(|fact| fact.doomed = true);
                (Call::Wipe, json!({ "forgetAll": { "scope": scope } }))
            }
            (1..=4, Some(fact)) => {
                self.model.facts[fact].doomed = true;
                (
                    Call::Forget(fact),
                    json!({ "forget": { "scope": scope, "memoryId": self.model.facts[fact].id } }),
                )
            }
            // A resent message, which is owed nothing new.
            (5, Some(fact)) if !self.model.facts[fact].doomed || self.model.facts[fact].erased => {
                let messages = json!([{ "role": "user", "content": text(fact) }]);
                (Call::Other, json!({ "beginTurn": { "scope": scope, "messages": messages } }))
            }
            (6..=8, _) => (Call::Export, json!({ "export": { "scope": scope } })),
            (9, _) => (Call::Other, json!({ "drainJobs": {} })),
            (kind, _) => {
                let fact = self.model.add(user, self.now);
                let messages = json!([{ "role": "user", "content": text(fact) }]);
                match kind {
                    10..=13 => {
                        (Call::Turn(fact), json!({ "beginTurn": { "scope": scope, "messages": messages } }))
                    }
                    14 | 15 => {
                        let job = json!({ "scope": scope, "messages": messages, "idempotencyKey": fact.to_string() });
                        (Call::Enqueue(fact), json!({ "enqueueRemember": job }))
                    }
                    _ => {
                        (Call::Remember(fact), json!({ "remember": { "scope": scope, "text": text(fact) } }))
                    }
                }
            }
        };
        self.start(place, user, call, json);
    }

    fn start(&mut self, place: usize, user: &'static str, call: Call, json: Value) {
        let step = self.engines[place].1.start(self.now, request(json));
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

    fn answered(&mut self, (place, seed, _): Handle, task: Task, result: Result<Response>) {
        let facts = &mut self.model.facts;
        match (task.call, result) {
            (Call::Remember(fact), Ok(Response::Remember(remembered))) => {
                (facts[fact].kept, facts[fact].id) = (true, Some(remembered.memories[0].id.clone()));
            }
            (Call::Turn(fact), result) => {
                let Ok(Response::BeginTurn(turn)) = result else { panic!("a turn failed") };
                assert!(self.now - task.started_at <= TIMEOUT_MS, "a turn was late");
                assert!(
                    !task.troubled || turn.context.content.is_empty(),
                    "a turn in trouble got new memory"
                );
                task.before.check_shown(task.user, &turn.context.content);
                self.owed.push((Some(seed), fact));
                let finish = json!({ "scope": { "userId": task.user }, "turnId": turn.turn_id, "assistantText": "OK." });
                if self.rng.bool() {
                    self.start(place, task.user, Call::Other, json!({ "finishTurn": finish }));
                }
            }
            (Call::Enqueue(fact), Ok(_)) => self.owed.push((None, fact)),
            (Call::Forget(fact), Ok(Response::Forget(forgotten))) => {
                facts[fact].erased |= forgotten.forgotten == 1
            }
            (Call::Wipe, result) => {
                (self.model.wipes_under_way, self.model.last_wipe) =
                    (self.model.wipes_under_way - 1, self.now);
                for (fact, before) in facts.iter_mut().zip(&task.before.facts) {
                    fact.erased |= result.is_ok() && before.kept && before.user == task.user;
                }
            }
            (Call::Export, Ok(export)) => {
                task.before.check_export(&self.model, task.user, &texts_of(&export))
            }
            _ => {}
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
        self.owed.iter().for_each(|&(_, fact)| self.model.facts[fact].kept = true);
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
