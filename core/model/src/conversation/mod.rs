//! Reads a conversation in the shapes of the AI SDK, OpenAI and Anthropic, and edits it.
//!
//! The shapes differ in names and agree in structure, so one lenient reader serves them all.

mod ai_sdk;
mod answer;
mod edit;
mod parts;
#[cfg(test)]
mod tests;
mod vendor;
mod vendor_reply;

pub use ai_sdk::AiSdkCall;
pub use answer::{Answer, Ending, RawAnswer};
use carryover_policy::PART_BREAK;
use carryover_text::Digest;
pub use edit::{Edit, GAP, Gap, Injection, Position};
use macro_rules_attribute::apply;
use parts::{
    field, has_signed_details, id_mark, is_compaction, is_signed_thinking, is_text, items, marks_of,
    parts_of, text_in_parts, text_mark, text_of,
};
use serde_json::Value;

use crate::frame::{holds_block, without_blocks};
use crate::{Data, Error, Result, limits};

pub(crate) use parts::read_text;
pub use vendor::{REFUSALS, VENDOR_PATHS, VendorBody};
pub use vendor_reply::STREAM_ENDS;

/// The only fields of a message that are read. A host may leave out the others, and with them any attachment.
pub const FIELDS: &[&str] = &[
    "amazonBedrock",
    "anthropic",
    "at",
    "azure",
    "bedrock",
    "call_id",
    "content",
    "conversation",
    "delta",
    "finishReason",
    "format",
    "id",
    "openai",
    "openrouter",
    "previousMessageId",
    "previousResponseId",
    "providerExecuted",
    "providerMetadata",
    "providerOptions",
    "reasoning_details",
    "redactedContent",
    "redactedData",
    "role",
    "signature",
    "text",
    "thread",
    "toolCallId",
    "tool_calls",
    "type",
    "unified",
];

/// These are read too, on a message with one of the [`SPEAKING_ROLES`]. Elsewhere they name a tool or a mail.
pub const SPEAKER_FIELDS: [&str; 2] = ["subject", "name"];
pub const SPEAKING_ROLES: [&str; 2] = ["user", "assistant"];

/// A conversation, whatever its shape.
#[apply(Data!)]
#[derive(Default)]
pub struct Conversation {
    pub exchanges: Vec<Exchange>,
    /// Marks the reply under which the provider holds the earlier messages.
    pub held_by: Option<Digest>,
    /// What the assistant said before the user's first message.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub greeting: String,
    /// How many of the first exchanges the vendor has replaced with a summary, so that the model no longer sees them.
    #[serde(default)]
    pub compacted: u32,
    /// The system prompt, which never leaves the process.
    #[serde(skip)]
    pub instructions: String,
}

/// A real user message, and all that follows it up to the next.
#[apply(Data!)]
#[derive(Default)]
pub struct Exchange {
    /// The user's text, without any block of ours. [`PART_BREAK`] stands between its parts.
    pub said: String,
    /// The part of that which is the user's own, once it has been told from the rest.
    #[serde(skip)]
    pub own_words: Option<String>,
    /// The part of those words which a vendor may be sent.
    #[serde(skip)]
    pub plain_words: String,
    /// Who said it, if the message tells.
    pub speaker: Option<String>,
    /// The assistant's text.
    pub answer: String,
    /// Fingerprints of the reply: its text, its ids and its signatures.
    pub marks: Vec<Digest>,
    /// How many assistant messages it has.
    pub steps: u32,
    pub has_tool_results: bool,
    pub has_signed_thinking: bool,
    /// Whether the caller's own message holds a block already.
    pub has_block: bool,
    /// Whether the user's message goes out as one string.
    #[serde(default)]
    pub is_plain: bool,
    /// Whether the user's message has neither text nor an attachment.
    pub is_blank: bool,
}

impl Exchange {
    fn words(&self) -> &str {
        self.own_words.as_deref().unwrap_or(&self.said)
    }

    /// Whether the model has replied to it in any way.
    pub fn is_answered(&self) -> bool {
        self.steps > 0 || self.has_tool_results
    }
}

/// Where a conversation's pieces are among the caller's messages.
#[derive(Default)]
pub struct Layout {
    /// How many system messages come first.
    leading_system: u32,
    /// Whether a block goes into the last of them. Some chat templates take only one.
    joins_system: bool,
    /// Whether its content is a string.
    is_system_plain: bool,
    openings: Vec<Opening>,
    thoughts: Vec<Thought>,
}

/// The message that opens an exchange.
struct Opening {
    message: u32,
    has_block: bool,
}

/// The signed thinking in one message.
struct Thought {
    position: Position,
    message: u32,
    parts: Vec<u32>,
    is_whole_message: bool,
    /// Whether it has some in OpenRouter's `reasoning_details`.
    has_details: bool,
}

impl Conversation {
    /// Refuses a user interface's messages, which would all read as empty.
    pub fn check(messages: &[Value]) -> Result<()> {
        limits::each("messages", messages, |message| match message.get("parts") {
            Some(_) if message["content"].is_null() => {
                Err(Error::invalid("A message has `parts` and no `content`."))
            }
            _ => Ok(()),
        })
    }

