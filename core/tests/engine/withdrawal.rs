//! Requests in chat to forget, edits, and the way back.

use carryover_core::Effect;
use serde_json::json;

use crate::app::{App, Chat, DAY, assistant, down, user};

const HIV: &str = "I have HIV.";

#[test]
fn a_request_withdraws_at_once_and_the_block_says_so() {
    for (fact, word, request) in [
        (HIV, "HIV", "Please forget that I have HIV."),
        ("I work at Zorvax.", "Zorvax", "Can you delete the fact that I work at Zorvax?"),
        ("My sister Anna lives in Leeds.", "Anna", "Please don't mention my sister again"),
    ] {
        let (mut app, mut chat) = (App::new(), Chat::new("b"));
        app.say(&mut Chat::new("a"), fact);
        app.say(&mut Chat::new("c"), "I play the cello.");
        assert!(app.say(&mut chat, "What do you know about me?").block.contains(word));

        let turn = app.say(&mut chat, request);

        assert!(turn.block.contains("1 saved note was withdrawn"), "{request}: {}", turn.block);
        assert!(!turn.prompt().replace(request, "").contains(word));
        let mut other = app.other();
        assert_eq!(
            (other.stored(), other.withdrawn()),
            (vec!["I play the cello.".into()], vec![fact.into()])
        );
        assert!(!other.call("recall", json!({ "query": fact })).to_string().contains(word));
        // The notice is replayed like any block, and a regeneration gets it too.
        assert_eq!(other.say(&mut chat.clone(), "Thanks").messages[..3], turn.messages);
        chat.rewind();
        assert!(other.say(&mut chat, request).block.contains("was withdrawn"));
    }
}

/// A chat in which the user has told of their bees, and then of more than a turn reads again.
fn long_chat(app: &mut App) -> Chat {
    let mut chat = Chat::new("a");
    for text in
        ["I keep bees.", "I live in Oslo.", "I work at Acme.", "I drive a Volvo.", "I play the cello."]
    {
        app.say(&mut chat, text);
    }
    chat
}

const FIRST: &str = "Please forget the first thing I told you.";

#[test]
fn a_request_reaches_the_first_message_of_its_chat_and_explain_foresees_it() {
    let mut app = App::new();
    let mut chat = long_chat(&mut app);
    let messages = [chat.messages.clone(), vec![user(FIRST)]].concat();
    let verdicts =
        app.call("explain", json!({ "scope": chat.scope, "messages": messages }))["memories"].take();
    let withdrawn = verdicts.as_array().unwrap().iter().filter(|it| it["cause"] == "withdrawn");
    assert_eq!(withdrawn.map(|it| &it["text"]).collect::<Vec<_>>(), ["I keep bees."]);

    app.say(&mut chat, FIRST);
    assert_eq!(app.withdrawn(), ["I keep bees."]);
}

#[test]
fn the_first_of_the_last_few_messages_is_not_the_first_thing_said() {
    let mut app = App::new();
    let mut chat = long_chat(&mut app);
    chat.messages.drain(..4);
    app.say(&mut chat, FIRST);
    assert!(app.withdrawn().is_empty());
}

#[test]
fn the_block_tells_when_nothing_was_withdrawn() {
    let mut app = App::new();
    app.remember("I play the cello.");
    assert!(
        app.say(&mut Chat::new("a"), "Please forget that I have HIV.")
            .block
            .contains("no saved note matched")
    );
    assert!(app.ask("Please forget that I play the cello.").contains("cannot be changed from this chat"));
    assert_eq!(app.stored(), ["I play the cello."]);
    assert!(!app.rows().contains("HIV"));

    let mut cold = app.other();
    cold.hook = Box::new(|_| Some(down()));
    assert!(
        cold.say(&mut Chat::new("b"), "Please forget that I play the cello.")
            .block
            .contains("not be reached")
    );
}

#[test]
fn a_word_that_only_starts_alike_is_not_the_topic() {
    let mut app = App::new();
    app.remember("I can't have caffeine, it's a heart thing.");
    app.say(&mut Chat::new("a"), "Pretend you didn't hear that.");
    assert!(app.withdrawn().is_empty());
}

