//! Turns a decision about a conversation into edits of the caller's messages.

use macro_rules_attribute::apply;
use serde_json::{Map, Value, json};

use super::Layout;
use crate::{Data, Wire};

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
    DropPart {
        message: u32,
        part: u32,
    },
    DropMessage {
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
            if let Some(&Some(message)) = self.openings.get(exchange as usize) {
                edits.push(Edit::AddPart { message, text });
            }
        }
        for thought in self.thoughts.iter().rev() {
            let (message, position) = (thought.message, thought.position);
            if !injection.gaps.iter().any(|gap| gap.from <= position.exchange && position < gap.until) {
                continue;
            }
            if thought.is_whole_message {
                edits.push(Edit::DropMessage { message });
            } else {
                edits.extend(thought.parts.iter().rev().map(|&part| Edit::DropPart { message, part }));
            }
        }
        edits.extend(injection.system.map(|text| Edit::AddSystem { message: self.leading_system, text }));
        edits
    }
}

impl Edit {
    /// Applies the edit to JSON messages, in which a text part has the type `text_type`.
    pub fn apply(self, messages: &mut Vec<Value>, text_type: &str) {
        match self {
            Self::AddPart { message, text } => {
                if let Some(Value::Object(fields)) = messages.get_mut(message as usize) {
                    append_text(fields, "content", text, text_type);
                }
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

/// Adds a text part to a field that holds parts, a string or nothing.
pub(super) fn append_text(fields: &mut Map<String, Value>, field: &str, text: String, text_type: &str) {
    let part = |text: String| json!({ "type": text_type, "text": text });
    let mut parts = match fields.get_mut(field).map(Value::take) {
        Some(Value::Array(parts)) => parts,
        Some(Value::String(own)) if !own.is_empty() => vec![part(own)],
        _ => Vec::new(),
    };
    parts.push(part(text));
    fields.insert(field.to_owned(), Value::Array(parts));
}
