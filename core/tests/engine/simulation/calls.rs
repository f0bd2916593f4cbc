//! What the callers do, and what they learn from the answers.

use carryover_core::Result;
use carryover_core::api::Response;
use serde_json::{Value, json};

use super::model::{Model, text};
use super::{ENGINES, Event, Handle, TIMEOUT_MS, Task, USERS, World};
use crate::host::texts_of;

pub enum Call {
    Remember(usize),
    /// Its fact is owed once the engine has been flushed, or the job has been drained.
    Turn(usize),
    Enqueue(usize),
    Forget(usize),
    Withdraw(usize),
    Wipe,
    Export,
    /// A turn that is owed nothing new, in this conversation.
    Ask(Value),
    Other,
}

impl World {
    pub(super) fn call(&mut self) {
        let (place, user) = (self.rng.usize(..ENGINES), USERS[self.rng.usize(..USERS.len())]);
        let scope = json!({ "userId": user });
        let facts = self.model.facts.iter().enumerate().filter(|(_, fact)| fact.user == user && fact.placed);
        let target = self.rng.choice(facts.map(|(index, fact)| (index, fact.clone())).collect::<Vec<_>>());
        let turn = |session: &str, said: &str| {
            let scope = json!({ "userId": user, "sessionId": session });
            (
                scope.clone(),
                json!({ "beginTurn": { "scope": scope, "messages": [{ "role": "user", "content": said }] } }),
            )
        };
        let (call, json) = match (self.rng.u32(..26), target) {
            (0, _) => {
                self.model.wiping.push(user);
                self.model.has_wiped = true;
                self.model
                    .facts
                    .iter_mut()
                    .filter(|fact| fact.user == user)
                    .for_each(|fact| fact.doomed = true);
                (Call::Wipe, json!({ "forgetAll": { "scope": scope } }))
            }
            (kind @ 1..=6, Some((index, fact))) if fact.id.is_some() => {
                (self.model.facts[index].doomed, self.model.facts[index].threats) = (true, fact.threats + 1);
                let named = json!({ "scope": scope, "memoryId": fact.id });
                match kind {
                    1..=4 => (Call::Forget(index), json!({ "forget": named })),
                    _ => (Call::Withdraw(index), json!({ "withdraw": named })),
                }
            }
            // The same request again, as when an answer is regenerated.
            (7 | 8, Some((index, fact))) if fact.kept && fact.session.is_some() => {
                let (scope, request) = turn(&fact.session.unwrap(), &text(index));
                (Call::Ask(scope), request)
            }
            (9..=11, _) => (Call::Export, json!({ "export": { "scope": scope } })),
            (12, _) => (Call::Other, json!({ "drainJobs": {} })),
            (kind, target) => {
                let said_again = target.filter(|(_, fact)| kind >= 20 && (fact.erased || fact.hidden));
                let index = said_again.map(|(index, _)| index).inspect(|&index| self.model.restate(index));
                let index = index.unwrap_or_else(|| self.model.add(user));
                match kind {
                    13..=15 => (
                        Call::Remember(index),
                        json!({ "remember": { "scope": scope, "text": text(index) } }),
                    ),
                    16 | 17 => {
                        let messages = json!([{ "role": "user", "content": text(index) }]);
                        let job = json!({ "scope": scope, "messages": messages, "idempotencyKey": index.to_string() });
                        (Call::Enqueue(index), json!({ "enqueueRemember": job }))
                    }
                    _ => {
                        let session = format!("{index}.{}", self.model.facts[index].saying);
                        self.model.facts[index].session = Some(session.clone());
                        (Call::Turn(index), turn(&session, &text(index)).1)
                    }
                }
            }
        };
        self.start(place, user, call, json);
    }

    pub(super) fn answered(&mut self, (place, seed, _): Handle, task: Task, result: Result<Response>) {
        let is_current =
            |index: usize, now: &Model| task.before.facts[index].saying == now.facts[index].saying;
        match (&task.call, result) {
            (&Call::Remember(index), Ok(Response::Remember(remembered))) => {
                let fact = &mut self.model.facts[index];
                let Some(memory) = remembered.memories.first() else {
                    return assert!(fact.doomed, "fact {index} was dropped without a wipe");
                };
                (fact.kept, fact.placed, fact.id) = (true, true, Some(memory.id.clone()));
            }
            (&Call::Turn(index), result) => {
                // A turn that could not read the store is ordered by its clock, and gives way to a recent erasure.
                let (has_wiped, fact) = (self.model.has_wiped, &mut self.model.facts[index]);
                fact.placed |= !task.troubled;
                fact.doomed |= task.troubled && (fact.saying > 0 || has_wiped);
                self.owed.push((Some(seed), index, fact.saying));
                let scope = json!({ "userId": task.user, "sessionId": fact.session });
                self.turn_begun(place, &task, scope, result);
            }
            (Call::Ask(scope), result) => self.turn_begun(place, &task, scope.clone(), result),
            (&Call::Enqueue(index), Ok(_)) => {
                self.model.facts[index].placed = true;
                self.owed.push((None, index, 0));
            }
            (&Call::Forget(index), Ok(Response::Forget(forgotten))) => {
                let reached = forgotten.forgotten == 1 && is_current(index, &self.model);
                self.model.facts[index].erased |= reached;
                self.model.facts[index].threats -= 1;
            }
            (&Call::Withdraw(index), Ok(_)) => {
                let reached = is_current(index, &self.model);
                self.model.facts[index].hidden |= reached;
                self.model.facts[index].threats -= 1;
            }
            (Call::Wipe, Ok(_)) => {
                let wipe = self.model.wiping.iter().position(|user| *user == task.user).unwrap();
                self.model.wiping.remove(wipe);
                let reached =
                    task.before.unchanged(&self.model).filter(|(_, it)| it.placed && it.user == task.user);
                for index in reached.map(|(index, _)| index).collect::<Vec<_>>() {
                    self.model.facts[index].erased = true;
                }
            }
            (Call::Export, Ok(export)) => {
                task.before.check_export(&self.model, task.user, &texts_of(&export));
                let Response::Export(document) = export else { return };
                let memories = json!(document)["memories"].take();
                for index in task.before.unchanged(&self.model).map(|(index, _)| index).collect::<Vec<_>>() {
                    let fact = &mut self.model.facts[index];
                    if let Some(memory) =
                        memories.as_array().unwrap().iter().find(|it| it["text"] == text(index))
                    {
                        (fact.kept, fact.placed, fact.id) =
                            (true, true, memory["id"].as_str().map(str::to_owned));
                    }
                }
            }
            _ => {}
        }
    }

    fn turn_begun(&mut self, place: usize, task: &Task, scope: Value, result: Result<Response>) {
        let Ok(Response::BeginTurn(turn)) = result else { panic!("a turn failed") };
        assert!(self.now - task.started_at <= TIMEOUT_MS, "a turn was late");
        if !task.troubled {
            task.before.check_shown(&self.model, task.user, &turn.context.content);
        }
        // The answer repeats what it was shown.
        let answer = format!("Noted. {}", turn.context.content.replace(['<', '>'], ""));
        let finish =
            json!({ "finishTurn": { "scope": scope, "turnId": turn.turn_id, "assistantText": answer } });
        let delay = [0, 300, 6000, 20_000, i64::MAX][self.rng.usize(..5)];
        if delay < i64::MAX {
            self.schedule(delay, Event::Finish(place, task.user, finish));
        }
    }
}
