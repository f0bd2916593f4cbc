//! One search, from matches to hits.

use carryover_classify::{Facet, Label};

use super::best::{Scored, best};
use super::gate::{self, Allowance, Evidence};
use super::index::Group;
use super::matches::Matches;
use super::neighbours::rescore;
use super::sweep::Sweep;
use super::{Breadth, DocId, Extent, Hit, Reason, Standing};

/// How many of the best matches are scored again in context, at least.
const SEEDS: usize = 48;
/// Sweeping this many memories takes about as long as the rest of a search.
const ALWAYS_SWEPT: usize = 4096;
/// How many of each facet's latest memories are swept when the whole scope is not.
const SWEPT_OF_A_FACET: usize = 32;

pub(super) fn rank(mut matches: Matches, extent: Extent, only: Option<&dyn Fn(DocId) -> bool>) -> Vec<Hit> {
    let (index, Extent { breadth, limit, room }) = (matches.index, extent);
    let choose = |mut scored: Vec<Scored>, count, least| {
        only.inspect(|is_wanted| scored.retain(|it| is_wanted(it.doc)));
        best(&scored, index, count, least, room)
    };
    let allowance = Allowance::new(&matches, extent);
    matches.is_by_meaning_alone &= allowance.spare == 0;

    let mut seeds = choose(matches.all(), limit.max(SEEDS), SEEDS);
    let mut evidence = gate::of_matches(&matches, &seeds);
    // A large scope is swept whole only for a search or a personal request that words leave unanswered.
    let words_suffice = evidence == Evidence::Strong && seeds.len() >= SEEDS
        || breadth != Breadth::Search && !matches.query.need.is_personal();
    let is_answered = breadth != Breadth::Helpful && gate::is_answered(&matches, &seeds);
    let sweeps_all = index.live <= ALWAYS_SWEPT || !words_suffice;
    if !matches.is_by_meaning_alone
        && (sweeps_all || matches.generosity() > 0.0)
        && let Some(mut sweep) = Sweep::new(&matches, allowance, is_answered)
    {
        let scored = if sweeps_all {
            (0..index.summaries.len() as DocId).for_each(|doc| sweep.score(&mut matches, doc));
            matches.all()
        } else {
            sweep_some(&mut matches, &mut sweep, &seeds)
        };
        seeds = choose(scored, limit.max(SEEDS), SEEDS);
        evidence = evidence.max(gate::of_sweep(&matches, &sweep));
    }

    let mut ranked = if matches.is_by_meaning_alone {
        seeds.into_iter().filter(|seed| matches.tally(seed.doc).reason.is_match()).collect()
    } else {
        choose(rescore(&mut matches, &seeds, evidence == Evidence::Strong), limit, 0)
    };
    if breadth != Breadth::Search {
        admit(&matches, &mut ranked, allowance.lines(evidence), allowance.spare);
    }
    let mut hits = with_companions(&mut matches, &ranked, breadth);
    only.inspect(|is_wanted| hits.retain(|hit| is_wanted(hit.doc)));
    hits.truncate(limit);
    hits
}

/// Sweeps the best matches, and the latest memories of each facet.
fn sweep_some(matches: &mut Matches, sweep: &mut Sweep, seeds: &[Scored]) -> Vec<Scored> {
    let index = matches.index;
    let latest = Facet::ALL.iter().flat_map(|&facet| index.latest(Group::Facet(facet), SWEPT_OF_A_FACET));
    let mut scored = Vec::with_capacity(seeds.len());
    for doc in seeds.iter().map(|seed| seed.doc).chain(latest) {
        if matches.visit(doc) {
            sweep.score(matches, doc);
            scored.extend(Some(matches.alone(doc)).filter(|it| it.score > 0.0));
        }
    }
    matches.forget_visits();
    scored
}

/// Keeps the first `lines` matches, and whatever else comes within the first `spare` tokens.
fn admit(matches: &Matches, ranked: &mut Vec<Scored>, mut lines: usize, mut spare: usize) {
    ranked.retain(|&Scored { doc, .. }| {
        let (reason, memory) = (matches.tally(doc).reason, matches.index.summary(doc));
        let is_deserved = lines > 0 && !matches!(reason, Reason::WholeScope | Reason::Worth);
        let is_spared =
            spare > 0 && (reason.is_match() || memory.standing(matches.query.today) != Standing::Past);
        lines -= usize::from(is_deserved);
        spare = spare.saturating_sub(memory.size.into());
        is_deserved || is_spared
    });
}

/// Puts beside each memory, with its score, the statements that may replace it and the one that it corrects.
fn with_companions(matches: &mut Matches, ranked: &[Scored], breadth: Breadth) -> Vec<Hit> {
    let index = matches.index;
    let mut hits: Vec<Hit> = Vec::with_capacity(ranked.len());
    matches.forget_visits();
    for &Scored { doc, score } in ranked {
        let first = hits.len();
        let mut next = Some((doc, Reason::Neighbour));
        // A statement that surely replaces another goes before it, and may have been replaced in turn.
        while let Some((doc, role)) = next.take().filter(|&(doc, _)| matches.visit(doc)) {
            let mut later = index.successors(doc);
            later.retain(|it| it.is_sure || breadth != Breadth::Search);
            let reason = matches.tally(doc).reason.max(role);
            later.truncate(if reason.is_match() { usize::MAX } else { 1 });
            hits.insert(first, Hit { doc, score, reason, successor: later.first().copied() });
            next = later.first().filter(|it| it.is_sure).map(|it| (it.doc, Reason::Successor));
            let others = later.iter().skip(usize::from(next.is_some())).map(|it| (it.doc, Reason::Successor));
            for (doc, role) in others.chain(index.corrected_by(doc).map(|doc| (doc, Reason::Corrected))) {
                if matches.visit(doc) {
                    let successor = index.successors(doc).first().copied();
                    hits.push(Hit { doc, score, reason: matches.tally(doc).reason.max(role), successor });
                }
            }
        }
    }
    hits
}
