//! What no longer holds is not shown as if it did.

use serde_json::json;

use crate::user::User;

const CHANGES: [(&str, &str, &str); 10] = [
    ("I work at Acme.", "I got laid off.", "Where do I work?"),
    ("I work at Acme.", "I retired.", "Where do I work?"),
    ("I work at Acme.", "I'm at Globex now.", "Where do I work?"),
    ("I'm a nurse at St Mary's.", "I handed in my notice and went freelance.", "Am I still at St Mary's?"),
    ("I live in Lisbon.", "We just bought a house in Porto.", "Where do I live?"),
    ("I rent a flat in Leeds.", "We've settled in Cardiff.", "Any tips for my weekend in Leeds?"),
    ("I drive an old Volvo.", "I sold the car and got an e-bike.", "When is my Volvo due a service?"),
    ("Vivo en Madrid.", "Me mudé a Sevilla.", "¿Dónde vivo?"),
    ("Ich arbeite bei Siemens.", "Ich bin seit Mai in Rente.", "Wo arbeite ich?"),
    ("我住在北京", "我搬到上海了", "我住在哪里？"),
];

#[test]
fn an_older_statement_never_comes_without_the_later_one() {
    for (old, new, message) in CHANGES {
        for user in [User::new(), User::without_table()] {
            let mut user = user.told(&[old]).crowded().days_later(90).told(&[new]);
            user.assert_shown(message, &[old, new]);
            user = user.strict();
            for budget in (30..130).step_by(4) {
                user = user.budget(budget);
                let block = user.ask(message);
                assert!(block.contains(new) || !block.contains(old), "{new} in {budget}: {block}");
            }
        }
    }
}

#[test]
fn a_correction_goes_with_what_it_corrects() {
    for (said, correction, message, words) in [
        (
            "I'm allergic to peanuts.",
            "Oops, I meant walnuts.",
            "What am I allergic to?",
            ["peanuts", "walnuts"],
        ),
        ("I'm allergic to peanuts.", "Oops, I meant walnuts.", "hi", ["peanuts", "walnuts"]),
        ("My son is called Theo.", "Sorry, typo: I meant Leo.", "What is my son called?", ["Theo", "Leo"]),
    ] {
        User::new().said(&[said, correction]).crowded().strict().assert_shown(message, &words);
    }
}

#[test]
fn a_later_remark_about_work_does_not_hide_the_job() {
    for remark in ["My manager is called Priya.", "I work from home on Fridays."] {
        let mut user = User::new().told(&["I work at Acme.", remark]);
        assert!(user.ask_after(&[remark, "Noted."], "Where do I work?").contains("Acme"), "{remark}");
    }
}

#[test]
fn a_change_that_the_conversation_has_is_shown_again_after_what_it_replaces() {
    let change = "I live in Porto now.";
    let block =
        User::new().told(&["I live in Lisbon.", change]).ask_after(&[change, "Noted."], "Where do I live?");
    assert!(block.split_once("Lisbon").unwrap().1.contains("Porto"), "{block}");
}

#[test]
fn a_search_says_what_replaced_a_memory() {
    let mut user = User::new().told(&["I work at Acme.", "I work at Initech now."]);
    let found = &user.run("recall", json!({ "query": "Acme" }))["memories"];
    assert_eq!(
        (&found[0]["text"], &found[1]["replacedBy"]),
        (&json!("I work at Initech now."), &found[0]["id"])
    );
}

#[test]
fn a_plan_fills_blocks_only_until_it_is_past_and_is_found_when_asked_for() {
    for (plan, question) in [
        ("I have a vet appointment tomorrow.", "When did I go to the vet?"),
        ("I have the flu this week.", "When did I have the flu?"),
        ("I'm off to a conference on Thursday.", "Which conference did I mention?"),
    ] {
        let mut user = User::new().told(&["I live in Lisbon.", plan]);
        user.assert_shown("Suggest a dinner", &[plan]);
        let mut user = user.days_later(30);
        let block = user.ask("Suggest a dinner");
        assert!(block.contains("Lisbon") && !block.contains(plan), "{block}");
        user.assert_shown(question, &[plan]);
    }
}