    /// Reads a list of messages or Responses items. What it does not know, it passes over.
    pub fn read(messages: &[Value], held_by: Option<&str>) -> (Self, Layout) {
        let mut conversation = Self { held_by: held_by.map(id_mark), ..Self::default() };
        let mut layout = Layout { joins_system: true, ..Layout::default() };
        for (index, message) in (0..).zip(messages) {
            let parts = parts_of(message);
            let is_result = |part: &Value| field(part, "type") == "tool_result";
            match field(message, "role") {
                "system" | "developer" => {
                    conversation.instructions += &text_of(&message["content"]);
                    if layout.leading_system == index {
                        layout.leading_system += 1;
                        layout.is_system_plain = message["content"].is_string();
                    }
                }
                "user" if parts.is_empty() || !parts.iter().all(is_result) => {
                    let text = text_in_parts(&message["content"]);
                    let speaker = SPEAKER_FIELDS.map(|name| field(message, name));
                    let speaker = speaker.into_iter().find(|it| !it.is_empty()).map(str::to_owned);
                    let (said, has_block) = (without_blocks(&text).into_owned(), holds_block(&text));
                    let is_blank = text.trim().is_empty() && parts.iter().all(is_text);
                    conversation.exchanges.push(Exchange {
                        said,
                        speaker,
                        has_block,
                        is_plain: message["content"].is_string(),
                        is_blank,
                        ..Exchange::default()
                    });
                    layout.openings.push(Opening { message: index, has_block });
                }
                _ => conversation.read_reply(index, message, &mut layout),
            }
        }
        (conversation, layout)
    }

    fn read_reply(&mut self, index: u32, message: &Value, layout: &mut Layout) {
        let position = self.end();
        let (role, parts) = (field(message, "role"), parts_of(message));
        if is_compaction(message) || parts.iter().any(is_compaction) {
            self.compacted = self.exchanges.len() as u32;
        }
        let Some(exchange) = self.exchanges.last_mut() else {
            if role == "assistant" {
                self.greeting += &text_of(&message["content"]);
            }
            return;
        };
        if matches!(role, "user" | "tool" | "function") || field(message, "type").ends_with("_output") {
            exchange.has_tool_results = true;
            return;
        }
        let tool_calls = items(&message["tool_calls"]);
        exchange.marks.extend([message].into_iter().chain(parts).chain(tool_calls).flat_map(marks_of));
        if role != "assistant" {
            return;
        }
        let text = text_of(&message["content"]);
        exchange.marks.extend(text_mark(&text));
        exchange.answer += &text;
        exchange.steps += 1;

        let signed: Vec<u32> =
            (0..).zip(parts).filter(|(_, it)| is_signed_thinking(it)).map(|(at, _)| at).collect();
        let has_details = has_signed_details(message) || parts.iter().any(has_signed_details);
        if has_details || !signed.is_empty() {
            exchange.has_signed_thinking = true;
            let is_whole_message = !parts.is_empty() && signed.len() == parts.len();
            layout.thoughts.push(Thought {
                position,
                message: index,
                parts: signed,
                is_whole_message,
                has_details,
            });
        }
    }

    /// For messages that another wrapper has edited, whose blocks must not keep ours out.
    pub fn overlook_blocks(&mut self, layout: &mut Layout) {
        self.exchanges.iter_mut().for_each(|exchange| exchange.has_block = false);
        layout.openings.iter_mut().for_each(|opening| opening.has_block = false);
    }

    /// The position of the reply that comes next.
    pub fn end(&self) -> Position {
        let step = self.exchanges.last().map_or(0, |exchange| exchange.steps);
        Position { exchange: self.exchanges.len().saturating_sub(1) as u32, step }
    }

    /// For each exchange, a digest of the conversation up to its user message.
    /// The system prompt is left out, since many apps put the time in it.
    pub fn prefixes(&self, session: Option<&str>) -> Vec<Digest> {
        let held_by = self.held_by.map(|mark| mark.to_string()).unwrap_or_default();
        let (mut prefix, mut answer) = (Digest::of(&[session.unwrap_or(""), &held_by]), "");
        let chain = self.exchanges.iter().map(|exchange| {
            prefix = Digest::of(&[&prefix.to_string(), answer, &exchange.said.replace(PART_BREAK, "\n")]);
            answer = &exchange.answer;
            prefix
        });
        chain.collect()
    }

    /// The user's own words in the latest message, and the few messages before it, newest first.
    pub fn recent(&self) -> (&str, Vec<&str>) {
        let Some((latest, earlier)) = self.exchanges.split_last() else { return ("", Vec::new()) };
        let texts = earlier.iter().rev().flat_map(|exchange| [exchange.answer.as_str(), exchange.words()]);
        (latest.words(), texts.filter(|text| !text.is_empty()).take(4).collect())
    }
}
