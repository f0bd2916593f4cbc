use carryover_text::Timestamp;
use macro_rules_attribute::apply;

use super::{MemoryRecord, Message, Scope};
use crate::{Data, Input, Names};

/// The working state of the session that `scope.sessionId` names.
#[apply(Data!)]
pub struct Session {
    pub session_id: String,
    pub started_at: Timestamp,
    pub updated_at: Timestamp,
    /// The latest user and assistant messages, masked.
    #[cfg_attr(feature = "ts", ts(type = "Array<Message & { content: string }>"))]
    pub messages: Vec<Message>,
    /// How many older messages no longer fit.
    pub dropped: u32,
}

#[apply(Input!)]
pub struct AppendRequest {
    pub scope: Scope,
    pub messages: Vec<Message>,
}

#[apply(Input!)]
pub struct EndSessionRequest {
    pub scope: Scope,
    /// Default: `none`.
    pub archive: Option<Archive>,
}

/// What is kept of a session that ends.
#[apply(Names!)]
pub enum Archive {
    None,
    Summary,
}

#[apply(Data!)]
pub struct EndedSession {
    /// False if there was no such session.
    pub ended: bool,
    /// The memory that it left.
    pub summary: Option<MemoryRecord>,
}
