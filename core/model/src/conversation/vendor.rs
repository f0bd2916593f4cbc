//! The request bodies of OpenAI's and Anthropic's own APIs.

use serde_json::{Value, json};

use super::edit::{append_part, join_text};
use super::{Conversation, Edit, Layout};
use crate::{Error, Result, json};

/// How the paths end on which a model is called. Azure and gateways put a prefix before them.
pub const VENDOR_PATHS: [&str; 3] = ["/chat/completions", "/responses", "/v1/messages"];
const SYSTEM_FIELDS: [&str; 2] = ["system", "instructions"];

/// The statuses with which a server finds fault with a request itself, and so perhaps with our edit of it.
pub const REFUSALS: [u16; 3] = [400, 413, 422];

#[derive(Clone, Copy, PartialEq)]
enum Api {
    Chat,
    Responses,
    Messages,
}

/// One call's body, with its messages set apart.
pub struct VendorBody {
    api: Api,
    rest: Value,
    messages: Vec<Value>,
}

impl VendorBody {
    /// `None` for any other endpoint.
    pub fn parse(url: &str, body: &str) -> Result<Option<Self>> {
        let path = url.split('?').next().unwrap_or(url).trim_end_matches('/');
        let mut apis = VENDOR_PATHS.into_iter().zip([Api::Chat, Api::Responses, Api::Messages]);
        let Some((_, api)) = apis.find(|(ending, _)| path.ends_with(ending)) else { return Ok(None) };
        let mut rest: Value = json::parse_input(body)?;
        let messages = match rest.get_mut(api.messages_field()).map(Value::take) {
            Some(Value::Array(messages)) => messages,
            Some(Value::String(input)) => vec![json!({ "role": "user", "content": input })],
            None if api == Api::Responses => Vec::new(),
            _ => return Err(Error::invalid("The request body has no list of messages.")),
        };
        Ok(Some(Self { api, rest, messages }))
    }

    pub fn read(&self) -> (Conversation, Layout) {
        let body = &self.rest;
        let stored = &body["conversation"];
        let ids = [&body["previous_response_id"], stored, &stored["id"], self.previous_message_id()];
        let (mut conversation, mut layout) =
            Conversation::read(&self.messages, ids.into_iter().find_map(Value::as_str));
        layout.joins_system = self.api != Api::Messages;
        for field in SYSTEM_FIELDS {
            conversation.instructions += &super::text_of(&body[field]);
        }
        (conversation, layout)
    }

    /// A thread's system prompt is fixed when the thread is created.
    pub fn can_change_system(&self) -> bool {
        self.previous_message_id().is_null()
    }

    fn previous_message_id(&self) -> &Value {
        let thread = self.rest.get("thread").unwrap_or(&Value::Null);
        &thread["previous_message_id"]
    }

    /// As [`Edit::is_made`], also for a system prompt that stands outside the messages.
    pub fn has(&self, edit: &Edit) -> bool {
        let systems = || SYSTEM_FIELDS.iter().filter_map(|&field| self.rest.get(field));
        let is_in_system = |text| systems().any(|system| super::text_of(system).contains(text));
        edit.is_made(&self.messages) || matches!(edit, Edit::AddSystem { text, .. } if is_in_system(text))
    }

    /// The edited body, or `None` if it is to go out as it is.
    pub fn rewrite(mut self, edits: Vec<Edit>) -> Option<String> {
        if edits.is_empty() {
            return None;
        }
        let can_change_system = self.can_change_system();
        let fields = self.rest.as_object_mut()?;
        for edit in edits {
            match (edit, self.api) {
                (Edit::AddSystem { .. }, _) if !can_change_system => {}
                (Edit::AddSystem { text, .. }, Api::Messages) => match fields.get("system") {
                    Some(Value::Array(_)) => append_part(fields, "system", text, "text"),
                    _ => join_text(fields, "system", text, "text"),
                },
                // Unlike `input`, this does not stay on the server for later turns.
                (Edit::AddSystem { message: 0, text }, Api::Responses) => {
                    join_text(fields, "instructions", text, "input_text");
                }
                (edit, Api::Responses) => edit.apply(&mut self.messages, "input_text"),
                (edit, _) => edit.apply(&mut self.messages, "text"),
            }
        }
        fields.insert(self.api.messages_field().to_owned(), Value::Array(self.messages));
        Some(self.rest.to_string())
    }
}

impl Api {
    fn messages_field(self) -> &'static str {
        if self == Self::Responses { "input" } else { "messages" }
    }
}
