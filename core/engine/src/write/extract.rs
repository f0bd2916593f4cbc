//! Has the host's own model turn messages into facts, and trusts none of its answer unchecked.

use carryover_model::api::{ExtractInput, Fact, Message, Origin, RecalledMemory, Scope};
use carryover_model::frame::without_blocks;
use carryover_model::{Error, ErrorCode, Result, limits};
use carryover_text::time::SECOND;

use super::distill::Proposal;
use super::{checked_subject, new_memory};
use crate::hooks::mask_all;
use crate::recall;
use crate::runtime::{Op, ask};
use crate::storage::{CachedScope, Found, StoredMemory, said};

/// Within the 30 seconds that Workers allows after a response.
const PATIENCE: i64 = 25 * SECOND;
const MOST_EXISTING: usize = 20;
const MOST_FACTS_PER_MESSAGE: usize = 50;

/// `None` if the hook failed or gave rubbish, which has then been reported.
pub async fn extract(
    op: &Op,
    cached: &CachedScope,
    scope: &Scope,
    messages: &[(u32, &Message)],
) -> Result<Option<Vec<Proposal>>> {
    let from_user: Vec<_> = messages.iter().filter(|(_, message)| message.is_user()).collect();
    let Some(&(index, last)) = from_user.last().copied().or(messages.last()) else { return Ok(None) };
    let earlier: Vec<_> =
        from_user.iter().rev().skip(1).take(4).map(|(_, message)| message.content.as_str()).collect();
    let (found, _) = recall::find(op, cached, (&last.content, earlier), None, MOST_EXISTING, None).await;
    let existing: Vec<RecalledMemory> = found.iter().map(Found::recalled).collect();

    let input = ExtractInput {
        scope: scope.clone(),
        messages: messages.iter().map(|&(_, message)| message.clone()).collect(),
        existing: existing.clone(),
    };
    let patient = op.within(PATIENCE.max(op.time_left()));
    let facts = ask!(patient, Extract(input)).await.and_then(|facts| checked(facts, messages.len()));
    let Some(mut facts) = op.or_report(facts) else { return Ok(None) };
    mask_all(op, facts.iter_mut().map(|fact| &mut fact.text).collect()).await?;

    let sources: Vec<_> = from_user.iter().map(|(_, message)| said(&message.content)).collect();
    let one_speaker = from_user.iter().all(|(_, message)| message.subject == last.subject);
    let proposals = facts.into_iter().map(|fact| {
        let mut memory = new_memory(op, scope, Origin::Extract, fact.text, last.at);
        memory.kind = fact.kind.unwrap_or_default();
        memory.subject = fact.subject.or_else(|| last.subject.clone().filter(|_| one_speaker));
        let mut stored = StoredMemory::from(memory);
        stored.add_sources(&sources);
        let supersedes = fact.supersedes.filter(|id| {
            let shown = existing.iter().any(|memory| memory.id == *id);
            if !shown {
                op.report(Error::new(
                    ErrorCode::HookFailed,
                    "`extract` may supersede only the ids that it is shown.",
                ));
            }
            shown
        });
        Proposal { index, stored, supersedes }
    });
    Ok(Some(proposals.collect()))
}

fn checked(mut facts: Vec<Fact>, messages: usize) -> Result<Vec<Fact>> {
    let mut check = || {
        limits::at_most("facts", facts.len(), MOST_FACTS_PER_MESSAGE * messages, "facts")?;
        for fact in &mut facts {
            limits::text("text", &fact.text, limits::TEXT_CHARS)?;
            fact.text = without_blocks(&fact.text).trim().to_owned();
            fact.subject = checked_subject(fact.subject.as_deref())?;
            fact.supersedes.take_if(|id| id.is_empty());
        }
        Ok(())
    };
    check().map_err(|it: Error| {
        Error::new(ErrorCode::HookFailed, &format!("`extract` gave rubbish: {}", it.message))
    })?;
    facts.retain(|fact| !fact.text.is_empty());
    Ok(facts)
}
