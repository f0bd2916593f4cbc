//! The write policy, on labelled messages and on generated ones.

use carryover_policy::{MAX_STATEMENT_BYTES, MAX_STATEMENTS, Skip, Statement, Urgency, select, urgency};

const MESSAGES: &str = concat!(
    include_str!("fixtures/messages/skipped.txt"),
    include_str!("fixtures/messages/profile.txt"),
    include_str!("fixtures/messages/facts.txt"),
    include_str!("fixtures/messages/parts.txt"),
);

/// Each message of the fixture, with the outcome that its label asks for.
fn cases() -> Vec<(String, Vec<String>)> {
    let mut cases: Vec<(String, Vec<String>)> = Vec::new();
    let mut section = "";
    for line in MESSAGES.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let text = line.replace('⏎', "\n");
        if let Some(label) = line.strip_prefix("== ") {
            section = label;
        } else if let (Some(statement), Some((_, expected))) = (text.strip_prefix("    "), cases.last_mut()) {
            expected.push(statement.to_owned());
        } else {
            let expected = match section {
                "fact" | "profile" => vec![format!("{section}: {text}")],
                "parts" => Vec::new(),
                reason => vec![reason.to_owned()],
            };
            cases.push((text, expected));
        }
    }
    cases
}

fn outcome(message: &str) -> Vec<String> {
    let label =
        |kept: &Statement| format!("{}: {}", if kept.profile { "profile" } else { "fact" }, kept.text);
    select(message).map_or_else(|reason| vec![format!("{reason:?}")], |kept| kept.iter().map(label).collect())
}

#[test]
fn labelled_messages_get_their_labels() {
    let cases = cases();
    assert!(cases.len() >= 150, "only {} messages were read", cases.len());
    let wrong: Vec<String> = cases
        .iter()
        .filter(|(message, expected)| outcome(message) != *expected)
        .map(|(message, expected)| format!("{message:?}\n  want {expected:?}\n  got  {:?}", outcome(message)))
        .collect();
    assert!(wrong.is_empty(), "{} of {} are wrong:\n{}", wrong.len(), cases.len(), wrong.join("\n"));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    for (message, _) in cases() {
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
fn health_is_vital_and_the_rest_of_the_profile_is_not() {
    for text in ["I'm allergic to sesame", "I can't eat gluten", "Ich habe eine Nussallergie", "我对花生过敏"]
    {
        assert_ne!(urgency(text), Urgency::Other, "{text}");
    }
    for text in ["My name is Sam", "I'm vegetarian", "Always answer in French", "我叫王小明", ""] {
        assert_eq!(urgency(text), Urgency::Other, "{text}");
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
        assert_eq!(select(&message), Err(Skip::Bulk), "{message}");
    }
    assert_eq!(outcome(&format!("{article}I'm vegan. {article}")), ["profile: I'm vegan."]);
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
    let cases = cases();
    let joints =
        [" ", "\n", "\n\n", ", ", ": ", "\"", "```", "。", "—", "'", "", "\u{301}", " - ", "[secret]"];
    for seed in 0..400 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut message = String::new();
        for _ in 0..rng.usize(1..40) {
            let (text, _) = &cases[rng.usize(..cases.len())];
            message.extend(text.chars().skip(rng.usize(..3)).take(rng.usize(..120)));
            message.push_str(rng.choice(joints).unwrap());
        }
        let Ok(kept) = select(&message) else { continue };
        assert!((1..=MAX_STATEMENTS).contains(&kept.len()), "seed {seed}");
        let mut rest = message.as_str();
        for Statement { text, .. } in kept {
            assert!((1..=MAX_STATEMENT_BYTES).contains(&text.len()) && text == text.trim(), "seed {seed}");
            rest =
                rest.split_once(&text).unwrap_or_else(|| panic!("seed {seed}: {text:?} is not verbatim")).1;
        }
    }
}
