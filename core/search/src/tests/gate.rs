//! Related facts are shown and others are not, at any size of scope.

use super::*;

const SIZES: [usize; 4] = [1, 5, 50, 5000];

const FACTS: [(&str, &[&str]); 8] = [
    ("My dog is called Biscuit", &["What is my dog called?", "what's my dog's name", "Biscuit is limping"]),
    ("I work at Acme", &["where do I work?", "Draft a resignation letter to Acme"]),
    ("I live in Berlin", &["Which city do I live in?"]),
    ("My sister Ana has her birthday on 3 May", &["When is Ana's birthday?", "What should I get my sister?"]),
    ("I'm vegetarian", &["Do I eat meat?"]),
    ("I play the cello", &["Hi! I had a long and tiring journey home. Do you remember what I play?"]),
    ("We chose Postgres for the billing service", &["What did we choose for billing?", "postgres"]),
    ("My favourite colour is teal", &["What's my favorite color?"]),
];

const UNRELATED: [&str; 16] = [
    "hi",
    "ok thanks",
    "Thanks, I got it!",
    "good morning",
    "I see",
    "I did it",
    "",
    "👍",
    "how do vaccines work",
    "what is the capital of Mongolia",
    "How long do elephants live?",
    "write a bash loop",
    "How do I undo the last git commit?",
    "what is a callback function called in Go",
    "can you make it shorter?",
    "My regex fails on unicode input but works on ascii strings, explain the backtracking",
];

#[test]
fn a_question_finds_its_lone_fact() {
    for size in SIZES {
        for (fact, messages) in FACTS {
            let mut scope = Scope::with_meaning().and(&[fact]).padded(size);
            for message in messages {
                assert_eq!(scope.shown(message).first(), Some(&fact), "{message} among {size}");
            }
        }
    }
}

#[test]
fn an_unrelated_request_gets_nothing() {
    let all = FACTS.map(|(fact, _)| fact);
    let lone = all.iter().map(|fact| Scope::with_meaning().and(&[fact]));
    for mut scope in lone.chain(SIZES.map(|size| Scope::with_meaning().and(&all).padded(size))) {
        let size = scope.texts.len();
        for message in UNRELATED {
            assert_eq!(scope.shown(message), [""; 0], "{message} among {size}");
        }
    }
}

#[test]
fn facts_stored_side_by_side_stay_apart() {
    let mut scope = Scope::default();
    for (fact, _) in FACTS {
        scope.insert(fact, None, Some("onboarding"), NOW);
    }
    assert_eq!(scope.shown("where do I work?"), ["I work at Acme"]);
    assert_eq!(scope.shown("What is my dog called?"), ["My dog is called Biscuit"]);
}

#[test]
fn a_vague_word_alone_brings_in_nothing() {
    let mut scope = Scope::of(&["I like green tea", "I like Haskell"]);
    assert_eq!(scope.shown("Which tea do I like?"), ["I like green tea"]);
    assert_eq!(scope.shown("What do I like?").len(), 2);
}

#[test]
fn asking_what_is_known_shows_everything() {
    for message in ["What do you know about me?", "what do you remember?", "Tell me about myself"] {
        assert_eq!(Scope::of(&["I work at Acme", "I keep bees"]).shown(message).len(), 2, "{message}");
    }
}

#[test]
fn a_greeting_has_no_text_and_borrows_none() {
    for message in ["hi", "ok thanks", "Hello, how are you?", "sounds good, thank you", "merci", "谢谢", "  "]
    {
        assert_eq!(
            Query::new(message, &["My dog is limping"], NOW, RetrievalProfile::Chat).text(),
            "",
            "{message}"
        );
    }
}

#[test]
fn a_follow_up_borrows_and_a_new_request_does_not() {
    let fact = "Biscuit was born in 2019";
    let mut scope = Scope::of(&[fact, "I work at Acme"]);
    let earlier = ["Sure!", "Let's talk about my Biscuit"];
    for (message, expected) in
        [("how old is she?", 1), ("why?", 1), ("yes please", 1), ("explain photosynthesis", 0)]
    {
        let shown = scope.shown_for(&Query::new(message, &earlier, NOW, RetrievalProfile::Chat));
        assert_eq!(shown, [fact][..expected], "{message}");
    }
}

#[test]
fn a_paste_does_not_drown_the_question() {
    let fact = "My dog is called Biscuit";
    let mut scope = Scope::of(&[fact]).padded(500);
    let question = "What is my dog called?";
    let prose = "The kettle was repaired and the ladder was polished. Who ordered the fence? ".repeat(300);
    let unbroken = "lorem ipsum dolor sit amet ".repeat(900);
    for message in [
        format!("{question}\n{prose}"),
        format!("{prose}{question}"),
        format!("{prose}{question} {prose}"),
        format!("{unbroken}\nwhat is my dog called"),
        format!("{unbroken}{question}"),
    ] {
        let query = query(&message);
        assert!(query.text().len() <= 1000 && query.text().contains("my dog called"));
        assert_eq!(scope.shown_for(&query).first(), Some(&fact), "{}", query.text());
    }
}
