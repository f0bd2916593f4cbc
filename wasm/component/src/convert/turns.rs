use carryover_core::conversation::Position;
use carryover_core::{Result, api, json};
use serde_json::Value;

use super::{IntoCore, IntoWit};
use crate::wit::{calls, tools, turns as wit};

records! {
    wit::Context = api::Context { content, memory_ids, estimated_tokens, dropped }
    wit::ContextOptions = api::ContextForRequest {
        token_budget, retrieval_profile, recall, shared_scopes, time_zone; scope, messages
    }
    wit::TurnOptions = api::TurnOptions {
        subject, user_text, shared_scopes, time_zone, token_budget, placement, retrieval_profile, recall, inject, capture
    }

    calls::VendorCall = api::VendorCall { url, body }
    calls::Position = Position { exchange, step }
    calls::Repair = api::VendorRepair { body, until }

    tools::ToolOptions = api::MemoryToolRequest { subject, shared_scopes, time_zone, token_budget; scope, name, input }
}

enums! {
    wit::Output = api::Output { Prompt, Markdown, Json }
    wit::Placement = api::Placement { User, System }
}

/// Messages in a vendor's shape cross as JSON text.
impl IntoCore<Vec<Value>> for String {
    fn into_core(self) -> Result<Vec<Value>> {
        json::parse_input(&self)
    }
}

impl IntoWit<String> for Vec<Value> {
    fn into_wit(self) -> String {
        json::to_string(&self)
    }
}
