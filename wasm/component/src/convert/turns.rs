use carryover_core::{Result, api};
use serde_json::{Value, json};

use super::{IntoCore, IntoWit};
use crate::wit::turns as wit;

records! {
    wit::Context = api::Context { content, memory_ids, estimated_tokens, dropped }
    wit::TurnOptions = api::TurnOptions { subject, token_budget, placement, retrieval_profile, inject, capture }
}

enums! {
    wit::Output = api::Output { Prompt, Markdown, Json }
    wit::Placement = api::Placement { User, System }
}

/// The core reads messages in the vendors' common shape.
impl IntoCore<Value> for wit::ChatMessage {
    fn into_core(self) -> Result<Value> {
        let role: String = self.role.into_core()?;
        let content = match self.parts.as_slice() {
            [text] => Value::from(text.as_str()),
            parts => Value::Array(parts.iter().map(|text| json!({ "type": "text", "text": text })).collect()),
        };
        Ok(json!({ "role": role, "content": content }))
    }
}

impl IntoWit<wit::ChatMessage> for Value {
    fn into_wit(self) -> wit::ChatMessage {
        let text = |value: Option<&Self>| value.and_then(Self::as_str).unwrap_or_default().to_owned();
        let parts = match self.get("content") {
            Some(Self::Array(parts)) => parts.iter().map(|part| text(part.get("text"))).collect(),
            content => vec![text(content)],
        };
        wit::ChatMessage { role: text(self.get("role")).into_wit(), parts }
    }
}
