//! Decides which memories a conversation should be shown.

use std::cell::OnceCell;
use std::rc::Rc;

use carryover_model::Result;
use carryover_model::api::{MemoryKind, Output, RecallMode};
use carryover_model::conversation::{Conversation, Exchange};
use carryover_model::store::ScopeKey;
use carryover_policy::Urgency;
use carryover_search::{Evidence, RetrievalProfile, WEAK_LINES};
use carryover_text::{Digest, secrets, tokens};

use super::{Fitted, find, fit, pack};
use crate::runtime::Op;
use crate::storage::{CachedScope, Found, StoredMemory, said};

/// Below this, text that occurs in the prompt may be a coincidence.
const DISTINCTIVE_BYTES: usize = 12;
/// A word is at least a token, so a search that offers a word for each token of the budget can fill it. A small
/// budget needs more to choose from.
const LEAST_WORDS_OFFERED: u32 = 800;

/// What a block is wanted for.
pub struct Wanted<'a> {
    pub conversation: &'a Conversation,
    pub profile: Option<RetrievalProfile>,
    pub budget: u32,
    pub mode: RecallMode,
}

/// The memories that deserve a place in a turn's block, best first.
pub struct Findings {
    scope: ScopeKey,
    budget: u32,
    pub(super) found: Vec<Found>,
}

/// Recalls for a conversation, from a loaded cached scope.
pub async fn gather(op: &Op, cached: &CachedScope, wanted: &Wanted<'_>) -> Result<Findings> {
    let mut found = op.home().candidates(op, cached, wanted).await?;
    let prompt = Prompt::of(wanted.conversation);
    leave_out(&mut found, |stored| prompt.shows(stored));
    Ok(Findings { scope: cached.key.clone(), budget: wanted.budget, found })
}

/// The standing memories, and then as many matches as the evidence deserves.
pub async fn candidates(op: &Op, cached: &CachedScope, wanted: &Wanted<'_>) -> Vec<Found> {
    let &Wanted { conversation, profile, budget, .. } = wanted;
    let limit = (budget as usize / 8).clamp(32, 4000);
    let room = budget.max(LEAST_WORDS_OFFERED) as usize;
    let (mut matches, evidence) = find(op, cached, conversation.recent(), profile, limit, Some(room)).await;
    matches.truncate(match evidence {
        Evidence::None => 0,
        Evidence::Weak => WEAK_LINES,
        Evidence::Strong => limit,
    });

    let mut found = standing(op, cached, budget);
    matches.retain(|it| !found.iter().any(|other| other.stored.memory.id == it.stored.memory.id));
    found.append(&mut matches);
    found
}

impl Findings {
    /// The block, without the memories that earlier blocks have `shown`.
    pub async fn pack(&self, op: &Op, shown: &[&str]) -> Result<Fitted> {
        let mut found = self.found.clone();
        leave_out(&mut found, |stored| shown.contains(&stored.memory.id.as_str()));
        let fitted = fit(op, &found, self.budget, Output::Prompt).await?;
        op.trace_block(Some(&self.scope), &fitted.context);
        Ok(fitted)
    }
}

/// A statement whose successor is in the prompt goes too: coming later, it would read as the current one.
fn leave_out(found: &mut Vec<Found>, is_shown: impl Fn(&StoredMemory) -> bool) {
    found.retain(|it| !is_shown(&it.stored) && !it.successor.as_deref().is_some_and(&is_shown));
}

/// The profile memories that fit a quarter of the budget: health and safety first, then the newest.
fn standing(op: &Op, cached: &CachedScope, budget: u32) -> Vec<Found> {
    let state = cached.state();
    let mut profiles = state.memories.profiles().to_vec();
    for stored in cached.queued_memories() {
        let is_new = !profiles.iter().any(|other| other.memory.text == stored.memory.text);
        if stored.memory.kind == MemoryKind::Profile && is_new {
            profiles.push(stored);
        }
    }
    profiles.retain(|stored| !stored.is_expired(op.now()));
    if profiles.is_empty() {
        return Vec::new();
    }
    StoredMemory::sort(&mut profiles);
    let urgencies: Vec<_> =
        profiles.iter().map(|stored| carryover_policy::urgency(&stored.memory.text)).collect();
    let mut ranked = Vec::new();
    for wanted in [Urgency::Allergy, Urgency::Health, Urgency::Other] {
        let alike = profiles.iter().zip(&urgencies).rev().filter(|&(_, &urgency)| urgency == wanted);
        ranked.extend(alike.map(|(stored, _)| Found::from(Rc::clone(stored))));
    }
    let (chosen, _) = pack::select(&ranked, tokens::capacity(budget) / 4, Output::Prompt);
    chosen.into_iter().map(Found::from).collect()
}

/// What the conversation itself tells the model.
struct Prompt<'a> {
    latest: &'a str,
    /// The system prompt and the earlier user messages.
    earlier: String,
    exchanges: &'a [Exchange],
    /// Only a memory that was captured needs these, and they are slow to make.
    said: OnceCell<Vec<Digest>>,
}

impl<'a> Prompt<'a> {
    fn of(conversation: &'a Conversation) -> Self {
        let mut texts: Vec<&str> =
            conversation.exchanges.iter().map(|exchange| exchange.said.as_str()).collect();
        let latest = texts.pop().unwrap_or("").trim();
        texts.push(&conversation.instructions);
        Self { latest, earlier: texts.join("\n"), exchanges: &conversation.exchanges, said: OnceCell::new() }
    }

    fn said(&self) -> &[Digest] {
        self.said.get_or_init(|| self.exchanges.iter().map(|it| said(&secrets::mask(&it.said))).collect())
    }

    /// The latest message may quote a memory in order to ask about it, so containing one is not enough there.
    fn shows(&self, stored: &StoredMemory) -> bool {
        let text = stored.memory.text.as_str();
        text == self.latest
            || stored.sources.iter().any(|source| self.said().contains(source))
            || ((DISTINCTIVE_BYTES..=self.earlier.len()).contains(&text.len()) && self.earlier.contains(text))
    }
}
