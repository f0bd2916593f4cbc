//! What a settings page needs: pages of memories, one memory, and taking one out of use and back.

use std::rc::Rc;

use carryover_model::api::{ListRequest, Listed, MemoryRecord, MemoryRequest, OneMemory};
use carryover_model::{Error, Result, SpanName, limits};
use carryover_text::{Timestamp, fold, phrase};

use super::no_such_memory;
use crate::runtime::Op;
use crate::sort::sort_by;
use crate::storage::{CachedScope, Place, StoredMemory, Withdrawn};
use crate::write::withdraw;

/// Where a page ended, and where the write order stood at the first page.
struct Cursor {
    below: Place,
    horizon: u64,
}

impl Cursor {
    fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split('.').map(|it| u64::from_str_radix(it, 16).ok());
        let (at, order, horizon) = (numbers.next()??, numbers.next()??, numbers.next()??);
        numbers.next().is_none().then_some(Self { below: (Timestamp(at.cast_signed()), order), horizon })
    }
}

pub async fn list(op: &Op, request: &ListRequest) -> Result<Listed> {
    let cached = op.cached(&request.scope)?;
    let limit = request.limit.unwrap_or(50) as usize;
    limits::at_most("limit", limit, limits::RECALL, "memories")?;
    if limit == 0 {
        return Err(Error::invalid("`limit` must be at least 1."));
    }
    let search = request.search.as_deref().unwrap_or("");
    limits::short_enough("search", search, limits::NOTE_CHARS)?;
    request.r#where.iter().try_for_each(|filter| filter.check("where"))?;
    let unknown = || Error::invalid("`cursor` is not one that `list` gave.");
    let cursor = request.cursor.as_deref().map(|it| Cursor::parse(it).ok_or_else(unknown)).transpose()?;
    let lists_withdrawn = request.withdrawn == Some(true);
    let ListRequest { r#where, session_id, agent_id, .. } = request;
    for (filter, is_given) in
        [("where", r#where.is_some()), ("sessionId", session_id.is_some()), ("agentId", agent_id.is_some())]
    {
        if is_given {
            op.home().require_local(filter)?;
        }
    }
    cached.refresh(op).await?;
    let mirror = if lists_withdrawn { None } else { op.home().mirror(op, &cached, &[]).await? };

    let state = mirror.as_ref().unwrap_or(&cached).state();
    let (below, horizon) = cursor.map_or((None, state.next_order), |it| (Some(it.below), it.horizon));
    let words: Vec<String> = search.split_whitespace().map(searchable).collect();
    let is_wanted = |(_, stored): &(Place, Rc<StoredMemory>)| {
        !stored.is_expired(op.now()) && passes(request, &words, &stored.memory)
    };
    let mut page: Vec<_> = if lists_withdrawn {
        let mut all: Vec<_> =
            in_time(op, &cached).iter().map(|it| (it.stored.place(), Rc::new(it.stored.clone()))).collect();
        sort_by(&mut all, |&((at, order), _)| [at.0, order.cast_signed()]);
        all.into_iter()
            .rev()
            .filter(|(place, _)| below.is_none_or(|it| *place < it))
            .filter(is_wanted)
            .take(limit + 1)
            .collect()
    } else {
        state.newest_first(below, horizon).filter(is_wanted).take(limit + 1).collect()
    };
    let has_more = page.len() > limit;
    page.truncate(limit);
    let cursor =
        page.last().filter(|_| has_more).map(|((at, order), _)| format!("{:x}.{order:x}.{horizon:x}", at.0));
    Ok(Listed { memories: page.iter().map(|(_, stored)| stored.view()).collect(), cursor })
}

/// Without case, accents or the style of quotes and dashes.
fn searchable(text: &str) -> String {
    fold(&phrase::canonical(text))
}

fn passes(request: &ListRequest, words: &[String], memory: &MemoryRecord) -> bool {
    let holds_words = || {
        let text = searchable(&[memory.subject.as_deref().unwrap_or(""), &memory.text].join(" "));
        words.iter().all(|word| text.contains(word))
    };
    request.kind.is_none_or(|kind| kind == memory.kind)
        && request.session_id.as_deref().is_none_or(|id| memory.sessions().any(|it| it == Some(id)))
        && (request.agent_id.is_none() || request.agent_id == memory.agent_id)
        && request.r#where.as_ref().is_none_or(|filter| filter.is_met_by(memory.metadata.as_ref()))
        && (words.is_empty() || holds_words())
}

/// The withdrawn memories that can still be restored.
pub(super) fn in_time(op: &Op, cached: &CachedScope) -> Vec<Rc<Withdrawn>> {
    let mut all = cached.state().starting_with::<Withdrawn>("");
    all.retain(|it| it.due_at().is_none_or(|due| due > op.now()));
    all
}

/// A withdrawn memory is given too, with its `withdrawnAt`.
pub async fn get(op: &Op, request: &MemoryRequest) -> Result<OneMemory> {
    let (cached, id) = (op.cached(&request.scope)?, &request.memory_id);
    limits::id("memoryId", id)?;
    cached.refresh(op).await?;
    let stored = match in_time(op, &cached).iter().find(|it| it.stored.memory.id == *id) {
        Some(withdrawn) => Rc::new(withdrawn.stored.clone()),
        None => op.home().get(op, &cached, id).await?.ok_or_else(no_such_memory)?,
    };
    Ok(OneMemory { memory: stored.view() })
}

/// Other memories that hold the same words are withdrawn with it. One that is withdrawn already stays so.
pub async fn withdraw(op: &Op, request: &MemoryRequest) -> Result<OneMemory> {
    let (cached, OneMemory { memory }) = (op.cached(&request.scope)?, get(op, request).await?);
    if memory.withdrawn_at.is_some() {
        return Ok(OneMemory { memory });
    }
    let meant = withdraw::with_echoes(&cached, vec![Rc::new(memory.into())]);
    let withdrawing = cached.transact(op, |draft| {
        let mut ids = Vec::new();
        for record in meant.iter().map(|stored| withdraw::record(op, stored)) {
            if withdraw::apply(draft, &record, draft.moment().version) {
                ids.push(record.stored.memory.id);
            }
        }
        Ok((draft.get::<Withdrawn>(&request.memory_id).ok_or_else(no_such_memory)?, ids))
    });
    let (withdrawn, ids) = withdrawing.await?;
    op.trace(SpanName::Withdrawal, &cached.key, &ids);
    Ok(OneMemory { memory: withdrawn.stored.view() })
}

/// What was withdrawn with it comes back too. A memory that is in use is given as it is, so that a retry succeeds.
pub async fn restore(op: &Op, request: &MemoryRequest) -> Result<OneMemory> {
    let (cached, OneMemory { memory }) = (op.cached(&request.scope)?, get(op, request).await?);
    if memory.withdrawn_at.is_none() {
        return Ok(OneMemory { memory });
    }
    let restoring = cached.transact(op, |draft| {
        let Some(withdrawn) = draft.get::<Withdrawn>(&memory.id) else {
            return Ok((draft.get::<StoredMemory>(&memory.id).ok_or_else(no_such_memory)?, Vec::new()));
        };
        let echoes = withdraw::withdrawn_with(draft, &withdrawn);
        let restored = withdraw::restore(draft, &withdrawn);
        let ids: Vec<_> =
            echoes.iter().map(|echo| withdraw::restore(draft, echo).memory.id.clone()).collect();
        Ok((restored, ids))
    });
    let (restored, mut ids) = restoring.await?;
    ids.insert(0, restored.memory.id.clone());
    op.trace(SpanName::Restoration, &cached.key, &ids);
    op.later_index(&cached);
    Ok(OneMemory { memory: restored.view() })
}
