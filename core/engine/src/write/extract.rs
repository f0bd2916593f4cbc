//! Has the host's own model turn messages into facts, and trusts none of its answer unchecked.

use std::rc::Rc;

use carryover_model::api::{Capability, ExtractInput, Fact, Message, Origin, Scope, SkipReason};
use carryover_model::frame::without_blocks;
use carryover_model::{Error, ErrorCode, Result, limits};
use carryover_policy::{Reader, Skip};
use carryover_text::time::SECOND;

use super::distill::Heard;
use super::{Changes, Distilled, Proposal, checked_subject, llm, new_memory, withdraw};
use crate::hearing;
use crate::hooks::mask_memories;
use crate::recall;
use crate::runtime::{Op, ask};
use crate::storage::{CachedScope, Found, StoredMemory};

/// Within the 30 seconds that Workers allows after a response.
const PATIENCE: i64 = 25 * SECOND;
const MOST_EXISTING: usize = 20;
/// `llm` sees every memory of a scope that has no more than this many, of this size in all.
const FEW: usize = 80;
const FEW_BYTES: usize = 12_000;
const MOST_FACTS_PER_MESSAGE: usize = 50;

/// What a model made of some messages.
#[derive(Default)]
pub(super) struct Extracted {
    pub facts: Vec<Fact>,
    /// The ids of memories to withdraw.
    pub withdrawn: Vec<String>,
}

/// Has the reader catch up with the `earlier` messages, and gives them as a model may see them.
pub(super) fn as_context(reader: &mut Reader, earlier: &[Message]) -> Vec<Message> {
    let mut context = Vec::new();
    for message in earlier {
        if message.is_assistant() {
            reader.assistant(&message.content);
            context.push(message.clone());
            continue;
        }
        let reading = hearing::read(reader, message);
        // Neither fiction nor what was to be forgotten may pass for a fact, nor the answer that goes along with it.
        if reading.forget.is_some() || reading.statements == Err(Skip::Fiction) {
            context.clear();
        } else {
            context.push(Message { content: reading.own_words, ..message.clone() });
        }
    }
    context.retain(|message| !message.content.is_empty());
    context
}

