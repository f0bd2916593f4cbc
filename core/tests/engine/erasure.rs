//! What is erased stays erased, and what is said afterwards is kept.

use std::cell::Cell;
use std::rc::Rc;

use carryover_core::{Effect, Reply};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::app::{App, Chat, DAY, ada, assistant, down, texts, user};

const SECRET: &str = "I work at Zyxcorp.";
const ERASURES: [&str; 3] = ["forget", "forgetAll", "forgetUser"];

fn erase(app: &mut App, how: &str) {
    let request = match how {
        "forget" => json!({ "memoryId": app.memories()[0]["id"] }),
        "forgetAll" => json!({}),
        _ => ada(),
    };
    assert_eq!(app.call(how, request)["forgotten"], 1);
}

#[test]
fn a_slow_reply_or_a_fast_clock_undoes_no_erasure() {
    for (how, ahead) in ERASURES.into_iter().flat_map(|how| [(how, 0), (how, DAY)]) {
        let mut app = App::with(&[], json!({ "policy": { "assistantText": true } }));
        app.remember(SECRET);
        let (mut eraser, mut chat) = (app.other(), Chat { answer: "You work at Zyxcorp.", ..Chat::new("a") });
        app.now = app.now + ahead;
        chat.messages.push(user("Where do I work?"));
        let turn = app.begin(&chat);
        assert!(turn.block.contains("Zyxcorp"));

        erase(&mut eraser, how);
        app.now = app.now + 6000;
        app.finish(&mut chat, &turn);

        assert!(!app.rows().contains("Zyxcorp"), "{how}");
        assert!(!app.say(&mut chat, "Where was that?").messages[0].to_string().contains("Zyxcorp"));
    }
}

#[test]
fn a_resend_brings_nothing_back_and_a_new_chat_does() {
    for (how, session, opening) in
        ERASURES.into_iter().flat_map(|how| [(how, "a", None), (how, "", Some("Hello"))])
    {
        let (mut app, mut chat) = (App::new(), Chat::new(session));
        opening.inspect(|text| drop(app.say(&mut chat, text)));
        app.say(&mut chat, SECRET);
        erase(&mut app, how);

        let mut app = app.other();
        chat.rewind();
        app.say(&mut chat, SECRET);
        let captured = app.call("capture", json!({ "scope": chat.scope, "messages": chat.messages }));
        assert!(captured["skipped"].to_string().contains("forgotten"));
        app.say(&mut chat, "Thanks!");
        app.call("capture", json!({ "scope": chat.scope, "messages": chat.messages }));
        assert!(app.stored().is_empty(), "{how} {session}");

        for mut again in [Chat::new("b"), Chat::new(""), chat] {
            app.say(&mut again, SECRET);
            assert_eq!(app.stored(), [SECRET], "{how} {session}");
            erase(&mut app, how);
        }
    }
}

#[test]
fn a_write_that_another_instance_had_queued_brings_nothing_back() {
    for how in ERASURES {
        let mut app = App::new();
        app.remember(SECRET);
        let mut other = app.other();
        other.hook = Box::new(|effect| matches!(effect, Effect::Commit(_)).then(down));
        other.say(&mut Chat::new("a"), "i work at Zyxcorp");
        erase(&mut app, how);
        other.hook = Box::new(|_| None);
        other.call("flush", json!(null));
        assert!(!app.rows().contains("Zyxcorp"), "{how}");
        assert!(json!(other.spans).to_string().contains("forgotten"), "the drop was not traced");
    }
}

#[test]
fn nor_does_an_extract_that_was_under_way_or_the_rest_of_a_tool_loop() {
    for how in ERASURES {
        let (mut app, mut chat) = (App::with(&["extract"], json!({})), Chat::new(""));
        app.remember(SECRET);
        let mut eraser = Some(app.other());
        app.hook = Box::new(move |effect| {
            if let Some(mut eraser) = eraser.take_if(|_| matches!(effect, Effect::Extract(_))) {
                erase(&mut eraser, how);
            }
            None
        });
        chat.messages.push(user(SECRET));
        app.begin(&chat);
        app.call("flush", json!(null));

        chat.messages.extend([
            json!({ "role": "assistant", "tool_calls": [{ "id": "1" }] }),
            json!({ "role": "tool" }),
        ]);
        chat.answer = SECRET;
        let step = app.begin(&chat);
        app.finish(&mut chat, &step);
        assert!(!app.rows().contains("Zyxcorp"), "{how}");
    }
}

