//! Plans one model call: finds its turn, hears the user's half, and has a block made for it.

use std::rc::Rc;

use carryover_model::api::{Context, Plan, Scope, SkipReason, TurnOptions};
use carryover_model::conversation::Conversation;
use carryover_model::{Result, SpanName};
use carryover_policy::Skip;
use carryover_text::time::LocalTime;

use super::prompt::Prompt;
use super::trail::{Names, Trail};
use super::{capture, withdraw};
use crate::hearing::{CONTEXT, Hearing, Known, Spoken, start_of_half};
use crate::recall::Sources;
use crate::runtime::Op;
use crate::storage::{CachedScope, Kept, MEMORIES, Outcome, Since, Turn, said};
use crate::write::{self, upkeep};

/// One model call that is about to be made.
pub struct ModelCall<'a> {
    pub scope: &'a Scope,
    pub conversation: &'a Conversation,
    pub options: &'a TurnOptions,
    /// Whether it can be sent again if its signed thinking is refused.
    pub can_repair: bool,
    /// The replay budget of the client that makes the call, if this engine is its server.
    pub client_limit: Option<u32>,
}

/// How much of its scope a turn has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Loaded {
    /// Only what was in the cache, which may be stale.
    Nothing,
    /// Its records and the profile.
    Profile,
    Everything,
}

pub async fn plan(op: &Op, call: &ModelCall<'_>) -> Result<Plan> {
    // A scope that the backend refuses must not queue a job either.
    op.home().admit(&call.scope.key()?)?;
    write::checked_subject(call.options.subject.as_deref())?;
    let Conversation { exchanges, held_by, .. } = call.conversation;
    if exchanges.iter().all(|exchange| exchange.is_blank) && held_by.is_none() {
        return Ok(Plan::default());
    }
    op.home().plan(op, call).await
}

/// If the store is out of reach, this replays from the cache and adds no new memory.
pub async fn plan_here(op: &Op, call: &ModelCall<'_>) -> Result<Plan> {
    let &ModelCall { scope, conversation, options, .. } = call;
    let mut sources =
        Sources::new(op, scope, options.shared_scopes.as_deref(), options.time_zone.as_deref())?;
    let (cached, names) = (Rc::clone(&sources.own), Names::of(conversation, scope.session_id.as_deref()));
    let (loaded, since) = load(op, &cached, &names).await;
    sources.load_shared(op).await;

    let trail = Trail::find(&cached, conversation, &names, op.now());
    // An earlier message with no answer has had a turn of its own if it has a record.
    let is_recorded = trail.anchor.as_ref().filter(|_| conversation.held_by.is_none());
    let half = start_of_half(conversation, is_recorded.map_or(0, |anchor| anchor.exchange as usize + 1));
    let resume = trail.resume(conversation, half.saturating_sub(CONTEXT));
    let time_of = |exchange| if exchange < half { trail.time_of(exchange) } else { Some(op.started_at()) };
    let times = (0..conversation.exchanges.len()).map(time_of).collect();
    let hearing = Hearing::of(conversation, options.user_text.as_deref(), &Known { half, resume, times });
    let op = &op.discreet(hearing.is_private());

    let fresh = trail.current.is_none();
    let turn = match &trail.current {
        Some(current) => Turn::clone(current),
        None if conversation.exchanges.is_empty() => return Ok(Plan::default()),
        None => begin(op, call, &sources, (&names, &trail, &hearing), (loaded, since)).await?,
    };
    let mut prompt = Prompt::new(op, call, &sources, turn);
    if fresh {
        prompt.doubt_unrecorded(trail.anchor.as_deref());
    }
    let dropped = prompt.recall(fresh, &hearing.conversation, loaded, trail.anchor.as_deref()).await;

    let (injection, context) = (prompt.injection(), Context { dropped, ..prompt.context() });
    let turn = Turn { used_at: op.now(), ..prompt.turn };
    let (turn_id, since) = (turn.id.clone(), turn.since.unwrap_or(since));
    cached.queue(op, Rc::new(turn).into_record(), since);
    upkeep::after_turn(op, &cached);
    Ok(Plan { injection, context, turn_id, fresh, degraded: false })
}

/// Reads the conversation's records and the profile first, so that a turn has those even if the rest is late.
async fn load(op: &Op, cached: &CachedScope, names: &Names) -> (Loaded, Since) {
    let mut parts = vec![names.part()];
    // A vendor can be searched without the store, which so gets only a third of the time.
    let is_remote = op.home().extracts();
    let op = &op.within(if is_remote { op.time_left() / 3 } else { op.time_left() });
    if op.or_report(cached.load_parts(op, &parts).await).is_none() {
        let loaded = if is_remote { Loaded::Everything } else { Loaded::Nothing };
        return (loaded, Since::unread(&cached.state(), op.started_at()));
    }
    let since = Since::read(&cached.state());
    if is_remote || cached.state().has_parts(&[MEMORIES]) {
        return (Loaded::Everything, since);
    }
    // Some time is kept for making the block.
    parts.push(MEMORIES.to_owned());
    let rest = cached.load_parts(&op.within(op.time_left() * 9 / 10), &parts).await;
    (op.or_report(rest).map_or(Loaded::Profile, |()| Loaded::Everything), since)
}

