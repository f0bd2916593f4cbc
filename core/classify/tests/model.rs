//! The committed weights, on plain lines and on arbitrary text.

use carryover_classify::{About, Act, Facet, Kind, Label, Worth, question, request, statement, words};

#[test]
fn plain_statements_get_their_labels() {
    for (text, worth, facet, act) in [
        ("I'm allergic to hazelnuts", Worth::Lasting, Facet::Allergy, Act::None),
        ("my nephew is allergic to hazelnuts", Worth::Lasting, Facet::Household, Act::None),
        ("Ich arbeite als Lehrerin", Worth::Lasting, Facet::Work, Act::None),
        ("I have the flu this week", Worth::Passing, Facet::Health, Act::None),
        ("write a haiku about rain", Worth::Task, Facet::Other, Act::None),
        ("please forget what I said about my uncle", Worth::Task, Facet::Other, Act::Forget),
        ("no guardes esto, debo dinero", Worth::Task, Facet::Other, Act::Private),
    ] {
        let read = statement(text);
        assert_eq!(
            (read.worth.best().0, read.facet.best().0, read.act.best().0),
            (worth, facet, act),
            "{text}"
        );
    }
}

#[test]
fn plain_requests_and_questions_get_their_labels() {
    for (text, kind) in [
        ("thanks a lot", Kind::Chat),
        ("what is the capital of Peru?", Kind::General),
        ("what should I cook tonight?", Kind::Personal),
        ("where do I work?", Kind::AboutSelf),
    ] {
        assert_eq!(request(text).kind.best().0, kind, "{text}");
    }
    assert_eq!(question("Do you have any pets at home?").about.best().0, About::User);
    assert_eq!(question("Would you like me to shorten it?").about.best().0, About::Task);
}

#[test]
fn any_text_gives_probabilities_and_words_in_order() {
    let alphabet: Vec<char> = "aZ9 '’-.,?\n\u{301}\u{200b}ßșЁ我のー한الक्😀＊".chars().collect();
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let text: String = (0..rng.usize(..60)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
        let read = statement(&text);
        let total: f32 = Act::ALL.iter().map(|&act| read.act.of(act)).sum();
        assert!((total - 1.0).abs() < 1e-4, "seed {seed}");
        let mut end = 0;
        for word in words(&text) {
            assert!(word.span.start >= end && text.get(word.span.clone()).is_some(), "seed {seed}");
            end = word.span.end;
        }
    }
}
