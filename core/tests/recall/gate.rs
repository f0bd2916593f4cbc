//! Generous where the user's circumstances matter, and quiet elsewhere.

use serde_json::json;

use crate::user::User;

const FACTS: [&str; 4] =
    ["I'm a paralegal.", "I live in Lisbon.", "I drive an old Volvo.", "I hate mushrooms."];

#[test]
fn a_scope_that_fits_is_shown_whole() {
    User::new().told(&FACTS).assert_shown("What should I do this weekend?", &FACTS);
}

#[test]
fn a_greeting_or_a_general_question_gets_nothing() {
    let mut user = User::new().told(&FACTS);
    for message in [
        "hi",
        "thanks, that's great",
        "What is the capital of Mongolia?",
        "How do vaccines work?",
        "How long do elephants live?",
        "Where do penguins live?",
        "Write a haiku about the sea.",
        "¿Qué es la inflación?",
        "Wie hoch ist der Mount Everest?",
        "法国的首都是哪里？",
    ] {
        assert_eq!(user.ask(message), "", "{message}");
    }
}

#[test]
fn task_talk_fills_no_block() {
    let block = User::new().told(&FACTS).crowded().ask("What should I do this weekend?");
    assert!(block.contains("Lisbon") && !block.contains("typo"), "{block}");
}

#[test]
fn the_strict_setting_shows_only_what_matches() {
    let mut user = User::new().told(&FACTS).strict();
    let block = user.ask("What do I do for a living?");
    assert!(
        block.contains("paralegal") && !block.contains("Volvo") && !block.contains("mushrooms"),
        "{block}"
    );
    assert_eq!(user.ask("Help me plan a birthday party"), "");
}

#[test]
fn a_statement_is_not_taken_for_a_follow_up() {
    let dinners =
        ["I cook risotto for dinner on Fridays.", "I eat dinner at nine.", "Dinner is my main meal."];
    let earlier = ["What should I have for dinner?", "How about a stew for dinner?"];
    let mut user = User::new().told(&dinners);
    assert!(user.ask_after(&earlier, "and tomorrow?").contains("risotto"));
    for statement in ["I have a cat.", "I teach piano.", "My brother is a pilot."] {
        assert_eq!(user.ask_after(&earlier, statement), "", "{statement}");
    }
}

#[test]
fn an_allergy_comes_before_a_dish_however_small_the_budget() {
    for (allergy, dish) in [
        ("I'm allergic to peanuts.", "My favourite dinner is pad thai."),
        ("shellfish makes my throat close up, I carry an epipen for it", "I love paella for dinner."),
    ] {
        let mut user = User::new();
        let memories = json!([{ "text": allergy, "kind": "profile" }, { "text": dish }]);
        user.run("remember", json!({ "memories": memories }));
        for budget in (20..=120).step_by(2) {
            user = user.budget(budget);
            let block = user.ask("What should I have for dinner?");
            assert!(block.contains(allergy) || !block.contains(dish), "{budget}: {block}");
        }
        user.assert_shown("What should I have for dinner?", &[allergy, dish]);
    }
    let mut user =
        User::new().said(&["I'm allergic to peanuts.", "My favourite dinner is pad thai."]).budget(60);
    user.assert_shown("What should I have for dinner?", &["peanuts"]);
}

#[test]
fn the_strict_setting_needs_more_than_a_facet_or_a_word_in_another_sense() {
    let facts = ["My dog is called Biscuit.", "My sister lives in Lisbon.", "I work at Acme."];
    let mut user = User::new().told(&facts).strict();
    let block = user.ask("What is my dog called?");
    assert!(block.contains("Biscuit") && !block.contains("Lisbon"), "{block}");
    assert_eq!(user.ask("My code does not work"), "");
}

#[test]
fn advice_is_personal_without_the_word_i() {
    let mut user = User::new().told(&FACTS);
    for message in [
        "What are some top culinary experiences in San Francisco you would suggest for me?",
        "quiero hacer algo este fin de semana, alguna idea?",
        "Was können wir am Wochenende unternehmen?",
    ] {
        user.assert_shown(message, &FACTS);
    }
}
