//! A guest that is stopped costs a turn its memory, and nothing else.

use std::path::Path;
use std::time::Duration;

use carryover_host::{Imports, Limits, Memory, SqliteStore, call};

use crate::doubles::Transcript;
use crate::support::{
    RUNTIME, ada, asking, config, fact, open_file, remember, stored_texts, turn, with_store,
};
use crate::wit::errors::Error;

const FACT: &str = "My sister Maya lives in Lisbon.";
const QUESTION: &str = "Where does my sister Maya live?";

/// Has `limits` stop a long turn and then a large write.
fn survives(limits: Limits, cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("memory.sqlite");
    remember(&mut open_file(&path), FACT);
    let heard = Transcript::default();
    let imports = Imports { observer: Box::new(heard.clone()), ..with_store(SqliteStore::open(&path)) };
    let roomy = Limits { compute: Duration::from_secs(600), ..limits };
    let mut memory = Memory::open(&RUNTIME, config(), imports, roomy).unwrap();
    memory.limits = limits;

    let long = QUESTION.repeat(1_000_000);
    let begun = turn(&mut memory, &long);
    assert!(begun.messages == asking(&long));
    assert!(
        matches!(&begun.errors[..], [Error::Trapped(it)] if it.message.contains(cause)),
        "{:?}",
        begun.errors
    );
    assert!(matches!(&heard.take()[..], [line] if line.contains("trapped")));

    let many: Vec<_> = (0..50_000).map(|n| fact(&format!("Parcel {n} is in locker {}.", n % 977))).collect();
    assert!(matches!(call!(memory, call_remember(&ada(), &many, None)), Err(Error::Trapped(_))));

    memory.limits = roomy;
    assert!(turn(&mut memory, QUESTION).context.content.contains(FACT));
    assert_eq!(stored_texts(&mut memory), [FACT]);
    assert_eq!(integrity(&path), "ok");
}

fn integrity(path: &Path) -> String {
    let db = rusqlite::Connection::open(path).unwrap();
    db.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap()
}

#[test]
fn an_exhausted_memory_limit_leaves_the_turn_running_and_the_data_whole() {
    survives(Limits { memory_bytes: 16 << 20, compute: Duration::from_secs(600) }, "growing memory");
}

#[test]
fn a_passed_deadline_leaves_the_turn_running_and_the_data_whole() {
    survives(Limits { compute: Duration::ZERO, ..Limits::default() }, "interrupt");
}
