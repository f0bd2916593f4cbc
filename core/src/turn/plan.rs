//! Decides what one model call is shown: the earlier blocks, a new one, and which thinking must go.

use std::rc::Rc;

use super::record::Block;
use super::trail::Trail;
use super::{Turn, capture};
use crate::api::{Context, Message, Placement, Plan, Scope, TurnOptions};
use crate::backends::Account;
use crate::context::{self, Packed, gather};
use crate::conversation::{Conversation, Injection};
use crate::lean::{List, Listed};
use crate::ops::upkeep;
use crate::runtime::Op;
use crate::storage::Shelf;
use crate::{Result, remote, tokens};

/// If the store is out of reach, this replays from the cache and adds no new memory.
/// `client_limit` is the replay budget of a client that relays the call.
pub async fn plan(
    op: &Op,
    scope: &Scope,
    conversation: &Conversation,
    options: Option<&TurnOptions>,
    can_repair: bool,
    client_limit: Option<u32>,
) -> Result<Plan> {
    let options = options.unwrap_or(&TurnOptions::NONE);
    let shelf = op.shelf(scope)?;
    if conversation.exchanges.iter().all(|exchange| exchange.is_blank) && conversation.held_by.is_none() {
        return Ok(Plan::default());
    }
    if op.config().is_remote() {
        return Box::pin(remote::plan(op, scope, conversation, options, can_repair)).await;
    }
    // A scope that the backend refuses must not queue a job either.
    Account::of(op, &shelf.key)?;
    let loaded = op.or_report(context::load(op, &shelf).await).is_some();
    let trail = Trail::find(op, &shelf, conversation, scope.session_id.as_deref());
    let fresh = trail.current.is_none();
    let latest = conversation.exchanges.last();
    let turn = match (&trail.current, latest) {
        (Some(current), _) => Turn::clone(current),
        (None, Some(latest)) => Turn {
            capture: capture::is_wanted(&shelf, options, &latest.said),
            ..successor(op, &trail, conversation)
        },
        (None, None) => return Ok(Plan::default()),
    };
    let mut planner =
        Planner { op, shelf: &shelf, conversation, options, client_limit, turn, carried: Vec::new() };

    planner.carry_over();
    if fresh {
        planner.doubt_unrecorded(trail.anchor.as_deref(), can_repair);
    }
    let mut dropped = Vec::new();
    if planner.is_open_to_recall(fresh) {
        let packed = if loaded { planner.recall().await } else { None };
        planner.adopt(packed.as_ref(), trail.anchor.as_deref());
        dropped = packed.unwrap_or_default().context.dropped;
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
        capture::queue_user_half(op, &shelf, scope, &turn_id, half);
    }
    shelf.queue_turn(op, turn);
    upkeep::after_turn(op, &shelf);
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
    shelf: &'a Shelf,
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
            match self.shelf.turns(self.op, &id).pop().filter(|earlier| earlier.live_block(now).is_some()) {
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

    async fn recall(&mut self) -> Option<Packed> {
        if !self.wants_block() {
            return None;
        }
        let (op, budget) = (self.op, self.budget());
        let findings =
            gather(op, self.shelf, self.conversation, self.options.retrieval_profile, budget).await;
        let findings = op.or_report(findings)?;
        let blocks = || self.carried.iter().filter_map(|earlier| earlier.block.as_ref());
        let shown: Vec<&str> = blocks().flat_map(|block| &block.memory_ids).map(String::as_str).list();
        let packed = op.or_report(findings.pack(op, &shown).await)?;

        // A client checks the blocks by the estimate, whatever tokenizer has counted them here.
        let size = |content: &str, counted| self.client_limit.map_or(counted, |_| tokens::estimate(content));
        let new = size(&packed.context.content, packed.context.estimated_tokens);
        let total = blocks().map(|block| size(&block.content, block.tokens)).fold(new, u32::saturating_add);
        let limit = self.client_limit.unwrap_or(op.config().replay_budget(budget));
        let Some(&(first, _)) = self.turn.carried.first().filter(|_| total > limit) else {
            return Some(packed);
        };
        // Dropping them all breaks the prompt cache once, where dropping the oldest would break it every turn.
        self.turn.carried.clear();
        self.carried.clear();
        self.prefix_changed_at(first);
        op.or_report(findings.pack(op, &[]).await)
    }

    fn adopt(&mut self, packed: Option<&Packed>, anchor: Option<&Turn>) {
        self.turn.placement = self.options.placement.unwrap_or_default();
        self.turn.block = packed.and_then(Block::of);
        self.turn.recalled = packed.is_some();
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
            turns.add_all(self.carried.iter().map(Rc::as_ref));
            injection.gaps.clone_from(&self.turn.gaps);
        }
        for turn in turns.into_iter().filter(|turn| turn.placement == Placement::User) {
            injection.blocks.add_all(turn.block.as_ref().map(|block| (turn.exchange, block.content.clone())));
        }
        injection
    }
}

fn system_block(turn: &Turn) -> Option<&String> {
    turn.block.as_ref().filter(|_| turn.placement == Placement::System).map(|block| &block.content)
}
