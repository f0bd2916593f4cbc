//! Finds a request's place among the recorded turns. Requests carry no conversation id, so it goes by content.

use std::rc::Rc;

use carryover_model::Result;
use carryover_model::conversation::{Conversation, Exchange};
use carryover_text::time::MINUTE;
use carryover_text::{Digest, Timestamp};

use crate::hearing::Resume;
use crate::runtime::Op;
use crate::storage::{Block, CachedScope, Turn, session_mark};

/// After this, the same request is a new turn and not a retry.
const RETRY_WINDOW: i64 = 5 * MINUTE;

/// The names under which a conversation's turns are recorded.
pub struct Names {
    /// What tells the conversation from others, without any of its text.
    pub conversation: Option<Digest>,
    thread: String,
    /// For each exchange, the digest of the conversation up to its user message.
    prefixes: Vec<Digest>,
    /// Whether it goes on from a reply that could be in any thread.
    is_adrift: bool,
}

impl Names {
    pub fn of(conversation: &Conversation, session: Option<&str>) -> Self {
        let (prefixes, held_by) = (conversation.prefixes(session), conversation.held_by);
        let named = session.map(session_mark);
        let thread = Turn::thread(named.or(prefixes.first().copied()).unwrap_or_default());
        Self {
            conversation: held_by.or(named),
            thread,
            prefixes,
            is_adrift: held_by.is_some() && named.is_none(),
        }
    }

    /// The part of the scope that holds its records.
    pub fn part(&self) -> String {
        if self.is_adrift { Turn::THREADS.to_owned() } else { Turn::part(&self.thread) }
    }
}

pub struct Trail {
    /// The latest recorded turn before this request's own.
    pub anchor: Option<Rc<Turn>>,
    /// The record of this request's own turn, if it is a retry or a later step.
    pub current: Option<Rc<Turn>>,
    /// The earlier turns with this very request, if it only regenerates their answer.
    pub resends: Vec<Rc<Turn>>,
    /// Every turn of the thread.
    pub thread: Vec<Rc<Turn>>,
    /// The record of each exchange before the latest, where there is one.
    pub records: Vec<Option<Rc<Turn>>>,
    /// What the id of a new record must start with.
    pub prefix: String,
    /// The `take` of a new record.
    pub take: u32,
    /// The digest of the conversation before its latest message.
    pub stem: Digest,
}

impl Trail {
    pub fn find(cached: &CachedScope, conversation: &Conversation, names: &Names, now: Timestamp) -> Self {
        let turns = |prefix: &str| {
            let mut turns = cached.turns(now, prefix);
            turns.retain(|turn| !turn.is_idle(now));
            turns
        };
        let thread = turns(&names.thread);
        let alike = |prefix: &Digest| {
            let (prefix, start) = (prefix.to_string(), format!("{}{prefix}", names.thread));
            let in_thread = thread.iter().filter(|turn| turn.id.starts_with(&start)).cloned();
            // Format 1 has no threads.
            in_thread.chain(turns(&prefix)).collect::<Vec<_>>()
        };
        let mut exchanges = conversation.exchanges.iter().zip(&names.prefixes);
        let latest = exchanges.next_back();
        let before =
            exchanges.clone().next_back().map(|(it, prefix)| [prefix.to_string(), it.answer.clone()]);
        let [before, answer] = before.unwrap_or_default();
        let stem = Digest::of(&[&names.conversation.unwrap_or_default().to_string(), &before, &answer]);
        let records: Vec<_> =
            exchanges.map(|(exchange, prefix)| best_match(alike(prefix), exchange)).collect();
        let anchor = match conversation.held_by {
            Some(mark) => {
                turns("").into_iter().filter(|it| it.marks.contains(&mark)).max_by_key(|it| it.used_at)
            }
            None => records.iter().rev().flatten().next().cloned(),
        };
        // Where the provider holds the history, a step of a tool loop has no user message at all.
        let Some((exchange, prefix)) = latest else {
            let (resends, prefix) = Default::default();
            return Self { anchor: None, current: anchor, resends, thread, records, prefix, take: 0, stem };
        };

        let kin = alike(prefix);
        let take = kin.iter().map(|turn| turn.take + 1).max().unwrap_or(0);
        // With nothing before it and no id, the same message may as well open a new conversation.
        let is_resent = conversation.exchanges.len() > 1 || names.conversation.is_some();
        let resends = if is_resent { kin.clone() } else { Vec::new() };
        let is_under_way =
            |turn: &Rc<Turn>| !turn.finished && turn.marks.iter().any(|it| exchange.marks.contains(it));
        let current = if exchange.has_tool_results || kin.iter().any(is_under_way) {
            best_match(kin, exchange)
        } else {
            let parent = anchor.as_ref().map(|anchor| &anchor.id);
            let is_unanswered = |turn: &Turn| !turn.finished && turn.marks.is_empty();
            let retried = kin.into_iter().filter(|turn| {
                is_unanswered(turn) && turn.parent.as_ref() == parent && now - turn.used_at < RETRY_WINDOW
            });
            retried.max_by_key(|turn| turn.take)
        };
        let prefix = format!("{}{prefix}", names.thread);
        Self { anchor, current, resends, thread, records, prefix, take, stem }
    }

