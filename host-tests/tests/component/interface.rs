//! What the component asks for and promises.

use std::collections::BTreeSet;
use std::fs;

use carryover_core::api::{Output, Recall};
use carryover_core::{assemble, tokens};
use carryover_host::{Imports, Limits, Memory, SqliteStore, call};

use crate::convert::{IntoCore, IntoWit};
use crate::support::{RUNTIME, ada, asking, config, fact, open, remember, root, stored_texts, with_store};
use crate::wit::directives::{DirectiveKind, NewDirective};
use crate::wit::errors::Error;
use crate::wit::memories::{NewMemory, Scope};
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
    let recalled = call!(memory, call_recall(&ada(), "京都", None, None)).unwrap().unwrap();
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

    let outputs = memory.enter(|plugin, store, _| {
        let blocks = plugin.carryover_memory_blocks();
        Ok((
            blocks.call_estimate_tokens(&mut *store, &recalled[0].text)?,
            blocks.call_assemble(&mut *store, &recalled, 200, turns::Output::Prompt)??,
            blocks.call_render_directives(&mut *store, &directives, 200)??,
            blocks.call_render_directives(&mut *store, &directives, 5)??,
        ))
    });
    let (estimate, block, rendered, starved) = outputs.unwrap();
    assert_eq!(estimate, tokens::estimate(&recalled[0].text));
    let recall = Recall { memories: recalled.into_core().unwrap() };
    assert_eq!(block, assemble(recall, 200, Output::Prompt).unwrap().into_wit());
    assert!(block.content.contains("京都") && rendered.contains("Rebase first.") && starved.is_empty());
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
fn a_bad_scope_or_a_failing_store_leaves_the_turn_unchanged_with_the_error() {
    let (mut memory, messages) = (open(config(), Imports::default()), asking("Where do I live?"));
    let begun = call!(memory, call_begin_turn(&Scope::user(""), &messages, None)).unwrap();
    assert!(begun.messages == messages && matches!(begun.errors[..], [Error::InvalidInput(_)]));
    let begun = call!(memory, call_begin_turn(&ada(), &messages, None)).unwrap();
    assert!(begun.messages == messages && matches!(begun.errors[..], [Error::StoreFailed(_)]));
}