/// Puts the model's facts in place of the built-in policy's. If it fails or gives rubbish, that is reported,
/// and the policy's stand.
pub(super) async fn replace(
    op: &Op,
    cached: &CachedScope,
    scope: &Scope,
    (earlier, heard): (Vec<Message>, &[Heard<'_>]),
    distilled: &mut Distilled,
) -> Result<()> {
    let has_llm = op.has(Capability::Llm);
    let words = |it: &Heard| match &it.reading {
        Some(reading) if has_llm && it.is_open_request => reading.own_words.clone(),
        _ => it.words(),
    };
    let heard: Vec<_> = heard.iter().filter(|it| !words(it).is_empty()).collect();
    let from_user: Vec<_> = heard.iter().copied().filter(|it| it.message.is_user()).collect();
    let says_little =
        |it: &&Heard| it.reading.as_ref().is_some_and(|it| it.statements == Err(Skip::SmallTalk));
    let Some(last) = from_user.last().or(heard.last()).copied() else { return Ok(()) };
    if has_llm && from_user.iter().all(says_little) {
        return Ok(());
    }

    let said: Vec<String> = from_user.iter().rev().take(5).map(|it| words(it)).collect();
    let existing = existing(op, cached, &said).await;
    let messages = heard.iter().map(|it| Message { content: words(it), ..it.message.clone() }).collect();
    let shown = existing.iter().map(Found::recalled).collect();
    let input = ExtractInput { scope: scope.clone(), messages, earlier, existing: shown };
    let Some(extracted) = op.or_report(ask_model(op, input).await) else { return Ok(()) };

    let find = |id: &String| existing.iter().find(|it| it.stored.memory.id == *id);
    distilled
        .withdrawals
        .extend(extracted.withdrawn.iter().filter_map(find).map(|it| withdraw::record(op, &it.stored)));
    // The request itself is never kept, however the model words it.
    let only_asks = from_user.iter().all(|it| it.is_open_request && it.words().is_empty());
    let one_speaker = from_user.iter().all(|it| it.message.subject == last.message.subject);
    let mut proposals = Vec::new();
    for fact in extracted.facts.into_iter().filter(|_| from_user.is_empty() || !only_asks) {
        let mut memory = new_memory(op, scope, Origin::Extract, fact.text, last.message.at);
        memory.kind = fact.kind.unwrap_or_default();
        memory.subject = fact.subject.or_else(|| last.message.subject.clone().filter(|_| one_speaker));
        (memory.expires_at, memory.metadata) = (op.expiry(fact.expires_at), fact.metadata);
        let changes = Changes {
            kind: fact.kind,
            expires_at: fact.expires_at.map(|_| memory.expires_at),
            ..Changes::default()
        };
        let mut stored = StoredMemory::from(memory);
        from_user.iter().for_each(|it| stored.add_sources(&it.as_source()));
        if fact.supersedes.as_ref().is_some_and(|id| find(id).is_none()) {
            op.report(Error::new(
                ErrorCode::HookFailed,
                "`extract` may supersede only the ids that it is shown.",
            ));
        }
        let supersedes = fact.supersedes.filter(|id| find(id).is_some()).map(|id| (id, changes));
        proposals.push(Proposal { index: last.index, stored, since: last.since, supersedes });
    }
    mask_memories(op, proposals.iter_mut().map(|it| &mut it.stored.memory).collect()).await?;
    for Proposal { stored, supersedes, .. } in &mut proposals {
        supersedes.iter_mut().for_each(|(_, changes)| changes.metadata.clone_from(&stored.memory.metadata));
    }

    distilled.skipped.retain(|skipped| !heard.iter().any(|it| it.index == skipped.index));
    if proposals.is_empty() {
        heard.iter().for_each(|it| distilled.skip(it.index, SkipReason::NothingExtracted));
    }
    distilled.proposals = proposals;
    Ok(())
}

/// The memories that a model may change. `said` is the user's words, newest first.
async fn existing(op: &Op, cached: &CachedScope, said: &[String]) -> Vec<Found> {
    let has_llm = op.has(Capability::Llm);
    let is_few =
        |all: &[Rc<StoredMemory>]| all.iter().map(|it| it.memory.text.len()).sum::<usize>() <= FEW_BYTES;
    let all = (has_llm && cached.state().memories.count() <= FEW)
        .then(|| cached.state().memories.iter().cloned().collect::<Vec<_>>());
    let mut existing: Vec<Found> = match all.filter(|all| is_few(all)) {
        Some(all) => all.into_iter().map(Found::from).collect(),
        None => {
            let mut said = said.iter().map(String::as_str);
            let said = (said.next().unwrap_or(""), said.collect());
            recall::find(op, cached, said, None, MOST_EXISTING, None).await.0
        }
    };
    for stored in cached.state().memories.profiles().into_iter().rev().take(MOST_EXISTING).filter(|_| has_llm)
    {
        if !existing.iter().any(|it| it.stored.memory.id == stored.memory.id) {
            existing.push(stored.into());
        }
    }
    existing.retain(|it| !it.stored.is_expired(op.now()));
    existing
}

async fn ask_model(op: &Op, mut input: ExtractInput) -> Result<Extracted> {
    let (op, most) = (op.within(PATIENCE.max(op.time_left())), MOST_FACTS_PER_MESSAGE * input.messages.len());
    let (hook, extracted) = if op.has(Capability::Llm) {
        ("llm", llm::read(&ask!(op, Llm(llm::prompt(&input))).await?, &input))
    } else {
        // An `extract` that reads only `messages` still needs the question that a short answer answers.
        let question =
            input.earlier.pop_if(|last| last.is_assistant() && last.content.contains(['?', '？', '؟']));
        input.messages.splice(..0, question);
        ("extract", Ok(Extracted { facts: ask!(op, Extract(input)).await?, withdrawn: Vec::new() }))
    };
    extracted.and_then(|extracted| checked(extracted, most)).map_err(|error| {
        Error::new(ErrorCode::HookFailed, &format!("`{hook}` gave rubbish: {}", error.message))
    })
}

fn checked(mut extracted: Extracted, most: usize) -> Result<Extracted> {
    limits::at_most("facts", extracted.facts.len(), most, "facts")?;
    for fact in &mut extracted.facts {
        limits::text("text", &fact.text, limits::TEXT_CHARS)?;
        fact.metadata.iter().try_for_each(|metadata| metadata.check("metadata"))?;
        fact.text = without_blocks(&fact.text).trim().to_owned();
        fact.subject = checked_subject(fact.subject.as_deref())?;
        fact.supersedes.take_if(|id| id.is_empty());
    }
    extracted.facts.retain(|fact| !fact.text.is_empty());
    Ok(extracted)
}
