//! The least that a host needs: a store, and a loop.

use std::collections::BTreeMap;

use carryover_core::api::{Fact, Request, Response};
use carryover_core::store::{Head, Page, Row, ScopeKey};
use carryover_core::{Effect, Engine, Reply, Result, Timestamp, json};
use serde_json::{Value, json};

pub const START: Timestamp = Timestamp(1_800_000_000_000);

#[derive(Default)]
pub struct Store(BTreeMap<ScopeKey, (Head, BTreeMap<String, Row>)>);

impl Store {
    /// Performs any effect, faultlessly. `extract` keeps each user message as it is.
    pub fn perform(&mut self, effect: &Effect) -> Reply {
        match effect {
            Effect::Read(read) => {
                Reply::Read(self.page(&read.scope, read.limit, |row| row.version > read.since))
            }
            Effect::Select(select) => {
                assert!(select.ranges.len() <= 12 && select.ranges.is_sorted_by(|a, b| a.to <= b.from));
                Reply::Select(self.page(&select.scope, select.limit, |row| {
                    select
                        .ranges
                        .iter()
                        .any(|it| (&it.from..&it.to).contains(&&row.key) && row.version > it.since)
                }))
            }
            Effect::Commit(commit) => {
                let (head, rows) = self.0.entry(commit.scope.clone()).or_default();
                let applies = head.version == commit.expected;
                if applies {
                    *head = commit.head;
                    rows.retain(|_, row| !(commit.sweep && row.value.is_none() && row.version <= head.swept));
                    rows.extend(commit.rows.iter().map(|row| (row.key.clone(), row.clone())));
                }
                Reply::Commit(applies)
            }
            Effect::List(filter) => {
                let due = |head: &Head| filter.due_by.is_none_or(|by| head.due_at.is_some_and(|at| at <= by));
                let is_named = |key: &ScopeKey| {
                    filter.tenant.iter().all(|it| *it == key.tenant)
                        && filter.user.iter().all(|it| *it == key.user)
                };
                Reply::List(
                    self.0
                        .iter()
                        .filter(|(key, (head, _))| due(head) && is_named(key))
                        .map(|(key, _)| key.clone())
                        .collect(),
                )
            }
            Effect::Extract(input) => {
                let said = input.messages.iter().filter(|message| message.role == "user");
                Reply::Extract(said.map(|it| Fact { text: it.content.clone(), ..Fact::default() }).collect())
            }
            Effect::Sleep(_) => Reply::Sleep(()),
            Effect::Linger(_) => Reply::Linger(true),
            other => panic!("this host did not offer {other:?}"),
        }
    }

    fn page(&self, scope: &ScopeKey, limit: u32, is_wanted: impl Fn(&Row) -> bool) -> Page {
        let Some((head, rows)) = self.0.get(scope) else { return Page::default() };
        let mut rows: Vec<Row> = rows.values().filter(|row| is_wanted(row)).cloned().collect();
        rows.sort_by_key(|row| row.version);
        rows.truncate(limit as usize);
        Page { head: *head, rows, ..Page::default() }
    }

    /// Changes rows behind the engines' backs. One for which `keep` is false is lost.
    pub fn tamper(&mut self, mut keep: impl FnMut(&mut Row) -> bool) {
        self.0.values_mut().for_each(|(_, rows)| rows.retain(|_, row| keep(row)));
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.0.values().flat_map(|(_, rows)| rows.values())
    }

    /// Runs an operation, and its background work, to the end.
    pub fn run(&mut self, engine: &mut Engine, now: Timestamp, json: Value) -> Result<Response> {
        let mut step = engine.start(now, request(json));
        let mut result = step.result.take();
        while let Some(effect) = &step.effect {
            step = engine.resume(now, step.task, self.perform(effect));
            result = result.or(step.result.take());
        }
        result.unwrap()
    }

    /// The texts of a user's memories, as `engine` sees them.
    pub fn texts(&mut self, engine: &mut Engine, now: Timestamp, user: &str) -> Vec<String> {
        texts_of(&self.run(engine, now, json!({ "export": { "scope": { "userId": user } } })).unwrap())
    }
}

pub fn texts_of(export: &Response) -> Vec<String> {
    let export = json!(export);
    export["export"]["memories"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["text"].as_str().unwrap().into())
        .collect()
}

pub fn engine(config: Value, seed: u64) -> Engine {
    Engine::new(json::from_value(&config).unwrap(), seed).unwrap()
}

pub fn request(json: Value) -> Request {
    json::from_value(&json).unwrap()
}
