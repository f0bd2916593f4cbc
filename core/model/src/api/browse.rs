use macro_rules_attribute::apply;

use super::{MemoryKind, MemoryRecord, Metadata, Scope};
use crate::{Data, Input};

/// A memory must pass every filter that is given.
#[apply(Input!)]
#[derive(Default)]
pub struct ListRequest {
    pub scope: Scope,
    /// From the page before.
    pub cursor: Option<String>,
    /// Default: 50.
    pub limit: Option<u32>,
    /// Words, or parts of words, that the text must hold.
    pub search: Option<String>,
    pub kind: Option<MemoryKind>,
    /// A conversation that taught it.
    pub session_id: Option<String>,
    pub agent_id: Option<String>,
    /// Values that its metadata must have.
    pub r#where: Option<Metadata>,
    /// True lists the withdrawn memories instead.
    pub withdrawn: Option<bool>,
}

#[apply(Data!)]
pub struct Listed {
    /// Newest first.
    pub memories: Vec<MemoryRecord>,
    /// Absent from the last page.
    pub cursor: Option<String>,
}

/// Names one memory.
#[apply(Input!)]
pub struct MemoryRequest {
    pub scope: Scope,
    pub memory_id: String,
}

#[apply(Data!)]
pub struct OneMemory {
    pub memory: MemoryRecord,
}
