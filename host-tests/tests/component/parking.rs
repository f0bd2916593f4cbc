//! The work that follows a prompt answer waits, and is never lost.

use carryover_host::{Imports, Memory, SqliteStore, call};
use tempfile::TempDir;
use wasmtime_wasi::WasiCtx;

use crate::doubles::{Clock, Hooks};
use crate::support::{ada, asking, config, open, open_file, stored_texts, with_store};
use crate::wit::memories::Scope;
use crate::wit::settings::{Capability, Config};

const SAID: &str = "I keep two beehives on my roof.";

/// A memory, and another that shows what has reached their file.
fn pair(config: Config, clock: &Clock) -> (Memory, Memory, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("memory.sqlite");
    let wasi = WasiCtx::builder().wall_clock(clock.clone()).build();
    let imports = Imports { wasi, hooks: Box::new(Hooks), ..with_store(SqliteStore::open(&path)) };
    (open(config, imports), open_file(&path), folder)
}

fn begin(memory: &mut Memory, scope: &Scope, text: &str) -> String {
    call!(memory, call_begin_turn(scope, &asking(text), None)).unwrap().turn_id
}

#[test]
fn a_turn_writes_nothing_until_the_host_has_time() {
    let endings: [fn(Memory, &str) -> Option<Memory>; 5] = [
        |mut it, id| call!(it, call_finish_turn(&ada(), id, None)).ok().map(|()| it),
        |mut it, _| call!(it, call_catch_up()).ok().map(|()| it),
        |mut it, _| call!(it, call_flush()).ok().map(|()| it),
        |mut it, _| call!(it, call_list_jobs(&Scope::user("bob"))).ok().map(|_| it),
        |_dropped, _| None,
    ];
    for end in endings {
        let (mut memory, mut witness, _folder) = pair(config(), &Clock::default());
        let turn_id = begin(&mut memory, &ada(), SAID);
        begin(&mut memory, &Scope::user("bob"), "Hello!");
        let recalled = call!(memory, call_recall(&ada(), "beehives", None)).unwrap().unwrap();
        assert_eq!(recalled[0].text, SAID);
        assert!(stored_texts(&mut witness).is_empty());

        let _still_open = end(memory, &turn_id);
        assert_eq!(stored_texts(&mut witness), [SAID]);
    }
}

#[test]
fn parked_work_outlasts_an_hour_of_silence() {
    // With a hook to ask, the user's words are nowhere but in the parked task.
    let (config, clock) =
        (Config { host: vec![Capability::Store, Capability::Mask], ..config() }, Clock::default());
    let (mut memory, mut witness, _folder) = pair(config, &clock);
    begin(&mut memory, &ada(), SAID);
    clock.set(3_600_000);
    begin(&mut memory, &Scope::user("bob"), "Hello!");
    call!(memory, call_catch_up()).unwrap();
    assert_eq!(stored_texts(&mut witness), [SAID]);
}

#[test]
fn a_host_that_never_finishes_a_turn_cannot_park_without_end() {
    let (mut memory, mut witness, _folder) = pair(config(), &Clock::default());
    begin(&mut memory, &ada(), SAID);
    for user in 0..256 {
        begin(&mut memory, &Scope::user(&user.to_string()), "Hello!");
    }
    assert_eq!(stored_texts(&mut witness), [SAID]);
}
