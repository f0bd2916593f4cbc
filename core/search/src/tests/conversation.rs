//! Neighbours, speakers and dates.

use super::*;

#[test]
fn an_answer_is_found_by_the_question_before_it() {
    let mut scope = Scope::default();
    scope.insert("How long have you had the tortoise?", Some("Ada"), Some("one"), NOW);
    scope.insert("Oh, what a storm!", Some("Cy"), Some("two"), NOW);
    let answer = scope.insert("Three years.", Some("Ben"), Some("one"), NOW);
    let hits = scope.search(&query("my tortoise"), 32);
    let reason = |doc| hits.iter().find(|hit| hit.doc == doc).map(|hit| hit.reason);
    assert_eq!([0, 1, answer].map(reason), [Some(Reason::Words), None, Some(Reason::Neighbour)]);
}

#[test]
fn a_statement_that_refers_back_comes_with_the_one_before() {
    let mut scope = Scope::of(&["I adopted a greyhound", "She is three", "I drive a van"]);
    assert_eq!(scope.shown("How old is my greyhound?"), ["I adopted a greyhound", "She is three"]);
}

#[test]
fn naming_a_speaker_prefers_their_memories() {
    let mut scope = Scope::default();
    scope.insert("Plays the flute", Some("Ada King"), None, NOW);
    scope.insert("Plays the tuba", Some("Ben"), None, NOW);
    assert_eq!(scope.shown("What does Ada play?")[0], "Plays the flute");
    assert_eq!(scope.shown("What does Ben play?")[0], "Plays the tuba");
    scope.insert("Plays the harp", Some("Will"), None, NOW - DAY);
    assert_eq!(scope.shown("What does Will play?")[0], "Plays the harp");
    assert_eq!(scope.shown("Tell me about Ada"), ["Plays the flute"]);
}

#[test]
fn a_date_in_the_query_prefers_memories_of_that_time() {
    let mut scope = Scope::default();
    for days_ago in [400, 130, 42, 21, 9, 5, 1, 0] {
        scope.insert(&format!("I baked loaf x{days_ago}"), None, None, NOW - days_ago * DAY);
    }
    for (time, days_ago) in [
        ("on 3 May 2023", 42),
        ("on May 3rd, 2023", 42),
        ("on the 3rd of May", 42),
        ("on 2023-05-03", 42),
        ("in February", 130),
        ("in May 2022", 400),
        ("in 2022", 400),
        ("yesterday", 1),
        ("last Friday", 5),
        ("three weeks ago", 21),
        ("9 days ago", 9),
    ] {
        let expected = format!("I baked loaf x{days_ago}");
        assert_eq!(scope.shown(&format!("What did I bake {time}?"))[0], expected, "{time}");
    }
}

#[test]
fn a_date_alone_finds_memories_only_for_a_question_about_the_past() {
    let mut scope = Scope::of(&["I sold the piano"]);
    scope.insert("I saw the dentist", None, None, NOW - 21 * DAY);
    assert_eq!(scope.shown("What did I do today?"), ["I sold the piano"]);
    assert_eq!(scope.shown("What's the weather today?"), [""; 0]);
}

#[test]
fn a_lasting_fact_leads_a_request_for_advice() {
    let taste = "I avoid hotels with a casino";
    let mut scope = Scope::default();
    scope.push(Document { lasting: 100, ..plain(taste) });
    let mut scope = scope.and(&["The hotel invoice came", "Hotels are taxed twice"]);
    assert_eq!(scope.shown("Can you recommend hotels for me in Reno?")[0], taste);
}