#[test]
fn what_a_wipe_leaves_does_not_depend_on_the_text() {
    let left = |said: [&str; 2]| {
        let (mut app, mut chat) = (App::new(), Chat::new("a"));
        said.iter().for_each(|text| drop(app.say(&mut chat, text)));
        app.call("forget", json!({ "memoryId": app.other().memories()[1]["id"] }));
        app.call("addDirective", json!({ "kind": "lesson", "text": said[0], "triggers": ["git push"] }));
        app.call("forgetUser", ada());
        // Only the count of rows that were ever written may differ.
        app.rows().split("version").map(|it| it.trim_start_matches(|c| c != ',')).collect::<String>()
    };
    assert_eq!(
        left(["I have HIV.", "I was born on 3 May 1980."]),
        left(["I have HPV.", "I was born on 7 May 1992."])
    );
}

#[test]
fn forget_reaches_the_same_words_everywhere_and_no_others() {
    let mut app = App::new();
    let id = app.remember("I work at Zorvax.");
    for text in ["i work at ZORVAX", "I work at Zorvax. I like pizza.", "I work at Zorvaxia."] {
        app.remember(text);
    }
    app.call("forget", json!({ "memoryId": id }));
    assert_eq!(app.stored(), ["I like pizza.", "I work at Zorvaxia."]);

    let session = Chat::new("s").scope;
    app.call(
        "appendSession",
        json!({ "scope": session, "messages": [user("я живу в осло"), assistant("КОТ, который спит")] }),
    );
    for text in ["Я живу в Осло", "кот"] {
        let id = app.remember(text);
        app.call("forget", json!({ "memoryId": id }));
    }
    let left = app.call("getSession", json!({ "scope": session }))["messages"].to_string().to_lowercase();
    assert!(left.contains("который спит") && !left.contains("осло") && !left.contains("кот,"), "{left}");
}

#[test]
fn forget_leaves_no_copy_of_any_memory_in_any_scope() {
    const WORDS: [&str; 8] = ["kayak", "Осло", "cello", "piñata", "Ωμέγα", "garden", "Straße", "violet"];
    for seed in 0..30 {
        let (mut rng, mut app) = (Rng::with_seed(seed), App::new());
        let mut sentence =
            |n| format!("I love my {} q{n}z {}.", WORDS[rng.usize(..8)], WORDS[rng.usize(..8)]);
        let all: Vec<String> = (0..[5, 70][seed as usize % 2]).map(&mut sentence).collect();
        let memories: Vec<Value> =
            all.iter().map(|text| json!({ "text": text, "kind": "profile" })).collect();
        let gone = rng.usize(..all.len());
        let id = app.call("remember", json!({ "memories": memories }))["memories"][gone]["id"].take();
        app.remember(&format!("Tea is good. {}", all[gone].to_lowercase()));
        app.say(&mut Chat::new("a"), "What do I love?");

        app.other().call("forget", json!({ "memoryId": id }));

        assert!(!app.rows().contains(&format!("q{gone}z")), "seed {seed}");
        assert_eq!(app.other().stored().len(), all.len(), "seed {seed}");
    }
}

#[test]
fn a_summary_with_nothing_left_goes() {
    let (mut app, session) = (App::new(), Chat::new("s").scope);
    app.call("appendSession", json!({ "scope": session, "messages": [user(SECRET)] }));
    app.call("endSession", json!({ "scope": session, "archive": "summary" }));
    let id = app.remember(SECRET);
    assert_eq!(app.stored().len(), 2);
    app.call("forget", json!({ "memoryId": id }));
    assert!(app.stored().is_empty());
}

