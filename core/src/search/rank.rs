//! One search: matches by words, meaning and date, then the conversation around the best of them.

use super::{
    DocId, Evidence, Hit, Query, Ranking,
    best::{Scored, best},
    context::rescore,
    gate::evidence,
    index::{Index, Posting, Summary},
    query::{Stance, TermSet},
    semantic::Closeness,
    traits::*,
};

const ASKED_USAGE: f32 = 0.7;
const REPEAT: f32 = 0.2;
const IMAGINED_MEMORIES: f32 = 8.0;
const RARITY_POWER: f32 = 1.0;
const SPEAKER_IN_TEXT: f32 = 0.05;
const LENGTH_NORM: f32 = 0.01;
const LENGTH_PRIOR: f32 = 0.0;
const NAMED_SPEAKER: f32 = 1.7;
const TIMED: f32 = 1.5;
const TIMED_ANY: f32 = 1.1;
const NAMING: f32 = 1.1;
const FIRST_PERSON: f32 = 1.2;
const ASKING: f32 = 0.95;
const TASTE: f32 = 2.0;
const IN_PERIOD: f32 = 2.0;
const AFTER_PERIOD: f32 = 0.5;
const LONG_PERIOD: f32 = 0.2;
const PERIOD_SCORE: f32 = 1.5;
const MEANING: f32 = 2.0;
const MEANING_ADVICE: f32 = 2.0;
const MEANING_FLOOR: f32 = 1.0;
const UNEMBEDDED: f32 = 1.6;
/// The score of a memory that is only by the right speaker.
const TRACE: f32 = 0.01;
/// How many memories are rescored in context, at least.
const SEEDS: usize = 100;

/// What one memory has matched by itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub terms: TermSet,
    pub score: f32,
    /// Whether it has been put forward for rescoring.
    pub listed: bool,
}

pub(super) struct Search<'a> {
    pub index: &'a Index,
    pub query: &'a Query,
    /// What a match on each term is worth.
    pub weights: Vec<f32>,
    /// The terms that some memory has.
    pub known: TermSet,
    /// The terms that name a speaker.
    pub names: TermSet,
    speakers: Vec<u32>,
    pub closeness: Option<Closeness>,
    tallies: &'a mut [Tally],
    /// Every memory whose tally is not zero.
    touched: Vec<DocId>,
}

pub(super) fn rank(index: &Index, query: &Query, limit: usize, tallies: &mut [Tally]) -> Ranking {
    let closeness = query.vector.as_ref().and_then(|vector| index.vectors.compare(vector));
    let (weights, speakers, touched) = (Vec::new(), Vec::new(), Vec::new());
    let mut search =
        Search { index, query, weights, known: 0, names: 0, speakers, closeness, tallies, touched };
    search.match_words();
    search.match_meaning();
    search.match_circumstances();

    let alone =
        |&doc: &DocId| Scored { doc, score: search.tally(doc).score * search.prior(index.summary(doc)) };
    let matches: Vec<Scored> = search.touched.iter().map(alone).collect();
    let seeds = best(&matches, limit.max(SEEDS), &index.entries);
    let evidence = evidence(&search, &seeds);
    let ranked = best(&rescore(&mut search, &seeds, evidence == Evidence::Strong), limit, &index.entries);
    let hits = search.hits(&ranked, limit);
    for &doc in &search.touched {
        search.tallies.get_mut(doc as usize).map(std::mem::take);
    }
    Ranking { evidence: if hits.is_empty() { Evidence::None } else { evidence }, hits }
}

