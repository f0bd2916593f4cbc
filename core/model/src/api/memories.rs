use carryover_text::Timestamp;
use macro_rules_attribute::apply;

use super::Scope;
use crate::{Data, Input, Names};

/// One thing that is remembered.
#[apply(Data!)]
#[derive(Default)]
pub struct MemoryRecord {
    pub id: String,
    pub text: String,
    pub kind: MemoryKind,
    /// When it was last said.
    pub at: Timestamp,
    /// Who said it, or whom it is about.
    pub subject: Option<String>,
    pub session_id: Option<String>,
    pub agent_id: Option<String>,
    /// How it was written.
    pub origin: Option<Origin>,
    pub expires_at: Option<Timestamp>,
    /// Its revisions, oldest first.
    pub history: Option<Vec<Revision>>,
}

/// A fact is shown when it is relevant, and a profile memory once in every conversation.
#[apply(Names!)]
#[derive(Default)]
pub enum MemoryKind {
    #[default]
    Fact,
    Profile,
}

/// The way in which a memory was written.
#[apply(Names!)]
pub enum Origin {
    Remember,
    Capture,
    Extract,
    Summary,
}

/// One change to a memory.
#[apply(Data!)]
pub struct Revision {
    pub at: Timestamp,
    pub reason: String,
    pub evidence: Option<String>,
    /// The text that was replaced. An export holds it only with `includeHistory`.
    pub previous_text: Option<String>,
}

/// Something to remember verbatim.
#[apply(Data!)]
#[derive(Default)]
pub struct NewMemory {
    pub text: String,
    /// Default: now.
    pub at: Option<Timestamp>,
    /// Who said it, or whom it is about.
    pub subject: Option<String>,
    /// Default: the scope's.
    pub session_id: Option<String>,
    /// Default: `fact`.
    pub kind: Option<MemoryKind>,
}

/// Give either `memories` or `text`.
#[apply(Input!)]
#[derive(Default)]
pub struct RememberRequest {
    pub scope: Scope,
    pub memories: Option<Vec<NewMemory>>,
    pub text: Option<String>,
    pub idempotency_key: Option<String>,
}

#[apply(Data!)]
pub struct Remembered {
    /// In input order.
    pub memories: Vec<MemoryRecord>,
}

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
    /// Default: now.
    pub at: Option<Timestamp>,
    /// Who said it.
    pub subject: Option<String>,
}

#[apply(Input!)]
pub struct CaptureRequest {
    pub scope: Scope,
    pub messages: Vec<Message>,
    pub idempotency_key: Option<String>,
    /// For a call that was held up: when it was first tried. If the scope has been wiped since, nothing is kept.
    pub queued_at: Option<Timestamp>,
}

#[apply(Data!)]
pub struct Captured {
    pub memories: Vec<MemoryRecord>,
    pub skipped: Vec<Skipped>,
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
    /// A system prompt or a tool result.
    Role,
    AssistantText,
    Vetoed,
    Forgotten,
    NothingExtracted,
}

#[apply(Input!)]
pub struct ReviseRequest {
    pub scope: Scope,
    pub memory_id: String,
    pub text: String,
    pub reason: String,
    pub evidence: Option<String>,
    pub idempotency_key: Option<String>,
}

#[apply(Data!)]
pub struct Revised {
    pub memory: MemoryRecord,
}

#[apply(Input!)]
pub struct ForgetRequest {
    pub scope: Scope,
    /// The id of a memory or of a directive.
    pub memory_id: String,
}

#[apply(Input!)]
pub struct ForgetUserRequest {
    pub user_id: String,
    /// Without it, only the user who has no tenant is erased.
    pub tenant_id: Option<String>,
}

#[apply(Input!)]
pub struct ForgetTenantRequest {
    pub tenant_id: String,
}

#[apply(Data!)]
pub struct Forgotten {
    /// How many memories and directives were erased.
    pub forgotten: u32,
}

#[apply(Input!)]
pub struct MergeRequest {
    pub scope: Scope,
    /// Default: true.
    pub dry_run: Option<bool>,
}

#[apply(Data!)]
pub struct Merged {
    pub dry_run: bool,
    pub clusters: Vec<Cluster>,
    /// From a vendor that counts its clusters and does not list them.
    pub cluster_count: Option<u32>,
}

/// Memories that say the same thing.
#[apply(Data!)]
pub struct Cluster {
    /// The newest, which stays.
    pub kept: MemoryRecord,
    pub duplicates: Vec<MemoryRecord>,
}

impl Message {
    pub fn is_user(&self) -> bool {
        self.role == "user"
    }

    pub fn is_assistant(&self) -> bool {
        self.role == "assistant"
    }
}
