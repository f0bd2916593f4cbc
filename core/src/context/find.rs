//! One search of one scope.

use std::borrow::Cow;

use crate::lean::{List, Listed};
use crate::runtime::Op;
use crate::search::{Evidence, Query, RetrievalProfile};
use crate::storage::{Found, Shelf};
use crate::{Result, SpanName, secrets, write};

/// Readies a shelf for a search. A vendor can be searched without it, so then the store gets only a third of
/// the time, and its failure is only reported.
pub(crate) async fn load(op: &Op, shelf: &Shelf) -> Result<()> {
    if op.config().vendor().is_none() {
        return shelf.load(op).await;
    }
    op.or_report(shelf.load(&op.within(op.time_left() / 3)).await);
    Ok(())
}

/// Searches a loaded shelf for `latest`, read in the light of the `earlier` messages, newest first.
/// The hits end at `limit`, or once they have about `room` words.
pub(crate) async fn find(
    op: &Op,
    shelf: &Shelf,
    (latest, earlier): (&str, Vec<&str>),
    profile: Option<RetrievalProfile>,
    limit: usize,
    room: Option<usize>,
) -> (Vec<Found>, Evidence) {
    let earlier: Vec<Cow<str>> = earlier.into_iter().map(secrets::mask).list();
    let earlier: Vec<&str> = earlier.iter().map(Cow::as_ref).list();
    let mut query = Query::new(&secrets::mask(latest), &earlier, op.now().0, profile.unwrap_or_default());
    query.room = room;
    if let Some(vector) = op.or_report(write::embed_query(op, shelf, query.text()).await).flatten() {
        query.set_vector(vector);
    }

    let queued = shelf.queued_memories();
    let (mut found, evidence) = shelf.state.borrow_mut().memories.search(&query, limit, &queued);
    let now = op.now();
    found
        .keep(|it| !it.stored.is_expired(now) && !it.successor.as_ref().is_some_and(|it| it.is_expired(now)));
    op.trace(SpanName::Recall, &shelf.key, found.iter().map(|it| &it.stored.memory.id));
    (found, evidence)
}
