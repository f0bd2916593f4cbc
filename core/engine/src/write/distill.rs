//! Decides what is worth keeping of some screened messages.

use std::rc::Rc;

use carryover_model::api::{Candidate, Capability, MemoryKind, Message, Origin, Scope, SkipReason};
use carryover_model::{Error, ErrorCode, Result};
use carryover_policy::{Reader, Reading, Skip, Statement, appraise};

use super::proposal::ASSISTANT;
use super::{Distilled, Earlier, Proposal, extract, new_memory, withdraw};
use crate::hearing::{plain_words, read};
use crate::runtime::{Op, ask};
use crate::sort::sort_by;
use crate::storage::{Backdrop, CachedScope, Outline, Since, StoredMemory, said};

/// An assistant's message up to this long is kept whole, where the policy allows it.
const WHOLE_ANSWER_BYTES: usize = 2000;

/// A message that nothing bars from being kept.
pub(super) struct Heard<'a> {
    pub index: u32,
    pub message: &'a Message,
    /// Absent for the assistant's.
    pub reading: Option<Reading>,
    pub outline: Option<Outline>,
    pub since: Since,
    /// Whether it asks to forget something, and the built-in policy could not tell what.
    pub is_open_request: bool,
}

/// Asks the host's model if there is one and it works, and the built-in policy otherwise. Then asks the veto.
pub async fn distill(
    op: &Op,
    cached: &CachedScope,
    scope: &Scope,
    (messages, backdrop): (&[Message], &Backdrop),
) -> Result<Distilled> {
    let mut distilled = Distilled { since: backdrop.since, ..Distilled::default() };
    let mut reader = Reader::new(backdrop.setting);
    let earlier = extract::as_context(&mut reader, &backdrop.earlier);
    let mut heard = hear(op, cached, &mut reader, (messages, backdrop), &mut distilled);

    let mut before = Earlier::default();
    for message in backdrop.earlier.iter().filter(|it| it.is_user()) {
        // Context may be from the middle of a conversation.
        before.is_midway = true;
        before.push(said(&message.content));
    }
    for it in &mut heard {
        // What else the message says is kept even if the store cannot be read just now.
        it.is_open_request = op.or_report(distilled.carry_out(op, cached, it, &before).await) != Some(true);
        distilled.select(op, scope, it);
        if it.message.is_user() {
            before.push(said(&it.message.content));
        }
    }
    if op.config().has_extractor() {
        extract::replace(op, cached, scope, (earlier, &heard), &mut distilled).await?;
    }
    if op.has(Capability::Veto) && !distilled.proposals.is_empty() {
        distilled.veto(op, scope).await?;
    }
    sort_by(&mut distilled.skipped, |skipped| [skipped.index.into()]);
    Ok(distilled)
}

fn hear<'a>(
    op: &Op,
    cached: &CachedScope,
    reader: &mut Reader,
    (messages, backdrop): (&'a [Message], &Backdrop),
    distilled: &mut Distilled,
) -> Vec<Heard<'a>> {
    let mut heard = Vec::new();
    // What keeps a user's message out keeps its answer out too, which may well repeat it.
    let mut barred = None;
    for ((index, message), (outline, since)) in (0..).zip(messages).zip(backdrop.places(messages)) {
        let is_private = backdrop.private.contains(&index);
        // The reader must count a private message, which may be the one that an earlier one announced.
        let reading =
            message.is_user().then(|| if is_private { reader.user("Hm.") } else { read(reader, message) });
        if message.is_assistant() {
            reader.assistant(&message.content);
        }
        let is_forgotten = cached.state().bars([said(&message.content)], outline, since, op.now());
        let own = match reading.as_ref().map(|it| &it.statements) {
            _ if is_private => Some(SkipReason::Private),
            _ if is_forgotten => Some(SkipReason::Forgotten),
            Some(&Err(skip @ (Skip::Private | Skip::Fiction | Skip::NotOwnWords))) => Some(reason_of(skip)),
            _ => None,
        };
        let is_request = reading.as_ref().is_some_and(|it| it.forget.is_some());
        let reason = if message.is_user() { own } else { own.or(barred) };
        if message.is_user() {
            barred = own.or(is_request.then_some(SkipReason::ForgetRequest));
        }
        match reason {
            _ if !message.is_user() && !message.is_assistant() => distilled.skip(index, SkipReason::Role),
            Some(reason) if is_private || !message.content.is_empty() => distilled.skip(index, reason),
            _ if message.content.is_empty() => distilled.skip(index, SkipReason::Empty),
            _ => heard.push(Heard { index, message, reading, outline, since, is_open_request: false }),
        }
    }
    heard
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

