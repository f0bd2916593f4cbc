//! Decides which memories a conversation should be shown.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Packed, find, fit, pack};
use crate::api::{Context, MemoryKind, Output};
use crate::backends::Account;
use crate::conversation::{Conversation, Exchange};
use crate::lean::{List, Listed};
use crate::runtime::Op;
use crate::search::{Evidence, RetrievalProfile, WEAK_LINES};
use crate::statements::Urgency;
use crate::storage::{Found, ScopeKey, Shelf, StoredMemory};
use crate::{Digest, Result, SpanName, secrets, statements, tokens, write};

/// Below this, text that occurs in the prompt may be a coincidence.
const DISTINCTIVE_BYTES: usize = 12;
/// A word is at least a token, so a search that offers a word for each token of the budget can fill it. A small
/// budget needs more to choose from.
const LEAST_WORDS_OFFERED: u32 = 800;
/// A vendor's scores cannot be graded, so its best matches are taken as they come.
const VENDOR_MATCHES: usize = 40;

/// The memories that deserve a place in a turn's block, best first.
pub(crate) struct Findings {
    scope: ScopeKey,
    budget: u32,
    found: Vec<Found>,
}

/// Recalls for a conversation, from a loaded shelf.
pub(crate) async fn gather(
    op: &Op,
    shelf: &Shelf,
    conversation: &Conversation,
    profile: Option<RetrievalProfile>,
    budget: u32,
) -> Result<Findings> {
    let mut found = match Account::of(op, &shelf.key)? {
        Some(account) => account.find(shelf, conversation.recent(), VENDOR_MATCHES, Some(budget)).await?,
        None => stored(op, shelf, conversation, profile, budget).await,
    };
    let prompt = Prompt::of(conversation);
    leave_out(&mut found, &|stored| prompt.shows(stored));
    Ok(Findings { scope: shelf.key.clone(), budget, found })
}

/// The standing memories, and then as many matches as the evidence deserves.
async fn stored(
    op: &Op,
    shelf: &Shelf,
    conversation: &Conversation,
    profile: Option<RetrievalProfile>,
    budget: u32,
) -> Vec<Found> {
    let limit = (budget as usize / 8).clamp(32, 4000);
    let room = budget.max(LEAST_WORDS_OFFERED) as usize;
    let (mut matches, evidence) = find(op, shelf, conversation.recent(), profile, limit, Some(room)).await;
    matches.truncate(match evidence {
        Evidence::None => 0,
        Evidence::Weak => WEAK_LINES,
        Evidence::Strong => limit,
    });

    let mut found = standing(op, shelf, budget);
    matches.keep(|it| !found.iter().any(|other| other.stored.memory.id == it.stored.memory.id));
    found.append(&mut matches);
    found
}

impl Findings {
    /// The block, without the memories that earlier blocks have `shown`.
    pub async fn pack(&self, op: &Op, shown: &[&str]) -> Result<Packed> {
        let mut found = self.found.clone();
        leave_out(&mut found, &|stored| shown.contains(&stored.memory.id.as_str()));
        let packed = fit(op, &found, self.budget, Output::Prompt).await?;
        packed.context.trace(op, Some(&self.scope));
        Ok(packed)
    }
}

impl Context {
    pub(crate) fn trace(&self, op: &Op, scope: Option<&ScopeKey>) {
        let (tokens, dropped) = (Some(self.estimated_tokens), Some(self.dropped.len() as u32));
        op.emit(SpanName::Block, scope, &self.memory_ids.iter().list(), &|span| {
            (span.tokens, span.dropped) = (tokens, dropped)
        });
    }
}

/// A statement whose successor is in the prompt goes too: coming later, it would read as the current one.
fn leave_out(found: &mut Vec<Found>, is_shown: &dyn Fn(&StoredMemory) -> bool) {
    found.keep(|it| !is_shown(&it.stored) && !it.successor.as_deref().is_some_and(is_shown));
}

/// The profile memories that fit a quarter of the budget: health and safety first, then the newest.
fn standing(op: &Op, shelf: &Shelf, budget: u32) -> Vec<Found> {
    let state = shelf.state();
    let mut profiles = state.memories.profiles().to_vec();
    for stored in shelf.queued_memories() {
        let is_new = !profiles.iter().any(|other| other.memory.text == stored.memory.text);
        if stored.memory.kind == MemoryKind::Profile && is_new {
            profiles.push(stored);
        }
    }
    profiles.keep(|stored| !stored.is_expired(op.now()));
    if profiles.is_empty() {
        return Vec::new();
    }
    StoredMemory::sort(&mut profiles);
    let urgencies = profiles.iter().map(|stored| statements::urgency(&stored.memory.text)).list();
    let mut ranked = Vec::new();
    for wanted in [Urgency::Allergy, Urgency::Health, Urgency::Other] {
        let alike = profiles.iter().zip(&urgencies).rev().filter(|&(_, &urgency)| urgency == wanted);
        ranked.add_all(alike.map(|(stored, _)| Found::from(Rc::clone(stored))));
    }
    let (chosen, _) = pack::select(&ranked, tokens::capacity(budget) / 4, Output::Prompt);
    chosen.into_iter().map(Found::from).list()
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
            conversation.exchanges.iter().map(|exchange| exchange.said.as_str()).list();
        let latest = texts.pop().unwrap_or("").trim();
        texts.push(&conversation.instructions);
        Self { latest, earlier: texts.join("\n"), exchanges: &conversation.exchanges, said: OnceCell::new() }
    }

    fn said(&self) -> &[Digest] {
        self.said.get_or_init(|| self.exchanges.iter().map(|it| write::said(&secrets::mask(&it.said))).list())
    }

    /// The latest message may quote a memory in order to ask about it, so containing one is not enough there.
    fn shows(&self, stored: &StoredMemory) -> bool {
        let text = stored.memory.text.as_str();
        text == self.latest
            || stored.sources.iter().any(|source| self.said().contains(source))
            || ((DISTINCTIVE_BYTES..=self.earlier.len()).contains(&text.len()) && self.earlier.contains(text))
    }
}
