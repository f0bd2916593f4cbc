//! Decides what one model call is shown: the earlier blocks, a new one, and which thinking must go.

use std::rc::Rc;

use carryover_model::Result;
use carryover_model::api::{Context, Message, Placement, Plan, Scope, TurnOptions};
use carryover_model::conversation::{Conversation, Injection};
use carryover_text::tokens;

use super::capture;
use super::trail::Trail;
use crate::recall::{Fitted, Wanted, gather};
use crate::runtime::Op;
use crate::storage::{Block, CachedScope, Turn};
use crate::write::upkeep;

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

pub async fn plan(op: &Op, call: &ModelCall<'_>) -> Result<Plan> {
    // A scope that the backend refuses must not queue a job either.
    op.home().admit(&call.scope.key()?)?;
    let Conversation { exchanges, held_by, .. } = call.conversation;
    if exchanges.iter().all(|exchange| exchange.is_blank) && held_by.is_none() {
        return Ok(Plan::default());
    }
    op.home().plan(op, call).await
}

/// If the store is out of reach, this replays from the cache and adds no new memory.
pub async fn plan_here(op: &Op, call: &ModelCall<'_>) -> Result<Plan> {
    let &ModelCall { scope, conversation, options, can_repair, client_limit } = call;
    let cached = op.cached(scope)?;
    let loaded = op.or_report(op.home().load(op, &cached).await).is_some();
    let trail = Trail::find(op, &cached, conversation, scope.session_id.as_deref());
    let fresh = trail.current.is_none();
    let latest = conversation.exchanges.last();
    let turn = match (&trail.current, latest) {
        (Some(current), _) => Turn::clone(current),
        (None, Some(latest)) => Turn {
            capture: capture::is_wanted(&cached, options, &latest.said),
            ..successor(op, &trail, conversation)
        },
        (None, None) => return Ok(Plan::default()),
    };
    let mut planner =
        Planner { op, cached: &cached, conversation, options, client_limit, turn, carried: Vec::new() };

    planner.carry_over();
    if fresh {
        planner.doubt_unrecorded(trail.anchor.as_deref(), can_repair);
    }
    let mut dropped = Vec::new();
    if planner.is_open_to_recall(fresh) {
        let fitted = if loaded { planner.recall().await } else { None };
        planner.adopt(fitted.as_ref(), trail.anchor.as_deref());
        dropped = fitted.unwrap_or_default().context.dropped;
    }

    let injection = planner.injection();
    let turn = Turn { used_at: op.now(), ..planner.turn };
    let context = Context { dropped, ..turn.block.as_ref().map(Block::context).unwrap_or_default() };
    let turn_id = turn.id.clone();
    if let Some(latest) = latest.filter(|_| fresh && turn.capture) {
        let half = Message {
            at: trail.said_at,
            subject: options.subject.clone(),
            ..capture::message("user", &latest.said)
        };
        capture::queue_user_half(op, &cached, scope, &turn_id, half);
    }
    cached.queue_turn(op, turn);
    upkeep::after_turn(op, &cached);
    Ok(Plan { injection, context, turn_id, fresh, degraded: false })
}

/// A new turn, which starts from what the turn before it sent.
fn successor(op: &Op, trail: &Trail, conversation: &Conversation) -> Turn {
    let id = format!("{}-{}", trail.prefix, op.new_id());
    let mut turn = Turn { id, exchange: conversation.end().exchange, take: trail.take, ..Turn::default() };
    if let Some(anchor) = &trail.anchor {
        turn.parent = Some(anchor.id.clone());
        turn.gaps.clone_from(&anchor.gaps);
        turn.carried.clone_from(&anchor.carried);
        if anchor.placement == Placement::User && anchor.had_block() {
            turn.carried.push((anchor.exchange, anchor.id.clone()));
        }
    }
    turn
}

struct Planner<'a> {
    op: &'a Op,
    cached: &'a CachedScope,
    conversation: &'a Conversation,
    options: &'a TurnOptions,
    client_limit: Option<u32>,
    turn: Turn,
    /// The records of `turn.carried`.
    carried: Vec<Rc<Turn>>,
}

