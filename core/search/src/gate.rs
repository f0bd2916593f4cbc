//! Decides how much to show.
//!
//! Scores grow with the scope, so no threshold on them can hold. The gate asks instead what share of the request one
//! memory covers, or how close in meaning it is, and wants less when the request is about the user.

use super::best::Scored;
use super::flags::*;
use super::matches::Matches;
use super::query::Clause;
use super::sweep::Sweep;
use super::{Breadth, Extent, Reason};

/// The shares of a clause that one memory must cover for weak and for strong evidence.
const GENERAL_SHARES: (f32, f32) = (0.55, 0.75);
const PERSONAL_SHARES: (f32, f32) = (0.2, 0.3);
const FAMILIAR_SHARES: (f32, f32) = (0.01, 0.1);
/// Likewise for how far the closest of the host's vectors stands out.
const GENERAL_LIFTS: (f32, f32) = (0.35, 0.45);
const PERSONAL_LIFTS: (f32, f32) = (0.18, 0.28);
/// Likewise for the highest cosine by the word table.
const GENERAL_COSINES: (f32, f32) = (0.62, 0.75);
const PERSONAL_COSINES: (f32, f32) = (0.33, 0.45);
/// How many of the best matches are examined.
const WITNESSES: usize = 24;
/// How many matches weak evidence shows.
const WEAK_LINES: usize = 3;
/// A request that mentions nobody gets at most this many matches.
const IMPERSONAL_LINES: usize = 6;
/// It gets all else that it would in a scope of up to so many blocks, and in a larger one less, down to this share.
const IMPERSONAL_REACH: f32 = 2.0;
const IMPERSONAL_SHARE: f32 = 0.2;
const KEYWORDS: usize = 3;
/// A scope fits a block if its memories' least sizes come to this share of it.
const FITTING_SHARE: f32 = 0.7;

/// How sure a search is that its matches are to the point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    None,
    Weak,
    Strong,
}

impl Evidence {
    fn of(value: f32, (weak, strong): (f32, f32)) -> Evidence {
        match value {
            _ if value >= strong => Evidence::Strong,
            _ if value >= weak => Evidence::Weak,
            _ => Evidence::None,
        }
    }
}

/// How much a block may have.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The tokens that may go to memories that do not match, and the reason for which they are then taken.
    pub spare: usize,
    pub filling: Option<Reason>,
    /// Whether it is a search by a few keywords, which can only be about the user.
    pub is_lookup: bool,
    strong_lines: usize,
}

impl Allowance {
    pub fn new(matches: &Matches, Extent { breadth, room, .. }: Extent) -> Allowance {
        let (need, generosity) = (&matches.query.need, matches.generosity());
        let names_someone = need.speaks_of_self || need.is_about_self() || matches.names_speaker();
        let spare = if breadth == Breadth::Helpful { generosity * room as f32 } else { 0.0 };
        let fits = matches.index.size as f32 <= FITTING_SHARE * spare;
        // The smaller the part of the scope that a block can hold, the less a guess is worth.
        let share = (IMPERSONAL_REACH * spare / matches.index.size as f32).clamp(IMPERSONAL_SHARE, 1.0);
        let spare = (spare * when(need.is_impersonal && !names_someone, share)) as usize;
        Allowance {
            spare,
            is_lookup: breadth == Breadth::Search
                && matches.query.text().split_whitespace().count() <= KEYWORDS,
            filling: (spare > 0).then_some(if fits { Reason::WholeScope } else { Reason::Worth }),
            strong_lines: if names_someone || matches.familiar != 0 { usize::MAX } else { IMPERSONAL_LINES },
        }
    }

    /// How many matches deserve a place.
    pub fn lines(&self, evidence: Evidence) -> usize {
        match evidence {
            Evidence::None => 0,
            Evidence::Weak => WEAK_LINES,
            Evidence::Strong => self.strong_lines,
        }
    }
}

/// The evidence of words, dates, speakers and the host's embedding.
pub(super) fn of_matches(matches: &Matches, seeds: &[Scored]) -> Evidence {
    let Matches { index, query, .. } = *matches;
    let witnesses = seeds.get(..WITNESSES).unwrap_or(seeds);
    let asks_by_date = query.need.is_about_self()
        && witnesses.iter().any(|seed| matches.prior.timeliness(index.summary(seed.doc)) > 0.0);
    if matches.names_speaker() || asks_by_date || query.asks_for_everything() {
        return Evidence::Strong;
    }
    let by_words = query.clauses.iter().map(|clause| {
        // A name or an identifier that the scope knows makes a request personal, as "my" does.
        let is_known = clause.terms & (matches.speakers | matches.names) != 0;
        let shares = match clause.terms & matches.familiar {
            0 if is_known || clause.is_own || query.need.is_personal() || query.need.is_about_self() => {
                PERSONAL_SHARES
            }
            0 => GENERAL_SHARES,
            _ => FAMILIAR_SHARES,
        };
        // A general request with one telling word is covered by any memory that happens to have it.
        let is_slight = shares == GENERAL_SHARES && (clause.terms & !query.having(VAGUE)).count_ones() < 2;
        let most = if is_slight { Evidence::Weak } else { Evidence::Strong };
        Evidence::of(coverage(matches, clause, witnesses), shares).min(most)
    });
    let by_embedding = matches.closeness.as_ref().map(|closeness| {
        let lift = witnesses.iter().fold(0.0, |lift, seed| closeness.lift(seed.doc).max(lift));
        Evidence::of(lift, if query.need.is_personal() { PERSONAL_LIFTS } else { GENERAL_LIFTS })
    });
    by_words.chain(by_embedding).max().unwrap_or(Evidence::None)
}

/// Whether the best match is a lasting fact of the facet that is asked about, and has every telling word.
pub(super) fn is_answered(matches: &Matches, seeds: &[Scored]) -> bool {
    let Matches { index, query, .. } = *matches;
    let terms = query.clauses.iter().fold(0, |all, it| all | it.terms);
    seeds.first().is_some_and(|best| {
        let memory = index.summary(best.doc);
        let missed = terms & !query.having(VAGUE) & !matches.tally(best.doc).terms;
        missed == 0 && memory.is_lasting() && query.need.facet() == Some(memory.facet)
    })
}

/// The evidence of the word table and of facets.
pub(super) fn of_sweep(matches: &Matches, sweep: &Sweep) -> Evidence {
    let cosines = if matches.query.need.is_personal() { PERSONAL_COSINES } else { GENERAL_COSINES };
    if sweep.found_facet { Evidence::Strong } else { Evidence::of(sweep.closest, cosines) }
}

/// The largest share of the clause's weight that one memory matches.
fn coverage(matches: &Matches, clause: &Clause, witnesses: &[Scored]) -> f32 {
    let query = matches.query;
    let telling = clause.terms & !query.having(VAGUE);
    // Vague words count alone only in a question that has no others: "what do I like?"
    let is_vague_question = telling == 0 && query.need.is_about_self();
    let mut most: f32 = 0.0;
    for seed in witnesses {
        let matched = matches.tally(seed.doc).terms;
        if matched & telling != 0 || is_vague_question {
            most = most.max(matches.weight(matched & clause.terms));
        }
    }
    if most > 0.0 { most / matches.weight(clause.terms) } else { 0.0 }
}
