//! What a cold turn reads, the stored index, and long conversations.

use carryover_core::{Effect, Reply};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::app::{App, Chat, DAY};

const QUESTION: &str = "Where is my boat q7z moored?";

fn boats(count: usize) -> App {
    let mut app = App::new();
    let boats: Vec<Value> =
        (0..count).map(|n| json!({ "text": format!("My boat q{n}z is moored at pier {n}.") })).collect();
    app.call("remember", json!({ "memories": boats }));
    app.say(&mut Chat::new("first"), "I'm allergic to sesame.");
    app
}

fn reads_memory_rows(app: &App) -> bool {
    let from_start = |effect: &Effect| {
        let Effect::Select(select) = effect else { return false };
        select.ranges.iter().any(|it| (&*it.from..&*it.to).contains(&"memory/0") && it.since == 0)
    };
    app.effects.iter().any(from_start)
}

#[test]
fn a_cold_turn_takes_two_reads_and_none_of_other_conversations() {
    let mut app = boats(1200);
    let mut cold = app.other();
    assert!(cold.ask(QUESTION).contains("pier 7."));
    let (trips, bytes) = cold.waited;
    assert!(trips == 2 && !reads_memory_rows(&cold));

    for session in 0..60 {
        app.say(&mut Chat::new(&session.to_string()), QUESTION);
    }
    let mut cold = app.other();
    cold.ask("Where is my boat q8z moored?");
    assert!(cold.waited.0 == 2 && cold.waited.1 < bytes + 200, "{:?} against {bytes}", cold.waited);
}

#[test]
fn a_turn_whose_memories_are_late_still_gets_its_profile() {
    let (mut cold, mut reads) = (boats(100).other(), 0);
    cold.hook = Box::new(move |effect| {
        reads += u32::from(matches!(effect, Effect::Select(_)));
        (reads == 2 && matches!(effect, Effect::Select(_))).then_some(Reply::TimedOut(()))
    });
    let mut chat = Chat::new("a");
    let late = cold.say(&mut chat, QUESTION);
    assert!(late.block.contains("sesame") && !late.block.contains("pier") && cold.errors.len() == 1);
    let next = cold.say(&mut chat, QUESTION);
    assert!(next.block.contains("pier 7.") && next.messages[0] == late.messages[0]);
}

#[test]
fn an_index_that_is_missing_stale_or_damaged_is_rebuilt() {
    for fault in ["missing", "stale", "damaged"] {
        let mut app = boats(600);
        let is_derived = |key: &str| key.starts_with("index/") || key == "profile";
        let old: Vec<_> = app.store.borrow().rows().filter(|row| is_derived(&row.key)).cloned().collect();
        let id = app.memories()[8]["id"].take();
        app.call("forget", json!({ "memoryId": id }));
        let expected = app.ask(QUESTION);
        app.store.borrow_mut().tamper(|row| {
            match fault {
                _ if !is_derived(&row.key) => return true,
                "stale" => {
                    row.value = old.iter().find(|it| it.key == row.key).and_then(|it| it.value.clone())
                }
                _ => row.value = row.value.take().map(|it| it.replace("pier 7", "pier 9").replace('{', "")),
            }
            fault != "missing"
        });

        let [mut first, mut second] = [app.other(), app.other()];
        assert_eq!(first.ask(QUESTION), expected, "{fault}");
        assert_eq!(second.ask(QUESTION), expected, "{fault}");
        assert!(
            reads_memory_rows(&first) && !reads_memory_rows(&second) && first.errors.is_empty(),
            "{fault}"
        );
        assert!(!app.rows().contains("q8z"), "{fault}");
    }
}

#[test]
fn every_instance_sees_the_same_whatever_is_sealed() {
    for seed in 0..4 {
        let (mut rng, first) = (Rng::with_seed(seed), boats(60));
        let plain = App::on(first.store.clone(), json!({ "host": ["store"] }), first.now);
        let mut apps = [first.other(), plain, first];
        for step in 0..40 {
            let app = &mut apps[rng.usize(..3)];
            let memories = app.memories();
            let id = &memories[rng.usize(..memories.as_array().unwrap().len())]["id"];
            let batch: Vec<_> =
                (0..rng.u32(1..30)).map(|n| json!({ "text": format!("I own kayak k{step}x{n}.") })).collect();
            match rng.u32(..5) {
                0 => app.call("forget", json!({ "memoryId": id })),
                1 => app.call("withdraw", json!({ "memoryId": id })),
                2 => app.call(
                    "revise",
                    json!({ "memoryId": id, "text": format!("My boat r{step}z sank."), "reason": "r" }),
                ),
                _ => app.call("remember", json!({ "memories": batch })),
            };
            let mut cold = apps[0].other();
            assert_eq!(cold.memories(), apps[1].memories(), "seed {seed}, step {step}");
            assert!(!reads_memory_rows(&cold), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn expired_rows_are_looked_for_once_a_day() {
    let mut app = boats(5);
    let mut scans = 0;
    for turn in 0..40 * 6 {
        app.now = app.now + DAY / 6;
        app = app.other();
        app.say(&mut Chat::new(&turn.to_string()), QUESTION);
        let reads_all = |effect: &Effect| json!(effect).to_string().contains(r#""from":"advised/""#);
        scans += u32::from(app.effects.iter().any(reads_all));
    }
    assert!((8..=11).contains(&scans), "{scans} scans");
    assert!(app.store.borrow().rows().filter(|row| row.key.starts_with("turn/")).count() <= 33 * 6);
}

#[test]
fn a_light_user_does_not_evict_a_heavy_one() {
    let heavy = boats(1200);
    let config = json!({ "host": ["store", "select"], "cacheBytes": 100_000 });
    let mut app = App::on(heavy.store.clone(), config, heavy.now);
    app.ask(QUESTION);
    for user in 0..50 {
        app.say(
            &mut Chat { scope: json!({ "userId": user.to_string() }), ..Chat::new("") },
            "I live in Oslo.",
        );
    }
    app.ask(QUESTION);
    assert!(app.waited.1 < 2000, "{} bytes were read again", app.waited.1);
}

#[test]
fn a_hundred_turns_rewrite_the_prompt_at_most_twice() {
    let (mut app, mut chat) = (boats(1500), Chat::new("long"));
    let (mut rewrites, mut last) = (0, Vec::new());
    for n in 0..100 {
        let turn = app.say(&mut chat, &format!("Where is my boat q{}z moored?", n * 13));
        assert!(turn.prompt().contains(&format!("pier {}.", n * 13)), "turn {n}");
        rewrites += u32::from(!turn.messages.starts_with(&last));
        last = turn.messages;
    }
    assert!(rewrites <= 2, "{rewrites} rewrites");
}