    /// When an earlier exchange took place, if it has a record.
    pub fn time_of(&self, exchange: usize) -> Option<Timestamp> {
        Some(self.records.get(exchange)?.as_ref()?.used_at)
    }

    /// Whether the app seems to send only the last few messages of a conversation.
    pub fn is_window(&self, conversation: &Conversation) -> bool {
        let is_unrecorded = self.anchor.is_none() && self.resends.is_empty();
        conversation.exchanges.len() > 1 && is_unrecorded && !self.thread.is_empty()
    }

    /// The last place, at or before the exchange `first`, from which the write policy can read on.
    pub fn resume(&self, conversation: &Conversation, first: usize) -> Resume {
        if conversation.held_by.is_some() {
            return Resume {
                exchange: 0,
                setting: self.anchor.as_ref().map(|it| it.setting).unwrap_or_default(),
            };
        }
        let recorded =
            self.records.iter().take(first).enumerate().rev().find_map(|(at, it)| Some((at, it.as_ref()?)));
        match recorded {
            Some((at, turn)) => Resume { exchange: at + 1, setting: turn.setting },
            // The start of a role-play may have been cut off.
            None if self.is_window(conversation) => {
                let last = self.thread.iter().max_by_key(|turn| turn.used_at);
                Resume { exchange: 0, setting: last.map(|turn| turn.setting).unwrap_or_default() }
            }
            None => Resume::default(),
        }
    }
}

/// The blocks that a conversation's earlier turns were given.
pub async fn shown_earlier(
    op: &Op,
    cached: &CachedScope,
    conversation: &Conversation,
    session: Option<&str>,
) -> Result<Vec<Block>> {
    let names = Names::of(conversation, session);
    cached.load_parts(op, &[names.part()]).await?;
    let anchor = Trail::find(cached, conversation, &names, op.now()).anchor;
    let turns =
        anchor.iter().flat_map(|it| it.carried_on()).filter_map(|(_, id)| cached.turns(op.now(), &id).pop());
    Ok(turns.filter_map(|turn| turn.block.clone()).collect())
}

/// Of the turns that began alike, the one whose reply this exchange shows.
/// Failing that, one whose reply was never seen, as when it was aborted. Among equals, the newest.
fn best_match(turns: Vec<Rc<Turn>>, exchange: &Exchange) -> Option<Rc<Turn>> {
    turns.into_iter().max_by_key(|turn| {
        let shared = turn.marks.iter().filter(|mark| exchange.marks.contains(mark)).count();
        (shared, turn.marks.is_empty(), turn.take)
    })
}
