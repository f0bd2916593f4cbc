//! A memory chosen for each caller.

use carryover_host::{Memory, Provider, ProviderError, SqliteStore, Turn};

use crate::support::{ada, asking, asking_with, config, open, remember, turn, with_store};
use crate::wit::errors::Error;
use crate::wit::turns::BegunTurn;

const FACT: &str = "My sister Maya lives in Lisbon.";
const QUESTION: &str = "Where does my sister Maya live?";

fn knowing_memory() -> Memory {
    let mut memory = open(config(), with_store(SqliteStore::in_memory()));
    remember(&mut memory, FACT);
    memory
}

/// Serves members, declines guests, and fails for anyone else.
struct Gate {
    memory: Memory,
    asked: Vec<&'static str>,
}

impl Provider<&'static str> for Gate {
    fn memory_for_access(&mut self, access: &&'static str) -> Result<Option<&mut Memory>, ProviderError> {
        self.asked.push(access);
        match *access {
            "member" => Ok(Some(&mut self.memory)),
            "guest" => Ok(None),
            _ => Err("the directory is down".into()),
        }
    }
}

fn ask(provider: &mut impl Provider<&'static str>, access: &'static str) -> BegunTurn {
    let scope = ada();
    let turn = Turn::begin(provider, &access, &scope, &asking(QUESTION), None);
    let begun = turn.begun.clone();
    turn.finish(Some("I do not know."));
    begun
}

#[test]
fn no_provider_leaves_the_request_unchanged() {
    let begun = ask(&mut None::<Memory>, "member");
    assert_eq!((begun.messages, begun.errors), (asking(QUESTION), vec![]));
}

#[test]
fn a_provider_that_declines_or_fails_leaves_the_request_unchanged() {
    let mut gate = Gate { memory: knowing_memory(), asked: vec![] };
    let declined = ask(&mut gate, "guest");
    assert_eq!((declined.messages, declined.errors), (asking(QUESTION), vec![]));

    let failed = ask(&mut gate, "stranger");
    assert_eq!(failed.messages, asking(QUESTION));
    assert!(
        matches!(&failed.errors[..], [Error::HookFailed(it)] if it.message.contains("directory is down"))
    );
}

#[test]
fn attached_memory_is_recalled() {
    let begun = turn(&mut knowing_memory(), QUESTION);
    assert!(begun.context.content.contains(FACT));

    let expected = asking_with(QUESTION, &begun.context.content);
    assert_eq!((begun.messages, begun.errors), (expected, vec![]));
}

#[test]
fn an_unrelated_message_recalls_nothing() {
    let unrelated = "Explain how a binary heap works.";
    let begun = turn(&mut knowing_memory(), unrelated);
    assert_eq!((begun.messages, begun.errors), (asking(unrelated), vec![]));
}

#[test]
fn the_provider_receives_the_callers_access_once_a_turn() {
    let mut gate = Gate { memory: knowing_memory(), asked: vec![] };
    assert!(ask(&mut gate, "member").context.content.contains(FACT));
    ask(&mut gate, "guest");
    assert_eq!(gate.asked, ["member", "guest"]);
}
