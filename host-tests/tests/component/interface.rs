//! What the component asks for and promises.

use std::collections::BTreeSet;
use std::fs;

use carryover_core::api::{Output, Recall};
use carryover_core::{assemble, tokens};
use carryover_host::{Imports, Limits, Memory, SqliteStore, call};
use serde_json::{Value, json};

use crate::convert::{IntoCore, IntoWit};
use crate::support::{RUNTIME, ada, asking, config, fact, open, remember, root, stored_texts, with_store};
use crate::wit::directives::{Advice, DirectiveKind, NewDirective};
use crate::wit::errors::Error;
use crate::wit::memories::{NewMemory, Scalar, Scope};
use crate::wit::settings::Config;
use crate::wit::turns;

#[test]
fn it_imports_no_socket_and_no_file_system() {
    let component = RUNTIME.0.instance_pre().component().component_type();
    let imports = component.imports(RUNTIME.0.engine()).map(|(name, _)| name);
    let packages: BTreeSet<_> = imports.map(|name| name.split('/').next().unwrap()).collect();
    assert_eq!(
        Vec::from_iter(packages),
        ["carryover:memory", "wasi:cli", "wasi:clocks", "wasi:io", "wasi:random"]
    );
}

#[test]
fn every_item_of_the_wit_is_documented() {
    for file in fs::read_dir(root().join("wit")).unwrap() {
        let source = fs::read_to_string(file.unwrap().path()).unwrap();
        let (mut previous, mut in_signature) = ("", false);
        for line in source.lines().map(str::trim) {
            let is_exempt = ["///", "}", "use ", "import ", "export "].iter().any(|it| line.starts_with(it));
            let is_item = !(line.is_empty() || is_exempt || in_signature);
            assert!(!is_item || previous.starts_with("///"), "`{line}` has no documentation");
            in_signature = (in_signature || line.contains("func(")) && !line.ends_with(';');
            previous = line;
        }
    }
}

#[test]
fn the_pure_functions_are_the_cores() {
    let mut memory = open(config(), with_store(SqliteStore::in_memory()));
    remember(&mut memory, "私は京都に住んでいます。");
    let recalled = call!(memory, call_recall(&ada(), "京都", None)).unwrap().unwrap();
    let (kind, triggers) = (DirectiveKind::Lesson, vec!["git push".into()]);
    let new = NewDirective {
        kind,
        text: "Rebase first.".into(),
        triggers,
        because: None,
        steps: vec![],
        hold: false,
    };
    let directives = [call!(memory, call_add_directive(&ada(), &new)).unwrap().unwrap()];

    let advice = Advice { directives: vec![], context: "Rebase first.".into(), held: None };
    let outputs = memory.enter(|plugin, store, _| {
        let blocks = plugin.carryover_memory_blocks();
        Ok((
            blocks.call_estimate_tokens(&mut *store, &recalled[0].text)?,
            blocks.call_assemble(&mut *store, &recalled, 200, turns::Output::Prompt)??,
            blocks.call_render_directives(&mut *store, &directives, 200)??,
            blocks.call_render_directives(&mut *store, &directives, 5)??,
            blocks.call_with_advice(&mut *store, &advice, "Pushed.")?,
        ))
    });
    let (estimate, block, rendered, starved, advised) = outputs.unwrap();
    assert_eq!(advised, "Rebase first.\n\nPushed.");
    assert_eq!(estimate, tokens::estimate(&recalled[0].text));
    let recall = Recall { memories: recalled.into_core().unwrap() };
    assert_eq!(block, assemble(recall, 200, Output::Prompt).unwrap().into_wit());
    assert!(block.content.contains("京都") && rendered.contains("Rebase first.") && starved.is_empty());
}

