//! What each memory matches by itself: words, the host's embedding, a date or a speaker.

use super::best::Scored;
use super::flags::{CAPITAL, CODE, FRAGMENT, LIVE, NAME, VAGUE, when};
use super::index::Index;
use super::postings::Posting;
use super::prior::Prior;
use super::query::TermSet;
use super::semantic::Closeness;
use super::{DocId, Query, Reason};

/// Added to the scope's size, so that a word that all of a tiny scope has is still worth something.
const IMAGINED_MEMORIES: f32 = 8.0;
/// In the text, a speaker's name is mostly someone else addressing them.
const SPEAKER_IN_TEXT: f32 = 0.05;
/// The score for each standard deviation of closeness past the first.
const MEANING: f32 = 2.0;
/// Meaning alone makes a match from either of these. A small scope cannot reach the first.
const MEANING_DEVIATIONS: f32 = 3.0;
const MEANING_LIFT: f32 = 0.12;
/// A memory that still waits for its vector is taken to be as close as its words suggest.
const UNEMBEDDED: f32 = 1.6;
/// The scores for only being from the right days, and for only being by the right speaker.
const DATE_ALONE: f32 = 1.5;
const SPEAKER_ALONE: f32 = 0.01;
/// With fewer matches than this, a named speaker's other memories are offered too.
const FEW_MATCHES: usize = 16;
/// A name in this many memories is someone or something in the user's life.
const FAMILIAR: usize = 12;
/// With this many, a minor word finds no more.
const ENOUGH_MATCHES: usize = 64;
const MAX_SPEAKERS: usize = 16;

/// What one memory has matched.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub terms: TermSet,
    pub score: f32,
    /// Vague words alone give it no reason of its own.
    pub reason: Reason,
    visited: bool,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, terms: TermSet, score: f32, reason: Reason) {
        self.terms |= terms;
        self.score += score;
        self.reason = self.reason.max(reason);
    }
}

/// One search's view of the index. Dropping it zeroes the tallies again.
pub(super) struct Matches<'a> {
    pub index: &'a Index,
    pub query: &'a Query,
    pub prior: Prior,
    pub closeness: Option<Closeness>,
    /// The query gave nothing else to go by, so the order is that of the cosines.
    pub is_by_meaning_alone: bool,
    /// The terms that name a speaker.
    pub speakers: TermSet,
    /// The names and identifiers that the scope knows, and those of them that it knows well.
    pub names: TermSet,
    pub familiar: TermSet,
    /// What a match on each term is worth.
    weights: Vec<f32>,
    tallies: &'a mut [Tally],
    /// Every memory with a score.
    scored: Vec<DocId>,
    visited: Vec<DocId>,
}

