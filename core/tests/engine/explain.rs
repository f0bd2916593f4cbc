//! Why a memory is shown or withheld.

use serde_json::{Value, json};

use crate::app::{App, Chat, DAY, texts, user};

#[test]
fn explain_gives_the_turns_own_block_and_a_reason_for_each_memory() {
    let mut app = App::new();
    app.say(&mut Chat::new("a"), "I'm allergic to peanuts.");
    app.remember("I live in Lisbon.");
    let id = app.remember("I play the cello.");
    app.call("withdraw", json!({ "memoryId": id }));

    for (message, causes) in [
        ("Where do I live?", ["profile", "words", "withdrawn"]),
        ("Who wrote Hamlet?", ["profile", "general_request", "withdrawn"]),
    ] {
        let before = app.rows();
        let explained = app.call("explain", json!({ "messages": [user(message)] }));
        assert_eq!(app.rows(), before);
        let block = app.ask(message);
        assert_eq!(explained["context"]["content"], block);
        for (memory, cause) in explained["memories"].as_array().unwrap().iter().zip(causes) {
            assert_eq!(
                (&memory["cause"], &memory["shown"]),
                (&json!(cause), &json!(block.contains(memory["text"].as_str().unwrap())))
            );
        }
        assert_eq!(texts(&explained["memories"]).len(), 3);
    }
}

#[test]
fn explain_knows_what_earlier_blocks_of_the_chat_have_shown() {
    let (mut app, mut chat) = (App::new(), Chat::new("a"));
    app.remember("I live in Lisbon.");
    app.say(&mut chat, "Where do I live?");
    app.remember("I drive a Volvo.");
    chat.messages.push(user("What car do I drive?"));

    let explained = app.call("explain", json!({ "scope": chat.scope, "messages": chat.messages }));
    assert_eq!(explained["context"]["content"], app.begin(&chat).block);
    assert_eq!(texts(&explained["memories"]), ["I drive a Volvo.", "I live in Lisbon."]);
    assert_eq!(explained["memories"][1]["cause"], "in_prompt");
}

fn verdict_on(app: &mut App, part: &str, message: &str, budget: u32) -> Value {
    let explained = app.call("explain", json!({ "messages": [user(message)], "tokenBudget": budget }));
    let mut verdicts = explained["memories"].as_array().unwrap().iter();
    verdicts.find(|it| it["text"].as_str().unwrap().contains(part)).unwrap().clone()
}

#[test]
fn explain_blames_the_budget_for_what_the_profile_has_no_room_for() {
    let mut app = App::new();
    let allergy = format!("I'm allergic to {}and kiwi.", "peanuts, sesame, ".repeat(15));
    app.call("remember", json!({ "memories": [{ "text": allergy, "kind": "profile" }] }));
    app.remember("My favourite dinner is satay.");
    for (part, message, words) in
        [("kiwi", "hi", "profile's share"), ("satay", "What should I cook for dinner?", "allergy")]
    {
        let verdict = verdict_on(&mut app, part, message, 80);
        assert_eq!(verdict["cause"], "over_budget");
        assert!(verdict["reason"].as_str().unwrap().contains(words), "{verdict}");
    }
}

#[test]
fn explain_foresees_a_withdrawal_names_subjects_and_counts_nothing_expired() {
    let mut app = App::new();
    let memories = json!([
        { "text": "I hate mushrooms." },
        { "text": "Is allergic to shrimp", "subject": "Bob" },
        { "text": "I am in Rome.", "expiresAt": app.now + DAY },
    ]);
    app.call("remember", json!({ "memories": memories }));
    app.now = app.now + DAY;

    let request = "Please forget that I hate mushrooms.";
    assert_eq!(verdict_on(&mut app, "mushrooms", request, 1000)["cause"], "withdrawn");
    assert_eq!(verdict_on(&mut app, "shrimp", request, 1000)["text"], "Bob: Is allergic to shrimp");
    let summary = app.call("explain", json!({ "messages": [user("What can I cook?")] }))["summary"].take();
    assert!(summary.as_str().unwrap().contains("2 of 2"), "{summary}");
}
