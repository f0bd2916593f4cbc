//! An erasure and a write that overlap, and writes that only look like a resend.

use std::cell::Cell;
use std::rc::Rc;

use carryover_core::{Effect, Reply};
use serde_json::json;

use crate::app::{App, Chat, ada, down, user};

const SECRET: &str = "I work at Zyxcorp.";

#[test]
fn no_kind_of_write_undoes_a_wipe_that_comes_during_its_mask_or_before_its_commit() {
    let (session, said) = (json!({ "userId": "ada", "sessionId": "a" }), [user(SECRET)]);
    let writes = [
        ("remember", json!({ "text": SECRET })),
        ("capture", json!({ "messages": said })),
        ("appendSession", json!({ "scope": session, "messages": said })),
        ("enqueueRemember", json!({ "messages": said, "idempotencyKey": "k" })),
        ("import", json!({ "from": "markdown", "data": SECRET })),
        ("addDirective", json!({ "kind": "lesson", "text": SECRET, "triggers": ["git push"] })),
    ];
    for (name, request) in writes {
        for hooks in [&["mask"][..], &[]] {
            let mut app = App::with(hooks, json!({}));
            let mut eraser = Some(app.other());
            app.hook = Box::new(move |effect| {
                if let Some(mut other) =
                    eraser.take_if(|_| matches!(effect, Effect::Mask(_) | Effect::Commit(_)))
                {
                    other.call("forgetUser", ada());
                }
                if let Effect::Mask(texts) = effect { Some(Reply::Mask(texts.clone())) } else { None }
            });
            let outcome = app.try_call(name, request.clone());
            assert!(!app.rows().contains("Zyxcorp"), "{name} with {hooks:?}");
            assert!(outcome.err().is_none_or(|error| error.message.contains("erased while")), "{name}");
        }
    }
}

#[test]
fn a_new_chat_with_no_id_may_open_just_as_an_erased_one_did() {
    for wipes in [false, true] {
        let mut app = App::new();
        let tell = |app: &mut App| {
            let mut chat = Chat::new("");
            app.say(&mut chat, "hi");
            app.say(&mut chat, SECRET);
            chat
        };
        let mut old = tell(&mut app);
        let id = app.memories()[0]["id"].take();
        if wipes {
            app.call("forgetAll", json!({}))
        } else {
            app.call("forget", json!({ "memoryId": id }))
        };

        old.rewind();
        app.say(&mut old, SECRET);
        assert_eq!(app.stored(), [""; 0]);
        tell(&mut app);
        assert_eq!(app.stored(), [SECRET]);
    }
}

#[test]
fn a_bot_that_sends_no_history_is_not_deaf_after_a_wipe() {
    let mut app = App::new();
    for text in ["I live in Oslo.", "I play the cello.", "I have two small children."] {
        app.say(&mut Chat::new("channel"), text);
    }
    app.call("forgetAll", json!({}));
    app.say(&mut Chat::new("channel"), "I live in Rome.");
    assert_eq!(app.stored(), ["I live in Rome."]);
}

#[test]
fn a_regeneration_brings_nothing_back_when_the_oldest_messages_have_been_cut_off() {
    let (mut app, mut chat) = (App::new(), Chat::new("a"));
    for text in ["hi", "thanks", SECRET] {
        app.say(&mut chat, text);
    }
    app.call("forgetAll", json!({}));
    chat.rewind();
    chat.messages.drain(..2);
    app.say(&mut chat, SECRET);
    assert_eq!(app.stored(), [""; 0]);
}

#[test]
fn a_flush_does_not_end_the_retries() {
    for refusals in [3, 5] {
        let (mut app, left) = (App::with(&["linger"], json!({})), Rc::new(Cell::new(i32::MAX)));
        let counter = Rc::clone(&left);
        app.hook = Box::new(move |effect| {
            let is_refused = matches!(effect, Effect::Commit(_)) && counter.get() > 0;
            counter.update(|it| it - i32::from(is_refused));
            is_refused.then(down)
        });
        app.say(&mut Chat::new("a"), SECRET);
        left.set(refusals);
        app.call("flush", json!(null));
        assert_eq!(app.other().stored(), [SECRET]);
    }
}
