//! One search, from matches to hits.

use super::best::{Scored, best};
use super::flags::{CHANGE, LIVES, WORKS};
use super::gate::evidence;
use super::matches::Matches;
use super::neighbours::rescore;
use super::{Evidence, Hit, Ranking};

/// How many of the best matches are scored again in context, at least.
const SEEDS: usize = 48;

pub(super) fn rank(mut matches: Matches, limit: usize) -> Ranking {
    let (index, room) = (matches.index, matches.query.room.unwrap_or(usize::MAX));
    let seeds = best(&matches.all(), index, limit.max(SEEDS), SEEDS, room);
    let evidence = evidence(&matches, &seeds);
    let ranked = if matches.is_by_meaning_alone {
        seeds.into_iter().filter(|seed| matches.tally(seed.doc).direct).collect()
    } else {
        best(&rescore(&mut matches, &seeds, evidence == Evidence::Strong), index, limit, 0, room)
    };
    let mut hits = with_replacements(&mut matches, &ranked);
    hits.truncate(limit);
    Ranking { evidence: if hits.is_empty() { Evidence::None } else { evidence }, hits }
}

/// Puts each memory's replacement beside it, with its score.
fn with_replacements(matches: &mut Matches, ranked: &[Scored]) -> Vec<Hit> {
    let index = matches.index;
    let mut hits: Vec<Hit> = Vec::with_capacity(ranked.len());
    matches.forget_visits();
    for &Scored { doc, score } in ranked {
        let (first, own) = (hits.len(), matches.tally(doc));
        let mut next = Some(doc);
        while let Some(doc) = next.filter(|&doc| matches.visit(doc)) {
            next = index.updates.replacement(doc, &index.entries);
            // The later statement leads, unless it is a mere guess that answers less of the query.
            let leads = own.terms & !matches.tally(doc).terms == 0
                || index.summary(doc).flags & (CHANGE | WORKS | LIVES) != 0;
            let hit = Hit { doc, score, replaced_by: next, direct: own.direct };
            hits.insert(if leads { first } else { hits.len() }, hit);
        }
    }
    hits
}
