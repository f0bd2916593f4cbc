//! The cache against the store: paging, sweeping, and a store that is replaced.

use serde_json::{Value, json};

use crate::host::{START, Store, engine};

fn remember(count: usize, label: &str) -> Value {
    let memories: Vec<Value> = (0..count).map(|n| json!({ "text": format!("{label} {n}") })).collect();
    json!({ "remember": { "scope": { "userId": "ada" }, "memories": memories } })
}

#[test]
fn a_reader_that_missed_a_sweep_reloads_across_pages() {
    let mut store = Store::default();
    let [mut writer, mut reader] = [1, 2].map(|seed| engine(json!({ "host": ["store"] }), seed));
    store.run(&mut writer, START, remember(2000, "old")).unwrap();
    assert_eq!(store.texts(&mut reader, START, "ada").len(), 2000);

    store.run(&mut writer, START, json!({ "forgetAll": { "scope": { "userId": "ada" } } })).unwrap();
    store.run(&mut writer, START, remember(5500, "new")).unwrap();

    assert!(store.rows().all(|row| row.value.is_some()), "the deletions were not swept");
    let expected: Vec<String> = (0..5500).map(|n| format!("new {n}")).collect();
    assert_eq!(store.texts(&mut reader, START, "ada"), expected);
}

#[test]
fn a_store_that_was_replaced_is_read_afresh() {
    let mut engine = engine(json!({ "host": ["store"] }), 1);
    Store::default().run(&mut engine, START, remember(3, "old")).unwrap();
    let mut empty = Store::default();
    empty.run(&mut engine, START, remember(1, "new")).unwrap();
    assert_eq!(empty.texts(&mut engine, START, "ada"), ["new 0"]);
}
