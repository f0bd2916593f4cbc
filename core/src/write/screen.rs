//! Masks text before it reaches a store, a backend or a hook.

use crate::api::{Capability, Message};
use crate::context::without_blocks;
use crate::lean::{List, Listed};
use crate::runtime::{Op, ask};
use crate::{Error, ErrorCode, Result, limits, secrets};

/// Masks each text in place: the built-in rules, then the host's. If the host's fail, the text must not be used.
pub async fn mask_all(op: &Op, mut texts: Vec<&mut String>) -> Result<()> {
    texts.keep(|text| !text.is_empty());
    for text in &mut texts {
        **text = secrets::mask(text).into_owned();
    }
    if op.has(Capability::Mask) && !texts.is_empty() {
        let masked = ask!(op, Mask(texts.iter().map(|text| String::clone(text)).list())).await?;
        if masked.len() != texts.len() {
            return Err(Error::new(ErrorCode::HookFailed, "`policy.mask` did not give one text for each."));
        }
        for (text, masked) in texts.into_iter().zip(masked) {
            *text = masked;
        }
    }
    Ok(())
}

/// A subject on one line, or none if it is blank.
pub fn checked_subject(subject: Option<&str>) -> Result<Option<String>> {
    let subject = subject.unwrap_or("");
    limits::short_enough("subject", subject, limits::NAME_CHARS)?;
    let subject = subject.split_whitespace().list().join(" ");
    Ok((!subject.is_empty()).then(|| secrets::mask(&subject).into_owned()))
}

/// The same messages, fit to be kept: checked, dated, masked and free of our own blocks.
/// Those of other roles are emptied, and keep their place so that a skip can name it.
pub async fn screen(op: &Op, messages: &[Message]) -> Result<Vec<Message>> {
    limits::at_most("messages", messages.len(), limits::BATCH, "messages")?;
    let mut messages = messages.iter().cloned().list();
    limits::each("messages", &mut messages, |message| {
        limits::id("role", &message.role)?;
        let text = if message.is_user() || message.is_assistant() { message.content.as_str() } else { "" };
        limits::short_enough("content", text, limits::MESSAGE_CHARS)?;
        message.content = without_blocks(text).trim().replace("\r\n", "\n");
        message.subject = checked_subject(message.subject.as_deref())?;
        message.at = message.at.or(Some(op.started_at()));
        Ok(())
    })?;
    mask_all(op, messages.iter_mut().map(|message| &mut message.content).list()).await?;
    Ok(messages)
}

impl Message {
    pub(crate) fn is_user(&self) -> bool {
        self.role == "user"
    }

    pub(crate) fn is_assistant(&self) -> bool {
        self.role == "assistant"
    }
}
