//! What a message needs from memory.

use carryover_classify::{Class, Facet, Kind, Label, Worth, request, statement};

use super::flags::*;
use super::lexicon::Word;
use super::words::flags_of;

/// How likely a request must be to depend on who asks, to be shown anything that does not match it, and to be shown
/// a full block. Both are low, since a withheld fact costs more than a few hundred tokens.
const SOME_FROM: f32 = 0.25;
const ALL_FROM: f32 = 0.65;
/// Grammar is a second opinion on the model. This is added for a request in the first person.
const FIRST_PERSON: f32 = 0.4;
/// This is taken off for one that is not, and that no facet bears on.
const IMPERSONAL: f32 = 0.5;
/// The chance from which such a request still counts as a question about the user: "what did the roof cost?"
const SURELY_ABOUT_SELF: f32 = 0.7;
/// Many other languages leave "I" out, and the model knows them less well. There its chance of advice is added again,
/// this many times, to raise the sum by at most so much.
const FOREIGN_DOUBT: f32 = 5.0;
const MOST_DOUBT: f32 = 0.25;
/// A longer statement may well hold a request too.
const SHORT_STATEMENT_WORDS: usize = 6;

/// The sentence model's reading of a message, as probabilities.
#[derive(Clone, Copy, Default)]
pub(super) struct Need {
    /// That the user's circumstances could change the answer.
    advice: f32,
    /// That it asks what the user has said, or what is true of them.
    about_self: f32,
    pub speaks_of_self: bool,
    /// It is in English, which cannot leave "I" out, and has no word for the user.
    pub is_impersonal: bool,
    /// From 0 to 1: the share of a block that may go to memories that do not match.
    pub generosity: f32,
    /// That the memories of each facet would help most. [`Facet::Other`] stays at 0.
    facets: [f32; Facet::ALL.len()],
}

impl Need {
    pub fn of(text: &str, words: &[Word]) -> Need {
        if words.is_empty() {
            return Need::default();
        }
        let read = request(text);
        let advice = read.kind.of(Kind::Personal);
        // "I teach piano" asks for nothing, where "I'm hungry" does.
        if is_short_statement(words) {
            let worth = statement(text).worth;
            // "My code does not work" is not about its writer, unless it clearly wants advice.
            let is_task = advice < 0.5 && worth.of(Worth::Task) > 0.5 && flags_of(words) & SELF == 0;
            if advice < SOME_FROM || is_task || worth.of(Worth::Lasting) > 0.5 {
                return Need { speaks_of_self: !is_task, ..Need::default() };
            }
        }
        let mut facets = [0.0; _];
        for (chance, &facet) in facets.iter_mut().zip(Facet::ALL).filter(|(_, facet)| **facet != Facet::Other)
        {
            *chance = read.facet.of(facet);
        }
        let about_self = Some(read.kind.of(Kind::AboutSelf))
            .filter(|&chance| chance >= SURELY_ABOUT_SELF || !names_nobody(words))
            .unwrap_or(0.0);
        let is_english = flags_of(words) & ENGLISH != 0;
        let speaks_of_self = speaks_of_self(words) || !is_english && has_first_person(text);
        let doubt = if is_english { 0.0 } else { FOREIGN_DOUBT * advice };
        let grammar = if speaks_of_self {
            FIRST_PERSON
        } else {
            (doubt - IMPERSONAL * read.facet.of(Facet::Other)).min(MOST_DOUBT)
        };
        let is_impersonal = is_english && !speaks_of_self;
        let generosity =
            ((advice + about_self + grammar - SOME_FROM) / (ALL_FROM - SOME_FROM)).clamp(0.0, 1.0);
        Need { advice, about_self, speaks_of_self, is_impersonal, generosity, facets }
    }

    /// Whether a weak match is likely to be to the point.
    pub fn is_personal(&self) -> bool {
        self.speaks_of_self || self.generosity >= 0.5
    }

    pub fn is_about_self(&self) -> bool {
        self.about_self >= 0.4 && !self.wants_advice()
    }

    pub fn wants_advice(&self) -> bool {
        self.advice >= 0.5
    }

    #[inline(always)]
    pub fn of_facet(&self, facet: Facet) -> f32 {
        self.facets.get(facet.index()).copied().unwrap_or(0.0)
    }

    /// The part of life that it is clearly about.
    pub fn facet(&self) -> Option<Facet> {
        Facet::ALL.iter().copied().find(|&facet| self.of_facet(facet) > 0.5)
    }
}

/// In the first person, with no question and no word such as "need".
fn is_short_statement(words: &[Word]) -> bool {
    words.len() <= SHORT_STATEMENT_WORDS
        && words.first().is_some_and(|word| word.is(SELF | OWN))
        && flags_of(words) & (QUESTION | VAGUE) == 0
}

/// In English a question about the user mostly names them. "How long do elephants live?" does not.
fn names_nobody(words: &[Word]) -> bool {
    flags_of(words) & (ENGLISH | SELF | OWN | ME | LISTENER) == ENGLISH
}

/// The "I" of "how do I undo a commit" is anyone.
pub(super) fn speaks_of_self(words: &[Word]) -> bool {
    let is_anyone =
        |at: usize| at.checked_sub(2).and_then(|at| words.get(at)).is_some_and(|it| it.is_one_of("how"));
    words.iter().enumerate().any(|(at, word)| word.is(OWN) || word.is(SELF) && !is_anyone(at))
        || words.windows(2).any(|pair| matches!(pair, [a, b] if b.is(ME) && a.is_one_of("for near")))
}

/// In any language that the model knows.
fn has_first_person(text: &str) -> bool {
    let is_first = |class| matches!(class, Class::I | Class::My | Class::We);
    carryover_classify::words(text).iter().any(|word| word.class.is_some_and(is_first))
}

/// "Hi", "ok thanks", "that sounds great": a pleasantry, with no request beside it.
pub(super) fn is_courtesy(words: &[Word], need: &Need) -> bool {
    // "Yes please" takes up what was offered.
    let has_request = need.generosity >= 0.5 || words.first().is_some_and(|word| word.is_one_of("yes"));
    words.is_empty() || flags_of(words) & COURTESY != 0 && !has_request && !words.iter().any(Word::is_telling)
}

/// Too short to stand alone: "why?", "and in Paris?", "how old is she?"
pub(super) fn is_follow_up(words: &[Word]) -> bool {
    // It takes about three fragments to make a word.
    let thirds: usize =
        words.iter().filter(|word| word.is_telling()).map(|word| if word.is(FRAGMENT) { 1 } else { 3 }).sum();
    let flags = flags_of(words);
    let continues = flags & REFERS_BACK != 0
        || words.first().is_some_and(|word| word.is(CONTINUES))
        || matches!(words, [first, second, ..] if first.is(WHAT) && second.is_one_of("about else"))
        || words.len() <= 2 && flags & ASKED != 0 && flags & (SELF | OWN) == 0;
    thirds == 0 || thirds <= 9 && continues
}
