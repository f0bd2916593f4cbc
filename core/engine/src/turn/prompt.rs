//! Decides what one model call is shown: the earlier blocks, a new one, and which thinking must go.

use std::rc::Rc;

use carryover_model::Result;
use carryover_model::api::{Context, Output, Placement};
use carryover_model::conversation::{Conversation, Injection};
use carryover_text::tokens;
use rustc_hash::FxHashSet;

use super::plan::{Loaded, ModelCall};
use crate::recall::{Fitted, Renderer, Sources, Wanted, fit, leave_out};
use crate::runtime::Op;
use crate::storage::{Block, Found, Turn};

/// The replay budget, divided by this, is the least that a later block may shrink to.
const SMALLEST_SHARE: u32 = 64;
/// A frame and a few short memories.
const SMALLEST_BLOCK: u32 = 100;

pub(super) struct Prompt<'a> {
    op: &'a Op,
    call: &'a ModelCall<'a>,
    sources: &'a Sources,
    pub turn: Turn,
    /// The text of the turn's own block.
    content: Option<String>,
    /// The records of `turn.carried`, each with the text of its block.
    carried: Vec<(Rc<Turn>, String)>,
}

impl<'a> Prompt<'a> {
    /// Renders the turn's blocks again, and lets go of those that were erased or lost.
    pub fn new(op: &'a Op, call: &'a ModelCall<'a>, sources: &'a Sources, turn: Turn) -> Self {
        let replay = |turn: &Turn| {
            // A vendor's memory may repeat, in any words, whatever has been taken back since it was shown.
            let is_stale = || turn.since.is_some_and(|since| sources.own.state().was_erased_since(since));
            let block = turn.block.as_ref().filter(|block| block.recipe.is_some() || !is_stale())?;
            sources.replay(block, turn.outcome, op.now())
        };
        let mut prompt = Self { op, call, sources, content: replay(&turn), turn, carried: Vec::new() };
        for (exchange, id) in std::mem::take(&mut prompt.turn.carried) {
            let earlier = sources.own.turns(op.now(), &id).pop();
            match earlier.and_then(|earlier| Some((replay(&earlier)?, earlier))) {
                Some((content, earlier)) => {
                    prompt.turn.carried.push((exchange, id));
                    prompt.carried.push((earlier, content));
                }
                None => prompt.prefix_changed_at(exchange),
            }
        }
        if prompt.turn.had_block() && prompt.content.is_none() {
            let is_system = prompt.turn.placement == Placement::System;
            prompt.prefix_changed_at(if is_system { 0 } else { prompt.turn.exchange });
            (prompt.turn.block, prompt.turn.erased, prompt.turn.recalled) = (None, false, false);
        }
        prompt
    }

    /// Nobody knows what the turns after the anchor were shown. Usually it was nothing, as before Carryover
    /// was installed, so a wrapper that can repair a refusal keeps their thinking.
    pub fn doubt_unrecorded(&mut self, anchor: Option<&Turn>) {
        if !self.call.can_repair || !self.carried.is_empty() {
            self.prefix_changed_at(anchor.map_or(0, |anchor| anchor.exchange + 1));
        }
    }

    /// Makes the turn's block for the conversation as it was `heard`, unless the block is fixed.
    /// Gives the ids of the memories that did not fit.
    pub async fn recall(
        &mut self,
        fresh: bool,
        heard: &Conversation,
        loaded: Loaded,
        anchor: Option<&Turn>,
    ) -> Vec<String> {
        if !fresh && self.is_fixed() {
            return Vec::new();
        }
        let fitted =
            if self.wants_block() { self.op.or_report(self.make_block(heard, loaded).await) } else { None };
        self.turn.placement = self.call.options.placement.unwrap_or_default();
        self.turn.recalled = fitted.is_some() && loaded == Loaded::Everything;
        let Fitted { context, .. } =
            fitted.inspect(|it| self.turn.block = it.record(self.op.home().extracts())).unwrap_or_default();
        self.content = Some(context.content).filter(|content| !content.is_empty());
        self.turn.block.take_if(|_| self.content.is_none());

        let before = anchor.filter(|anchor| anchor.placement == Placement::System && anchor.had_block());
        let before = before.map(|it| self.sources.replay(it.block.as_ref()?, it.outcome, self.op.now()));
        if before != self.system_block().map(Some) {
            self.prefix_changed_at(0);
        }
        context.dropped
    }

    pub fn context(&self) -> Context {
        let (Some(block), Some(content)) = (&self.turn.block, self.content.clone()) else {
            return Context::default();
        };
        Context {
            content,
            memory_ids: block.memory_ids.clone(),
            estimated_tokens: block.tokens,
            dropped: Vec::new(),
        }
    }