impl Heard<'_> {
    /// What the host's model may read of it: the user's own words, and no request to forget.
    pub fn words(&self) -> String {
        match &self.reading {
            None => self.message.content.clone(),
            Some(Reading { forget: None, own_words, .. }) => own_words.clone(),
            Some(Reading { statements, .. }) => {
                statements.iter().flatten().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ")
            }
        }
    }

    fn propose(&self, op: &Op, scope: &Scope, statement: Statement) -> Proposal {
        let &Self { index, message, since, .. } = self;
        let mut memory = new_memory(op, scope, Origin::Capture, statement.text, message.at);
        memory.subject = match message.is_user() {
            true => statement.speaker.or_else(|| message.subject.clone()),
            false => message.subject.clone().or(Some(ASSISTANT.to_owned())),
        };
        if statement.profile && message.is_user() {
            memory.kind = MemoryKind::Profile;
        }
        let stored = StoredMemory { memory, appraised: Some(statement.appraisal), ..self.as_source() };
        Proposal { index, stored, since, supersedes: None }
    }

    /// A memory with nothing but this message as its source.
    pub fn as_source(&self) -> StoredMemory {
        let (sources, outlines) = (vec![said(&self.message.content)], self.outline.into_iter().collect());
        StoredMemory { sources, outlines, ..StoredMemory::default() }
    }
}

impl Distilled {
    /// Withdraws what a message asks to forget. False if it asks, and what it means is unknown.
    async fn carry_out(
        &mut self,
        op: &Op,
        cached: &CachedScope,
        heard: &Heard<'_>,
        earlier: &Earlier,
    ) -> Result<bool> {
        let Some(request) = heard.reading.as_ref().and_then(|it| it.forget.as_ref()) else { return Ok(true) };
        let mark = said(&heard.message.content);
        op.home().load(op, cached).await?;
        let done = cached.state().tombstone(withdraw::done_mark(mark));
        if done.is_some_and(|done| done.bars(heard.outline, heard.since)) {
            return Ok(true);
        }
        let unsaved = self.proposals.iter().map(|it| Rc::new(it.stored.clone())).collect();
        let Ok(meant) = withdraw::meant_by(op, cached, request, earlier, unsaved).await? else {
            return Ok(false);
        };
        for stored in meant {
            let is_it = |it: &mut Proposal| it.stored.memory.text == stored.memory.text;
            for dropped in self.proposals.extract_if(.., is_it).collect::<Vec<_>>() {
                self.skip(dropped.index, SkipReason::Forgotten);
            }
            self.withdrawals.push(withdraw::record(op, &stored));
        }
        self.done.push(withdraw::done(mark, heard.outline, heard.since, op.now()));
        Ok(true)
    }

    fn select(&mut self, op: &Op, scope: &Scope, heard: &Heard) {
        let &Heard { index, message, .. } = heard;
        let whole = |text: String| {
            Ok(vec![Statement { appraisal: appraise(&text), text, speaker: None, profile: false }])
        };
        let selected = match &heard.reading {
            // A vendor does its own choosing.
            Some(reading) if op.home().extracts() && !plain_words(reading).is_empty() => {
                let told = reading.statements.iter().flatten();
                self.told.extend(told.map(|it| heard.propose(op, scope, it.clone())));
                whole(plain_words(reading))
            }
            None if op.home().extracts() => whole(heard.words()),
            Some(reading) => reading.statements.clone(),
            None if !op.config().keeps_assistant_text() => {
                return self.skip(index, SkipReason::AssistantText);
            }
            None if message.content.len() <= WHOLE_ANSWER_BYTES => whole(heard.words()),
            None => Reader::default().user(&message.content).statements,
        };
        for statement in selected.map_err(|skip| self.skip(index, reason_of(skip))).unwrap_or_default() {
            self.proposals.push(heard.propose(op, scope, statement));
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
        Skip::Command => SkipReason::Command,
        Skip::Bulk => SkipReason::Bulk,
        Skip::Secret => SkipReason::Secret,
        Skip::NotOwnWords => SkipReason::NotOwnWords,
        Skip::Fiction => SkipReason::Fiction,
        Skip::Private => SkipReason::Private,
        Skip::Forget => SkipReason::ForgetRequest,
    }
}