#[test]
fn each_tool_runs_on_the_input_that_its_schema_asks_for() {
    let mut memory = open(config(), with_store(SqliteStore::in_memory()));
    let tools =
        memory.enter(|plugin, store, _| plugin.carryover_memory_blocks().call_memory_tools(store)).unwrap();
    let mut run = |name: &str, value: &str| {
        let tool = tools.iter().find(|tool| tool.name == name).unwrap();
        let schema: Value = tool.input_schema.parse().unwrap();
        let input = json!({ schema["required"][0].as_str().unwrap(): value }).to_string();
        call!(memory, call_run_tool(&ada(), name, &input, None)).unwrap().unwrap().parse::<Value>().unwrap()
    };
    run("saveMemory", "I row on Sundays.");
    let found = run("searchMemory", "When do I row?")["memories"][0].take();
    assert_eq!(found["text"], "I row on Sundays.");
    assert_eq!(run("forgetMemory", found["id"].as_str().unwrap()), json!({ "forgotten": true }));
    assert_eq!(run("searchMemory", "When do I row?"), json!({ "memories": [] }));
}

#[test]
fn a_memory_that_would_not_last_is_refused() {
    let opened =
        Memory::open(&RUNTIME, Config { host: vec![], ..config() }, Imports::default(), Limits::default());
    assert!(matches!(opened, Err(Error::NoStore(_))));
}

#[test]
fn a_timestamp_that_could_not_be_read_back_is_refused() {
    let mut memory = open(config(), with_store(SqliteStore::in_memory()));
    let nanoseconds = 1_772_000_000_000_000_000;
    for at in [i64::MIN, -62_167_219_200_001, 253_402_300_800_000, nanoseconds, i64::MAX] {
        let dated = [NewMemory { at: Some(at), ..fact("I row on Sundays.") }];
        let refused = call!(memory, call_remember(&ada(), &dated, None)).unwrap();
        assert!(matches!(refused, Err(Error::InvalidInput(_))), "{at}");
    }
    assert!(stored_texts(&mut memory).is_empty());
}

#[test]
fn an_offset_or_a_number_that_could_not_be_stored_is_refused() {
    let mut memory = open(config(), with_store(SqliteStore::in_memory()));
    let (rowing, at) = (fact("I row on Sundays."), Some(1_772_000_000_000));
    for new in [
        NewMemory { utc_offset: Some(60), ..rowing.clone() },
        NewMemory { at, utc_offset: Some(3600), ..rowing.clone() },
        NewMemory { at, utc_offset: Some(i16::MIN), ..rowing.clone() },
        NewMemory { metadata: Some(vec![("rank".into(), Scalar::Number(f64::NAN))]), ..rowing.clone() },
        NewMemory { metadata: Some(vec![("rank".into(), Scalar::Number(f64::INFINITY))]), ..rowing.clone() },
    ] {
        let refused = call!(memory, call_remember(&ada(), std::slice::from_ref(&new), None)).unwrap();
        assert!(matches!(refused, Err(Error::InvalidInput(_))), "{new:?}");
    }
    assert!(call!(memory, call_list(&ada(), None)).unwrap().unwrap().memories.is_empty());
}

#[test]
fn messages_that_cannot_be_read_come_back_as_they_are_with_the_error() {
    let mut memory = open(config(), with_store(SqliteStore::in_memory()));
    for messages in ["", "Where do I live?", r#"{"role":"user"}"#, r#"[{"role":"user","parts":["Hi"]}]"#] {
        let begun = call!(memory, call_begin_turn(&ada(), messages, None)).unwrap();
        assert_eq!((begun.messages.as_str(), begun.turn_id.as_str()), (messages, ""));
        assert!(matches!(begun.errors[..], [Error::InvalidInput(_)]), "{:?}", begun.errors);
    }
}

#[test]
fn a_bad_scope_or_a_failing_store_leaves_the_turn_unchanged_with_the_error() {
    let (mut memory, messages) = (open(config(), Imports::default()), asking("Where do I live?"));
    let begun = call!(memory, call_begin_turn(&Scope::user(""), &messages, None)).unwrap();
    assert!(begun.messages == messages && matches!(begun.errors[..], [Error::InvalidInput(_)]));
    let begun = call!(memory, call_begin_turn(&ada(), &messages, None)).unwrap();
    assert!(begun.messages == messages && matches!(begun.errors[..], [Error::StoreFailed(_)]));
}
