//! What kind of message this is, from its small words.

use super::{lexicon::Word, traits::*, words::traits_of};

/// How a request bears on the user, which decides how much evidence it needs.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub(super) enum Stance {
    /// Anyone would get the same answer: "how do vaccines work?"
    #[default]
    General,
    /// The user speaks of themselves: "which city do I live in?"
    Personal,
    /// The user asks about the past: "what did we decide?"
    Recalling,
    /// The user wants a suggestion, which their tastes should shape.
    Advice,
}

impl Stance {
    pub fn of(words: &[Word]) -> Stance {
        let traits = traits_of(words);
        let has = |wanted: Traits| traits & wanted != 0;
        let says = |first, second| {
            words
                .windows(2)
                .any(|pair| matches!(pair, [a, b] if b.is(STOP) && b.is_one_of(second) && a.is_one_of(first)))
        };
        // "Did" alone may be about history; "remember" is not.
        let recalls =
            has(RECALLS) && has(SELF | OWN | LISTENER) || words.iter().any(|w| w.is(RECALLS) && w.is(VAGUE));
        if recalls && has(QUESTION) || says("about", "me myself") || says("who", "am") {
            Stance::Recalling
        } else if has(ADVICE) && !has(RECALLS) {
            Stance::Advice
        // The "I" of "how do I undo a commit" is anyone.
        } else if has(OWN) || has(SELF) && !says("how", "do") || says("for", "me") {
            Stance::Personal
        } else {
            Stance::General
        }
    }
}

/// "Hi", "ok thanks", "that sounds great": a pleasantry, with no request beside it.
pub(super) fn is_courtesy(words: &[Word]) -> bool {
    let traits = traits_of(words);
    let has_request = Stance::of(words) == Stance::Recalling
        || traits & ADVICE != 0
        || traits & QUESTION != 0 && traits & (SELF | OWN) != 0
        // "Yes please" takes up what was offered.
        || words.first().is_some_and(|word| word.is_one_of("yes"));
    words.is_empty() || traits & COURTESY != 0 && !has_request && !words.iter().any(Word::is_telling)
}

/// Too short to stand alone: "why?", "and in Paris?", "how old is she?"
pub(super) fn is_follow_up(words: &[Word]) -> bool {
    // It takes about three fragments to make a word.
    let thirds: usize =
        words.iter().filter(|word| word.is_telling()).map(|word| if word.is(FRAGMENT) { 1 } else { 3 }).sum();
    let traits = traits_of(words);
    let continues = traits & REFERS_BACK != 0
        || words.first().is_some_and(|word| word.is_one_of("and but also y et und а"))
        || matches!(words, [first, second, ..] if first.is(WHAT) && second.is_one_of("about else"))
        || words.len() <= 2 && traits & ASKED != 0 && traits & (SELF | OWN) == 0;
    thirds == 0 || thirds <= 9 && continues
}
