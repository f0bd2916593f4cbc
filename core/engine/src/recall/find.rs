//! One search of one scope.

use std::borrow::Cow;

use carryover_model::SpanName;
use carryover_model::api::RecallRequest;
use carryover_search::{Evidence, Query, RetrievalProfile};
use carryover_text::secrets;

use crate::hooks;
use crate::runtime::Op;
use crate::storage::{CachedScope, Found};

/// The memories that answer a search by themselves, each after the statement that appears to update it.
pub async fn answers(op: &Op, cached: &CachedScope, request: &RecallRequest, limit: usize) -> Vec<Found> {
    // Neighbours give a block its context, but are no answer to a search, so some hits will go.
    let searched = (&*request.query, Vec::new());
    let (found, _) = find(op, cached, searched, request.retrieval_profile, 3 * limit + 10, None).await;

    let mut answers: Vec<Found> = Vec::new();
    for hit in found.into_iter().filter(|hit| hit.direct) {
        // The successor goes first, so that no limit can leave a stale statement alone.
        let successor = hit.successor.clone().map(|stored| Found { score: hit.score, ..stored.into() });
        for next in successor.into_iter().chain([hit]) {
            if answers.len() < limit && !answers.iter().any(|it| it.stored.memory.id == next.stored.memory.id)
            {
                answers.push(next);
            }
        }
    }
    answers
}

/// Searches a loaded cached scope for `latest`, read in the light of the `earlier` messages, newest first.
/// The hits end at `limit`, or once they have about `room` words.
pub async fn find(
    op: &Op,
    cached: &CachedScope,
    (latest, earlier): (&str, Vec<&str>),
    profile: Option<RetrievalProfile>,
    limit: usize,
    room: Option<usize>,
) -> (Vec<Found>, Evidence) {
    let earlier: Vec<Cow<str>> = earlier.into_iter().map(secrets::mask).collect();
    let earlier: Vec<&str> = earlier.iter().map(Cow::as_ref).collect();
    let mut query = Query::new(&secrets::mask(latest), &earlier, op.now().0, profile.unwrap_or_default());
    query.room = room;
    if let Some(vector) = op.or_report(hooks::embed_query(op, cached, query.text()).await).flatten() {
        query.set_vector(vector);
    }

    let queued = cached.queued_memories();
    let (mut found, evidence) = cached.state.borrow_mut().memories.search(&query, limit, &queued);
    let now = op.now();
    found.retain(|it| {
        !it.stored.is_expired(now) && !it.successor.as_ref().is_some_and(|it| it.is_expired(now))
    });
    op.trace(SpanName::Recall, &cached.key, found.iter().map(|it| &it.stored.memory.id));
    (found, evidence)
}
