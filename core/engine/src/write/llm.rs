//! The prompt for the host's `llm`, and the reading of its reply.

use carryover_model::api::{ExtractInput, Fact, LlmInput, MemoryKind, Message};
use carryover_model::{Error, Result, json};
use carryover_text::time::DAY;
use carryover_text::{Timestamp, head};
use serde::Deserialize;
use serde_json::{Value, json};

use super::extract::Extracted;

const SYSTEM: &str = include_str!("llm.txt");
/// An answer is only context, and most of a conversation's size.
const ANSWER_BYTES: usize = 1500;
/// A reply that withdraws more has misunderstood, or been misled.
const MOST_WITHDRAWALS: usize = 10;

#[derive(Deserialize)]
struct Reply {
    changes: Vec<Change>,
}

#[derive(Deserialize)]
struct Change {
    action: String,
    /// Small models write a number as a string too.
    #[serde(default)]
    id: Value,
    text: Option<String>,
    kind: Option<MemoryKind>,
    about: Option<String>,
    expires: Option<Timestamp>,
}

/// Memories go by their place in the list, so that the model can name no other.
pub(super) fn prompt(input: &ExtractInput) -> LlmInput {
    let describe = |message: &Message| {
        let text = if message.is_user() { &message.content } else { head(&message.content, ANSWER_BYTES) };
        json!({ "from": message.role, "name": message.subject, "text": text })
    };
    let notes = (1..).zip(&input.existing).map(|(id, it): (u32, _)| {
        let date = it.at.shifted(it.utc_offset.unwrap_or(0)).label();
        json!({ "id": id, "date": date, "kind": it.kind, "about": it.subject, "text": it.text })
    });
    let mut prompt = json!({
        "today": today(input).date(),
        "notes": notes.collect::<Value>(),
        "earlier": input.earlier.iter().map(describe).collect::<Value>(),
        "new": input.messages.iter().map(describe).collect::<Value>(),
    });
    let lists =
        prompt.as_object_mut().into_iter().flat_map(|it| it.values_mut()).filter_map(Value::as_array_mut);
    lists
        .flatten()
        .filter_map(Value::as_object_mut)
        .for_each(|item| item.retain(|_, value| !value.is_null()));
    LlmInput { system: SYSTEM.to_owned(), prompt: prompt.to_string() }
}

fn today(input: &ExtractInput) -> Timestamp {
    let at = input.messages.iter().rev().find_map(|message| message.at).unwrap_or_default();
    at.instant.shifted(at.offset_minutes.unwrap_or(0))
}

/// One bad change spoils the reply, since it shows that the model has not understood.
pub(super) fn read(reply: &str, input: &ExtractInput) -> Result<Extracted> {
    // Models wrap their JSON in fences and prose, and may think aloud before it.
    let reply = reply.rsplit("</think>").next().unwrap_or(reply);
    let object = reply.find('{').zip(reply.rfind('}')).and_then(|(start, end)| reply.get(start..=end));
    let Reply { changes } = json::parse(object.ok_or_else(|| Error::invalid("It holds no JSON object."))?)?;

    let mut extracted = Extracted::default();
    for Change { action, id, text, kind, about, expires } in changes {
        let place = id.as_u64().or_else(|| id.as_str()?.parse().ok()).and_then(|id| id.checked_sub(1));
        let note = place.and_then(|place| input.existing.get(usize::try_from(place).ok()?));
        let id = note.map(|it| it.id.clone()).ok_or_else(|| Error::invalid("An `id` is that of no note."));
        if expires.is_some_and(|last_day| last_day.day() < today(input).day()) {
            return Err(Error::invalid("An `expires` is in the past."));
        }
        // The last day counts whole, in every time zone.
        let expires_at = expires.map(|last_day| Timestamp((last_day.day() + 2) * DAY));
        let fact =
            Fact { text: text.unwrap_or_default(), kind, subject: about, expires_at, ..Fact::default() };
        match action.as_str() {
            "add" => extracted.facts.push(fact),
            "revise" => extracted.facts.push(Fact { supersedes: Some(id?), ..fact }),
            "withdraw" => extracted.withdrawn.push(id?),
            _ => return Err(Error::invalid("An `action` is none of add, revise and withdraw.")),
        }
    }
    if extracted.withdrawn.len() > MOST_WITHDRAWALS {
        return Err(Error::invalid("It withdraws too many notes at once."));
    }
    Ok(extracted)
}
