//! Bounded working state, which is never recalled and is gone when its session ends.

use std::rc::Rc;

use carryover_model::api::{
    AppendRequest, Archive, EndSessionRequest, EndedSession, MemoryKind, Message, Origin, Scope,
    ScopeRequest, Session,
};
use carryover_model::{Error, Result, SpanName, limits};
use carryover_text::secrets;

use crate::runtime::Op;
use crate::storage::{Backdrop, Draft, RETENTION, Since, StoredMemory, part_of, said, session_mark};
use crate::write::{self, Distilled, Start};

const MOST_MESSAGES: usize = 100;
const MOST_BYTES: usize = 100_000;
const SUMMARY_BYTES: usize = 800;

pub async fn start(op: &Op, ScopeRequest { scope }: &ScopeRequest) -> Result<Session> {
    append_to(op, scope, &[]).await
}

pub async fn append(op: &Op, AppendRequest { scope, messages }: &AppendRequest) -> Result<Session> {
    append_to(op, scope, messages).await
}

/// Starts the session if need be, so that no message is lost.
async fn append_to(op: &Op, scope: &Scope, messages: &[Message]) -> Result<Session> {
    let (cached, id) = (op.cached(scope)?, session_id(scope)?);
    op.require_store("sessions")?;
    let start = Start::of(op, &cached).await?;
    let ((mut messages, _), parts) = (write::screen(op, scope, messages).await?, [part_of::<Session>(id)]);
    let appending = cached.transact_on(op, &parts, |draft| {
        let (since, now) = (start.unless_wiped(draft.state)?, draft.now);
        messages.retain(|it| !draft.state.bars([said(&it.content), session_mark(id)], None, since, now));
        let mut session = match running(draft, id) {
            Some(session) if messages.is_empty() => return Ok(session),
            Some(session) => Session { updated_at: now, ..session },
            None => Session {
                session_id: id.to_owned(),
                started_at: now,
                updated_at: now,
                messages: Vec::new(),
                dropped: 0,
            },
        };
        add_messages(&mut session, &messages)?;
        Ok(Rc::unwrap_or_clone(draft.put(session)))
    });
    appending.await
}

pub async fn get(op: &Op, ScopeRequest { scope }: &ScopeRequest) -> Result<Option<Session>> {
    let (cached, id) = (op.cached(scope)?, session_id(scope)?);
    cached.transact_on(op, &[part_of::<Session>(id)], |draft| Ok(running(draft, id))).await
}

pub async fn end(op: &Op, EndSessionRequest { scope, archive }: &EndSessionRequest) -> Result<EndedSession> {
    let (cached, id) = (op.cached(scope)?, session_id(scope)?);
    cached.settle(op).await?;
    let (mut summary, parts) = (None, [part_of::<Session>(id)]);
    if *archive == Some(Archive::Summary)
        && let Some(mut session) = cached.transact_on(op, &parts, |draft| Ok(running(draft, id))).await?
    {
        op.home().require_local("archive: summary")?;
        session.messages.retain(Message::is_user);
        // They were all said before, so none may bring back what has been erased or withdrawn since.
        let backdrop = Backdrop { since: Since::read(&cached.state()).resent(true), ..Backdrop::default() };
        summary = Some(write::distill(op, &cached, scope, (&session.messages, &backdrop)).await?);
    }
    let ending = cached.transact_on(op, &parts, |draft| {
        let ended = running(draft, id).is_some();
        draft.delete::<Session>(id);
        draft.erase = true;
        let summary = summary.as_ref().filter(|_| ended).and_then(|it| summarize(draft, it));
        Ok(EndedSession { ended, summary: summary.map(|it| write::keep(draft, &it).view()) })
    });
    let ended = ending.await?;
    ended.summary.as_ref().inspect(|summary| op.trace(SpanName::Write, &cached.key, [&summary.id]));
    op.later_index(&cached);
    Ok(ended)
}

/// Adds screened messages, and drops the oldest that no longer fit.
pub(super) fn add_messages(session: &mut Session, messages: &[Message]) -> Result<()> {
    for message in messages.iter().filter(|message| !message.content.is_empty()) {
        limits::at_most("content", message.content.len(), MOST_BYTES, "bytes")?;
        // The question may have come in an earlier call.
        let asked = session.messages.last().filter(|last| last.is_assistant() && message.is_user());
        let content = secrets::mask_answer(asked.map_or("", |it| &it.content), &message.content).into_owned();
        session.messages.push(Message { content, ..message.clone() });
    }
    let mut bytes = 0;
    let fitting = session.messages.iter().rev().take(MOST_MESSAGES).take_while(|message| {
        bytes += message.content.len();
        bytes <= MOST_BYTES
    });
    let excess = session.messages.len() - fitting.count();
    session.messages.drain(..excess);
    session.dropped = session.dropped.saturating_add(excess as u32);
    Ok(())
}

fn session_id(scope: &Scope) -> Result<&str> {
    scope.session_id.as_deref().ok_or_else(|| Error::invalid("A session needs `scope.sessionId`."))
}

fn running(draft: &Draft, id: &str) -> Option<Session> {
    draft
        .get::<Session>(id)
        .filter(|session| draft.now < session.updated_at + RETENTION)
        .map(Rc::unwrap_or_clone)
}

/// One memory of the latest things that the write policy would keep of the user's messages.
fn summarize(draft: &Draft, distilled: &Distilled) -> Option<StoredMemory> {
    let mut points: Vec<&StoredMemory> = Vec::new();
    let mut bytes = 0;
    for point in distilled.proposals.iter().rev().map(|proposal| &proposal.stored) {
        let is_new = !points.iter().any(|other| other.memory.text == point.memory.text);
        let fits = points.is_empty() || bytes + point.memory.text.len() <= SUMMARY_BYTES;
        if is_new && fits && !write::was_forgotten(draft, point, distilled.since) {
            bytes += point.memory.text.len();
            points.push(point);
        }
    }
    let mut summary = StoredMemory::clone(points.first()?);
    let texts: Vec<&str> = points.iter().rev().map(|point| point.memory.text.as_str()).collect();
    summary.memory.text = [write::SUMMARY_TITLE, "\n", &texts.join("\n")].concat();
    summary.appraised = None;
    (summary.memory.kind, summary.memory.origin) = (MemoryKind::Fact, Some(Origin::Summary));
    summary
        .memory
        .subject
        .take_if(|subject| points.iter().any(|it| it.memory.subject.as_ref() != Some(subject)));
    points.iter().for_each(|point| summary.add_sources(point));
    Some(summary)
}
