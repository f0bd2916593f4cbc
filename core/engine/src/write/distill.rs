//! Decides what is worth keeping of some screened messages.

use std::rc::Rc;

use carryover_model::api::{
    Candidate, Capability, Captured, MemoryKind, MemoryRecord, Message, Origin, Revision, Scope, SkipReason,
    Skipped,
};
use carryover_model::{Error, ErrorCode, Result};
use carryover_policy::{Skip, Statement};
use carryover_text::Digest;

use super::{admit, extract, keep, new_memory, revise};
use crate::runtime::{Op, ask};
use crate::storage::{CachedScope, Draft, Moment, StoredMemory, said};

/// An assistant's message up to this long is kept whole, where the policy allows it.
const WHOLE_ANSWER_BYTES: usize = 2000;

pub struct Distilled {
    pub proposals: Vec<Proposal>,
    pub skipped: Vec<Skipped>,
    pub since: Moment,
    /// What a vendor made of the proposals.
    pub delivered: Vec<MemoryRecord>,
    /// The user's messages that it was sent.
    pub sent: Vec<Digest>,
}

pub struct Proposal {
    /// The place of the message that it comes from.
    pub index: u32,
    pub stored: StoredMemory,
    /// The id of the memory that it replaces.
    pub supersedes: Option<String>,
}

/// Asks `extract` if there is one and it works, and the built-in policy otherwise. Then asks the veto.
pub async fn distill(
    op: &Op,
    cached: &CachedScope,
    scope: &Scope,
    messages: &[Message],
) -> Result<Distilled> {
    let since = cached.state().moment(op.now());
    let mut distilled = Distilled {
        proposals: Vec::new(),
        skipped: Vec::new(),
        since,
        delivered: Vec::new(),
        sent: Vec::new(),
    };
    let mut readable = Vec::new();
    // What keeps a user's message out keeps its answer out too, which may well repeat it.
    let mut barred = None;
    for (index, message) in (0..).zip(messages) {
        let forgotten = cached.state().is_gone(said(&message.content)).then_some(SkipReason::Forgotten);
        if message.is_user() {
            barred = forgotten
                .or(carryover_policy::is_off_the_record(&message.content).then_some(SkipReason::Command));
        }
        match () {
            () if !message.is_user() && !message.is_assistant() => distilled.skip(index, SkipReason::Role),
            () if message.content.is_empty() => distilled.skip(index, SkipReason::Empty),
            () if let Some(reason) = forgotten.or(barred) => distilled.skip(index, reason),
            () => readable.push((index, message)),
        }
    }

    let mut extracted = None;
    if op.has(Capability::Extract) && !readable.is_empty() {
        extracted = extract::extract(op, cached, scope, &readable).await?;
    }
    match extracted {
        Some(none) if none.is_empty() => {
            readable.iter().for_each(|&(index, _)| distilled.skip(index, SkipReason::NothingExtracted));
        }
        Some(proposals) => distilled.proposals = proposals,
        None => readable.iter().for_each(|&(index, message)| distilled.select(op, scope, index, message)),
    }
    if op.has(Capability::Veto) && !distilled.proposals.is_empty() {
        distilled.veto(op, scope).await?;
    }
    Ok(distilled)
}

/// For each candidate, whether the host refuses it.
pub async fn ask_veto(op: &Op, candidates: Vec<Candidate>) -> Result<Vec<bool>> {
    let count = candidates.len();
    let vetoes = ask!(op, Veto(candidates)).await?;
    if vetoes.len() != count {
        return Err(Error::new(
            ErrorCode::HookFailed,
            "`policy.veto` did not give one answer for each memory.",
        ));
    }
    Ok(vetoes)
}

impl Distilled {
    /// Writes the proposals that nothing has erased in the meantime.
    pub fn admit(&self, draft: &mut Draft) -> Captured {
        let mut captured = Captured { memories: self.delivered.clone(), skipped: self.skipped.clone() };
        super::sent::note_sent(draft, &self.sent, &self.delivered);
        for Proposal { index, stored, supersedes } in &self.proposals {
            let replaced = supersedes.as_ref().map(|id| draft.get::<StoredMemory>(id));
            let erased = draft.state.was_wiped_since(self.since) || matches!(replaced, Some(None));
            if erased || admit::was_forgotten(draft, stored) {
                captured.skipped.push(Skipped { index: *index, reason: SkipReason::Forgotten });
                continue;
            }
            // A job or a backfill may bring a statement that is older than the one it would replace.
            let is_outdated = |old: &Rc<StoredMemory>| {
                old.memory.at <= stored.memory.at && old.memory.text != stored.memory.text
            };
            let kept = match replaced.flatten().filter(is_outdated) {
                Some(old) => {
                    let reason = "superseded by `extract`".to_owned();
                    revise(
                        draft,
                        &old,
                        stored,
                        Revision { at: draft.now, reason, evidence: None, previous_text: None },
                    )
                }
                None => keep(draft, stored),
            };
            captured.memories.push(kept.view());
        }
        captured
    }

    fn skip(&mut self, index: u32, reason: SkipReason) {
        self.skipped.push(Skipped { index, reason });
    }

    fn select(&mut self, op: &Op, scope: &Scope, index: u32, message: &Message) {
        let whole = || {
            Ok(vec![Statement {
                text: message.content.clone(),
                profile: false,
                speaker: None,
                appraisal: carryover_policy::appraise(&message.content),
            }])
        };
        let selected = match message.is_user() {
            // A vendor does its own choosing.
            _ if op.home().extracts() => whole(),
            false if !op.config().keeps_assistant_text() => {
                return self.skip(index, SkipReason::AssistantText);
            }
            false if message.content.len() <= WHOLE_ANSWER_BYTES => whole(),
            _ => carryover_policy::select(&message.content),
        };
        let source = said(&message.content);
        for Statement { text, profile, .. } in
            selected.map_err(|skip| self.skip(index, reason_of(skip))).unwrap_or_default()
        {
            let mut memory = new_memory(op, scope, Origin::Capture, text, message.at);
            memory.subject =
                message.subject.clone().or_else(|| message.is_assistant().then(|| "Assistant".to_owned()));
            if profile && message.is_user() {
                memory.kind = MemoryKind::Profile;
            }
            let stored = StoredMemory { sources: vec![source], ..memory.into() };
            self.proposals.push(Proposal { index, stored, supersedes: None });
        }
    }

    async fn veto(&mut self, op: &Op, scope: &Scope) -> Result<()> {
        let candidates =
            self.proposals.iter().map(|Proposal { stored: StoredMemory { memory, .. }, .. }| Candidate {
                scope: scope.clone(),
                text: memory.text.clone(),
                kind: memory.kind,
                subject: memory.subject.clone(),
            });
        let vetoes = ask_veto(op, candidates.collect()).await?;
        for (proposal, vetoed) in std::mem::take(&mut self.proposals).into_iter().zip(vetoes) {
            if vetoed { self.skip(proposal.index, SkipReason::Vetoed) } else { self.proposals.push(proposal) }
        }
        Ok(())
    }
}

fn reason_of(skip: Skip) -> SkipReason {
    match skip {
        Skip::Empty => SkipReason::Empty,
        Skip::SmallTalk => SkipReason::SmallTalk,
        Skip::Question => SkipReason::Question,
        Skip::Command | Skip::Fiction | Skip::Private | Skip::Forget => SkipReason::Command,
        Skip::Bulk | Skip::NotOwnWords => SkipReason::Bulk,
        Skip::Secret => SkipReason::Secret,
    }
}
