//! Imports that a test can watch and steer.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use carryover_core::{Error, json};
use carryover_host::{Imports, SqliteStore};
use serde_json::{Value, json};
use wasmtime_wasi::HostWallClock;

use crate::convert::IntoCore;
use crate::wit::errors::{self, Failure};
use crate::wit::memories::{Role, Scalar};
use crate::wit::{hooks, observer, store};

/// Lines that several imports add to. As an observer, it writes down errors and spans.
#[derive(Clone, Default)]
pub struct Transcript(Arc<Mutex<Vec<String>>>);

impl Transcript {
    pub fn add(&self, label: &str, json: &str) {
        self.0.lock().unwrap().push(format!("{label} {json}"));
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl observer::Host for Transcript {
    fn on_error(&mut self, error: errors::Error) {
        let error: Error = error.into_core().unwrap();
        self.add("error", &json::to_string(&error));
    }

    fn on_span(&mut self, span: observer::Span) {
        self.add("span", &json::to_string(&span.into_core().unwrap()));
    }
}

/// A store that outlives its instances, writes down what it selects and commits, and can be made to refuse commits.
#[derive(Clone)]
pub struct Watched {
    store: Arc<Mutex<SqliteStore>>,
    pub transcript: Transcript,
    pub is_full: Arc<AtomicBool>,
}

impl Watched {
    pub fn new(transcript: &Transcript) -> Self {
        let store = Arc::new(Mutex::new(SqliteStore::in_memory().unwrap()));
        Self { store, transcript: transcript.clone(), is_full: Arc::default() }
    }

    pub fn imports(&self) -> Imports {
        let (store, observer) = (Box::new(self.clone()), Box::new(self.transcript.clone()));
        Imports { store, observer, hooks: Box::new(Hooks), ..Imports::default() }
    }
}

impl store::Host for Watched {
    fn read(
        &mut self,
        scope: store::ScopeKey,
        since: u64,
        limit: u32,
        ms: u32,
    ) -> Result<store::Page, Failure> {
        self.store.lock().unwrap().read(scope, since, limit, ms)
    }

    fn select(
        &mut self,
        scope: store::ScopeKey,
        ranges: Vec<store::KeyRange>,
        limit: u32,
        ms: u32,
    ) -> Result<store::Page, Failure> {
        let page = self.store.lock().unwrap().select(scope, ranges, limit, ms)?;
        self.transcript
            .add("selected", &json::to_string(&Vec::from_iter(page.rows.iter().map(|row| &row.key))));
        Ok(page)
    }

    fn commit(&mut self, change: store::Change, ms: u32) -> Result<bool, Failure> {
        if self.is_full.load(Ordering::Relaxed) {
            return Err(Failure::Other("the disk is full".into()));
        }
        self.transcript.add("commit", &json::to_string(&change.clone().into_core().unwrap()));
        self.store.lock().unwrap().commit(change, ms)
    }

    fn list_scopes(&mut self, filter: store::ScopeFilter, ms: u32) -> Result<Vec<store::ScopeKey>, Failure> {
        self.store.lock().unwrap().list_scopes(filter, ms)
    }
}

/// A WASI clock that moves only when it is told to.
#[derive(Clone, Default)]
pub struct Clock(Arc<AtomicU64>);

impl Clock {
    pub fn set(&self, millis: i64) {
        self.0.store(millis as u64, Ordering::Relaxed);
    }
}

impl HostWallClock for Clock {
    fn resolution(&self) -> Duration {
        Duration::from_millis(1)
    }

    fn now(&self) -> Duration {
        Duration::from_millis(self.0.load(Ordering::Relaxed))
    }
}

/// Hooks that are simple enough for `tests/node/parity.ts` to have the same.
pub struct Hooks;

impl hooks::Host for Hooks {
    fn count_tokens(&mut self, text: String, _: u32) -> Result<u32, Failure> {
        Ok(text.len().div_ceil(3) as u32)
    }

    fn embed(&mut self, texts: Vec<String>, _: u32) -> Result<Vec<Vec<f32>>, Failure> {
        let count = |text: &str, class| text.bytes().filter(|byte| byte % 16 == class).count() as f32;
        Ok(texts.iter().map(|text| (0..16).map(|class| count(text, class)).collect()).collect())
    }

    fn extract(&mut self, input: hooks::ExtractInput, _: u32) -> Result<Vec<hooks::Fact>, Failure> {
        let metadata = vec![("earlier".into(), Scalar::Number(input.earlier.len() as f64))];
        let said = input.messages.into_iter().filter(|message| message.role == Role::User);
        let fact = |text| hooks::Fact { text, metadata: Some(metadata.clone()), ..hooks::Fact::default() };
        Ok(said.map(|message| fact(format!("Said: {}", message.content))).collect())
    }

    fn llm(&mut self, system: String, prompt: String, _: u32) -> Result<String, Failure> {
        let prompt: Value = json::parse(&prompt).unwrap();
        let said = prompt["new"].as_array().unwrap().iter().filter(|message| message["from"] == "user");
        let note = |message: &Value| {
            format!("Heard, after {} bytes: {}", system.len(), message["text"].as_str().unwrap())
        };
        let changes: Value = said.map(|message| json!({ "action": "add", "text": note(message) })).collect();
        Ok(json!({ "changes": changes }).to_string())
    }

    fn judge(&mut self, input: hooks::JudgeInput, _: u32) -> Result<Vec<String>, Failure> {
        Ok(input.directives.into_iter().take(1).map(|directive| directive.id).collect())
    }

    fn mask(&mut self, texts: Vec<String>, _: u32) -> Result<Vec<String>, Failure> {
        Ok(texts.iter().map(|text| text.replace("Porto", "[city]")).collect())
    }

    fn veto(&mut self, candidates: Vec<hooks::Candidate>, _: u32) -> Result<Vec<bool>, Failure> {
        Ok(candidates.iter().map(|candidate| candidate.text.contains("cello")).collect())
    }
}
