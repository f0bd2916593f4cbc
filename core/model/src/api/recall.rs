use carryover_search::RetrievalProfile;
use carryover_text::Timestamp;
use macro_rules_attribute::apply;
use serde_json::Value;

use super::{MemoryKind, Metadata, Scope};
use crate::{Data, Input, Names};

#[apply(Input!)]
#[derive(Default)]
pub struct RecallRequest {
    pub scope: Scope,
    pub query: String,
    /// Default: 10.
    pub limit: Option<u32>,
    pub retrieval_profile: Option<RetrievalProfile>,
    /// Values that a memory's metadata must have.
    pub r#where: Option<Metadata>,
    /// Scopes whose memories are read too, and never written.
    pub shared_scopes: Option<Vec<Scope>>,
    /// The user's IANA time zone, such as `Europe/Lisbon`. It tells on which day something was said.
    pub time_zone: Option<String>,
}

#[apply(Data!)]
pub struct Recall {
    /// Best first.
    pub memories: Vec<RecalledMemory>,
}

/// A memory that matched.
#[apply(Data!)]
#[derive(Default)]
pub struct RecalledMemory {
    pub id: String,
    pub text: String,
    #[serde(default)]
    pub kind: MemoryKind,
    pub at: Timestamp,
    /// How many minutes the speaker's clock was ahead of UTC, if that is known.
    pub utc_offset: Option<i16>,
    pub subject: Option<String>,
    pub session_id: Option<String>,
    pub expires_at: Option<Timestamp>,
    pub metadata: Option<Metadata>,
    /// The shared scope that it comes from, unless it is the user's own.
    pub shared_from: Option<Scope>,
    /// Comparable only within one recall.
    #[serde(default)]
    pub score: f32,
    /// The id of a later memory that appears to update this one. A block never holds this one without it.
    pub replaced_by: Option<String>,
}

#[apply(Input!)]
pub struct BuildContextRequest {
    pub recall: Recall,
    pub token_budget: Option<u32>,
    /// Default: `prompt`.
    pub output: Option<Output>,
}

/// How much a block shows.
#[apply(Names!)]
#[derive(Default)]
pub enum RecallMode {
    /// Whatever could help with a request that the user's circumstances could change.
    #[default]
    Auto,
    /// Only the profile, and what matches the request.
    Matches,
}

/// How a block is written.
#[apply(Names!)]
#[derive(Default)]
pub enum Output {
    /// The framed text that the wrappers inject.
    #[default]
    Prompt,
    Markdown,
    Json,
}

#[apply(Input!)]
#[derive(Default)]
pub struct ContextForRequest {
    pub scope: Scope,
    /// `{ role, content }` messages, as the AI SDK, OpenAI or Anthropic take them.
    #[cfg_attr(feature = "ts", ts(type = "readonly object[]"))]
    pub messages: Vec<Value>,
    pub token_budget: Option<u32>,
    pub retrieval_profile: Option<RetrievalProfile>,
    pub recall: Option<RecallMode>,
    /// Scopes whose memories are read too, and never written.
    pub shared_scopes: Option<Vec<Scope>>,
    /// The user's IANA time zone, such as `Europe/Lisbon`. It tells on which day something was said.
    pub time_zone: Option<String>,
}

/// A block of memories within a budget.
#[apply(Data!)]
#[derive(Default)]
pub struct Context {
    /// `""` when there is nothing to show.
    pub content: String,
    /// In the order in which they appear.
    pub memory_ids: Vec<String>,
    /// The host's count, if it has `countTokens`.
    pub estimated_tokens: u32,
    /// The ids of the memories that matched and did not fit.
    pub dropped: Vec<String>,
}