impl Planner<'_> {
    /// Looks up the earlier blocks, and lets go of those that were erased or lost.
    fn carry_over(&mut self) {
        let now = self.op.now();
        for (exchange, id) in std::mem::take(&mut self.turn.carried) {
            match self.cached.turns(now, &id).pop().filter(|earlier| earlier.live_block(now).is_some()) {
                Some(earlier) => {
                    self.turn.carried.push((exchange, id));
                    self.carried.push(earlier);
                }
                None => self.prefix_changed_at(exchange),
            }
        }
        if self.turn.had_block() && self.turn.live_block(now).is_none() {
            self.prefix_changed_at(if self.turn.placement == Placement::System {
                0
            } else {
                self.turn.exchange
            });
            (self.turn.block, self.turn.erased, self.turn.recalled) = (None, false, false);
        }
    }

    /// Nobody knows what the turns after the anchor were shown. Usually it was nothing, as before Carryover
    /// was installed, so a wrapper that can repair a refusal keeps their thinking.
    fn doubt_unrecorded(&mut self, anchor: Option<&Turn>, can_repair: bool) {
        if !can_repair || !self.carried.is_empty() {
            self.prefix_changed_at(anchor.map_or(0, |anchor| anchor.exchange + 1));
        }
    }

    /// A block is fixed once the model has answered to it. Until then, a retry may make up for a failed recall.
    fn is_open_to_recall(&self, fresh: bool) -> bool {
        let Some(latest) = self.conversation.exchanges.last() else { return false };
        let still_suits = self.turn.recalled
            && self.wants_block()
            && self.turn.placement == self.options.placement.unwrap_or_default()
            && self.turn.block.as_ref().is_none_or(|block| block.tokens <= self.budget());
        fresh || !(still_suits || latest.has_tool_results || !self.turn.marks.is_empty())
    }

    fn wants_block(&self) -> bool {
        let is_settled =
            self.conversation.exchanges.last().is_none_or(|it| it.has_block || it.has_signed_thinking);
        self.options.inject != Some(false) && !is_settled
    }

    fn budget(&self) -> u32 {
        self.op.config().budget(self.options.token_budget)
    }

    async fn recall(&mut self) -> Option<Fitted> {
        if !self.wants_block() {
            return None;
        }
        let (op, budget) = (self.op, self.budget());
        let mode = op.config().recall_mode(self.options.recall);
        let wanted =
            Wanted { conversation: self.conversation, profile: self.options.retrieval_profile, budget, mode };
        let findings = op.or_report(gather(op, self.cached, &wanted).await)?;
        let blocks = || self.carried.iter().filter_map(|earlier| earlier.block.as_ref());
        let shown: Vec<&str> = blocks().flat_map(|block| &block.memory_ids).map(String::as_str).collect();
        let fitted = op.or_report(findings.pack(op, &shown).await)?;

        // A client checks the blocks by the estimate, whatever tokenizer has counted them here.
        let size = |content: &str, counted| self.client_limit.map_or(counted, |_| tokens::estimate(content));
        let new = size(&fitted.context.content, fitted.context.estimated_tokens);
        let total = blocks().map(|block| size(&block.content, block.tokens)).fold(new, u32::saturating_add);
        let limit = self.client_limit.unwrap_or(op.config().replay_budget(budget));
        let Some(&(first, _)) = self.turn.carried.first().filter(|_| total > limit) else {
            return Some(fitted);
        };
        // Dropping them all breaks the prompt cache once, where dropping the oldest would break it every turn.
        self.turn.carried.clear();
        self.carried.clear();
        self.prefix_changed_at(first);
        op.or_report(findings.pack(op, &[]).await)
    }

    fn adopt(&mut self, fitted: Option<&Fitted>, anchor: Option<&Turn>) {
        self.turn.placement = self.options.placement.unwrap_or_default();
        self.turn.block = fitted.and_then(|it| Block::of(&it.context, &it.memories));
        self.turn.recalled = fitted.is_some();
        let before = anchor.filter(|anchor| anchor.placement == Placement::System);
        if before.is_some_and(|it| it.erased) || before.and_then(system_block) != system_block(&self.turn) {
            self.prefix_changed_at(0);
        }
    }

    /// Signed thinking is valid only under the prefix that it was made with.
    fn prefix_changed_at(&mut self, exchange: u32) {
        let mut later = self.conversation.exchanges.iter().skip(exchange as usize);
        if self.conversation.held_by.is_none() && later.any(|exchange| exchange.has_signed_thinking) {
            self.turn.drop_thinking(exchange, self.conversation.end());
        }
    }

    fn injection(&self) -> Injection {
        let mut injection = Injection { system: system_block(&self.turn).cloned(), ..Injection::default() };
        let mut turns = vec![&self.turn];
        if self.conversation.held_by.is_none() {
            turns.extend(self.carried.iter().map(Rc::as_ref));
            injection.gaps.clone_from(&self.turn.gaps);
        }
        for turn in turns.into_iter().filter(|turn| turn.placement == Placement::User) {
            injection.blocks.extend(turn.block.as_ref().map(|block| (turn.exchange, block.content.clone())));
        }
        injection
    }
}

fn system_block(turn: &Turn) -> Option<&String> {
    turn.block.as_ref().filter(|_| turn.placement == Placement::System).map(|block| &block.content)
}