    pub fn injection(&self) -> Injection {
        let mut injection = Injection { system: self.system_block(), ..Injection::default() };
        let mut blocks: Vec<_> = self.content.iter().map(|content| (&self.turn, content)).collect();
        if self.call.conversation.held_by.is_none() {
            blocks.extend(self.carried.iter().map(|(turn, content)| (turn.as_ref(), content)));
            injection.gaps.clone_from(&self.turn.gaps);
        }
        blocks.retain(|(turn, _)| turn.placement == Placement::User);
        injection.joined =
            blocks.iter().filter(|(turn, _)| turn.is_joined).map(|(turn, _)| turn.exchange).collect();
        injection.blocks =
            blocks.into_iter().map(|(turn, content)| (turn.exchange, content.clone())).collect();
        injection
    }

    /// A block is fixed once the model has answered to it. Until then, a retry may make up for a failed recall.
    fn is_fixed(&self) -> bool {
        let Some(latest) = self.call.conversation.exchanges.last() else { return true };
        let still_suits = self.turn.recalled
            && self.wants_block()
            && self.turn.placement == self.call.options.placement.unwrap_or_default()
            && self.turn.block.as_ref().is_none_or(|block| block.tokens <= self.budget());
        still_suits || latest.has_tool_results || !self.turn.marks.is_empty()
    }

    fn wants_block(&self) -> bool {
        let is_settled =
            self.call.conversation.exchanges.last().is_none_or(|it| it.has_block || it.has_signed_thinking);
        self.call.options.inject != Some(false) && !is_settled
    }

    fn budget(&self) -> u32 {
        self.op.config().budget(self.call.options.token_budget)
    }

    async fn make_block(&mut self, conversation: &Conversation, loaded: Loaded) -> Result<Fitted> {
        let (op, options, budget) = (self.op, self.call.options, self.budget());
        let mode = op.config().recall_mode(options.recall);
        let wanted = Wanted { conversation, profile: options.retrieval_profile, budget, mode };
        let found = match loaded {
            Loaded::Everything => self.sources.offer(op, &wanted).await?,
            Loaded::Profile => self.sources.offer_profile(op, &wanted).await?,
            Loaded::Nothing => Vec::new(),
        };

        // A client checks the blocks by the estimate, whatever tokenizer has counted them here.
        let size =
            |content: &str, counted| self.call.client_limit.map_or(counted, |_| tokens::estimate(content));
        let sizes = self
            .carried
            .iter()
            .filter_map(|(turn, content)| Some(size(content, turn.block.as_ref()?.tokens)));
        let used = sizes.fold(0, u32::saturating_add);
        let limit = self.call.client_limit.unwrap_or(op.config().replay_budget(budget));
        let unshown = self.unshown(&found);
        let mut allowed = allowance(budget, used, limit);
        let mut fitted = self.pack(&unshown, allowed).await?;
        // A block that is too small for its best memory would answer nothing.
        while allowed < budget && unshown.first().is_some_and(|best| !fitted.holds(&best.stored)) {
            allowed = allowed.saturating_mul(2).min(budget);
            fitted = self.pack(&unshown, allowed).await?;
        }
        let is_over =
            used.saturating_add(size(&fitted.context.content, fitted.context.estimated_tokens)) > limit;
        if let Some(&(first, _)) = self.turn.carried.first().filter(|_| is_over) {
            // Dropping them all breaks the prompt cache once, where dropping the oldest would break it every turn.
            self.turn.carried.clear();
            self.carried.clear();
            self.prefix_changed_at(first);
            fitted = self.pack(&found, budget).await?;
        }
        if loaded != Loaded::Nothing {
            op.trace_block(Some(&self.sources.own.key), &fitted.context);
        }
        Ok(fitted)
    }

    /// The memories that earlier blocks have not shown.
    fn unshown(&self, found: &[Found]) -> Vec<Found> {
        let in_view =
            self.carried.iter().filter(|(turn, _)| turn.exchange >= self.call.conversation.compacted);
        let blocks = in_view.filter_map(|(turn, _)| turn.block.as_ref());
        let shown: FxHashSet<_> = blocks.flat_map(Block::addresses).collect();
        let mut found = found.to_vec();
        leave_out(&mut found, |stored| shown.contains(&stored.address()));
        found
    }

    async fn pack(&self, found: &[Found], budget: u32) -> Result<Fitted> {
        fit(self.op, found, budget, Renderer { output: Output::Prompt, outcome: self.turn.outcome }).await
    }

    fn system_block(&self) -> Option<String> {
        self.content.clone().filter(|_| self.turn.placement == Placement::System)
    }

    /// Signed thinking is valid only under the prefix that it was made with.
    fn prefix_changed_at(&mut self, exchange: u32) {
        let conversation = self.call.conversation;
        let mut later = conversation.exchanges.iter().skip(exchange as usize);
        if conversation.held_by.is_none() && later.any(|exchange| exchange.has_signed_thinking) {
            self.turn.drop_thinking(exchange, conversation.end());
        }
    }
}

/// The budget of a block, when earlier ones have `used` some of the replay `limit`. Blocks shrink as the first half
/// of it fills, so that the second half lasts for many turns before the prompt has to be rewritten.
fn allowance(budget: u32, used: u32, limit: u32) -> u32 {
    let smallest = (limit / SMALLEST_SHARE).max(SMALLEST_BLOCK);
    if used == 0 { budget } else { ((limit / 2).saturating_sub(used) / 2).max(smallest).min(budget) }
}
