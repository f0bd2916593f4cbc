use carryover_text::Timestamp;
use macro_rules_attribute::apply;

use super::{MemoryKind, Message, Metadata, RecalledMemory, Scope};
use crate::Data;

/// What `extract` is asked about. Secrets are already masked.
#[apply(Data!)]
pub struct ExtractInput {
    pub scope: Scope,
    /// The user's own words and the assistant's text, with the question that the first of them answers.
    #[cfg_attr(feature = "ts", ts(type = "Array<Message & { content: string }>"))]
    pub messages: Vec<Message>,
    /// What came before `messages`, oldest first. It helps to read them, and has been asked about already.
    #[cfg_attr(feature = "ts", ts(type = "Array<Message & { content: string }>"))]
    pub earlier: Vec<Message>,
    /// Related memories: the only ones that a fact may supersede.
    pub existing: Vec<RecalledMemory>,
}

/// Something that `extract` found.
#[apply(Data!)]
#[derive(Default)]
#[cfg_attr(feature = "ts", ts(optional_fields = nullable))]
pub struct Fact {
    pub text: String,
    pub kind: Option<MemoryKind>,
    pub subject: Option<String>,
    /// The id of an `existing` memory that this fact replaces.
    pub supersedes: Option<String>,
    pub metadata: Option<Metadata>,
    pub expires_at: Option<Timestamp>,
}

/// What `llm` is asked. Secrets are already masked.
#[apply(Data!)]
pub struct LlmInput {
    pub system: String,
    pub prompt: String,
}

/// A memory that is about to be captured, as `policy.veto` sees it.
#[apply(Data!)]
pub struct Candidate {
    pub scope: Scope,
    pub text: String,
    pub kind: MemoryKind,
    pub subject: Option<String>,
}
