//! Decides which memories a conversation should be shown.

use std::cell::OnceCell;
use std::cmp::Reverse;

use carryover_classify::Facet;
use carryover_model::Result;
use carryover_model::api::{Output, RecallMode};
use carryover_model::conversation::{Conversation, Exchange};
use carryover_search::{Breadth, Extent, RetrievalProfile};
use carryover_text::{Digest, secrets, tokens};

use super::find::{is_current, read_query, search};
use super::pack;
use super::render::Renderer;
use crate::runtime::Op;
use crate::storage::{CachedScope, Found, StoredMemory, said};

/// Below this, text that occurs in the prompt may be a coincidence.
const DISTINCTIVE_BYTES: usize = 12;
/// A small budget needs more to choose from than it can hold, since many memories will be too long for it.
const LEAST_TOKENS_OFFERED: u32 = 800;

/// What a block is wanted for.
pub struct Wanted<'a> {
    pub conversation: &'a Conversation,
    pub profile: Option<RetrievalProfile>,
    pub budget: u32,
    pub mode: RecallMode,
}

/// The memories of a loaded scope that deserve a place in a turn's block, best first.
pub async fn gather(op: &Op, cached: &CachedScope, wanted: &Wanted<'_>) -> Result<Vec<Found>> {
    let mut found = op.home().candidates(op, cached, wanted).await?;
    let prompt = Prompt::of(wanted.conversation);
    leave_out(&mut found, |stored| prompt.shows(stored));
    Ok(found)
}

/// The profile, and then as many other memories as the request deserves.
pub async fn candidates(op: &Op, cached: &CachedScope, wanted: &Wanted<'_>) -> Vec<Found> {
    let query = read_query(op, cached, wanted.conversation.recent(), wanted.profile).await;
    let mut matches = search(op, cached, &query, wanted.extent(), None);
    let (mut found, lacks_allergy) = profile(op, cached, wanted.budget);
    if lacks_allergy && query.wants_advice() {
        // A favourite dish without the allergy is worse than neither.
        return found;
    }
    matches.retain(|it| !has(&found, &it.stored));
    found.append(&mut matches);
    found.iter_mut().for_each(yield_to_quoting_correction);
    found
}

impl Wanted<'_> {
    fn extent(&self) -> Extent {
        let breadth = match self.mode {
            RecallMode::Auto => Breadth::Helpful,
            RecallMode::Matches => Breadth::Matches,
        };
        let limit = (self.budget as usize / 6).clamp(32, 4000);
        Extent { breadth, limit, room: self.budget.max(LEAST_TOKENS_OFFERED) as usize }
    }
}

/// A captured correction repeats the words that it corrects, so it can stand for both.
fn yield_to_quoting_correction(found: &mut Found) {
    if let Some(whole) = found.successor.take_if(|it| it.memory.text.contains(&found.stored.memory.text)) {
        found.stored = whole;
    }
}

pub(super) fn has(found: &[Found], stored: &StoredMemory) -> bool {
    found.iter().any(|it| it.stored.memory.id == stored.memory.id)
}

/// A statement that a shown one seems to replace would read as the current one, since it comes later in the prompt.
/// So it goes too, unless it was asked for: then its successor is shown again with it.
pub fn leave_out(found: &mut Vec<Found>, is_shown: impl Fn(&StoredMemory) -> bool) {
    found.retain_mut(|it| {
        let is_replaced = it.is_outdated && it.successor.as_deref().is_some_and(&is_shown);
        it.successor.take_if(|successor| !is_replaced && is_shown(successor));
        !is_shown(&it.stored) && (!is_replaced || it.reason.is_match())
    });
}

/// The profile memories that fit a quarter of the budget: health first, then the name, then the newest. Allergies may
/// take all of it. True if there are allergies, and the budget is too small for any.
pub(super) fn profile(op: &Op, cached: &CachedScope, budget: u32) -> (Vec<Found>, bool) {
    let queued = cached.queued_memories();
    let mut ranked = cached.state.borrow_mut().memories.with_queued(&queued, |all| all.standing_memories());
    ranked.retain_mut(|(_, it)| is_current(op, it));
    if ranked.is_empty() {
        return (Vec::new(), false);
    }
    let urgency = |facet| match facet {
        Facet::Allergy => 3,
        Facet::Health | Facet::Diet => 2,
        Facet::Name => 1,
        _ => 0,
    };
    ranked.sort_unstable_by_key(|(facet, it)| Reverse((urgency(*facet), it.stored.place())));
    let allergies = ranked.iter().take_while(|(facet, _)| *facet == Facet::Allergy).count();
    let mut ranked: Vec<Found> = ranked.into_iter().map(|(_, found)| found).collect();

    let capacity = tokens::capacity(budget);
    let room = capacity.saturating_sub(Renderer::from(Output::Prompt).frame_weight());
    let (_, of_allergies) = pack::select(ranked.get(..allergies).unwrap_or_default(), room, Output::Prompt);
    let (chosen, _) = pack::select(&ranked, of_allergies.max(capacity / 4), Output::Prompt);
    ranked.retain(|it| chosen.iter().any(|stored| stored.memory.id == it.stored.memory.id));
    (ranked, allergies > 0 && of_allergies == 0)
}

/// What the conversation itself tells the model.
pub(super) struct Prompt<'a> {
    latest: &'a str,
    /// The system prompt and the earlier user messages.
    earlier: String,
    exchanges: &'a [Exchange],
    /// Only a memory that was captured needs these, and they are slow to make.
    said: OnceCell<Vec<Digest>>,
}

impl<'a> Prompt<'a> {
    pub fn of(conversation: &'a Conversation) -> Self {
        let exchanges = conversation.exchanges.get(conversation.compacted as usize..).unwrap_or_default();
        let mut texts: Vec<&str> = exchanges.iter().map(|exchange| exchange.said.as_str()).collect();
        let latest = texts.pop().unwrap_or("").trim();
        texts.push(&conversation.instructions);
        Self { latest, earlier: texts.join("\n"), exchanges, said: OnceCell::new() }
    }

    fn said(&self) -> &[Digest] {
        self.said.get_or_init(|| self.exchanges.iter().map(|it| said(&secrets::mask(&it.said))).collect())
    }

    /// The latest message may quote a memory in order to ask about it, so containing one is not enough there.
    pub fn shows(&self, stored: &StoredMemory) -> bool {
        let text = stored.memory.text.as_str();
        text == self.latest
            || stored.sources.iter().any(|source| self.said().contains(source))
            || ((DISTINCTIVE_BYTES..=self.earlier.len()).contains(&text.len()) && self.earlier.contains(text))
    }
}
