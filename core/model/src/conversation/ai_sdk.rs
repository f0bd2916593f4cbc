//! What an AI SDK call says besides its messages.

use macro_rules_attribute::apply;
use serde_json::Value;

use super::parts::{is_text, parts_of};
use super::{Conversation, Layout};
use crate::Input;

#[apply(Input!)]
#[derive(Default)]
pub struct AiSdkCall {
    /// The model's `provider`, such as `openai.chat`.
    pub provider: Option<String>,
    /// Only the fields in [`super::FIELDS`] are read.
    #[cfg_attr(feature = "ts", ts(type = "object"))]
    pub provider_options: Value,
    /// Whether another memory middleware has edited the messages, so that a block in them is not the caller's.
    pub is_stacked: bool,
}

impl AiSdkCall {
    pub fn read(&self, messages: &[Value]) -> (Conversation, Layout) {
        let options = &self.provider_options;
        let anthropic = &options["anthropic"];
        let thread = &anthropic["thread"];
        let ids = [&openai(options)["previousResponseId"], stored_as(options), &thread["previousMessageId"]];
        let (mut conversation, mut layout) =
            Conversation::read(messages, ids.into_iter().find_map(Value::as_str));
        // Providers of chat completions send a lone text part as a string. The others send parts and system
        // messages one by one, each with its own cache mark.
        let is_chat = self.provider.as_deref().is_some_and(|name| name.ends_with(".chat"));
        layout.joins_system = is_chat;
        for (exchange, opening) in conversation.exchanges.iter_mut().zip(&layout.openings) {
            let parts = messages.get(opening.message as usize).map_or(&[][..], parts_of);
            exchange.is_plain = is_chat && matches!(parts, [part] if is_text(part));
        }
        if self.is_stacked {
            conversation.overlook_blocks(&mut layout);
        }
        (conversation, layout)
    }
}

/// The id of the conversation that OpenAI stores this call in, by which the next request names its reply.
pub(super) fn stored_as(provider_options: &Value) -> &Value {
    &openai(provider_options)["conversation"]
}

fn openai(provider_options: &Value) -> &Value {
    provider_options.get("azure").unwrap_or(&provider_options["openai"])
}
