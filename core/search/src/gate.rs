//! Decides how much of a ranking to show.
//!
//! Scores grow with the scope, so no threshold on them can hold. The gate asks instead what share of the request one
//! memory covers, and wants less when the request is about the user.

use super::Evidence;
use super::best::Scored;
use super::flags::*;
use super::matches::Matches;
use super::query::{Clause, TermSet};
use super::stance::Stance;

/// The shares of a clause that one memory must cover for weak and for strong evidence.
const GENERAL_SHARES: (f32, f32) = (0.55, 0.75);
const PERSONAL_SHARES: (f32, f32) = (0.2, 0.3);
const ADVICE_SHARES: (f32, f32) = (0.01, 0.1);
/// Likewise for how far the closest vector stands out.
const GENERAL_LIFTS: (f32, f32) = (0.35, 0.45);
const PERSONAL_LIFTS: (f32, f32) = (0.18, 0.28);
/// How many of the best matches are examined.
const WITNESSES: usize = 24;

pub(super) fn evidence(matches: &Matches, seeds: &[Scored]) -> Evidence {
    let Matches { index, query, .. } = *matches;
    let witnesses = seeds.get(..WITNESSES).unwrap_or(seeds);
    // A subject such as "user" is also a plain word, so it takes a capital to be sure.
    let names_speaker = matches.speakers & query.having(CAPITAL | FRAGMENT) != 0;
    let asks_by_date = query.stance == Stance::Recalling
        && witnesses.iter().any(|seed| matches.prior.timeliness(index.summary(seed.doc)) > 0.0);
    let mut evidence = Evidence::None;
    let mut consider = |value: f32, (weak, strong): (f32, f32)| {
        if value >= strong {
            evidence = Evidence::Strong;
        } else if value >= weak && evidence == Evidence::None {
            evidence = Evidence::Weak;
        }
    };
    for clause in &query.clauses {
        // A name or an identifier that the scope knows makes a request personal, as "my" does.
        let is_known = clause.terms & (matches.speakers | matches.names) != 0;
        let shares = match clause.stance {
            _ if clause.terms & matches.familiar != 0 => ADVICE_SHARES,
            Stance::Advice => ADVICE_SHARES,
            Stance::General if !is_known => GENERAL_SHARES,
            _ => PERSONAL_SHARES,
        };
        consider(coverage(matches, clause, witnesses), shares);
    }
    if let Some(closeness) = &matches.closeness {
        let lift = witnesses.iter().fold(0.0, |lift, seed| closeness.lift(seed.doc).max(lift));
        consider(lift, if query.stance == Stance::General { GENERAL_LIFTS } else { PERSONAL_LIFTS });
    }
    let asks_for_all = query.asks_for_everything() && query.period.is_none();
    if names_speaker || asks_by_date || asks_for_all { Evidence::Strong } else { evidence }
}

/// The largest share of the clause's weight that one memory matches.
fn coverage(matches: &Matches, clause: &Clause, witnesses: &[Scored]) -> f32 {
    let query = matches.query;
    let is_personal = clause.stance != Stance::General;
    let telling = clause.terms & !query.having(VAGUE);
    // Vague words count alone only in a question that has no others: "what do I like?"
    let is_vague_question = telling == 0 && is_personal && query.flags & QUESTION != 0;
    let mut most: f32 = 0.0;
    for seed in witnesses {
        let mut matched = matches.tally(seed.doc).terms;
        for (place, term) in query.terms.iter().enumerate().filter(|_| is_personal) {
            matched |= TermSet::from(matched & term.topics != 0) << place;
        }
        if matched & telling != 0 || is_vague_question {
            most = most.max(matches.weight(matched & clause.terms));
        }
    }
    if most > 0.0 { most / matches.weight(clause.terms) } else { 0.0 }
}
