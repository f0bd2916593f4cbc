//! Scores a memory by the conversation around it. An answer often shares no word with the question that led to it.

use super::{
    DocId,
    best::Scored,
    index::Summary,
    lexicon::TermMap,
    query::{Stance, TermSet},
    rank::Search,
    traits::*,
};

const PREVIOUS_ASKS: f32 = 0.7;
const PREVIOUS: f32 = 0.3;
const NEXT: f32 = 0.3;
const BACK_TWO: f32 = 0.3;
const AHEAD_TWO: f32 = 0.2;
const THREAD_TERMS: f32 = 0.2;
const THREAD_BEST: f32 = 0.3;
const ECHO: f32 = 0.4;
const NO_SESSION: f32 = 0.7;
const ADVICE_CONTEXT: f32 = 0.3;
const OPENING: f32 = 1.1;
const REPLY: f32 = 1.0;
const CROWDING: f32 = 0.0;
/// How many of the best matches bring in their neighbours.
const SPREADING_SEEDS: usize = 40;

/// What the matches in one thread have between them.
#[derive(Clone, Copy, Default)]
struct Thread {
    terms: TermSet,
    best: f32,
    seen: f32,
}

/// Scores `seeds`, which are best first, and with `spread` also the neighbours of the best.
pub(super) fn rescore(search: &mut Search, seeds: &[Scored], spread: bool) -> Vec<Scored> {
    let index = search.index;
    let thread_of = |doc: DocId| index.entries.get(doc as usize).map_or(0, |entry| entry.thread);
    let mut places = TermMap::with_capacity_and_hasher(seeds.len(), Default::default());
    let mut threads: Vec<Thread> = Vec::new();
    let mut candidates = Vec::with_capacity(seeds.len() + 4 * SPREADING_SEEDS);
    for (rank, seed) in seeds.iter().enumerate() {
        let place = *places.entry(thread_of(seed.doc)).or_insert_with(|| {
            threads.push(Thread::default());
            threads.len() as u32 - 1
        }) as usize;
        if let Some(thread) = threads.get_mut(place) {
            let tally = search.tally(seed.doc);
            thread.terms |= tally.terms;
            thread.best = thread.best.max(tally.score);
        }
        if search.list(seed.doc) {
            candidates.push((seed.doc, place));
        }
        if spread && rank < SPREADING_SEEDS {
            for doc in around(search, seed.doc) {
                if is_in_conversation(search, doc) && search.list(doc) {
                    candidates.push((doc, place));
                }
            }
        }
    }
    let score = |(doc, place): (DocId, usize)| {
        let thread = threads.get(place).copied().unwrap_or_default();
        if let Some(thread) = threads.get_mut(place) {
            thread.seen += 1.0;
        }
        Scored { doc, score: in_context(search, doc, thread) / (1.0 + CROWDING * thread.seen) }
    };
    candidates.into_iter().map(score).collect()
}

/// The memories one before, one after, two before and two after `doc`.
fn around(search: &Search, doc: DocId) -> [DocId; 4] {
    let (previous, next) = search.index.neighbours(doc);
    [previous, next, search.index.neighbours(previous).0, search.index.neighbours(next).1]
}

/// Whether `doc` is a turn of talk. A plain fact has nothing to do with the facts stored beside it.
fn is_in_conversation(search: &Search, doc: DocId) -> bool {
    let memory = search.index.summary(doc);
    let (previous, next) = search.index.neighbours(doc);
    let [previous, next] = [previous, next].map(|doc| search.index.summary(doc));
    let is_other = |other: Summary| other.length > 0 && other.speaker != memory.speaker;
    (memory.traits & (REFERS_BACK | COURTESY) | previous.traits & ASKED) != 0
        || memory.in_session && (is_other(previous) || is_other(next))
}

fn in_context(search: &Search, doc: DocId, thread: Thread) -> f32 {
    let (own, memory) = (search.tally(doc), search.index.summary(doc));
    let around = around(search, doc);
    let [previous, ..] = around.map(|doc| search.index.summary(doc));
    let replies = previous.traits & ASKED != 0;
    let shares = [if replies { PREVIOUS_ASKS } else { PREVIOUS }, NEXT, BACK_TWO, AHEAD_TWO];
    // A neighbour counts most for the terms that nothing nearer has.
    let mut covered = own.terms;
    let mut context = THREAD_BEST * thread.best;
    for (neighbour, share) in around.into_iter().zip(shares) {
        let tally = search.tally(neighbour);
        context += share * (ECHO * tally.score + (1.0 - ECHO) * search.weight(tally.terms & !covered));
        covered |= tally.terms;
    }
    context += THREAD_TERMS * search.weight(thread.terms & !covered);
    let factor = |applies: bool, factor: f32| if applies { factor } else { 1.0 };
    context *= factor(!memory.in_session, NO_SESSION)
        * factor(search.query.stance == Stance::Advice, ADVICE_CONTEXT);
    let opens = memory.in_session && search.index.summary(around[2]).length == 0;
    (own.score + context) * search.prior(memory) * factor(opens, OPENING) * factor(replies, REPLY)
}