/// A new turn. It starts from what the turn before it sent, takes back what the user asks, and queues their half.
async fn begin(
    op: &Op,
    &ModelCall { scope, conversation, options, .. }: &ModelCall<'_>,
    sources: &Sources,
    (names, trail, hearing): (&Names, &Trail, &Hearing),
    (loaded, since): (Loaded, Since),
) -> Result<Turn> {
    let cached = &sources.own;
    let outlines: Vec<_> =
        hearing.half.iter().map(|it| capture::outline(conversation, names.conversation, it)).collect();
    let is_private = hearing.is_private();
    let mut turn = Turn {
        id: format!("{}-{}", trail.prefix, op.new_id()),
        exchange: conversation.end().exchange,
        take: trail.take,
        is_joined: conversation.exchanges.last().is_some_and(|latest| latest.is_plain),
        since: Some(since),
        setting: hearing.after,
        stem: Some(trail.stem),
        said: hearing.half.iter().filter(|_| !is_private).map(|it| said(&it.message.content)).collect(),
        outline: outlines.last().copied().filter(|_| !is_private),
        ..Turn::default()
    };
    if let Some(anchor) = &trail.anchor {
        turn.parent = Some(anchor.id.clone());
        turn.gaps.clone_from(&anchor.gaps);
        turn.carried = anchor.carried_on();
    }

    let asks =
        hearing.half.iter().any(|spoken| spoken.reading.forget.as_ref().is_some_and(|it| !it.is_doubtful()));
    if options.capture == Some(false) {
        return Ok(Turn { outcome: asks.then_some(Outcome::ReadOnly), ..turn });
    }
    turn.outcome =
        match trail.resends.iter().find_map(|it| it.outcome.filter(|it| matches!(it, Outcome::Withdrawn(_))))
        {
            Some(earlier) => Some(earlier),
            None if loaded != Loaded::Everything => asks.then_some(Outcome::Failed),
            None => {
                let outcome = withdraw::requested(op, cached, hearing, trail, &turn).await;
                op.or_report(outcome).unwrap_or(Some(Outcome::Failed))
            }
        };
    turn.is_edit = withdraw::edited(op, cached, hearing, trail, &turn, names.conversation.is_some()).await;
    if turn.is_edit || matches!(turn.outcome, Some(Outcome::Withdrawn(_))) {
        // Other instances must see it at once. If the store is slow, this one hides it and saves it later.
        op.or_report(cached.settle(&op.within(op.time_left() / 2)).await);
    }

    // A later step that has no record is one whose turn a wipe has erased, or one from before there was memory.
    let is_under_way = conversation.exchanges.last().is_some_and(|latest| latest.has_tool_results);
    let state = cached.state();
    let mut since = since.resent(is_under_way || !trail.resends.is_empty());
    // With no id, only the record of its first turn tells a new chat from an old one that opened alike.
    let first = trail.records.first().filter(|_| names.conversation.is_none());
    since.opened = first.and_then(|first| Some(first.as_ref()?.since?.version));
    let is_barred = |(mark, outline)| state.bars([mark], Some(outline), since, op.now());
    let is_erased = (is_under_way && state.meta.wiped.is_some())
        || turn.said.iter().copied().zip(outlines.iter().copied()).all(is_barred);
    if is_private || (is_erased && !hearing.half.is_empty()) {
        let reason = if is_private { SkipReason::Private } else { SkipReason::Forgotten };
        op.emit(SpanName::Skip, Some(&cached.key), &[], |span| span.reason = Some(reason));
        return Ok(turn);
    }

    let is_not_theirs = |it: &Spoken| matches!(it.reading.statements, Err(Skip::Fiction | Skip::NotOwnWords));
    turn.capture = true;
    turn.keeps_answer = !asks && (hearing.half.is_empty() || !hearing.half.iter().all(is_not_theirs));
    let is_regenerated = conversation.exchanges.len() > 1;
    let instant =
        trail.resends.iter().filter(|_| is_regenerated).map(|it| it.used_at).min().unwrap_or(op.started_at());
    let at = LocalTime { instant, offset_minutes: sources.zone.map(|zone| zone.offset_minutes(instant)) };
    let half =
        capture::user_half(cached, (hearing, trail), outlines, since, (at, options.subject.as_deref()))?;
    if !half.0.is_empty() {
        capture::queue_user_half(op, cached, scope, &turn.id, half);
    }
    Ok(turn)
}
