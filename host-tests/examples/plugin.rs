//! Two conversations in a wasmtime host, which gives each team a memory of its own. Run it with `make plugin`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use carryover_host::wit::memories::Scope;
use carryover_host::wit::settings::Config;
use carryover_host::{Imports, Limits, Memory, Provider, ProviderError, Runtime, SqliteStore, Turn};
use serde_json::json;

/// Who is calling, as the app's own sign-in found.
struct Caller {
    user: &'static str,
    /// None for a guest.
    team: Option<&'static str>,
}

/// One SQLite file and one instance for each team.
struct Teams {
    runtime: Runtime,
    folder: PathBuf,
    open: HashMap<&'static str, Memory>,
}

impl Provider<Caller> for Teams {
    fn memory_for_access(&mut self, caller: &Caller) -> Result<Option<&mut Memory>, ProviderError> {
        let Some(team) = caller.team else { return Ok(None) };
        if !self.open.contains_key(team) {
            let store = SqliteStore::open(&self.folder.join(format!("{team}.sqlite")))?;
            let imports = Imports { store: Box::new(store), ..Imports::default() };
            self.open
                .insert(team, Memory::open(&self.runtime, Config::default(), imports, Limits::default())?);
        }
        Ok(self.open.get_mut(team))
    }
}

/// Stands in for a model, and prints what one would be sent.
fn chat(teams: &mut Teams, caller: &Caller, text: &str) {
    let scope = Scope::user(caller.user);
    let messages = json!([{ "role": "user", "content": text }]).to_string();
    let turn = Turn::begin(teams, caller, &scope, &messages, None);
    // A real app sends `turn.begun.messages` to its model here.
    println!("\n{} ({}):", caller.user, caller.team.unwrap_or("guest"));
    for line in [text].into_iter().chain(turn.begun.context.content.lines()) {
        println!("  {line}");
    }
    for error in &turn.begun.errors {
        println!("  (no memory: {error})");
    }
    turn.finish(Some("Noted."));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let runtime = Runtime::new(Path::new("dist/carryover.component.wasm"), Path::new("target/tmp"))?;
    let folder = tempfile::tempdir()?;
    let start = || Teams { runtime: runtime.clone(), folder: folder.path().into(), open: HashMap::new() };
    let ada = Caller { user: "ada", team: Some("design") };

    println!("== The first conversation");
    chat(&mut start(), &ada, "I moved to Lisbon last month, and I am allergic to peanuts.");

    println!("\n== The second conversation, after a restart");
    let (mut teams, question) = (start(), "Where should I eat in Lisbon tonight?");
    chat(&mut teams, &ada, question);
    chat(&mut teams, &Caller { user: "ada", team: Some("sales") }, question);
    chat(&mut teams, &Caller { user: "ada", team: None }, question);
    Ok(())
}