#[test]
fn a_memory_goes_with_the_last_conversation_that_taught_it() {
    let (mut app, [mut first, mut second]) = (App::new(), ["a", "b"].map(Chat::new));
    for said in ["I live in Lisbon.", "I play the cello.", SECRET] {
        app.say(&mut first, said);
    }
    app.say(&mut second, "I live in Lisbon.");
    app.remember("I play the cello.");
    app.call("appendSession", json!({ "scope": first.scope, "messages": [user(SECRET)] }));
    let mut late = app.other();
    late.hook = Box::new(|effect| matches!(effect, Effect::Commit(_)).then(down));
    late.say(&mut first, "I have two children.");

    assert_eq!(app.other().call("forgetSession", json!({ "scope": first.scope }))["forgotten"], 1);
    late.hook = Box::new(|_| None);
    late.call("flush", json!(null));

    assert_eq!(app.stored(), ["I live in Lisbon.", "I play the cello."]);
    assert!(!app.rows().contains("Zyxcorp"));
    let turns = |app: &App| {
        app.store.borrow().rows().filter(|it| it.key.starts_with("turn/") && it.value.is_some()).count()
    };
    assert_eq!(turns(&app), 1);
    app.call("forgetSession", json!({ "scope": second.scope }));
    assert_eq!((app.stored(), turns(&app)), (vec!["I play the cello.".into()], 0));
}

#[test]
fn a_merge_keeps_the_longer_life() {
    let mut app = App::new();
    app.remember("I love green tea in the morning");
    app.call("remember", json!({ "text": "I love green tea in the morning!", "expiresAt": app.now + DAY }));
    assert_eq!(texts(&app.call("merge", json!({ "dryRun": false }))["clusters"][0]["duplicates"]).len(), 1);
    app.now = app.now + 2 * DAY;
    assert_eq!(app.stored().len(), 1);
}

#[test]
fn a_merge_keeps_the_metadata_of_both_and_the_newer_value_of_a_key() {
    let mut app = App::new();
    app.call("remember", json!({ "text": "I love green tea", "metadata": { "app": "web", "stars": 4 } }));
    app.call("remember", json!({ "text": "I love green tea!", "metadata": { "app": "ios" } }));
    let merged = app.call("merge", json!({ "dryRun": false }));
    assert_eq!(merged["clusters"][0]["kept"]["metadata"], json!({ "app": "ios", "stars": 4 }));
}

#[test]
fn a_tenant_or_a_user_is_erased_by_calls_that_each_run_out_of_queries() {
    for (name, whose) in [
        ("forgetTenant", json!({ "tenantId": "t" })),
        ("forgetUser", json!({ "tenantId": "t", "userId": "ada" })),
    ] {
        let mut app = App::new();
        for workspace in 0..40 {
            let scope = json!({ "userId": "ada", "workspaceId": workspace.to_string(), "tenantId": "t" });
            app.call("remember", json!({ "scope": scope, "text": SECRET }));
        }
        let invocation = |_: &u32| {
            let (mut worker, mut queries) = (app.other(), 0);
            worker.hook = Box::new(move |effect| {
                queries += u32::from(!matches!(effect, Effect::Sleep(_)));
                (queries > 50).then(down)
            });
            let is_done = worker.try_call(name, whose.clone()).is_ok();
            assert_eq!(worker.engine.cached_bytes(), 0);
            is_done
        };
        assert!((0..10).find(invocation).is_some_and(|calls| calls > 1));
        assert!(!app.rows().contains("Zyxcorp"));
    }
}

#[test]
fn a_short_outage_is_sat_out_and_a_long_one_waits_for_any_turn() {
    for (refusals, is_saved) in [(2, true), (100, false)] {
        let (mut app, left) = (App::with(&["linger"], json!({})), Rc::new(Cell::new(refusals)));
        let (started, refusals) = (app.now, Rc::clone(&left));
        app.hook = Box::new(move |effect| {
            let is_refused = matches!(effect, Effect::Select(_)) && refusals.get() > 0;
            refusals.update(|it| it - i32::from(is_refused));
            is_refused.then(down)
        });
        app.begin(&Chat { messages: vec![user(SECRET)], ..Chat::new("a") });
        assert_eq!(app.rows().contains("Zyxcorp"), is_saved);
        assert!(!app.errors.is_empty() && app.now - started < 8000);

        left.set(0);
        app.say(&mut Chat { scope: json!({ "userId": "bob" }), ..Chat::new("") }, "Hello");
        assert!(app.rows().contains("Zyxcorp"));
    }
}

