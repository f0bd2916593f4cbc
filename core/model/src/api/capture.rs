use carryover_text::Timestamp;
use carryover_text::time::LocalTime;
use macro_rules_attribute::apply;
use serde_json::Value;

use super::{MemoryRecord, Scope};
use crate::{Data, Input, Names};

/// One message of a conversation.
#[apply(Data!)]
#[derive(Default)]
pub struct Message {
    /// Only `user` and `assistant` messages are read.
    pub role: String,
    /// A string, or a list of parts of which the text is read.
    #[serde(default, deserialize_with = "crate::conversation::read_text")]
    #[cfg_attr(feature = "ts", ts(type = "string | readonly object[] | null"))]
    #[cfg_attr(feature = "openapi", schemars(with = "serde_json::Value", extend("type" = ["string", "array", "null"])))]
    pub content: String,
    /// Default: now. An offset from UTC tells which day it was for the speaker.
    pub at: Option<LocalTime>,
    /// Who said it. OpenAI's `name` is read as this too.
    pub subject: Option<String>,
    #[cfg_attr(feature = "ts", ts(skip))]
    #[cfg_attr(feature = "openapi", schemars(skip))]
    pub name: Option<String>,
    /// Read only so that a user interface's message is refused, and not taken for an empty one.
    #[cfg_attr(feature = "ts", ts(skip))]
    #[cfg_attr(feature = "openapi", schemars(skip))]
    pub parts: Option<Value>,
}

#[apply(Input!)]
pub struct CaptureRequest {
    pub scope: Scope,
    pub messages: Vec<Message>,
    pub idempotency_key: Option<String>,
    /// For a call that was held up: when it was first tried. If the scope has been wiped since, nothing is kept.
    pub queued_at: Option<Timestamp>,
    /// The same as the milliseconds since then, for a caller whose clock may differ from the server's.
    pub age_ms: Option<u32>,
}

#[apply(Data!)]
#[derive(Default)]
pub struct Captured {
    pub memories: Vec<MemoryRecord>,
    pub skipped: Vec<Skipped>,
    /// The ids of the memories that the messages asked to forget.
    pub withdrawn: Option<Vec<String>>,
}

/// A message of which something was not kept.
#[apply(Data!)]
pub struct Skipped {
    /// Its place in `messages`.
    pub index: u32,
    pub reason: SkipReason,
}

#[apply(Names!)]
pub enum SkipReason {
    Empty,
    SmallTalk,
    Question,
    Command,
    Bulk,
    Secret,
    /// Retrieved, quoted or forwarded text, a draft, or the app's own prompt.
    NotOwnWords,
    Fiction,
    /// The user asked that it is not kept.
    Private,
    ForgetRequest,
    /// A system prompt or a tool result.
    Role,
    AssistantText,
    Vetoed,
    Forgotten,
    NothingExtracted,
}

impl Message {
    pub fn is_user(&self) -> bool {
        self.role == "user"
    }

    pub fn is_assistant(&self) -> bool {
        self.role == "assistant"
    }
}
