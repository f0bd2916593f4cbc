//! What the tests share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use carryover_core::{Error, json};
use carryover_host::{Imports, Limits, Memory, Runtime, SqliteStore, Turn, call};
use wasmtime_wasi::HostWallClock;

use crate::convert::IntoCore;
use crate::wit::archives::ExportOptions;
use crate::wit::errors::{self, Failure};
use crate::wit::memories::{NewMemory, Role, Scope};
use crate::wit::settings::Config;
use crate::wit::turns::{BegunTurn, ChatMessage};
use crate::wit::{hooks, observer};

pub const EVERYTHING: ExportOptions = ExportOptions { include_sessions: true, include_history: true };

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Runtime::new(&root().join("dist/carryover.component.wasm"), &root().join("target/tmp")).unwrap()
});

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Generous, for the tests whose subject is not time.
pub fn config() -> Config {
    Config { timeout_ms: Some(30_000), ..Config::default() }
}

pub fn open(config: Config, imports: Imports) -> Memory {
    let limits = Limits { compute: Duration::from_secs(600), ..Limits::default() };
    Memory::open(&RUNTIME, config, imports, limits).unwrap()
}

pub fn with_store(store: Result<SqliteStore, Failure>) -> Imports {
    Imports { store: Box::new(store.unwrap()), ..Imports::default() }
}

pub fn open_file(path: &Path) -> Memory {
    open(config(), with_store(SqliteStore::open(path)))
}

pub fn ada() -> Scope {
    Scope::user("ada")
}

pub fn asking(text: &str) -> Vec<ChatMessage> {
    vec![ChatMessage::new(Role::System, "Be brief."), ChatMessage::new(Role::User, text)]
}

/// One whole turn of Ada's.
pub fn turn(memory: &mut Memory, text: &str) -> BegunTurn {
    let scope = ada();
    let turn = Turn::begin(memory, &(), &scope, &asking(text));
    let begun = turn.begun.clone();
    turn.finish(Some("Noted."));
    begun
}

pub fn fact(text: &str) -> NewMemory {
    NewMemory { text: text.into(), at: None, subject: None, session_id: None, kind: None }
}

/// Gives the new memory's id.
pub fn remember(memory: &mut Memory, text: &str) -> String {
    call!(memory, call_remember(&ada(), &[fact(text)], None)).unwrap().unwrap().remove(0).id
}

pub fn stored_texts(memory: &mut Memory) -> Vec<String> {
    let document = call!(memory, call_export(&ada(), EVERYTHING)).unwrap().unwrap();
    document.memories.into_iter().map(|memory| memory.text).collect()
}

/// Runs a script of `tests/node` against the built npm package, and gives what it printed.
pub fn node(script: &str, arguments: &[&str], input: &str) -> String {
    let mut child = Command::new("node")
        .arg("--disable-warning=ExperimentalWarning")
        .arg(root().join("host-tests/tests/node").join(script))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{script} failed");
    String::from_utf8(output.stdout).unwrap()
}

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
        let said = input.messages.into_iter().filter(|message| message.role == Role::User);
        let fact = |text| hooks::Fact { text, kind: None, subject: None, supersedes: None };
        Ok(said.map(|message| fact(format!("Said: {}", message.content))).collect())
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
