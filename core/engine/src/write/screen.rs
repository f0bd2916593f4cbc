//! Makes messages fit to be kept.

use carryover_model::api::Message;
use carryover_model::frame::without_blocks;
use carryover_model::{Result, limits};
use carryover_text::secrets;

use crate::hooks::mask_all;
use crate::runtime::Op;

/// A subject on one line, or none if it is blank.
pub fn checked_subject(subject: Option<&str>) -> Result<Option<String>> {
    let subject = subject.unwrap_or("");
    limits::short_enough("subject", subject, limits::NAME_CHARS)?;
    let subject = subject.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok((!subject.is_empty()).then(|| secrets::mask(&subject).into_owned()))
}

/// The same messages, fit to be kept: checked, dated, masked and free of our own blocks.
/// Those of other roles are emptied, and keep their place so that a skip can name it.
pub async fn screen(op: &Op, messages: &[Message]) -> Result<Vec<Message>> {
    limits::at_most("messages", messages.len(), limits::BATCH, "messages")?;
    let mut messages: Vec<_> = messages.to_vec();
    limits::each("messages", &mut messages, |message| {
        limits::id("role", &message.role)?;
        let text = if message.is_user() || message.is_assistant() { message.content.as_str() } else { "" };
        limits::short_enough("content", text, limits::MESSAGE_CHARS)?;
        message.content = without_blocks(text).trim().replace("\r\n", "\n");
        message.subject = checked_subject(message.subject.as_deref())?;
        message.at = message.at.or(Some(op.started_at()));
        Ok(())
    })?;
    mask_all(op, messages.iter_mut().map(|message| &mut message.content).collect()).await?;
    Ok(messages)
}
