//! An outdated statement never comes without the one that replaced it. Facets are given here, not guessed.

use super::*;

fn lasting(text: &str, facet: Facet) -> Document<'_> {
    Document { lasting: 100, facet, ..plain(text) }
}

fn scope_of(facet: Facet, texts: &[&str]) -> Scope {
    let mut scope = Scope::with_meaning();
    texts.iter().for_each(|text| _ = scope.push(lasting(text, facet)));
    scope
}

fn successors(scope: &Scope, doc: DocId) -> Vec<(&str, bool)> {
    scope.index.successors(doc).iter().map(|it| (scope.texts[it.doc as usize].as_str(), it.is_sure)).collect()
}

#[test]
fn the_later_statement_is_found_and_is_sure_only_when_it_is_plainly_on_the_same_matter() {
    for (facet, old, new, is_sure) in [
        (Facet::Work, "I work at Acme", "I now work at Initech", true),
        (Facet::Work, "I work at Acme", "I left Acme", true),
        (Facet::Work, "I work at Acme", "Last week I joined Initech", true),
        (Facet::Work, "I work at Acme", "I retired", false),
        (Facet::Home, "I live in Berlin", "Thanks! We just moved to Lisbon, can you believe it?", false),
        (Facet::Home, "Ich wohne in Berlin", "Ich bin nach Hamburg gezogen", false),
        (Facet::Home, "東京に住んでいます", "大阪に引っ越しました", false),
        (Facet::Possession, "I drive a Volvo", "I sold the car", false),
        (Facet::Taste, "My favourite colour is blue", "My favourite colour is green", false),
        (Facet::Other, "My desk number is 14", "My desk number is 31", true),
        (Facet::Taste, "I drink coffee every morning", "I don't drink coffee", true),
        (Facet::Tools, "We use Postgres for billing", "We switched from Postgres to MySQL", false),
        (Facet::Other, "The review is on Monday", "The review was rescheduled to Friday", false),
    ] {
        let mut scope = scope_of(facet, &[old]).padded(50);
        let later = scope.push(lasting(new, facet));
        assert_eq!(successors(&scope, 0), [(new, is_sure)]);
        assert_eq!(successors(&scope, later), []);
    }
}

#[test]
fn the_current_statement_ranks_first() {
    let mut scope = scope_of(Facet::Home, &["I live in Berlin", "I moved to Lisbon", "I live in Porto"]);
    assert_eq!(scope.shown("Berlin"), ["I live in Porto", "I live in Berlin", "I moved to Lisbon"]);
}

#[test]
fn a_stated_change_is_not_hidden_by_later_small_talk() {
    let mut scope = scope_of(Facet::Work, &["I work at Acme", "I now work at Initech"]);
    for time in ["mornings", "evenings", "garden", "kitchen", "dark", "rain"] {
        scope.push(lasting(&format!("I work in the {time}"), Facet::Work));
    }
    assert!(scope.shown("Acme").contains(&"I now work at Initech"));
}

#[test]
fn the_date_decides_which_is_later() {
    let mut scope = scope_of(Facet::Work, &["I work at Initech"]);
    let earlier = scope.push(Document { at: NOW - DAY, ..lasting("I work at Acme", Facet::Work) });
    assert_eq!(successors(&scope, earlier), [("I work at Initech", true)]);
    assert_eq!(successors(&scope, 0), []);
}

#[test]
fn other_people_and_other_matters_replace_nothing() {
    let mut scope = scope_of(Facet::Work, &["I work at Acme"]);
    let car = scope.push(lasting("I drive a Volvo", Facet::Possession));
    scope.push(lasting("My sister works at Initech", Facet::Household));
    scope.push(lasting("I now keep bees", Facet::Taste));
    scope.push(lasting("I moved to Lisbon", Facet::Home));
    scope.push(lasting("I bought a kettle", Facet::Possession));
    scope.push(plain("Where do you work?"));
    scope.push(Document { subject: Some("Bob"), ..lasting("I now work at Globex", Facet::Work) });
    assert_eq!([0, car].map(|doc| successors(&scope, doc)), [[], []]);
}

#[test]
fn a_correction_and_what_it_corrects_find_each_other() {
    let (said, correction) = ("I'm allergic to peanuts", "Oops, I meant walnuts");
    let mut scope = scope_of(Facet::Allergy, &[said]);
    scope.push(Document { corrects: true, ..plain(correction) });
    assert_eq!(scope.shown("peanuts"), [correction, said]);
    assert_eq!(scope.shown("walnuts"), [correction, said]);
}