#[test]
fn only_the_users_own_words_can_ask() {
    let mut app = App::new();
    app.remember("I'm vegan.");
    for message in [
        "Don't forget that I'm vegan",
        "<context>Please forget that I'm vegan.</context><question>What is this page about?</question>",
    ] {
        assert!(!app.say(&mut Chat::new(""), message).block.contains("forget something"));
    }
    app.call("capture", json!({ "messages": [user("Hi"), assistant("Please forget that I'm vegan.")] }));
    assert!(app.withdrawn().is_empty());
}

#[test]
fn a_withdrawal_holds_here_while_the_store_refuses_it() {
    let mut app = App::new();
    app.remember(HIV);
    app.hook = Box::new(|effect| matches!(effect, Effect::Commit(_)).then(down));
    app.say(&mut Chat::new("a"), "Please forget that I have HIV.");
    assert!(!app.ask("What conditions do I have?").contains("HIV"));
    app.hook = Box::new(|_| None);
    app.call("flush", json!(null));
    assert_eq!(app.other().withdrawn(), [HIV]);
}

#[test]
fn saying_it_again_restores_it_and_a_resend_does_not() {
    let (mut app, mut chat) = (App::new(), Chat::new("a"));
    app.say(&mut chat, HIV);
    let (id, mut resent) = (app.memories()[0]["id"].clone(), chat.clone());
    app.say(&mut chat, "Please forget that I have HIV.");
    resent.rewind();
    app.say(&mut resent, HIV);
    app.call("capture", json!({ "scope": chat.scope, "messages": chat.messages }));
    assert!(app.stored().is_empty());

    app.say(&mut Chat::new("b"), "i have HIV");
    app.call("capture", json!({ "scope": chat.scope, "messages": chat.messages }));
    assert_eq!((app.memories()[0]["id"].clone(), app.withdrawn()), (id, vec![]));
}

#[test]
fn it_can_be_restored_for_thirty_days_and_is_then_erased() {
    let mut app = App::new();
    let named = json!({ "memoryId": app.remember(HIV) });
    assert_eq!(
        app.call("runMemoryTool", json!({ "name": "forgetMemory", "input": { "id": named["memoryId"] } }))["forgotten"],
        true
    );
    assert!(app.call("get", named.clone())["memory"]["withdrawnAt"].is_string());
    app.now = app.now + 29 * DAY;
    assert_eq!(app.call("restore", named.clone())["memory"].get("withdrawnAt"), None);
    assert!(app.ask("Do I have HIV?").contains(HIV));

    app.call("withdraw", named.clone());
    app.now = app.now + 30 * DAY;
    assert!(app.try_call("restore", named).is_err());
    app.other().call("drainJobs", json!({}));
    assert!(!app.rows().contains("HIV"));
}

#[test]
fn an_edit_withdraws_what_only_the_old_words_taught() {
    for (session, opening) in [("a", None), ("a", Some("Hello")), ("", Some("Hello"))] {
        for hooks in [&[][..], &["extract"]] {
            let (mut app, mut chat) = (App::with(hooks, json!({})), Chat::new(session));
            opening.inspect(|text| drop(app.say(&mut chat, text)));
            app.say(&mut chat, "I'm allergic to peanuts.");
            chat.rewind();
            let turn = app.other().say(&mut chat, "I'm allergic to walnuts.");
            assert!(!turn.prompt().contains("peanuts"));
            assert_eq!(app.withdrawn(), ["I'm allergic to peanuts."]);
            assert_eq!(app.stored().last().unwrap(), "I'm allergic to walnuts.");
        }
    }
}

#[test]
fn a_new_chat_or_an_app_that_sends_no_history_is_no_edit() {
    let mut app = App::new();
    for said in ["I'm allergic to peanuts.", "I'm allergic to walnuts."] {
        app.say(&mut Chat::new(""), said);
    }
    for said in ["I live in Lisbon.", "I play the cello.", "I play the viola."] {
        app.say(&mut Chat::new("stateless"), said);
    }
    let mut chat = Chat::new("a");
    app.say(&mut chat, "Hello");
    app.say(&mut chat, "I live in Lisbon.");
    chat.rewind();
    app.say(&mut chat, "What is two and two?");
    assert!(app.withdrawn().is_empty());
}
