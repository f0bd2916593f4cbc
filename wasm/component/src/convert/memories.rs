use carryover_core::{Result, RetrievalProfile, api};

use super::{IntoCore, IntoWit, time};
use crate::wit::memories as wit;

records! {
    wit::Scope = api::Scope { user_id, workspace_id, tenant_id, session_id, agent_id }
    wit::Revision = api::Revision { at, reason, evidence, previous_text }
    wit::MemoryRecord = api::MemoryRecord {
        id, text, kind, at, utc_offset, subject, session_id, also_taught_by, agent_id, origin, expires_at,
        withdrawn_at, metadata, history
    }
    wit::Correction = api::ReviseRequest {
        text, reason, evidence, kind, metadata, expires_at; scope, memory_id, idempotency_key
    }
    wit::Skipped = api::Skipped { index, reason }
    wit::Captured = api::Captured { memories, skipped, withdrawn }
    wit::RecallOptions = api::RecallRequest {
        limit, retrieval_profile, where_ as r#where, shared_scopes, time_zone; scope, query
    }
    wit::RecalledMemory = api::RecalledMemory {
        id, text, kind, at, utc_offset, subject, session_id, expires_at, metadata, shared_from, score, replaced_by
    }
    wit::Cluster = api::Cluster { kept, duplicates }
}

enums! {
    wit::MemoryKind = api::MemoryKind { Fact, Profile }
    wit::Origin = api::Origin { Remember, Capture, Extract, Summary }
    wit::SkipReason = api::SkipReason {
        Empty, SmallTalk, Question, Command, Bulk, Secret, NotOwnWords, Fiction, Private, ForgetRequest, Role,
        AssistantText, Vetoed, Forgotten, NothingExtracted
    }
    wit::RetrievalProfile = RetrievalProfile { Chat, Coding }
    wit::RecallMode = api::RecallMode { Auto, Matches }
}

impl IntoWit<wit::NewMemory> for api::NewMemory {
    fn into_wit(self) -> wit::NewMemory {
        let Self { text, at, subject, session_id, kind, metadata, expires_at } = self;
        let (at, utc_offset) = time::split(at);
        let (kind, metadata, expires_at) = (kind.into_wit(), metadata.into_wit(), expires_at.into_wit());
        wit::NewMemory { text, at, utc_offset, subject, session_id, kind, metadata, expires_at }
    }
}

impl IntoCore<api::NewMemory> for wit::NewMemory {
    fn into_core(self) -> Result<api::NewMemory> {
        let Self { text, at, utc_offset, subject, session_id, kind, metadata, expires_at } = self;
        let (at, expires_at) = (time::join(at, utc_offset)?, expires_at.into_core()?);
        let (kind, metadata) = (kind.into_core()?, metadata.into_core()?);
        Ok(api::NewMemory { text, at, subject, session_id, kind, metadata, expires_at })
    }
}

impl IntoWit<wit::Message> for api::Message {
    fn into_wit(self) -> wit::Message {
        let Self { role, content, at, subject, .. } = self;
        let (at, utc_offset) = time::split(at);
        wit::Message { role: role.into_wit(), content, at, utc_offset, subject }
    }
}

impl IntoCore<api::Message> for wit::Message {
    fn into_core(self) -> Result<api::Message> {
        let Self { role, content, at, utc_offset, subject } = self;
        let (role, at) = (role.into_core()?, time::join(at, utc_offset)?);
        Ok(api::Message { role, content, at, subject, name: None, parts: None })
    }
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
