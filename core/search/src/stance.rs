//! What kind of message this is, from its small words.

use super::flags::*;
use super::lexicon::{Word, stem_term};
use super::words::{self, flags_of};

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
        let flags = flags_of(words);
        let has = |wanted: Flags| flags & wanted != 0;
        let says = |first, second| {
            let first = stem_term(first);
            words
                .windows(2)
                .any(|pair| matches!(pair, [a, b] if a.term == first && b.is(STOP) && b.is_one_of(second)))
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
    let flags = flags_of(words);
    let has_request = Stance::of(words) == Stance::Recalling
        || flags & ADVICE != 0
        || flags & QUESTION != 0 && flags & (SELF | OWN) != 0
        // "Yes please" takes up what was offered.
        || words.first().is_some_and(|word| word.is_one_of("yes"));
    words.is_empty() || flags & COURTESY != 0 && !has_request && !words.iter().any(Word::is_telling)
}

/// Too short to stand alone: "why?", "and in Paris?", "how old is she?"
pub(super) fn is_follow_up(words: &[Word]) -> bool {
    // It takes about three fragments to make a word.
    let thirds: usize =
        words.iter().filter(|word| word.is_telling()).map(|word| if word.is(FRAGMENT) { 1 } else { 3 }).sum();
    let flags = flags_of(words);
    let continues = flags & REFERS_BACK != 0
        || words.first().is_some_and(|word| word.is_one_of("and but also y et und а"))
        || matches!(words, [first, second, ..] if first.is(WHAT) && second.is_one_of("about else"))
        || words.len() <= 2 && flags & ASKED != 0 && flags & (SELF | OWN) == 0;
    thirds == 0 || thirds <= 9 && continues
}

/// Settles a few words that mean something else in a request than they usually do in a memory.
pub(super) fn settle_senses(words: &mut [Word]) {
    // "Book me a flight" asks for advice, and not about books.
    if let [verb, me, ..] = words
        && verb.is_telling()
        && me.is_one_of("me")
    {
        *verb = Word::new(verb.term, verb.flags | VAGUE | ADVICE);
    }
    let asks_where = |word: &Word| word.is(WHICH) && word.is_one_of("where");
    let is_about_place = words.iter().any(asks_where);
    let is_bare = !words.iter().any(Word::is_telling) && flags_of(words) & SELF != 0;
    let mut previous = Word::new(0, STOP);
    for word in words {
        let is_thing = previous.is(NEGATION | REFERS_BACK) || previous.is_telling() && !previous.is(CAPITAL);
        let work_as_verb = word.is(WORKS) && is_thing && !is_about_place && word.is_one_of("work");
        let for_a_living = word.is(LIVES) && previous.is_one_of("a");
        previous = *word;
        if work_as_verb {
            // "It doesn't work" is not about a job.
            *word = Word::new(word.term, word.flags | VAGUE);
        } else if for_a_living {
            mean(word, "job");
        } else if is_bare && asks_where(word) {
            // "Where am I from?"
            mean(word, "place");
        }
    }
}

fn mean(word: &mut Word, meaning: &str) {
    if let Some(&meant) = words::words(meaning).first() {
        *word = Word { flags: meant.flags & !OPENS | word.flags & (OPENS | QUESTION), ..meant };
    }
}
