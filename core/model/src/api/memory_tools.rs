use carryover_text::Timestamp;
use macro_rules_attribute::apply;

use super::Scope;
use crate::{Data, Input, Wire};

/// A model's call of a memory tool. The app sets every field but `call`.
#[apply(Input!)]
pub struct MemoryToolRequest {
    pub scope: Scope,
    pub subject: Option<String>,
    pub token_budget: Option<u32>,
    pub call: MemoryToolCall,
}

/// All that a model may say.
#[apply(Wire!)]
pub enum MemoryToolCall {
    /// A query.
    Search(String),
    /// A statement.
    Save(String),
    /// A memory's id.
    Forget(String),
}

#[apply(Data!)]
#[derive(Default)]
pub struct MemoryToolResult {
    /// What a search found, oldest first.
    pub memories: Option<Vec<ToolMemory>>,
    pub saved: Option<ToolMemory>,
    pub forgotten: Option<bool>,
}

/// A memory as a model sees it.
#[apply(Data!)]
pub struct ToolMemory {
    pub id: String,
    pub text: String,
    pub at: Timestamp,
    pub subject: Option<String>,
}
