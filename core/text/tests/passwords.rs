//! Model-written sentences, one to a line. `⟦…⟧` marks what must be masked, and `\n` is a line break.

use carryover_text::secrets::{MASK, mask, mask_answer};
use fastrand::Rng;

const GIVEN: &str = include_str!("passwords/given.txt");
const ORDINARY: &str = include_str!("passwords/ordinary.txt");
/// Each line is a question, an arrow and an answer.
const ANSWERS: &str = include_str!("passwords/answers.txt");

fn expected(marked: &str) -> String {
    marked.split(['⟦', '⟧']).enumerate().map(|(at, part)| if at % 2 == 1 { MASK } else { part }).collect()
}

fn assert_masks_what_is_marked(lines: impl Iterator<Item = String>) {
    let mut wrong = Vec::new();
    for marked in lines.map(|line| line.replace("\\n", "\n")) {
        let masked = mask(&marked.replace(['⟦', '⟧'], "")).into_owned();
        if masked != expected(&marked) || mask(&masked) != masked {
            wrong.push(format!("{marked:?} became {masked:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn masks_passwords_as_people_give_them() {
    assert_masks_what_is_marked(GIVEN.lines().map(String::from));
}

#[test]
fn leaves_what_only_looks_like_one() {
    assert_masks_what_is_marked(ORDINARY.lines().map(String::from));
}

#[test]
fn any_password_of_the_usual_make_goes_in_any_of_those_sentences() {
    let sentences =
        GIVEN.lines().filter(|line| line.to_lowercase().contains("password") && line.contains('⟦'));
    let mut rng = Rng::with_seed(1);
    let mut password = || {
        let word: String = (0..rng.usize(4..9)).map(|_| rng.lowercase()).collect();
        let (capital, number, symbol) =
            (rng.uppercase(), rng.u32(10..10_000), rng.choice("!@#$&".as_bytes()));
        let symbol = char::from(*symbol.unwrap());
        if rng.bool() {
            format!("⟦{capital}{word}{symbol}{number}⟧")
        } else {
            format!("⟦{capital}{word}{number}{symbol}⟧")
        }
    };
    assert_masks_what_is_marked(sentences.cycle().take(2000).map(|line| {
        let parts = line.split(['⟦', '⟧']).enumerate();
        parts.map(|(at, part)| if at % 2 == 1 { password() } else { part.to_owned() }).collect()
    }));
}

#[test]
fn masking_any_mixture_of_them_twice_changes_nothing() {
    let text = [GIVEN, ORDINARY].concat().replace("\\n", "\n").replace(['⟦', '⟧'], "");
    let characters: Vec<char> = text.chars().collect();
    let mut rng = Rng::with_seed(2);
    for _ in 0..2000 {
        let mut spliced = String::from("Hello. ");
        for _ in 0..rng.usize(1..8) {
            spliced.extend(characters[rng.usize(..characters.len())..].iter().take(rng.usize(1..60)));
        }
        let once = mask(&spliced);
        assert!(once.starts_with("Hello"), "{spliced}");
        assert_eq!(mask(&once), once, "{spliced}");
        let answer = mask_answer("What's your password?", once.trim_start_matches("Hello. "));
        assert_eq!(mask_answer("What's your password?", &answer), answer, "{spliced}");
    }
}

#[test]
fn masks_an_answer_only_if_it_gives_what_was_asked_for() {
    let mut wrong = Vec::new();
    for line in ANSWERS.lines().map(|line| line.replace("\\n", "\n")) {
        let (question, marked) = line.split_once(" → ").unwrap();
        let masked = mask_answer(question, &mask(&marked.replace(['⟦', '⟧'], ""))).into_owned();
        if masked != expected(marked) || mask_answer(question, &masked) != masked {
            wrong.push(format!("{line:?} became {masked:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
