//! Scores memories by what needs no shared word: their meaning in the word table, their facet and their worth.

use carryover_classify::Facet;

use super::flags::LIVE;
use super::matches::Matches;
use super::sketch::Probe;
use super::{DocId, Reason, Standing};

// Scores are in the unit of words, where one that a single memory in a hundred has is worth about 4.

/// The score for each unit of cosine above the one that unrelated texts often reach.
const CLOSENESS: f32 = 20.0;
const UNRELATED: f32 = 0.08;
/// The score for a lasting memory of the facet that a request needs.
const FACET: f32 = 4.0;
/// The score for being worth knowing, whatever is asked.
const WORTH: f32 = 1.0;
/// The cosine from which meaning alone makes a match, for a personal request and for any other.
const PERSONAL_MATCH: f32 = 0.33;
const GENERAL_MATCH: f32 = 0.5;
/// A scope fits a block if its memories' least sizes come to this share of it.
const FITTING_SHARE: f32 = 0.7;

pub(super) struct Sweep {
    /// The host's embedding is better than the table's, so where there is one, this is `None`.
    probe: Option<Probe>,
    least_match: f32,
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
    /// `spare` is the room in tokens that may go to memories that do not match.
    pub fn new(matches: &Matches, spare: usize) -> Sweep {
        let Matches { index, query, .. } = *matches;
        let table = index.table.filter(|_| matches.closeness.is_none());
        let fits = index.size as f32 <= FITTING_SHARE * spare as f32;
        Sweep {
            probe: table.and_then(|table| table.vector(query.text())).map(|it| Probe::new(it.as_bytes())),
            least_match: if query.need.is_personal() { PERSONAL_MATCH } else { GENERAL_MATCH },
            asked_facet: query.need.facet().filter(|_| query.need.is_about_self()),
            filling: (spare > 0).then_some(if fits { Reason::WholeScope } else { Reason::Worth }),
            closest: 0.0,
            found_facet: false,
        }
    }

    /// Whether it could find or reorder anything.
    pub fn is_useful(&self) -> bool {
        self.probe.is_some() || self.filling.is_some() || self.asked_facet.is_some()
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
                Standing::TaskTalk => reason == Reason::WholeScope && memory.is(LIVE),
            })
        };
        if reason.is_some() || matches.tally(doc).score > 0.0 {
            let worth = memory.worth(query.today).max(0.01);
            let score = CLOSENESS * (cosine - UNRELATED).max(0.0)
                + worth * (WORTH + FACET * query.need.of_facet(memory.facet));
            matches.add(doc, 0, score, reason.unwrap_or_default());
        }
    }
}
