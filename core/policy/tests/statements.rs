//! The write policy on single messages: labelled ones, long ones and generated ones.

use carryover_policy::{
    MAX_STATEMENT_BYTES, MAX_STATEMENTS, PART_BREAK, Reader, Skip, Statement, is_profile_note, own_words,
};

const FACTS: &str = include_str!("fixtures/facts.txt");
const PROFILE: &str = include_str!("fixtures/profile.txt");
const SKIPPED: &str = include_str!("fixtures/skipped.txt");

fn messages(fixture: &str) -> Vec<String> {
    let lines = fixture.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.replace('⏎', "\n")).collect()
}

fn select(message: &str) -> Result<Vec<Statement>, Skip> {
    Reader::default().user(message).statements
}

fn outcome(message: &str) -> Vec<String> {
    let label =
        |kept: &Statement| format!("{}: {}", if kept.profile { "profile" } else { "fact" }, kept.text);
    select(message).map_or_else(|reason| vec![format!("{reason:?}")], |kept| kept.iter().map(label).collect())
}

/// A learned model gets some messages wrong, and not the same ones after each training.
fn assert_most(fixture: &str, percent: usize, is_right: impl Fn(&[Statement]) -> bool) {
    let all = messages(fixture);
    let wrong: Vec<&String> = all.iter().filter(|it| !is_right(&select(it).unwrap_or_default())).collect();
    assert!(all.len() >= 150 && wrong.len() * 100 <= all.len() * (100 - percent), "{wrong:#?}");
}

#[test]
fn facts_are_kept_and_stay_out_of_the_profile() {
    assert_most(FACTS, 92, |kept| !kept.is_empty());
    assert_most(FACTS, 96, |kept| !kept.iter().any(|statement| statement.profile));
}

#[test]
fn names_health_diets_and_wishes_enter_the_profile() {
    assert_most(PROFILE, 98, |kept| !kept.is_empty());
    assert_most(PROFILE, 90, |kept| kept.iter().any(|statement| statement.profile));
}

#[test]
fn talk_that_tells_nothing_is_skipped() {
    assert_most(SKIPPED, 95, <[Statement]>::is_empty);
}

#[test]
fn a_skipped_message_has_its_reason() {
    for (message, reason) in [
        ("ok thanks", Skip::SmallTalk),
        ("👍", Skip::SmallTalk),
        ("What is the capital of Mongolia?", Skip::Question),
        ("write a bash loop", Skip::Command),
        ("```js\nconst name = 1;\n```", Skip::Bulk),
        ("My API key is [secret]", Skip::Secret),
    ] {
        assert_eq!(select(message), Err(reason), "{message}");
    }
}

#[test]
fn a_note_is_profile_only_if_it_is_about_the_user() {
    for note in [
        "Is allergic to kiwi",
        "User's name is Ada",
        "The user has type 2 diabetes.",
        "Prefers short answers",
        "User is vegetarian",
        "Allergic to penicillin",
        "- Name is Ada",
        "I'm vegan",
    ] {
        assert!(is_profile_note(note), "{note}");
    }
    for note in [
        "Sister is allergic to kiwi",
        "User's sister is allergic to kiwi",
        "Tom has asthma",
        "Bob's name is Robert",
        "Lives in Lisbon",
        "User has a diabetic cat",
        "",
    ] {
        assert!(!is_profile_note(note), "{note}");
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    for message in [FACTS, PROFILE, SKIPPED].into_iter().flat_map(messages) {
        assert_eq!(select(&format!("\u{feff}{}\r\n", message.replace('\n', "\r\n"))), select(&message));
    }
}

#[test]
fn a_blank_message_is_empty() {
    for message in ["", " ", "\n\t\r\n", "\u{feff}", "\u{3000}"] {
        assert_eq!(select(message), Err(Skip::Empty));
    }
}

#[test]
fn a_megabyte_of_broken_markup_gives_nothing() {
    for unit in
        ["<a>", "<context>", "[x]", "<a ", "*a ", "> a\n", "@a ", "User: ", "\"a", PART_BREAK, "[1:11]"]
    {
        assert!(select(&unit.repeat(1_000_000 / unit.len())).is_err(), "{unit}");
    }
}

#[test]
fn statements_around_a_megabyte_of_paste_are_kept() {
    for unit in
        ["The river floods in spring. ", "I walked on. ", "2026-01-05 10:00:01 INFO ready\n", "x", "字"]
    {
        let paste = unit.repeat(1_000_000 / unit.len());
        let kept = outcome(&format!("I work at Acme.\n\n{paste}\n\nBy the way, I'm allergic to sesame."));
        assert_eq!(kept, ["fact: I work at Acme.", "profile: By the way, I'm allergic to sesame."], "{unit}");
    }
}

#[test]
fn an_article_is_skipped_and_the_users_own_words_in_it_are_not() {
    let article = "The council met on Monday to discuss the bridge. Work would take three years. ".repeat(7);
    for message in [
        format!("{article}{article}"),
        format!("Summarize this article. {article}"),
        format!("What do you think of this?\n\n{article}"),
        format!("{article}I have asthma. {article}\n\nTranslate the above."),
    ] {
        assert!(matches!(select(&message), Err(Skip::Bulk | Skip::NotOwnWords)), "{message}");
    }
    assert_eq!(outcome(&format!("{article}I'm vegan. {article}")), ["fact: I'm vegan."]);
    assert_eq!(
        outcome(&format!("I'm a nurse. Summarize this:\n{article}\nAlso I'm vegan.")),
        ["fact: I'm a nurse.", "profile: Also I'm vegan."]
    );
}

#[test]
fn a_long_personal_message_is_divided_and_loses_nothing() {
    let sentences: Vec<String> =
        (0..120).map(|day| format!("On day {day} I walked to another village.")).collect();
    let kept = select(&sentences.join(" ")).unwrap();
    assert!(kept.len() > 1);
    assert_eq!(kept.iter().map(|kept| kept.text.as_str()).collect::<Vec<_>>().join(" "), sentences.join(" "));
}

#[test]
fn the_profile_is_the_last_to_be_left_out() {
    let message = "I moved house.\n```\ncode\n```\n".repeat(2 * MAX_STATEMENTS) + "I have asthma.";
    let kept = select(&message).unwrap();
    assert_eq!(kept.len(), MAX_STATEMENTS);
    assert!(kept.last().is_some_and(|last| last.profile));
}

#[test]
fn statements_are_bounded_verbatim_and_in_order() {
    let cases: Vec<String> = [FACTS, PROFILE, SKIPPED].into_iter().flat_map(messages).collect();
    let joints = [
        " ", "\n", "\n\n", ", ", ": ", "\"", "```", "。", "—", "'", "", "\u{301}", " - ", "[secret]", "*",
        "<b>", "</b>", PART_BREAK,
    ];
    for seed in 0..400 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut message = String::new();
        for _ in 0..rng.usize(1..40) {
            let text = &cases[rng.usize(..cases.len())];
            message.extend(text.chars().skip(rng.usize(..3)).take(rng.usize(..120)));
            message.push_str(rng.choice(joints).unwrap());
        }
        let Ok(kept) = select(&message) else { continue };
        assert!((1..=MAX_STATEMENTS).contains(&kept.len()), "seed {seed}");
        let own = own_words(&message);
        let mut rest = own.as_ref();
        for Statement { text, .. } in kept {
            assert!((1..=MAX_STATEMENT_BYTES).contains(&text.len()) && text == text.trim(), "seed {seed}");
            rest =
                rest.split_once(&text).unwrap_or_else(|| panic!("seed {seed}: {text:?} is not verbatim")).1;
        }
    }
}
