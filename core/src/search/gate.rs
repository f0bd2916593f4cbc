//! Decides how much of a ranking to show.
//!
//! Scores grow with the scope, so no threshold on them can hold. The gate asks instead what share of the request one
//! memory covers, and wants less when the request is about the user.

use super::{
    Evidence,
    best::Scored,
    query::{Clause, Stance, TermSet},
    rank::Search,
    traits::*,
};

const GENERAL_WEAK: f32 = 0.55;
const GENERAL_STRONG: f32 = 0.8;
const PERSONAL_WEAK: f32 = 0.22;
const PERSONAL_STRONG: f32 = 0.4;
const ADVICE_WEAK: f32 = 0.01;
const ADVICE_STRONG: f32 = 0.1;
const LIFT_GENERAL: f32 = 0.35;
const LIFT_PERSONAL: f32 = 0.18;
const LIFT_STRONG: f32 = 0.1;
/// How many of the best matches are examined.
const WITNESSES: usize = 24;

pub(super) fn evidence(search: &Search, seeds: &[Scored]) -> Evidence {
    let query = search.query;
    let witnesses = seeds.get(..WITNESSES).unwrap_or(seeds);
    let names_speaker = search.names & having(search, CAPITAL | FRAGMENT) != 0;
    let asks_by_date = query.stance == Stance::Recalling
        && witnesses.iter().any(|seed| search.timeliness(search.index.summary(seed.doc)) > 0.0);
    if names_speaker || asks_by_date || query.asks_for_everything() {
        return Evidence::Strong;
    }
    let mut evidence = Evidence::None;
    let mut consider = |value: f32, (weak, strong): (f32, f32)| {
        if value >= strong {
            evidence = Evidence::Strong;
        } else if value >= weak && evidence == Evidence::None {
            evidence = Evidence::Weak;
        }
    };
    for clause in &query.clauses {
        // A name that the scope knows makes a request personal, as "my" does.
        let familiar = clause.terms & (search.names | search.known & having(search, NAME)) != 0;
        let thresholds = match clause.stance {
            Stance::General if !familiar => (GENERAL_WEAK, GENERAL_STRONG),
            Stance::Advice => (ADVICE_WEAK, ADVICE_STRONG),
            _ => (PERSONAL_WEAK, PERSONAL_STRONG),
        };
        consider(coverage(search, clause, witnesses), thresholds);
    }
    if let Some(closeness) = &search.closeness {
        let lift = witnesses.iter().fold(0.0, |lift, seed| closeness.lift(seed.doc).max(lift));
        let weak = if query.stance == Stance::General { LIFT_GENERAL } else { LIFT_PERSONAL };
        consider(lift, (weak, weak + LIFT_STRONG));
    }
    evidence
}

/// The query's terms that have any of `traits`.
fn having(search: &Search, traits: Traits) -> TermSet {
    search
        .query
        .terms
        .iter()
        .rev()
        .fold(0, |terms, term| terms << 1 | TermSet::from(term.traits & traits != 0))
}

/// The largest share of the clause's weight that one memory matches.
fn coverage(search: &Search, clause: &Clause, witnesses: &[Scored]) -> f32 {
    let telling = clause.terms & !having(search, VAGUE);
    let mut most: f32 = 0.0;
    for seed in witnesses {
        let mut matched = search.tally(seed.doc).terms;
        if clause.stance != Stance::General {
            for (place, term) in search.query.terms.iter().enumerate() {
                matched |= TermSet::from(matched & term.topic != 0) << place;
            }
        }
        // Vague words count alone only when the user speaks of themselves in no others: "what do I like?"
        if matched & telling != 0 || telling == 0 && clause.stance != Stance::General {
            most = most.max(search.weight(matched & clause.terms));
        }
    }
    if most > 0.0 { most / search.weight(clause.terms) } else { 0.0 }
}
