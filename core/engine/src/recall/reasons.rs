//! Tells why a block leaves a memory out.

use carryover_model::api::{Cause, MemoryKind, RecallMode};
use carryover_search::{Extent, Query, Reason, Standing};

use super::Wanted;
use super::choose::{Prompt, has, profile};
use super::find::{read_query, search};
use crate::runtime::Op;
use crate::storage::{CachedScope, Found};

/// A cause for programs, and its sentence for people.
#[derive(Clone, Copy)]
pub struct Why(pub Cause, pub &'static str);

impl Why {
    pub const ASKED_TO_FORGET: Self =
        Self(Cause::Withdrawn, "The message asks to forget it, so the turn would withdraw it.");
    const PROFILE_IS_FULL: Self = Self(
        Cause::OverBudget,
        "It is in the profile, and does not fit the profile's share of the token budget.",
    );
    const ALLERGY_IS_MISSING: Self = Self(
        Cause::OverBudget,
        "The token budget is too small for the user's allergy, and advice is safer with neither.",
    );
}

impl From<Cause> for Why {
    fn from(cause: Cause) -> Self {
        Self(cause, cause.sentence())
    }
}

impl Wanted<'_> {
    /// Up to `limit` memories that are not `offered`, each with the reason. Matches come first, and then the newest.
    /// `offered` is what [`super::gather`] found.
    pub async fn withheld(
        &self,
        op: &Op,
        cached: &CachedScope,
        offered: &[Found],
        limit: usize,
    ) -> Vec<(Found, Why)> {
        let query = read_query(op, cached, self.conversation.recent(), self.profile).await;
        let matches = search(op, cached, &query, Extent::search(offered.len() + limit), None);
        let (_, lacks_allergy) = profile(op, cached, self.budget);
        let (state, prompt) = (cached.state(), Prompt::of(self.conversation));
        let is_generous = query.is_personal() && self.mode == RecallMode::Auto;
        let others = state.memories.iter().rev().filter(|it| !it.is_expired(op.now()) && !has(&matches, it));
        let others = others.map(|it| Found { reason: Reason::Worth, ..Found::from(it.clone()) });
        let all = matches.iter().cloned().chain(others).filter(|it| !has(offered, &it.stored));
        let why = |it: &Found| match state.memories.standing(&it.stored.memory.id, op.now()) {
            _ if prompt.shows(&it.stored) => Cause::InPrompt.into(),
            _ if it.is_outdated && it.successor.as_deref().is_some_and(|it| prompt.shows(it)) => {
                Cause::Outdated.into()
            }
            _ if it.stored.memory.kind == MemoryKind::Profile => Why::PROFILE_IS_FULL,
            _ if lacks_allergy && query.wants_advice() => Why::ALLERGY_IS_MISSING,
            _ if it.reason.is_match() && is_generous => Cause::OverBudget.into(),
            _ if it.reason.is_match() => Cause::WeakMatch.into(),
            _ if self.mode == RecallMode::Matches => Cause::NoMatch.into(),
            _ if !is_generous => Cause::GeneralRequest.into(),
            Some(Standing::Past) => Cause::Past.into(),
            Some(Standing::TaskTalk) => Cause::TaskTalk.into(),
            Some(Standing::Current) | None => Cause::OverBudget.into(),
        };
        all.take(limit).map(|it| (it.clone(), why(&it))).collect()
    }

    /// Whether the answer may depend on who asks.
    pub fn is_personal(&self, op: &Op) -> bool {
        let (latest, earlier) = self.conversation.recent();
        Query::new(latest, &earlier, op.now().0, self.profile.unwrap_or_default()).is_personal()
    }
}
