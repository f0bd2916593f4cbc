//! Scores a memory by the conversation around it. An answer often shares no word with the question that led to it.

use super::best::Scored;
use super::flags::{ASKED, IN_SESSION, LIVE, TALK, when};
use super::index::Index;
use super::matches::Matches;
use super::summary::Summary;
use super::term_map::TermMap;
use super::{DocId, Reason};

/// The share of a term's weight that a memory gets when only a neighbour has it.
const FROM_QUESTION: f32 = 0.8;
const FROM_NEAR: f32 = 0.35;
const FROM_FAR: f32 = 0.15;
/// The share that it gets of the best score in its thread.
const FROM_THREAD: f32 = 0.6;
/// Memories that share only a day are less surely one conversation.
const NO_SESSION: f32 = 0.7;
/// A taste stands alone, and context would bury it under talk of the same topic.
const FOR_ADVICE: f32 = 0.2;
/// People open a session with their news.
const OPENING: f32 = 1.1;
/// For variety, each memory of a thread counts for this much less than the one before.
const CROWDING: f32 = 0.01;
/// How many of the best matches bring in their neighbours.
const SPREADING_SEEDS: usize = 20;

#[derive(Clone, Copy, Default)]
struct Thread {
    best: f32,
    crowding: f32,
}

/// Scores `seeds`, which are best first, and with `spread` also the neighbours of the best.
pub(super) fn rescore(matches: &mut Matches, seeds: &[Scored], spread: bool) -> Vec<Scored> {
    let index = matches.index;
    let mut places = TermMap::default();
    let mut threads: Vec<Thread> = Vec::with_capacity(seeds.len());
    let mut candidates = Vec::with_capacity(seeds.len() + 6 * SPREADING_SEEDS);
    for (rank, seed) in seeds.iter().enumerate() {
        let own = matches.tally(seed.doc);
        let thread = index.entries.get(seed.doc as usize).map_or(0, |entry| entry.thread);
        let place = places.get_or_insert(thread, threads.len());
        if place == threads.len() {
            threads.push(Thread::default());
        }
        if let Some(thread) = threads.get_mut(place) {
            thread.best = thread.best.max(own.score);
        }
        if (own.reason > Reason::Neighbour || spread && is_in_conversation(index, seed.doc))
            && matches.visit(seed.doc)
        {
            candidates.push((seed.doc, place));
        }
        if spread && own.reason.is_match() && rank < SPREADING_SEEDS {
            for doc in around(index, seed.doc, Direction::Reached) {
                if is_in_conversation(index, doc) && matches.visit(doc) {
                    candidates.push((doc, place));
                }
            }
        }
    }
    let mut scored = Vec::with_capacity(candidates.len());
    for (doc, place) in candidates {
        if let Some(thread) = threads.get_mut(place) {
            scored
                .push(Scored { doc, score: in_context(matches, doc, thread.best) / (1.0 + thread.crowding) });
            thread.crowding += CROWDING;
        }
    }
    scored
}

/// A topic carries further forward than back.
#[derive(Clone, Copy)]
enum Direction {
    /// The neighbours whose terms reach a memory.
    Reaching,
    /// The neighbours that a memory's terms reach.
    Reached,
}

/// Four neighbours on one side of `doc` and two on the other, nearest first.
fn around(index: &Index, doc: DocId, direction: Direction) -> [DocId; 6] {
    let step = |doc| match (index.neighbours(doc), direction) {
        ((previous, next), Direction::Reaching) => (previous, next),
        ((previous, next), Direction::Reached) => (next, previous),
    };
    let (first, other) = step(doc);
    let second = step(first).0;
    let third = step(second).0;
    [first, other, second, step(other).1, third, step(third).0]
}

/// Whether `doc` is a turn of talk. A plain fact has nothing to do with the facts stored beside it.
fn is_in_conversation(index: &Index, doc: DocId) -> bool {
    let memory = index.summary(doc);
    memory.is(TALK) || {
        let (previous, next) = index.neighbours(doc);
        let (previous, next) = (index.summary(previous), index.summary(next));
        let is_reply = |other: &Summary| other.is(TALK) && other.speaker != memory.speaker;
        previous.is(ASKED) || is_reply(previous) || is_reply(next)
    }
}

fn in_context(matches: &Matches, doc: DocId, best_in_thread: f32) -> f32 {
    let index = matches.index;
    let (own, memory) = (matches.tally(doc), index.summary(doc));
    let around @ [previous, _, second, ..] = around(index, doc, Direction::Reaching);
    let from_previous = if index.summary(previous).is(ASKED) { FROM_QUESTION } else { FROM_NEAR };
    // Each term counts once, from the nearest memory that has it, so that repeating a word gains nothing.
    let mut covered = own.terms;
    let mut context = FROM_THREAD * best_in_thread;
    for (&neighbour, share) in
        around.iter().zip(&[from_previous, FROM_NEAR, FROM_NEAR, FROM_NEAR, FROM_FAR, FROM_FAR])
    {
        let terms = matches.tally(neighbour).terms;
        context += share * matches.weight(terms & !covered);
        covered |= terms;
    }
    context *= when(!memory.is(IN_SESSION), NO_SESSION) * when(matches.query.need.wants_advice(), FOR_ADVICE);
    let opens = memory.is(IN_SESSION) && memory.is(TALK) && !index.summary(second).is(LIVE);
    (own.score + context) * matches.prior.of(memory) * when(opens, OPENING)
}
