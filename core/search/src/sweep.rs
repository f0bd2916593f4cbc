//! Scores memories by what needs no shared word: their meaning in the word table, their facet and their worth.

use carryover_classify::Facet;

use super::flags::LIVE;
use super::gate::Allowance;
use super::matches::Matches;
use super::sketch::Probe;
use super::{DocId, Reason, Standing};

// Scores are in the unit of words, where one that a single memory in a hundred has is worth about 4.

/// The score for each unit of cosine above a floor. Advice rests on meaning most, since tastes are seldom named in it.
const CLOSENESS: f32 = 11.0;
const CLOSENESS_FOR_ADVICE: f32 = 25.0;
/// That floor, for a request about the user and for any other.
const PERSONAL_FLOOR: f32 = 0.08;
const GENERAL_FLOOR: f32 = 0.3;
/// The score for a lasting memory of the facet that a request needs.
const FACET: f32 = 4.0;
/// The score for being worth knowing, whatever is asked.
const WORTH: f32 = 2.0;
/// The cosine from which meaning alone makes a match, for a personal request and for any other.
const PERSONAL_MATCH: f32 = 0.33;
const GENERAL_MATCH: f32 = 0.6;
/// The cosine from which task talk may help.
const RELATED: f32 = 0.2;

pub(super) struct Sweep {
    /// The host's embedding is better than the table's, so where there is one, this is `None`.
    probe: Option<Probe>,
    closeness: f32,
    floor: f32,
    least_match: f32,
    generosity: f32,
    /// The facet that a question about the user asks for.
    asked_facet: Option<Facet>,
    /// The reason for which a memory that does not match is taken too.
    filling: Option<Reason>,
    /// The highest cosine so far.
    pub closest: f32,
    /// Whether a memory of the facet that was asked for has been seen.
    pub found_facet: bool,
}

impl Sweep {
    /// `None` if it could find nothing. Once a question `is_answered`, its facet alone makes no match.
    pub fn new(matches: &Matches, allowance: Allowance, is_answered: bool) -> Option<Sweep> {
        let Matches { index, query, .. } = *matches;
        let table = index.table.filter(|_| matches.closeness.is_none());
        let sweep = Sweep {
            probe: table.and_then(|table| table.vector(query.text())).map(|it| Probe::new(it.as_bytes())),
            closeness: if query.need.wants_advice() && !matches.names_speaker() {
                CLOSENESS_FOR_ADVICE
            } else {
                CLOSENESS
            },
            floor: if matches.generosity() > 0.0 { PERSONAL_FLOOR } else { GENERAL_FLOOR },
            generosity: matches.generosity(),
            least_match: if (query.need.is_personal() || allowance.is_lookup) && !matches.names_speaker() {
                PERSONAL_MATCH
            } else {
                GENERAL_MATCH
            },
            asked_facet: query
                .need
                .facet()
                .filter(|_| query.need.is_about_self() && !is_answered && !matches.names_speaker()),
            filling: allowance.filling,
            closest: 0.0,
            found_facet: false,
        };
        (sweep.probe.is_some() || sweep.filling.is_some() || sweep.asked_facet.is_some()).then_some(sweep)
    }

    #[inline(always)]
    pub fn score(&mut self, matches: &mut Matches, doc: DocId) {
        let Matches { index, query, .. } = *matches;
        let memory = index.summary(doc);
        let cosine = self.probe.as_ref().zip(index.sketch(doc)).map_or(0.0, |(probe, it)| probe.cosine(it));
        self.closest = self.closest.max(cosine);
        let reason = if cosine >= self.least_match {
            Some(Reason::Meaning)
        } else if self.asked_facet == Some(memory.facet) && memory.is_lasting() {
            self.found_facet = true;
            Some(Reason::Facet)
        } else {
            self.filling.filter(|&reason| match memory.standing(query.today) {
                Standing::Current => true,
                Standing::Past => false,
                Standing::TaskTalk => reason == Reason::WholeScope && memory.is(LIVE) || cosine >= RELATED,
            })
        };
        if reason.is_some() || matches.tally(doc).score > 0.0 {
            let worth = (self.generosity * memory.worth(query.today)).max(0.01);
            let score = self.closeness * (cosine - self.floor).max(0.0)
                + worth * (WORTH + FACET * query.need.of_facet(memory.facet));
            matches.add(doc, 0, score, reason.unwrap_or_default());
        }
    }
}
