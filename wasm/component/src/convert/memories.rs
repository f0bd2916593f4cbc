use carryover_core::{Result, RetrievalProfile, api};

use super::{IntoCore, IntoWit};
use crate::wit::memories as wit;

records! {
    wit::Scope = api::Scope { user_id, workspace_id, tenant_id, session_id, agent_id }
    wit::Revision = api::Revision { at, reason, evidence, previous_text }
    wit::MemoryRecord = api::MemoryRecord {
        id, text, kind, at, subject, session_id, agent_id, origin, expires_at, history
    }
    wit::NewMemory = api::NewMemory { text, at, subject, session_id, kind }
    wit::Message = api::Message { role, content, at, subject }
    wit::Skipped = api::Skipped { index, reason }
    wit::Captured = api::Captured { memories, skipped }
    wit::RecalledMemory = api::RecalledMemory { id, text, kind, at, subject, session_id, score, replaced_by }
    wit::Cluster = api::Cluster { kept, duplicates }
}

enums! {
    wit::MemoryKind = api::MemoryKind { Fact, Profile }
    wit::Origin = api::Origin { Remember, Capture, Extract, Summary }
    wit::SkipReason = api::SkipReason {
        Empty, SmallTalk, Question, Command, Bulk, Secret, Role, AssistantText, Vetoed, Forgotten, NothingExtracted
    }
    wit::RetrievalProfile = RetrievalProfile { Chat, Coding }
}

impl IntoWit<wit::Role> for String {
    fn into_wit(self) -> wit::Role {
        match self.as_str() {
            "system" => wit::Role::System,
            "user" => wit::Role::User,
            "assistant" => wit::Role::Assistant,
            _ => wit::Role::Tool,
        }
    }
}

impl IntoCore<String> for wit::Role {
    fn into_core(self) -> Result<String> {
        Ok(String::from(match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Tool => "tool",
        }))
    }
}
