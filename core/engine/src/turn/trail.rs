//! Finds a request's place among the recorded turns. Requests carry no conversation id, so it goes by content.

use std::rc::Rc;

use carryover_model::conversation::{Conversation, Exchange};
use carryover_text::time::MINUTE;
use carryover_text::{Digest, Timestamp};

use crate::runtime::Op;
use crate::storage::{CachedScope, Turn};

/// After this, the same request is a new turn and not a retry.
const RETRY_WINDOW: i64 = 5 * MINUTE;

pub struct Trail {
    /// The latest recorded turn before this request's own.
    pub anchor: Option<Rc<Turn>>,
    /// The record of this request's own turn, if it is a retry or a later step.
    pub current: Option<Rc<Turn>>,
    /// What the id of a new record must start with.
    pub prefix: String,
    /// The `take` of a new record.
    pub take: u32,
    /// When the user's message was first sent, if this request only regenerates its answer.
    pub said_at: Option<Timestamp>,
}

impl Trail {
    pub fn find(op: &Op, cached: &CachedScope, conversation: &Conversation, session: Option<&str>) -> Self {
        let turns = |prefix: &str| {
            let mut turns = cached.turns(op.now(), prefix);
            turns.retain(|turn| !turn.is_idle(op.now()));
            turns
        };
        let prefixes = conversation.prefixes(session);
        let mut exchanges = conversation.exchanges.iter().zip(prefixes.iter().map(Digest::to_string)).rev();
        let latest = exchanges.next();
        let anchor = match conversation.held_by {
            Some(mark) => {
                turns("").into_iter().filter(|it| it.marks.contains(&mark)).max_by_key(|it| it.used_at)
            }
            None => exchanges.find_map(|(exchange, prefix)| best_match(turns(&prefix), exchange)),
        };
        // Where the provider holds the history, a step of a tool loop has no user message at all.
        let Some((exchange, prefix)) = latest else {
            return Self { anchor: None, current: anchor, prefix: String::new(), take: 0, said_at: None };
        };

        let kin = turns(&prefix);
        let take = kin.iter().map(|turn| turn.take + 1).max().unwrap_or(0);
        // With nothing before it, the same message may as well open a new conversation.
        let is_resent = conversation.exchanges.len() > 1;
        let said_at = kin.iter().filter(|_| is_resent).map(|turn| turn.used_at).min();
        let is_under_way =
            |turn: &Rc<Turn>| !turn.finished && turn.marks.iter().any(|it| exchange.marks.contains(it));
        let current = if exchange.has_tool_results || kin.iter().any(is_under_way) {
            best_match(kin, exchange)
        } else {
            let parent = anchor.as_ref().map(|anchor| &anchor.id);
            let is_unanswered = |turn: &Turn| !turn.finished && turn.marks.is_empty();
            let retried = kin.into_iter().filter(|turn| {
                is_unanswered(turn)
                    && turn.parent.as_ref() == parent
                    && op.now() - turn.used_at < RETRY_WINDOW
            });
            retried.max_by_key(|turn| turn.take)
        };
        Self { anchor, current, prefix, take, said_at }
    }
}

/// Of the turns that began alike, the one whose reply this exchange shows.
/// Failing that, one whose reply was never seen, as when it was aborted. Among equals, the newest.
fn best_match(turns: Vec<Rc<Turn>>, exchange: &Exchange) -> Option<Rc<Turn>> {
    turns.into_iter().max_by_key(|turn| {
        let shared = turn.marks.iter().filter(|mark| exchange.marks.contains(mark)).count();
        (shared, turn.marks.is_empty(), turn.take)
    })
}
