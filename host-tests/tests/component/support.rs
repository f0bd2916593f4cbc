//! What the tests share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use carryover_host::{Imports, Limits, Memory, Runtime, SqliteStore, Turn, call};
use serde_json::json;
use wasmtime::{OptLevel, RegallocAlgorithm};

use crate::wit::archives::ExportOptions;
use crate::wit::errors::Failure;
use crate::wit::memories::{NewMemory, Scope};
use crate::wit::settings::Config;
use crate::wit::turns::BegunTurn;

pub const EVERYTHING: ExportOptions = ExportOptions { include_sessions: true, include_history: true };

/// Compiled with little effort, since optimising would take the tests longer than it saves them.
pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut config = wasmtime::Config::new();
    config.cranelift_opt_level(OptLevel::None).cranelift_regalloc_algorithm(RegallocAlgorithm::SinglePass);
    let component = root().join("dist/carryover.component.wasm");
    Runtime::with_config(&mut config, &component, &root().join("target/tmp")).unwrap()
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

pub fn asking(text: &str) -> String {
    json!([{ "role": "system", "content": "Be brief." }, { "role": "user", "content": text }]).to_string()
}

/// The same with a block.
pub fn asking_with(text: &str, block: &str) -> String {
    asking(&format!("{text}\n\n{block}"))
}

/// One whole turn of Ada's.
pub fn turn(memory: &mut Memory, text: &str) -> BegunTurn {
    let scope = ada();
    let turn = Turn::begin(memory, &(), &scope, &asking(text), None);
    let begun = turn.begun.clone();
    turn.finish(Some("Noted."));
    begun
}

pub fn fact(text: &str) -> NewMemory {
    NewMemory { text: text.into(), ..NewMemory::default() }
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
