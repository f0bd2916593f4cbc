//! A fact is shown when it would help, in whatever words the user asks.

use serde_json::json;

use crate::user::User;

const FACTS: [(&str, &[&str]); 10] = [
    ("I'm a paralegal.", &["What do I do for a living?", "Write me a LinkedIn headline"]),
    ("I live in Lisbon.", &["Any good restaurants near me?", "What time zone am I in?"]),
    ("My daughter Emma just turned six.", &["How old is my kid?"]),
    ("I drive an old Volvo.", &["What car do I have?", "Which winter tyres should I buy?"]),
    ("I hate mushrooms.", &["Suggest a dinner"]),
    ("I play cricket.", &["What sport do I do?"]),
    ("use pnpm not npm in this repo", &["add lodash as a dependency"]),
    ("We adopted a beagle last spring.", &["What breed is my dog?"]),
    ("I play the cello.", &["Which instrument did I say I practise?"]),
    ("Our backend is written in Django.", &["add an endpoint for invoices to my project"]),
];

fn assert_all_found(mut user: User) {
    for (fact, messages) in FACTS {
        messages.iter().for_each(|message| user.assert_shown(message, &[fact]));
    }
}

#[test]
fn in_a_small_scope() {
    assert_all_found(User::new().told(&FACTS.map(|(fact, _)| fact)));
}

#[test]
fn in_a_crowded_scope_with_a_small_budget() {
    assert_all_found(User::new().told(&FACTS.map(|(fact, _)| fact)).crowded().budget(250));
}

#[test]
fn without_the_word_table() {
    assert_all_found(User::without_table().told(&FACTS.map(|(fact, _)| fact)).crowded());
}

#[test]
fn in_a_scope_too_large_to_sweep_whole() {
    let mut user = User::new().told(&["I live in Lisbon."]);
    let texts = (0..4200).map(|number| json!({ "text": format!("list restaurants in column {number}") }));
    user.run("remember", json!({ "memories": texts.collect::<Vec<_>>() }));
    user.assert_shown("Any good restaurants near me?", &["Lisbon"]);
}

#[test]
fn a_search_finds_by_meaning_and_is_not_padded() {
    let mut user =
        User::new().told(&["We adopted a beagle last spring.", "I'm a paralegal.", "I play cricket."]);
    let found = user.run("recall", json!({ "query": "What breed is my dog?" }));
    let texts: Vec<_> = found["memories"].as_array().unwrap().iter().map(|it| &it["text"]).collect();
    assert_eq!(texts, ["We adopted a beagle last spring."]);
}

#[test]
fn in_other_languages() {
    for (fact, message) in [
        ("회의는 다음 주 화요일 오후 3시입니다", "회의 언제야?"),
        ("新版本定在三月十五号发布", "什么时候发布？"),
        ("歯医者の予約は金曜日の十時です", "予約はいつだっけ？"),
        ("Soy enfermera en un hospital de Sevilla.", "¿A qué me dedico?"),
        ("Ich wohne in Leipzig.", "Kannst du mir ein Restaurant in meiner Nähe empfehlen?"),
        ("我是一名小学老师", "帮我写一段自我介绍"),
        ("Я живу в Казани.", "Куда мне сходить на выходных?"),
    ] {
        User::new().told(&[fact]).assert_shown(message, &[fact]);
        User::new().told(&[fact]).crowded().assert_shown(message, &[fact]);
    }
}
