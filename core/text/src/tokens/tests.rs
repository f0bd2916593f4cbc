//! How close the estimate comes to the real tokenizer is tested in `npm/test/budget.test.ts`.

use fastrand::Rng;

use super::tables::SAMPLES;
use super::{WEIGHT_PER_TOKEN, capacity, estimate, weight};

#[test]
fn agrees_with_the_script_that_fitted_it() {
    for &(line, expected) in SAMPLES {
        assert_eq!(weight(line), expected, "{line}");
    }
}

#[test]
fn counts_what_the_tokenizer_is_certain_to() {
    for (text, tokens) in [("", 0), ("\n", 1), ("1234567", 3), ("2023-05-08\n", 7), ("1 2", 3)] {
        assert_eq!(estimate(text), tokens, "{text}");
    }
}

#[test]
fn a_rare_subject_is_not_excused_by_the_plain_words_after_it() {
    let line = |subject| weight(&format!("- {subject}: I like to go for a walk with my dog in the park.\n"));
    assert!(line("Krzysztof") >= line("Bob") + 2 * WEIGHT_PER_TOKEN);
}

#[test]
fn lines_weigh_as_much_together_as_apart() {
    let characters: Vec<char> = SAMPLES.iter().flat_map(|(line, _)| line.chars()).collect();
    let mut rng = Rng::with_seed(1);
    let mut text = || (0..rng.usize(..40)).map(|_| rng.choice(&characters).unwrap()).collect::<String>();
    for _ in 0..2000 {
        let (first, second) = (text() + "\n", text());
        assert_eq!(weight(&format!("{first}{second}")), weight(&first) + weight(&second), "{first}{second}");
    }
}

#[test]
fn a_script_with_no_tokens_costs_its_bytes() {
    // Deseret, cuneiform, rare Han, and a plane that Unicode has not assigned.
    for text in ["𐐀𐐁𐐂 𐐃", "𒀀𒀁", "𠀀𠀁", "\u{50000} \u{50001}"] {
        assert_eq!(estimate(text) as usize, text.len(), "{text}");
    }
}

#[test]
fn capacity_grows_with_the_budget_and_stays_under_it() {
    assert_eq!(capacity(0), 0);
    for budget in 1..10_000 {
        assert!((capacity(budget - 1)..budget * WEIGHT_PER_TOKEN).contains(&capacity(budget)), "{budget}");
    }
    assert_eq!(capacity(u32::MAX), u32::MAX);
}
