//! An outdated statement never comes without the one that replaced it.

use super::*;

const CHANGES: [(&str, &str, &str); 20] = [
    ("I live in Berlin", "I'm in Lisbon now", "where do I live?"),
    ("I work at Acme", "I now work at Initech", "Do I work at Acme?"),
    ("I work at Acme", "I got a new job at Initech", "where do I work?"),
    ("I work at Acme", "Last week I joined Initech", "Acme"),
    ("I work at Acme", "I quit my job", "Acme"),
    ("I work at Acme as an engineer", "I left Acme", "Am I an engineer?"),
    ("I live in Berlin", "I moved to Lisbon", "Which city do I live in?"),
    ("I live in Berlin", "Thanks! We just moved to Lisbon, can you believe it?", "Berlin"),
    ("Ana lives in Porto", "Ana moved to Oslo", "Porto"),
    ("My favourite colour is blue", "My favourite colour is green", "Do I like blue?"),
    ("We use Postgres for billing", "We switched from Postgres to MySQL", "What do we use for billing?"),
    ("I drink coffee every morning", "I don't drink coffee", "Do I drink coffee every morning?"),
    ("The review is on Monday", "The review was rescheduled to Friday", "What do I have on Monday?"),
    ("Vivo en Madrid", "Me mudé a Sevilla", "Madrid"),
    ("Ich wohne in Berlin", "Ich bin nach Hamburg gezogen", "Wo wohne ich?"),
    ("Moro em Lisboa", "Mudei para o Porto", "Onde eu moro?"),
    ("Abito a Roma", "Mi sono trasferito a Milano", "Dove abito?"),
    ("東京に住んでいます", "大阪に引っ越しました", "私はどこに住んでいますか？"),
    ("저는 서울에 살아요", "부산으로 이사했어요", "제가 어디 살아요?"),
    ("我住在北京", "我搬到上海了", "北京"),
];

#[test]
fn the_later_statement_comes_with_the_earlier() {
    for (old, new, message) in CHANGES {
        let mut scope = Scope::with_meaning();
        scope.insert(old, None, None, NOW - 90 * DAY);
        let mut scope = scope.padded(50).and(&[new]);
        let shown = scope.shown(message);
        assert!(shown.contains(&old) && shown.contains(&new), "{new}: {shown:?}");
    }
}

#[test]
fn the_current_statement_ranks_first() {
    let mut scope = Scope::of(&["I live in Berlin", "I moved to Lisbon", "I live in Porto"]);
    assert_eq!(scope.shown("Berlin"), ["I live in Porto", "I moved to Lisbon", "I live in Berlin"]);
}

#[test]
fn a_stated_change_is_not_hidden_by_later_small_talk() {
    let mut scope = Scope::of(&["I work at Acme", "I now work at Initech"]);
    for time in ["mornings", "evenings", "garden", "kitchen", "dark", "rain"] {
        scope.add(&format!("I work in the {time}"));
    }
    assert!(scope.shown("Acme").contains(&"I now work at Initech"));
}

#[test]
fn the_date_decides_which_is_later() {
    let mut scope = Scope::of(&["I work at Initech"]);
    scope.insert("I work at Acme", None, None, NOW - DAY);
    assert_eq!(scope.shown("Acme"), ["I work at Initech", "I work at Acme"]);
    assert_eq!(scope.shown("Initech"), ["I work at Initech"]);
}

#[test]
fn other_people_and_other_matters_replace_nothing() {
    let others = [
        "My sister works at Initech",
        "I work out a lot",
        "I now keep bees",
        "I moved to Lisbon",
        "Where do you work?",
    ];
    let mut scope = Scope::of(&["I work at Acme"]);
    for other in others {
        scope.add(other);
    }
    scope.insert("I now work at Globex", Some("Bob"), None, NOW);
    assert_eq!(scope.shown("Acme"), ["I work at Acme"]);
}
