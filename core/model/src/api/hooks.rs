use macro_rules_attribute::apply;

use super::{MemoryKind, Message, RecalledMemory, Scope};
use crate::Data;

/// What `extract` is asked about. Secrets are already masked.
#[apply(Data!)]
pub struct ExtractInput {
    pub scope: Scope,
    /// The user's and the assistant's text.
    #[cfg_attr(feature = "ts", ts(type = "Array<Message & { content: string }>"))]
    pub messages: Vec<Message>,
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
}

/// A memory that is about to be captured, as `policy.veto` sees it.
#[apply(Data!)]
pub struct Candidate {
    pub scope: Scope,
    pub text: String,
    pub kind: MemoryKind,
    pub subject: Option<String>,
}
