//! What a message needs from memory.

use carryover_classify::{Facet, Kind, Label, request};

use super::flags::*;
use super::lexicon::Word;
use super::words::flags_of;

/// How likely a request must be to depend on who asks, to be shown anything that does not match it, and to be shown
/// a full block. Both are low, since a withheld fact costs more than a few hundred tokens.
const SOME_FROM: f32 = 0.25;
const ALL_FROM: f32 = 0.6;

/// The sentence model's reading of a message, as probabilities.
#[derive(Clone, Copy, Default)]
pub(super) struct Need {
    /// That the user's circumstances could change the answer.
    advice: f32,
    /// That it asks what the user has said, or what is true of them.
    about_self: f32,
    /// That the memories of each facet would help most. [`Facet::Other`] stays at 0.
    facets: [f32; Facet::ALL.len()],
}

impl Need {
    pub fn of(text: &str, words: &[Word]) -> Need {
        if words.is_empty() {
            return Need::default();
        }
        let read = request(text);
        let mut facets = [0.0; _];
        for (chance, &facet) in facets.iter_mut().zip(Facet::ALL).filter(|(_, facet)| **facet != Facet::Other)
        {
            *chance = read.facet.of(facet);
        }
        Need { advice: read.kind.of(Kind::Personal), about_self: read.kind.of(Kind::AboutSelf), facets }
    }

    pub fn is_personal(&self) -> bool {
        self.advice + self.about_self >= 0.5
    }

    pub fn is_about_self(&self) -> bool {
        self.is_personal() && self.about_self >= self.advice
    }

    pub fn wants_advice(&self) -> bool {
        self.is_personal() && self.about_self < self.advice
    }

    /// From 0 to 1: the share of a block that may go to memories that do not match.
    pub fn generosity(&self) -> f32 {
        ((self.advice + self.about_self - SOME_FROM) / (ALL_FROM - SOME_FROM)).clamp(0.0, 1.0)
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

/// "Hi", "ok thanks", "that sounds great": a pleasantry, with no request beside it.
pub(super) fn is_courtesy(words: &[Word], need: &Need) -> bool {
    // "Yes please" takes up what was offered.
    let has_request = need.is_personal() || words.first().is_some_and(|word| word.is_one_of("yes"));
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
