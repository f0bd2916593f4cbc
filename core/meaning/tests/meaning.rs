use carryover_meaning::{ENGLISH, Table, Vector};

fn vector(text: &str) -> Option<Vector> {
    Table::new(ENGLISH)?.vector(text)
}

#[test]
fn a_question_is_closest_to_the_fact_that_answers_it() {
    let pairs = [
        ("What do I do for a living?", "I work as a paralegal."),
        ("Which medication am I on?", "I take sertraline every morning."),
        ("What breed is my dog?", "We adopted a beagle."),
        ("Which database do we use?", "The backend runs on Postgres."),
        ("What car do I drive?", "I bought a used Corolla."),
        ("Things to see in Portugal", "I live in Lisbon."),
        ("Which instrument do I play?", "I have cello lessons on Fridays."),
    ];
    for (question, answer) in pairs {
        let cosine = |fact| vector(question).unwrap().cosine(&vector(fact).unwrap());
        for (_, other) in pairs.into_iter().filter(|&(_, other)| other != answer) {
            assert!(cosine(answer) > cosine(other), "{question} went to {other}");
        }
    }
}

#[test]
fn spellings_of_the_same_words_give_the_same_vector() {
    for (text, same) in [
        ("I DON’T eat fish!!! 🐟", "i dont eat fish"),
        ("my sister's CAFÉ", "my sister cafe\u{301}"),
        ("we'll move", "we move"),
        ("'quoted' words", "quoted words"),
        ("beagles", "beagle"),
        ("refactoring", "refactor"),
        ("debugged", "debug"),
        ("aged 47", "aged 52"),
        ("height 5'11", "height 6"),
    ] {
        assert_eq!(vector(text).unwrap(), vector(same).unwrap(), "{text}");
    }
    assert_ne!(vector("I write C++").unwrap(), vector("I write C#").unwrap());
}

#[test]
fn text_that_is_not_english_has_no_vector() {
    for text in [
        "",
        " ?! ' ",
        "12 345",
        "xqzvk",
        "Vivo en Madrid con mi hermana",
        "Ich bin Arzt und wohne in Berlin",
        "Je suis allergique aux noix",
        "我每天都用 Python 写程序",
        "Я живу в London",
        &"a".repeat(1000),
    ] {
        assert_eq!(vector(text), None, "{text}");
    }
}

#[test]
fn english_may_have_unknown_names() {
    for text in ["call me Oluwaseun Adeyemi-Okoro please", "I live in El Paso", "my name is 山田太郎"] {
        assert!(vector(text).is_some(), "{text}");
    }
}

#[test]
fn vectors_have_unit_length_however_long_the_text() {
    let word = vector("insulin").unwrap();
    let many = vector(&"insulin ".repeat(100_000)).unwrap();
    assert!(word.cosine(&word) > 0.98 && word.cosine(&many) > 0.98);
    assert_eq!(Vector::from_bytes(*word.as_bytes()), word);
    let longest = Vector::from_bytes([i8::MIN; 128]);
    assert_eq!(longest.cosine(&longest), 1.0);
}

#[test]
fn only_a_whole_table_is_read() {
    for length in (0..ENGLISH.len()).step_by(997) {
        assert!(Table::new(&ENGLISH[..length]).is_none());
    }
    assert!(Table::new(&ENGLISH[1..]).is_none());
    assert!(Table::new([ENGLISH, &[0]].concat().leak()).is_none());
}
