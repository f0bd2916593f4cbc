//! The host's store, and the file that it shares with Node.

use std::fs;
use std::path::{Path, PathBuf};

use carryover_core::json;
use carryover_host::{SqliteStore, call};
use rusqlite::Connection;
use tempfile::TempDir;

use crate::doubles::{Transcript, Watched};
use crate::support::{ada, config, fact, node, open, open_file, remember, stored_texts, turn};
use crate::wit::errors::Failure;
use crate::wit::store::{Change, Head, Host, KeyRange, Row, ScopeKey};

const SISTER: &str = "My sister Maya lives in Lisbon.";
const BEES: &str = "I keep two beehives on my roof, près de 京都 🐝.";

fn new_file() -> (PathBuf, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (folder.path().join("memory.sqlite"), folder)
}

fn turn_in_node(path: &Path, said: &str) -> String {
    node("sqlite.ts", &[path.to_str().unwrap(), said], "")
}

fn schema(path: &Path) -> Vec<String> {
    let db = Connection::open(path).unwrap();
    let mut select = db.prepare("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY name").unwrap();
    let statements = select.query_map([], |row| row.get::<_, String>(0)).unwrap();
    statements.map(|sql| sql.unwrap().split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_file_from_node_opens_here_and_the_other_way_round() {
    let ((from_node, _one), (from_here, _other)) = (new_file(), new_file());
    turn_in_node(&from_node, BEES);
    assert!(turn(&mut open_file(&from_node), "How are my beehives?").context.content.contains(BEES));

    turn(&mut open_file(&from_here), BEES);
    assert!(turn_in_node(&from_here, "How are my beehives?").contains(BEES));
    assert_eq!(schema(&from_here), schema(&from_node));
}

#[test]
fn an_open_memory_sees_what_node_writes() {
    let (path, _folder) = new_file();
    let mut memory = open_file(&path);
    turn(&mut memory, BEES);
    turn_in_node(&path, SISTER);
    assert_eq!(stored_texts(&mut memory), [BEES, SISTER]);
}

#[test]
fn forgotten_text_is_in_no_byte_on_disk() {
    let (path, folder) = new_file();
    let on_disk = |word: &[u8]| {
        let mut files =
            fs::read_dir(folder.path()).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
        files.any(|bytes| bytes.windows(word.len()).any(|window| window == word))
    };
    let mut memory = open_file(&path);
    let id = remember(&mut memory, SISTER);
    turn(&mut memory, BEES);
    assert!(turn(&mut memory, "Where does my sister live?").context.content.contains(SISTER));
    assert!(on_disk(b"Lisbon"));

    assert_eq!(call!(memory, call_forget(&ada(), &id)).unwrap(), Ok(1));
    assert!(!on_disk(b"Lisbon") && on_disk(b"beehives"));
}

#[test]
fn a_commit_needs_the_expected_version_and_waits_no_longer_than_it_is_told() {
    let (path, _folder) = new_file();
    let mut store = SqliteStore::open(&path).unwrap();
    let scope = ScopeKey { tenant: String::new(), workspace: String::new(), user: "ada".into() };
    let change = |expected: u64, key: &str, value: Option<&str>| Change {
        scope: scope.clone(),
        expected,
        head: Head { version: expected + 1, swept: expected, due_at: None },
        rows: vec![Row { key: key.into(), version: expected + 1, value: value.map(Into::into) }],
        sweep: true,
        erase: false,
    };
    assert_eq!(store.commit(change(0, "swept", None), 30_000), Ok(true));
    assert_eq!(store.commit(change(0, "stale", Some("no")), 30_000), Ok(false));

    let other = Connection::open(&path).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(store.commit(change(1, "locked", Some("no")), 20), Err(Failure::TimedOut));
    drop(other);

    let kept = change(1, "kept", Some("yes"));
    assert_eq!(store.commit(kept.clone(), 30_000), Ok(true));
    assert_eq!(store.read(scope.clone(), 0, 10, 30_000).unwrap().rows, kept.rows);
}

#[test]
fn select_gives_the_rows_that_a_filter_over_read_gives() {
    let (mut store, mut rng) = (SqliteStore::in_memory().unwrap(), fastrand::Rng::with_seed(1));
    let scope = |user: &str| ScopeKey { tenant: String::new(), workspace: String::new(), user: user.into() };
    let key =
        |rng: &mut fastrand::Rng| format!("{}/{}", rng.choice(['Z', 'a', 'm', 'é']).unwrap(), rng.u16(..400));
    for user in ["ada", "bob"] {
        let row = |version| Row { key: key(&mut rng), version, value: rng.bool().then(|| user.into()) };
        let (rows, head) = ((1..=1500).map(row).collect(), Head { version: 1500, swept: 0, due_at: None });
        let change = Change { scope: scope(user), expected: 0, head, rows, sweep: false, erase: false };
        assert_eq!(store.commit(change, 30_000), Ok(true));
    }
    let all = store.read(scope("ada"), 0, 1500, 30_000).unwrap();
    for _ in 0..100 {
        let mut bounds: Vec<_> = (0..2 * rng.usize(..=12)).map(|_| key(&mut rng)).collect();
        bounds.sort();
        let range =
            |it: &[String]| KeyRange { from: it[0].clone(), to: it[1].clone(), since: rng.u64(..1600) };
        let (ranges, limit): (Vec<_>, _) = (bounds.chunks(2).map(range).collect(), rng.usize(1..300));
        let is_wanted = |row: &&Row| {
            ranges.iter().any(|it| it.from <= row.key && row.key < it.to && row.version > it.since)
        };
        let wanted: Vec<_> = all.rows.iter().filter(is_wanted).take(limit).cloned().collect();
        let page = store.select(scope("ada"), ranges, limit as u32, 30_000).unwrap();
        assert_eq!((page.head, page.rows), (all.head, wanted));
    }
    let everything = vec![KeyRange { from: String::new(), to: "~".into(), since: 0 }];
    assert_eq!(store.select(scope("nobody"), everything, 10, 30_000).unwrap().rows, []);
}

#[test]
fn a_fresh_instance_reads_the_stored_index_and_not_every_memory() {
    let store = Watched::new(&Transcript::default());
    let parcels = (0..600).map(|n| fact(&format!("Parcel {n} is in locker {}.", n % 97)));
    let facts: Vec<_> = [fact(SISTER)].into_iter().chain(parcels).collect();
    call!(open(config(), store.imports()), call_remember(&ada(), &facts, None)).unwrap().unwrap();
    store.transcript.take();

    let begun = turn(&mut open(config(), store.imports()), "Where does my sister live?");
    assert!(begun.context.content.contains(SISTER));
    let lines = store.transcript.take();
    let selected = lines.iter().filter_map(|line| line.strip_prefix("selected "));
    let keys: Vec<String> = selected.flat_map(|keys| json::parse::<Vec<_>>(keys).unwrap()).collect();
    assert!(keys.iter().any(|key| key.starts_with("index/")) && keys.len() < 60, "{keys:?}");
}

#[test]
fn another_programs_file_and_a_newer_format_are_refused_untouched() {
    let refusal = |sql: &str| {
        let (path, _folder) = new_file();
        Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        let before = fs::read(&path).unwrap();
        let refusal = SqliteStore::open(&path).err();
        assert!(fs::read(&path).unwrap() == before);
        refusal
    };
    assert!(matches!(refusal("CREATE TABLE orders (id)"), Some(Failure::Other(_))));
    let newer = refusal("CREATE TABLE carryover_format AS SELECT 2 AS version");
    assert!(matches!(newer, Some(Failure::UnsupportedFormat(_))));
}
