//! Shorthands for the records of `wit/`, so that a caller names only the fields that it sets.

use crate::wit::browsing::ListOptions;
use crate::wit::calls::OpenedCall;
use crate::wit::hooks::Fact;
use crate::wit::memories::{Correction, NewMemory, RecallOptions, Scope};
use crate::wit::settings::{Capability, Config};
use crate::wit::tools::ToolOptions;
use crate::wit::turns::{BegunTurn, Context, ContextOptions, TurnOptions};

macro_rules! defaults {
    ($($record:ty { $($field:ident),* })*) => {$(
        impl Default for $record {
            fn default() -> Self {
                Self { $($field: Default::default()),* }
            }
        }
    )*};
}

defaults! {
    BegunTurn { messages, context, turn_id, errors }
    Context { content, memory_ids, estimated_tokens, dropped }
    ContextOptions { token_budget, retrieval_profile, recall, shared_scopes, time_zone }
    Correction { text, reason, evidence, kind, metadata, expires_at }
    Fact { text, kind, subject, supersedes, metadata, expires_at }
    ListOptions { cursor, limit, search, kind, session_id, agent_id, where_, withdrawn }
    NewMemory { text, at, utc_offset, subject, session_id, kind, metadata, expires_at }
    OpenedCall { body, context, turn_id, fresh, errors }
    RecallOptions { limit, retrieval_profile, where_, shared_scopes, time_zone }
    ToolOptions { subject, shared_scopes, time_zone, token_budget }
    TurnOptions {
        subject, user_text, shared_scopes, time_zone, token_budget, placement, retrieval_profile, recall, inject, capture
    }
}

/// An embedded memory on a store that has `select`, with every default.
impl Default for Config {
    fn default() -> Self {
        Self {
            host: vec![Capability::Store, Capability::Select],
            backend: None,
            token_budget: None,
            replay_budget: None,
            timeout_ms: None,
            cache_bytes: None,
            recall: None,
            policy: None,
        }
    }
}

impl Scope {
    /// The scope of a user who has no tenant and no workspace.
    pub fn user(id: &str) -> Self {
        Self { user_id: id.into(), workspace_id: None, tenant_id: None, session_id: None, agent_id: None }
    }
}
