//! Tells what a turn would show or withhold, and why. It writes nothing.

use std::rc::Rc;

use carryover_model::Result;
use carryover_model::api::{Cause, ContextForRequest, Explanation, Output, Verdict};
use carryover_model::conversation::Conversation;
use carryover_search::Reason;

use super::browse::in_time;
use super::recall::{prepare, wanted};
use crate::hearing::Hearing;
use crate::recall::{Why, fit, leave_out};
use crate::runtime::Op;
use crate::storage::{Block, CachedScope, Found, StoredMemory};
use crate::turn;
use crate::write::{Earlier, withdraw};

const MOST_WITHHELD: usize = 100;

pub async fn explain(op: &Op, request: &ContextForRequest) -> Result<Explanation> {
    op.home().require_local("explain")?;
    Conversation::check(&request.messages)?;
    let (sources, hearing) = prepare(op, request).await?;
    let (op, wanted) = (&op.discreet(hearing.is_private()), wanted(op, request, &hearing));
    let (conversation, _) = Conversation::read(&request.messages, None);
    let forgotten = asked_to_forget(op, &sources.own, &conversation).await?;
    let is_forgotten = |it: &StoredMemory| forgotten.iter().any(|other| other.address() == it.address());
    let mut offered = sources.offer(op, &wanted).await?;
    offered.retain(|it| !is_forgotten(&it.stored));
    let earlier =
        turn::shown_earlier(op, &sources.own, &conversation, request.scope.session_id.as_deref()).await?;
    let earlier: Vec<_> = earlier.iter().flat_map(Block::addresses).collect();
    let (was_shown, mut unshown) = (|it: &StoredMemory| earlier.contains(&it.address()), offered.clone());
    leave_out(&mut unshown, was_shown);
    let fitted = fit(op, &unshown, wanted.budget, Output::Prompt.into()).await?;
    let against = |it: &Found, why| match &it.stored {
        stored if is_forgotten(stored) => verdict(it, false, Why::ASKED_TO_FORGET),
        stored if was_shown(stored) => verdict(it, false, Cause::InPrompt.into()),
        _ => verdict(it, false, why),
    };

    let successors = offered.iter().filter_map(|it| it.successor.clone());
    let successors = successors.map(|stored| Found { reason: Reason::Successor, ..stored.into() });
    let mut considered: Vec<Found> = Vec::new();
    for found in offered.iter().cloned().chain(successors) {
        if !considered.iter().any(|other| other.stored.address() == found.stored.address()) {
            considered.push(found);
        }
    }
    let (shown, rest): (Vec<_>, Vec<_>) = considered.iter().partition(|it| fitted.holds(&it.stored));
    let mut withheld: Vec<_> = rest.into_iter().map(|it| against(it, Cause::OverBudget.into())).collect();
    let withdrawn = in_time(op, &sources.own).into_iter().rev().take(MOST_WITHHELD / 4);
    let withdrawn: Vec<_> = withdrawn
        .map(|it| verdict(&Rc::new(it.stored.clone()).into(), false, Cause::Withdrawn.into()))
        .collect();
    for cached in sources.all() {
        let is_its =
            |it: &&Found| *it.stored.shared_from.as_deref().unwrap_or(&sources.own.key) == cached.key;
        let offered: Vec<Found> = considered.iter().filter(is_its).cloned().collect();
        for (found, why) in wanted.withheld(op, cached, &offered, MOST_WITHHELD).await {
            withheld.extend(sources.show(cached, vec![found]).iter().map(|it| against(it, why)));
        }
    }
    withheld.truncate(MOST_WITHHELD - withdrawn.len());

    let in_use =
        |cached: &CachedScope| cached.state().memories.iter().filter(|it| !it.is_expired(op.now())).count();
    let total: usize = sources.all().map(|cached| in_use(cached)).sum();
    let kind = if wanted.is_personal(op) {
        "The user's circumstances could change the answer to this message."
    } else {
        "This message asks for nothing that depends on who sends it, so only the profile and matches count."
    };
    let context = fitted.context;
    let (count, tokens, budget) = (shown.len(), context.estimated_tokens, wanted.budget);
    let summary = format!("{kind} Memories shown: {count} of {total}, in {tokens} of {budget} tokens.");
    let shown = shown.into_iter().map(|it| verdict(it, true, cause_for(it.reason).into()));
    Ok(Explanation { summary, memories: shown.chain(withheld).chain(withdrawn).collect(), context })
}

/// The memories that the turn would withdraw.
async fn asked_to_forget(
    op: &Op,
    cached: &CachedScope,
    conversation: &Conversation,
) -> Result<Vec<Rc<StoredMemory>>> {
    let (hearing, mut meant) = (Hearing::afresh(conversation, None), Vec::new());
    let earlier = Earlier::of(&hearing, |_| Vec::new());
    for request in hearing.half.iter().filter_map(|spoken| spoken.reading.forget.as_ref()) {
        meant
            .extend(withdraw::meant_by(op, cached, request, &earlier, Vec::new()).await?.unwrap_or_default());
    }
    Ok(meant)
}

fn verdict(found: &Found, shown: bool, Why(cause, reason): Why) -> Verdict {
    let recalled = found.recalled();
    Verdict {
        id: recalled.id,
        text: found.stored.memory.lead().map(|subject| format!("{subject}: ")).unwrap_or_default()
            + &recalled.text,
        shown,
        reason: reason.to_owned(),
        cause,
        score: found.score,
        shared_from: recalled.shared_from,
    }
}

fn cause_for(reason: Reason) -> Cause {
    match reason {
        Reason::Profile => Cause::Profile,
        Reason::Words => Cause::Words,
        Reason::Meaning | Reason::Facet => Cause::Meaning,
        Reason::Circumstance => Cause::Circumstance,
        Reason::Successor => Cause::Update,
        Reason::Neighbour | Reason::Corrected => Cause::Context,
        Reason::WholeScope | Reason::Worth => Cause::Helpful,
    }
}
