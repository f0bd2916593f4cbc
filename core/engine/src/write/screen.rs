//! Makes messages fit to be kept.

use carryover_model::api::{Capability, Message, Scope};
use carryover_model::frame::without_blocks;
use carryover_model::{Error, Result, limits};
use carryover_policy::Reader;
use carryover_text::time::LocalTime;
use carryover_text::{Digest, secrets};

use crate::hearing;
use crate::hooks::mask_all;
use crate::runtime::Op;
use crate::storage::{Backdrop, Outline, session_mark};

/// A subject on one line, or none if it is blank.
pub fn checked_subject(subject: Option<&str>) -> Result<Option<String>> {
    let subject = subject.unwrap_or("");
    limits::short_enough("subject", subject, limits::NAME_CHARS)?;
    let subject = subject.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok((!subject.is_empty()).then(|| secrets::mask(&subject).into_owned()))
}

/// The same messages, fit to be kept: checked, dated, masked and free of our own blocks. Those of other roles and
/// those that are private are emptied, and keep their place so that a skip can name it.
pub async fn screen(op: &Op, scope: &Scope, messages: &[Message]) -> Result<(Vec<Message>, Backdrop)> {
    limits::at_most("messages", messages.len(), limits::BATCH, "messages")?;
    let mut messages: Vec<_> = messages.to_vec();
    limits::each("messages", &mut messages, check)?;

    let (mut backdrop, mut reader) = (Backdrop::default(), Reader::default());
    let (mut answer, mut is_private) = (String::new(), false);
    for (index, message) in (0..).zip(&mut messages) {
        if message.is_user() {
            message.content = secrets::mask_answer(&answer, &message.content).into_owned();
            // A date tells one conversation from another nearly as well as an id.
            let dated = || message.at.map(|at| Digest::from_bits(at.instant.0.cast_unsigned()));
            let conversation = scope.session_id.as_deref().map(session_mark).or_else(dated);
            let earlier = backdrop.outlines.len();
            backdrop.outlines.push(Outline::new(
                conversation,
                earlier,
                &std::mem::take(&mut answer),
                &message.content,
            ));
            is_private = hearing::read(&mut reader, message).private;
        } else if message.is_assistant() {
            reader.assistant(&message.content);
            answer += &message.content;
        }
        // An answer may well repeat what it answers.
        if is_private && !message.content.is_empty() {
            message.content.clear();
            backdrop.private.push(index);
        }
        message.at = message.at.or(Some(LocalTime { instant: op.started_at(), offset_minutes: None }));
    }
    mask_messages(op, messages.iter_mut().collect()).await?;
    Ok((messages, backdrop))
}

fn check(message: &mut Message) -> Result<()> {
    limits::id("role", &message.role)?;
    if message.parts.take().is_some() && message.content.is_empty() {
        return Err(Error::invalid("A message has `parts` and no `content`."));
    }
    let text = if message.is_user() || message.is_assistant() { message.content.as_str() } else { "" };
    limits::short_enough("content", text, limits::MESSAGE_CHARS)?;
    message.content = secrets::mask(&without_blocks(text).trim().replace("\r\n", "\n")).into_owned();
    message.subject = checked_subject(message.subject.take().or(message.name.take()).as_deref())?;
    Ok(())
}

/// Has the host mask messages that the built-in rules have masked already.
pub async fn mask_messages(op: &Op, messages: Vec<&mut Message>) -> Result<()> {
    if !op.has(Capability::Mask) {
        return Ok(());
    }
    let texts = messages.into_iter().flat_map(|it| [&mut it.content].into_iter().chain(&mut it.subject));
    mask_all(op, texts.collect()).await
}
