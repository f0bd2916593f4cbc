//! Applies the client's own rules to messages that leave for the server: privacy, then its mask, then its veto.

use carryover_engine::hooks::mask_all;
use carryover_engine::runtime::Op;
use carryover_engine::{hearing, write};
use carryover_model::Result;
use carryover_model::api::{Candidate, Capability, MemoryKind, Message, Scope};
use carryover_policy::{ForgetRequest, Reader};

// A private message is replaced by one that asks the same of memory and tells nothing. So the server keeps its
// place in the conversation, and treats the turn as the embedded engine would.
const THIS_IS_PRIVATE: &str = "Off the record, don't remember this: the user wrote a private message.";
const NEXT_IS_PRIVATE: &str = "Don't remember what I say next.";
const CHAT_IS_PRIVATE: &str = "Don't remember anything from this conversation.";
const LAST_WAS_PRIVATE: &str = "Don't save that.";
const PRIVATE_ANSWER: &str = "…";

/// A message, and what became of it.
pub struct Outgoing {
    pub message: Message,
    /// What goes in its place, if it is private or answers a message that is.
    pub stand_in: Option<&'static str>,
    /// What it asks to forget, if it is private and names that.
    pub forget: Option<ForgetRequest>,
    pub is_vetoed: bool,
}

impl Outgoing {
    pub fn new(role: &str, content: &str, subject: Option<&String>) -> Self {
        let (role, content, subject) = (role.to_owned(), content.to_owned(), subject.cloned());
        Message { role, content, subject, ..Message::default() }.into()
    }

    pub fn withhold(&mut self) {
        self.stand_in.get_or_insert(if self.message.is_user() { THIS_IS_PRIVATE } else { PRIVATE_ANSWER });
    }
}

impl From<Message> for Outgoing {
    fn from(message: Message) -> Self {
        Self { message, stand_in: None, forget: None, is_vetoed: false }
    }
}

/// Finds the messages that the user asks not to keep. No hook is asked.
pub fn find_private(messages: &mut [Outgoing]) {
    let mut reader = Reader::default();
    for it in messages {
        let text = hearing::message("", &it.message.content).content;
        if it.message.is_assistant() {
            reader.assistant(&text);
        } else if it.message.is_user()
            && let reading = reader.user(&text)
            && reading.private
        {
            let mut ahead = reader.clone();
            let points_back = reading.forget.as_ref().is_some_and(|request| request.topic().is_empty());
            it.stand_in = Some(match [(); 2].map(|()| ahead.user("Hm.").private) {
                [true, true] => CHAT_IS_PRIVATE,
                [true, false] => NEXT_IS_PRIVATE,
                _ if points_back => LAST_WAS_PRIVATE,
                _ => THIS_IS_PRIVATE,
            });
            it.forget = reading.forget.filter(|_| !points_back);
        }
    }
}

/// Makes messages fit to send, once the private ones have been found.
pub async fn screen(op: &Op, scope: &Scope, messages: &mut [Outgoing]) -> Result<()> {
    let (mut texts, mut answers_private) = (Vec::new(), false);
    for it in messages.iter_mut() {
        if it.message.is_user() {
            answers_private = it.stand_in.is_some();
        } else if !it.message.is_assistant() {
            it.message = Message { role: std::mem::take(&mut it.message.role), ..Message::default() };
        } else if answers_private && !it.message.content.is_empty() {
            it.withhold();
        }
        let Message { content, subject, .. } = &mut it.message;
        texts.extend(subject);
        match it.stand_in {
            Some(stand_in) => stand_in.clone_into(content),
            None => texts.push(content),
        }
    }
    mask_all(op, texts).await?;
    if op.has(Capability::Veto) { veto(op, scope, messages).await } else { Ok(()) }
}

/// Cuts out of each user message the statements that the host vetoes.
async fn veto(op: &Op, scope: &Scope, messages: &mut [Outgoing]) -> Result<()> {
    let (mut candidates, mut places, mut asked) = (Vec::new(), Vec::new(), Reader::default());
    for (place, Outgoing { message, stand_in, .. }) in messages.iter().enumerate() {
        if message.is_assistant() && !message.content.is_empty() {
            asked.assistant(&message.content);
        }
        if !message.is_user() || stand_in.is_some() {
            continue;
        }
        // Each is read as if no role-play were under way, since the server may not take it for one.
        for statement in asked.clone().user(&message.content).statements.unwrap_or_default() {
            let kind = if statement.profile { MemoryKind::Profile } else { MemoryKind::Fact };
            let subject = statement.speaker.or_else(|| message.subject.clone());
            places.push((place, statement.text.clone()));
            candidates.push(Candidate { scope: scope.clone(), text: statement.text, kind, subject });
        }
    }
    if candidates.is_empty() {
        return Ok(());
    }
    for ((place, text), is_vetoed) in places.into_iter().zip(write::ask_veto(op, candidates).await?) {
        if let Some(it) = messages.get_mut(place).filter(|_| is_vetoed) {
            // A statement that was pieced together cannot be cut out, so its whole message goes.
            let said = &mut it.message.content;
            *said = if said.contains(&text) { said.replace(&text, "") } else { String::new() };
            it.is_vetoed = true;
        }
    }
    Ok(())
}
