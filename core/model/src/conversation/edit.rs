//! Turns a decision about a conversation into edits of the caller's messages.

use macro_rules_attribute::apply;
use serde_json::{Map, Value, json};

use super::parts::is_text;
use super::{Layout, Opening, text_of};
use crate::{Data, Wire};

/// What stands between a block and the text that shares a string with it.
pub const GAP: &str = "\n\n";

/// The place of one assistant message.
#[apply(Data!)]
#[derive(Copy, Default, Eq, PartialOrd, Ord)]
pub struct Position {
    pub exchange: u32,
    /// How many assistant messages of that exchange come before it.
    pub step: u32,
}

/// A stretch of a conversation whose signed thinking no longer matches what precedes it.
#[apply(Data!)]
#[derive(Copy)]
pub struct Gap {
    /// The first exchange.
    pub from: u32,
    /// The first position after it.
    pub until: Position,
}

/// What to add to a conversation, and what to leave out of it.
#[apply(Data!)]
#[derive(Default)]
pub struct Injection {
    /// Each block, with the exchange on whose user message it goes.
    pub blocks: Vec<(u32, String)>,
    /// The exchanges whose block is joined to the user's text, and is no part of its own. A block keeps the form
    /// in which it was first sent, since a vendor's cache and signatures tell the two apart.
    #[serde(default)]
    pub joined: Vec<u32>,
    /// The block that follows the system prompt.
    pub system: Option<String>,
    pub gaps: Vec<Gap>,
}

/// One change to a list of messages.
#[apply(Wire!)]
#[serde(tag = "type")]
pub enum Edit {
    /// Appends a text part. Content that is a string first becomes a text part itself.
    AddPart {
        message: u32,
        text: String,
    },
    /// Appends to content that is a string, or to its last text part, after a [`GAP`].
    AddText {
        message: u32,
        text: String,
    },
    DropPart {
        message: u32,
        part: u32,
    },
    DropMessage {
        message: u32,
    },
    /// Removes OpenRouter's `reasoning_details` from a message and its parts, and from their provider options.
    DropDetails {
        message: u32,
    },
    /// Inserts a system message at this index.
    AddSystem {
        message: u32,
        text: String,
    },
}

impl Layout {
    /// The edits are ordered so that none moves the target of a later one.
    pub fn edits(&self, injection: Injection) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (exchange, text) in injection.blocks {
            if let Some(&Opening { message, has_block: false }) = self.openings.get(exchange as usize) {
                edits.push(Edit::add(message, text, injection.joined.contains(&exchange)));
            }
        }
        for thought in self.thoughts.iter().rev() {
            let (message, position) = (thought.message, thought.position);
            if !injection.gaps.iter().any(|gap| gap.from <= position.exchange && position < gap.until) {
                continue;
            }
            if thought.has_details {
                edits.push(Edit::DropDetails { message });
            }
            if thought.is_whole_message {
                edits.push(Edit::DropMessage { message });
            } else {
                edits.extend(thought.parts.iter().rev().map(|&part| Edit::DropPart { message, part }));
            }
        }
        edits.extend(injection.system.map(|text| match self.leading_system.checked_sub(1) {
            Some(last) if self.joins_system => Edit::add(last, text, self.is_system_plain),
            _ => Edit::AddSystem { message: self.leading_system, text },
        }));
        edits
    }
}

impl Edit {
    fn add(message: u32, text: String, is_joined: bool) -> Self {
        if is_joined { Self::AddText { message, text } } else { Self::AddPart { message, text } }
    }

    /// Whether it adds a block that is there already, as when one memory wraps a model twice.
    pub fn is_made(&self, messages: &[Value]) -> bool {
        let holds = |message: &Value, block: &str| text_of(&message["content"]).contains(block);
        match self {
            Self::AddPart { message, text } | Self::AddText { message, text } => {
                messages.get(*message as usize).is_some_and(|it| holds(it, text))
            }
            Self::AddSystem { message, text } => {
                messages.iter().take(*message as usize).any(|it| holds(it, text))
            }
            _ => false,
        }
    }

    /// Applies the edit to JSON messages, in which a text part has the type `text_type`.
    pub fn apply(self, messages: &mut Vec<Value>, text_type: &str) {
        match self {
            Self::AddPart { message, text } => {
                if let Some(Value::Object(fields)) = messages.get_mut(message as usize) {
                    append_part(fields, "content", text, text_type);
                }
            }
            Self::AddText { message, text } => {
                if let Some(Value::Object(fields)) = messages.get_mut(message as usize) {
                    join_text(fields, "content", text, text_type);
                }
            }
            Self::DropDetails { message } => {
                messages.get_mut(message as usize).into_iter().for_each(drop_details)
            }
            Self::DropPart { message, part } => {
                if let Some(Value::Array(parts)) =
                    messages.get_mut(message as usize).and_then(|it| it.get_mut("content"))
                {
                    parts.remove(part as usize);
                }
            }
            Self::DropMessage { message } => drop(messages.remove(message as usize)),
            Self::AddSystem { message, text } => {
                messages.insert(message as usize, json!({ "role": "system", "content": text }));
            }
        }
    }
}

fn drop_details(value: &mut Value) {
    let Value::Object(fields) = value else { return };
    fields.shift_remove("reasoning_details");
    for (name, inner) in fields {
        match (name.as_str(), inner) {
            ("content", Value::Array(parts)) => parts.iter_mut().for_each(drop_details),
            ("providerOptions" | "openrouter", inner) => drop_details(inner),
            _ => {}
        }
    }
}

/// Adds to the text of a field that holds parts, a string or nothing.
pub(super) fn join_text(fields: &mut Map<String, Value>, field: &str, text: String, text_type: &str) {
    let own = match fields.entry(field).or_insert(Value::Null) {
        Value::Array(parts) => {
            parts.iter_mut().rfind(|part| is_text(part)).and_then(|part| part.get_mut("text"))
        }
        own => Some(own),
    };
    match own {
        Some(Value::String(own)) if !own.is_empty() => own.extend([GAP, &text]),
        Some(own) => *own = text.into(),
        None => append_part(fields, field, text, text_type),
    }
}

/// Adds a text part to a field that holds parts, a string or nothing.
pub(super) fn append_part(fields: &mut Map<String, Value>, field: &str, text: String, text_type: &str) {
    let part = |text: String| json!({ "type": text_type, "text": text });
    let mut parts = match fields.get_mut(field).map(Value::take) {
        Some(Value::Array(parts)) => parts,
        Some(Value::String(own)) if !own.is_empty() => vec![part(own)],
        _ => Vec::new(),
    };
    parts.push(part(text));
    fields.insert(field.to_owned(), Value::Array(parts));
}