impl Search<'_> {
    pub fn tally(&self, doc: DocId) -> Tally {
        self.tallies.get(doc as usize).copied().unwrap_or_default()
    }

    /// Marks `doc` as put forward. False if it already was, or does not exist.
    pub fn list(&mut self, doc: DocId) -> bool {
        let Some(tally) = self.tallies.get_mut(doc as usize).filter(|tally| !tally.listed) else {
            return false;
        };
        tally.listed = true;
        self.touched.extend((tally.score == 0.0).then_some(doc));
        true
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

    /// How likely a memory is to hold the answer, whatever words it matched.
    pub fn prior(&self, memory: Summary) -> f32 {
        let (asked, has) = (|traits| self.query.traits & traits != 0, |traits| memory.traits & traits != 0);
        let factor = |applies: bool, factor: f32| if applies { factor } else { 1.0 };
        let length = f32::from(memory.length);
        let advice = self.query.stance == Stance::Advice;
        factor(self.speakers.contains(&memory.speaker), NAMED_SPEAKER)
            * factor(has(TIME), if asked(WHEN) { TIMED } else { TIMED_ANY })
            * factor(has(NAME) && asked(WHICH), NAMING)
            * factor(has(SELF | OWN), FIRST_PERSON)
            * factor(has(ASKED), ASKING)
            * factor(advice && has(SELF | OWN) && has(PREFERENCE) && !has(ASKED), TASTE)
            * (1.0 + IN_PERIOD * self.timeliness(memory))
            * (length / ((length + LENGTH_PRIOR) * (1.0 + LENGTH_NORM * length.min(100.0))))
    }

    /// From 0 to 1: how well the memory's date fits the period asked about. People tell of things some days later.
    pub fn timeliness(&self, memory: Summary) -> f32 {
        let Some(period) = self.query.period else { return 0.0 };
        let fit = match period.days_after(memory.day) {
            0 => 1.0,
            -1..=3 => AFTER_PERIOD,
            4..=14 if memory.traits & TIME != 0 => AFTER_PERIOD,
            _ => 0.0,
        };
        if period.is_long() { fit * LONG_PERIOD } else { fit }
    }

    fn add(&mut self, doc: DocId, terms: TermSet, score: f32) {
        if let Some(tally) = self.tallies.get_mut(doc as usize) {
            if tally.score == 0.0 {
                self.touched.push(doc);
            }
            tally.terms |= terms;
            tally.score += score;
        }
    }

    fn match_words(&mut self) {
        let index = self.index;
        for (place, term) in self.query.terms.iter().enumerate() {
            let postings = index.postings.get(term.term);
            let rarity =
                libm::logf((index.live as f32 + IMAGINED_MEMORIES) / (postings.len().max(1) as f32 + 0.5));
            let mut weight = term.weight * libm::powf(rarity / 4.0, RARITY_POWER) * 4.0;
            let mut speakers = index.speakers.get(term.term);
            if !speakers.is_empty() {
                // In the text, a speaker's name is mostly someone else addressing them.
                weight *= SPEAKER_IN_TEXT;
                self.names |= 1 << place;
            }
            while let Some(&speaker) = speakers.first().filter(|_| self.speakers.len() < 16) {
                self.speakers.push(speaker);
                speakers =
                    speakers.get(speakers.partition_point(|&other| other <= speaker)..).unwrap_or_default();
            }
            self.weights.push(weight);
            self.known |= TermSet::from(!postings.is_empty()) << place;
            if self.names >> place & 1 == 1 && postings.len() > 64 {
                continue;
            }
            let by_usage: [f32; 8] = std::array::from_fn(|usage| {
                weight
                    * (1.0 + REPEAT * ((usage & 3) as f32).sqrt())
                    * if usage < 4 { ASKED_USAGE } else { 1.0 }
            });
            for &posting in postings {
                let posting = Posting(posting);
                self.add(posting.doc(), 1 << place, by_usage.get(posting.usage()).copied().unwrap_or(weight));
            }
        }
    }

    fn match_meaning(&mut self) {
        let Some(closeness) = self.closeness.take() else { return };
        let worth = if self.query.stance == Stance::Advice { MEANING_ADVICE } else { MEANING };
        for doc in 0..self.tallies.len() as DocId {
            // A memory that still waits for its vector is taken to be as close as its words suggest.
            let score = match closeness.deviations(doc) {
                Some(deviations) => worth * (deviations - MEANING_FLOOR),
                None => self.tally(doc).score * (UNEMBEDDED - 1.0),
            };
            if score > 0.0 {
                self.add(doc, 0, score);
            }
        }
        self.closeness = Some(closeness);
    }

    /// Finds what shares no word with the query: "what did I do yesterday?", "tell me about Ada".
    fn match_circumstances(&mut self) {
        let by_date =
            self.query.period.is_some() && (self.query.stance == Stance::Recalling || self.names != 0);
        let everything = self.query.asks_for_everything() && self.query.period.is_none();
        let by_speaker = self.names != 0 && self.touched.len() < SEEDS;
        if !(by_date || everything || by_speaker) {
            return;
        }
        for (doc, &memory) in (0..).zip(&self.index.summaries).filter(|(_, memory)| memory.length > 0) {
            let mut score = if by_date { PERIOD_SCORE * self.timeliness(memory) } else { 0.0 };
            if everything || by_speaker && self.speakers.contains(&memory.speaker) {
                score += TRACE;
            }
            if score > 0.0 {
                self.add(doc, 0, score);
            }
        }
    }

    /// Puts each memory's replacement just ahead of it, so that no cut of the list shows the old one alone.
    fn hits(&mut self, ranked: &[Scored], limit: usize) -> Vec<Hit> {
        let mut hits: Vec<Hit> = Vec::with_capacity(ranked.len());
        for &doc in &self.touched {
            if let Some(tally) = self.tallies.get_mut(doc as usize) {
                tally.listed = false;
            }
        }
        for &Scored { doc, score } in ranked {
            let (place, direct) = (hits.len(), self.tally(doc).score > 0.0);
            let mut next = Some(doc).filter(|_| place < limit);
            while let Some(doc) = next.filter(|&doc| self.list(doc)) {
                next = self.index.updates.replacement(doc, &self.index.entries);
                hits.push(Hit { doc, score, replaced_by: next, direct });
            }
            hits.get_mut(place..).unwrap_or_default().reverse();
        }
        hits.truncate(limit);
        hits
    }
}
