//! What a message's parts mean, across vendors.

use std::borrow::Cow;

use carryover_policy::PART_BREAK;
use carryover_text::Digest;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

/// A string field, or `""`.
pub(super) fn field<'a>(value: &'a Value, name: &str) -> &'a str {
    value.get(name).and_then(Value::as_str).unwrap_or("")
}

pub(super) fn parts_of(message: &Value) -> &[Value] {
    items(&message["content"])
}

/// A list's items, or none for anything else.
pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn is_text(part: &Value) -> bool {
    matches!(field(part, "type"), "text" | "input_text" | "output_text")
}

/// The text of a message's content, with a line between parts.
pub(super) fn text_of(content: &Value) -> Cow<'_, str> {
    joined(content, "\n")
}

/// The same, with breaks by which the write policy can tell an attachment from the words beside it.
pub(super) fn text_in_parts(content: &Value) -> Cow<'_, str> {
    joined(content, PART_BREAK)
}

fn joined<'a>(content: &'a Value, between: &str) -> Cow<'a, str> {
    let Value::Array(parts) = content else { return content.as_str().unwrap_or("").into() };
    let texts: Vec<&str> =
        parts.iter().filter(|part| is_text(part)).map(|part| field(part, "text")).collect();
    texts.join(between).into()
}

pub fn read_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => Ok(text),
        content @ (Value::Array(_) | Value::Null) => Ok(text_in_parts(&content).into_owned()),
        _ => Err(de::Error::custom("expected a string or a list of parts")),
    }
}

/// A part, and what the AI SDK keeps of it under these providers' names.
fn with_providers<'a>(part: &'a Value, names: &'a [&str]) -> impl Iterator<Item = &'a Value> {
    let by_provider = ["providerOptions", "providerMetadata"].into_iter().filter_map(|name| part.get(name));
    by_provider.flat_map(|providers| names.iter().filter_map(|name| providers.get(name))).chain([part])
}

fn signature(part: &Value) -> Option<&str> {
    let holders = with_providers(part, &["anthropic", "bedrock", "amazonBedrock"]);
    let mut fields =
        holders.flat_map(|it| ["signature", "redactedData", "redactedContent"].map(|name| field(it, name)));
    fields.find(|signature| !signature.is_empty())
}

/// Whether a message or a part has Claude's thinking, as OpenRouter passes it on. Other models do not bind theirs
/// to the prompt, and Gemini refuses a tool call that has lost it.
pub(super) fn has_signed_details(value: &Value) -> bool {
    let mut details = with_providers(value, &["openrouter"]).flat_map(|it| items(&it["reasoning_details"]));
    details.any(|detail| {
        let is_claude = detail["format"].as_str().is_none_or(|format| format.starts_with("anthropic"));
        is_claude
            && (!field(detail, "signature").is_empty() || field(detail, "type") == "reasoning.encrypted")
    })
}

/// Whether this is a summary that replaces all that came before it. One with no content has failed.
pub(super) fn is_compaction(part: &Value) -> bool {
    with_providers(part, &["anthropic"]).any(|it| field(it, "type") == "compaction")
        && !part.get("content").is_some_and(Value::is_null)
}

pub(super) fn is_signed_thinking(part: &Value) -> bool {
    match field(part, "type") {
        "thinking" | "redacted_thinking" => true,
        "reasoning" => signature(part).is_some(),
        _ => false,
    }
}

/// The ids and the signature of a message, a part or a tool call.
pub(super) fn marks_of(value: &Value) -> Vec<Digest> {
    let ids = ["id", "call_id", "toolCallId"].map(|name| field(value, name));
    ids.into_iter().filter(|id| !id.is_empty()).chain(signature(value)).map(id_mark).collect()
}

pub fn id_mark(id: &str) -> Digest {
    Digest::of(&["id", id])
}

/// White space is ignored, since SDKs and apps join and trim a reply's parts in different ways.
pub fn text_mark(text: &str) -> Option<Digest> {
    let squeezed: String = text.split_ascii_whitespace().collect();
    (!squeezed.is_empty()).then(|| Digest::of(&["text", &squeezed]))
}