impl<'a> Matches<'a> {
    pub fn find(index: &'a Index, query: &'a Query, tallies: &'a mut [Tally]) -> Matches<'a> {
        let (prior, weights, scored, visited) = (Prior::new(query), Vec::new(), Vec::new(), Vec::new());
        let mut matches = Matches {
            index,
            query,
            prior,
            closeness: None,
            is_by_meaning_alone: false,
            speakers: 0,
            names: 0,
            familiar: 0,
            weights,
            tallies,
            scored,
            visited,
        };
        matches.by_words();
        matches.prior.weigh_worth(matches.generosity(), query.need.wants_advice());
        matches.by_embedding();
        matches.by_circumstance();
        matches
    }

    /// Every match, scored without its context.
    pub fn all(&self) -> Vec<Scored> {
        self.scored.iter().map(|&doc| self.alone(doc)).collect()
    }

    #[inline(always)]
    pub fn alone(&self, doc: DocId) -> Scored {
        let prior = if self.is_by_meaning_alone { 1.0 } else { self.prior.of(self.index.summary(doc)) };
        Scored { doc, score: self.tally(doc).score * prior }
    }

    #[inline(always)]
    pub fn tally(&self, doc: DocId) -> Tally {
        self.tallies.get(doc as usize).copied().unwrap_or_default()
    }

    /// A subject such as "user" is also a plain word, so it takes a capital to be sure.
    pub fn names_speaker(&self) -> bool {
        self.speakers & self.query.having(CAPITAL | FRAGMENT) != 0
    }

    /// From 0 to 1: how far the request is about the user. One that names a speaker is about them instead.
    pub fn generosity(&self) -> f32 {
        if self.names_speaker() { 0.0 } else { self.query.need.generosity }
    }

    /// What a match on all of `terms` is worth.
    pub fn weight(&self, mut terms: TermSet) -> f32 {
        let mut sum = 0.0;
        while terms != 0 {
            sum += self.weights.get(terms.trailing_zeros() as usize).unwrap_or(&0.0);
            terms &= terms - 1;
        }
        sum
    }

    /// True the first time for each memory that exists, until [`Matches::forget_visits`].
    pub fn visit(&mut self, doc: DocId) -> bool {
        let Some(tally) = self.tallies.get_mut(doc as usize).filter(|tally| !tally.visited) else {
            return false;
        };
        tally.visited = true;
        self.visited.push(doc);
        true
    }

    pub fn forget_visits(&mut self) {
        while let Some(tally) = self.visited.pop().and_then(|doc| self.tallies.get_mut(doc as usize)) {
            tally.visited = false;
        }
    }

    /// `score` must be above zero.
    #[inline(always)]
    pub fn add(&mut self, doc: DocId, terms: TermSet, score: f32, reason: Reason) {
        if let Some(tally) = self.tallies.get_mut(doc as usize) {
            if tally.score == 0.0 {
                self.scored.push(doc);
            }
            tally.add(terms, score, reason);
        }
    }

    fn by_words(&mut self) {
        let Matches { index, query, .. } = *self;
        let postings: Vec<_> = query.terms.iter().map(|term| index.postings(term.term)).collect();
        for (place, (term, postings)) in query.terms.iter().zip(&postings).enumerate() {
            let rarity = ln((index.live as f32 + IMAGINED_MEMORIES) / (postings.len().max(1) as f32 + 0.5));
            let speakers = index.speakers.named(term.term);
            self.speakers |= TermSet::from(!speakers.is_empty()) << place;
            self.weights.push(term.weight * rarity * when(!speakers.is_empty(), SPEAKER_IN_TEXT));
            self.prior.speakers.extend(speakers);
        }
        self.prior.speakers.truncate(MAX_SPEAKERS);
        // Vague words and speakers' names have the longest lists and tell the least, so they come last.
        let minor = query.having(VAGUE) | self.speakers;
        let only_minor = minor.count_ones() as usize == query.terms.len();
        for is_minor in [false, true] {
            for (place, postings) in postings.iter().enumerate() {
                if (minor >> place & 1 == 1) == is_minor {
                    let counts = !is_minor || only_minor || self.speakers >> place & 1 == 1;
                    self.by_term(
                        place,
                        postings,
                        if counts { Reason::Words } else { Reason::default() },
                        is_minor,
                    );
                }
            }
        }
    }

    fn by_term(&mut self, place: usize, postings: &[u32], reason: Reason, is_minor: bool) {
        let (Some(term), Some(&weight)) = (self.query.terms.get(place), self.weights.get(place)) else {
            return;
        };
        let bit = 1 << place;
        if self.speakers & bit != 0 && postings.len() > ENOUGH_MATCHES {
            return;
        }
        let only_adds = is_minor && self.scored.len() >= ENOUGH_MATCHES;
        // As `add`, but whether a memory is new cannot be predicted, so each is listed and only the new are counted.
        let (mut as_name, mut count) = (0, self.scored.len());
        self.scored.resize(count + postings.len(), 0);
        for &posting in postings {
            let posting = Posting(posting);
            as_name += usize::from(posting.is_name());
            if let Some(tally) = self.tallies.get_mut(posting.doc() as usize)
                && let Some(place) = self.scored.get_mut(count)
                && (!only_adds || tally.score > 0.0)
            {
                *place = posting.doc();
                count += usize::from(tally.score == 0.0);
                tally.add(bit, weight, reason);
            }
        }
        self.scored.truncate(count);
        // Someone who uses capitals and writes "max" does not mean Max.
        let may_be_name = term.flags & CAPITAL != 0 || self.query.flags & CAPITAL == 0;
        if !postings.is_empty() && term.flags & (NAME | CODE) != 0
            || may_be_name && 2 * as_name > postings.len()
        {
            self.names |= bit;
            self.familiar |= if postings.len() >= FAMILIAR { bit } else { 0 };
        }
    }

    fn by_embedding(&mut self) {
        let vector = self.query.vector.as_ref();
        let Some(closeness) = vector.and_then(|vector| self.index.vectors.compare(vector)) else { return };
        self.is_by_meaning_alone =
            self.scored.is_empty() && self.speakers == 0 && self.query.period.is_none();
        for &doc in self.scored.iter().filter(|&&doc| closeness.excess(doc).is_none()) {
            self.tallies.get_mut(doc as usize).into_iter().for_each(|tally| tally.score *= UNEMBEDDED);
        }
        let mut from = 0;
        while let Some((doc, deviations)) = closeness.next_close(from) {
            let stands_out = deviations >= MEANING_DEVIATIONS || closeness.lift(doc) >= MEANING_LIFT;
            let reason = if stands_out { Reason::Meaning } else { Reason::default() };
            self.add(doc, 0, MEANING * (deviations - 1.0), reason);
            from = doc + 1;
        }
        self.closeness = Some(closeness);
    }

    /// Finds what shares no word with the query: "what did I do yesterday?", "tell me about Ada".
    fn by_circumstance(&mut self) {
        let Matches { index, query, .. } = *self;
        let by_date = query.period.is_some() && (query.need.is_about_self() || self.speakers != 0);
        let anyone = query.asks_for_everything();
        let by_speaker = self.speakers != 0 && self.scored.len() < FEW_MATCHES;
        if !(by_date || anyone || by_speaker) {
            return;
        }
        for (doc, memory) in (0..).zip(&index.summaries).filter(|(_, memory)| memory.is(LIVE)) {
            let mut score = if by_date { DATE_ALONE * self.prior.timeliness(memory) } else { 0.0 };
            if anyone || by_speaker && self.prior.speakers.contains(&memory.speaker) {
                score += SPEAKER_ALONE;
            }
            if score > 0.0 {
                self.add(doc, 0, score, Reason::Circumstance);
            }
        }
    }
}

impl Drop for Matches<'_> {
    fn drop(&mut self) {
        self.forget_visits();
        for &doc in &self.scored {
            self.tallies.get_mut(doc as usize).map(std::mem::take);
        }
    }
}

/// The natural logarithm, by arithmetic alone, so that every platform gets the same bits.
fn ln(x: f32) -> f32 {
    let (exponent, mantissa) =
        ((x.to_bits() >> 23) as f32 - 127.0, f32::from_bits(x.to_bits() & 0x7f_ffff | 127 << 23));
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = [9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(0.0, |sum, odd| sum * ratio * ratio + 1.0 / odd);
    exponent * std::f32::consts::LN_2 + 2.0 * ratio * series
}

#[test]
fn ln_is_close() {
    for x in [0.3_f32, 1.0, 1.01, 1.999, 2.0, 7.5, 123_456.0] {
        assert!((ln(x) - x.ln()).abs() < 1e-5, "{x}");
    }
}