#[test]
fn unsaved_words_outlive_their_engine() {
    let mut app = App::new();
    app.hook = Box::new(|effect| matches!(effect, Effect::Commit(_)).then_some(Reply::TimedOut(())));
    app.say(&mut Chat::new("a"), SECRET);
    let (unsaved, mut fresh) = (app.engine.unsaved().unwrap(), app.other());
    for _ in 0..2 {
        fresh.call("requeue", json!(unsaved));
    }
    assert_eq!((fresh.engine.unsaved(), app.other().stored()), (None, vec![SECRET.into()]));
}

#[test]
fn a_remember_that_is_tried_again_does_not_undo_a_forget() {
    let mut app = App::new();
    let (store, mut other) = (Rc::clone(&app.store), app.other());
    let mut is_first = true;
    // As when a driver repeats a commit whose acknowledgement was lost, and is told that the version has moved on.
    app.hook = Box::new(move |effect| {
        (matches!(effect, Effect::Commit(_)) && std::mem::take(&mut is_first)).then(|| {
            store.borrow_mut().perform(effect);
            let id = other.memories()[0]["id"].take();
            other.call("forget", json!({ "memoryId": id }));
            Reply::Commit(false)
        })
    });
    app.call("remember", json!({ "text": SECRET }));
    assert_eq!(app.other().stored(), [""; 0]);
}

#[test]
fn what_is_left_of_another_memory_keeps_its_sense() {
    for (erased, other, left) in [
        ("I'm allergic to peanuts.", "I'm allergic to peanuts and shellfish.", "I'm allergic to shellfish."),
        ("i have asthma", "I have asthma, diabetes and gout.", "I have diabetes and gout."),
        ("Ich habe Asthma", "Ich habe Asthma und Diabetes.", "Ich habe Diabetes."),
        ("I have a cat.", "I have a cat allergy.", "I have a cat allergy."),
        ("I have HIV.", "I have HIV and I love pizza.", "and I love pizza."),
    ] {
        let mut app = App::new();
        let id = app.remember(erased);
        app.remember(other);
        app.call("forget", json!({ "memoryId": id }));
        assert_eq!(app.stored(), [left]);
    }
}

#[test]
fn a_replaced_text_that_was_said_again_is_not_erased_with_its_old_memory() {
    let mut app = App::new();
    let id = app.remember("I live in Oslo.");
    app.call("revise", json!({ "memoryId": id, "text": "I live in Rome.", "reason": "moved" }));
    app.now = app.now + DAY;
    app.remember("I live in Oslo.");
    app.call("forget", json!({ "memoryId": id }));
    assert_eq!(app.stored(), ["I live in Oslo."]);
}

#[test]
fn forgetting_one_persons_memory_leaves_the_same_words_of_another() {
    let note = "Is allergic to peanuts";
    let quoting = format!("Carol told me: {note}");
    for (erased, left) in [(0, vec![json!("Carol")]), (1, vec![json!(null)])] {
        let mut app = App::new();
        let memories = json!([{ "text": note }, { "text": note, "subject": "Carol" }, { "text": quoting }]);
        let id = app.call("remember", json!({ "memories": memories }))["memories"][erased]["id"].take();
        app.call("forget", json!({ "memoryId": id }));
        let mut memories = app.memories().as_array().unwrap().clone();
        memories.retain(|it| it["text"].as_str().unwrap().contains(note));
        assert_eq!(memories.iter().map(|it| it["subject"].clone()).collect::<Vec<_>>(), left);
    }
}

#[test]
fn forgetting_reaches_what_the_user_said_under_their_own_name() {
    for erased in [0, 1] {
        let mut app = App::new();
        app.say(&mut Chat { options: json!({ "subject": "Ada" }), ..Chat::new("a") }, "I have diabetes.");
        app.remember("I have diabetes.");
        let id = app.memories()[erased]["id"].take();
        app.call("forget", json!({ "memoryId": id }));
        assert!(app.stored().is_empty());
    }
}

#[test]
fn a_memory_goes_back_to_its_earlier_date_when_the_chat_that_repeated_it_is_erased() {
    let mut app = App::new();
    let dates = ["a", "b", "c"].map(|chat| {
        app.now = app.now + DAY;
        app.say(&mut Chat::new(chat), "I work at Acme.");
        json!(app.now)
    });
    for (erased, date) in [("b", &dates[2]), ("c", &dates[0])] {
        app.other().call("forgetSession", json!({ "scope": Chat::new(erased).scope }));
        assert_eq!(&app.memories()[0]["at"], date);
    }
}
