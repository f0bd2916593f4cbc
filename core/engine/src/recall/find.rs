//! One search of one scope.

use std::borrow::Cow;

use carryover_model::SpanName;
use carryover_model::api::RecallRequest;
use carryover_search::{Extent, Query, Reason, RetrievalProfile};
use carryover_text::secrets;

use crate::hooks;
use crate::runtime::Op;
use crate::storage::{CachedScope, Found, StoredMemory};

/// The memories that answer a search by themselves, each after the statement that appears to update it.
pub async fn answers(op: &Op, cached: &CachedScope, request: &RecallRequest, limit: usize) -> Vec<Found> {
    let query = read_query(op, cached, (&request.query, Vec::new()), request.retrieval_profile).await;
    // Neighbours give a block its context, but are no answer to a search, so some hits will go.
    let is_met = |stored: &StoredMemory| {
        request.r#where.iter().all(|it| it.is_met_by(stored.memory.metadata.as_ref()))
    };
    let found = search(
        op,
        cached,
        &query,
        Extent::search(3 * limit + 10),
        request.r#where.as_ref().and(Some(&is_met)),
    );

    let mut answers: Vec<Found> = Vec::new();
    for hit in found.into_iter().filter(|hit| hit.reason >= Reason::Successor) {
        // The successor goes first, so that no limit can leave a stale statement alone.
        let successor = hit.successor.clone();
        let successor =
            successor.map(|it| Found { score: hit.score, reason: Reason::Successor, ..it.into() });
        for next in successor.into_iter().chain([hit]) {
            if answers.len() < limit && !answers.iter().any(|it| it.stored.memory.id == next.stored.memory.id)
            {
                answers.push(next);
            }
        }
    }
    answers
}

/// The best `limit` matches for `said`, with the query that found them. With `room`, they end at that many tokens.
pub async fn find(
    op: &Op,
    cached: &CachedScope,
    said: (&str, Vec<&str>),
    profile: Option<RetrievalProfile>,
    limit: usize,
    room: Option<usize>,
) -> (Vec<Found>, Query) {
    let query = read_query(op, cached, said, profile).await;
    let extent = Extent { room: room.unwrap_or(usize::MAX), ..Extent::search(limit) };
    (search(op, cached, &query, extent, None), query)
}

/// Reads `latest` in the light of the `earlier` messages, newest first, and has the host embed it.
pub(super) async fn read_query(
    op: &Op,
    cached: &CachedScope,
    (latest, earlier): (&str, Vec<&str>),
    profile: Option<RetrievalProfile>,
) -> Query {
    let earlier: Vec<Cow<str>> = earlier.into_iter().map(secrets::mask).collect();
    let earlier: Vec<&str> = earlier.iter().map(Cow::as_ref).collect();
    let mut query = Query::new(&secrets::mask(latest), &earlier, op.now().0, profile.unwrap_or_default());
    if let Some(vector) = op.or_report(hooks::embed_query(op, cached, query.text()).await).flatten() {
        query.set_vector(vector);
    }
    query
}

/// Searches a loaded scope and its queued memories. With `only`, the others are passed over before any limit applies.
pub(super) fn search(
    op: &Op,
    cached: &CachedScope,
    query: &Query,
    extent: Extent,
    only: Option<&dyn Fn(&StoredMemory) -> bool>,
) -> Vec<Found> {
    let queued = cached.queued_memories();
    let mut found =
        cached.state.borrow_mut().memories.with_queued(&queued, |all| all.search(query, extent, only));
    found.retain_mut(|it| is_current(op, it));
    op.trace(SpanName::Recall, &cached.key, found.iter().map(|it| &it.stored.memory.id));
    found
}

/// False if it has expired, or the statement that replaced it has.
pub(super) fn is_current(op: &Op, found: &mut Found) -> bool {
    let lost_successor = found.successor.take_if(|it| it.is_expired(op.now())).is_some();
    !(found.stored.is_expired(op.now()) || lost_successor && found.is_outdated)
}
