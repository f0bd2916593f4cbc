//! Applies the client's own rules to what leaves for the server, and masks what comes back.

use carryover_engine::hooks::{mask_all, mask_memories};
use carryover_engine::runtime::Op;
use carryover_model::api::{MemoryRecord, Message, Metadata, Scope};
use carryover_model::{Error, Result, json, limits};
use carryover_text::secrets;
use serde_json::{Map, Value, json};

use super::messages::{self, Outgoing};

/// Besides ids and dates, the fields that hold no free text. Any other is masked, be it known here or not.
const NOT_TEXT: &str = "scope sharedScopes sharedFrom id alsoTaughtBy idempotencyKey cursor at timeZone kind role \
                        origin format from archive retrievalProfile replacedBy";
/// The app's own labels, whose keys say nothing of their values.
const LABELS: [&str; 2] = ["metadata", "where"];

/// Makes a request fit to send, and gives the places of the messages that the veto has touched.
pub async fn screen_request(op: &Op, scope: Option<&Scope>, body: &mut Value) -> Result<Vec<u32>> {
    if let Some(data) = body.get_mut("data")
        && let Value::String(text) = data
        && let Ok(document) = json::parse(text.trim_start_matches('\u{feff}'))
    {
        *data = document;
    }
    let given = body.get_mut("messages").map(Value::take);
    let (mut texts, mut labels) = (Vec::new(), Vec::new());
    gather(body, &mut texts, &mut labels);
    mask_all(op, texts).await?;
    mask_labels(op, labels).await?;

    let Some((scope, given)) = scope.zip(given) else { return Ok(Vec::new()) };
    let mut given: Vec<Message> = json::from_value(&given)?;
    limits::each("messages", &mut given, |message| {
        message.subject = message.subject.take().or(message.name.take());
        match message.parts.take() {
            Some(_) if message.content.is_empty() => {
                Err(Error::invalid("A message has `parts` and no `content`."))
            }
            _ => Ok(()),
        }
    })?;
    let mut all: Vec<Outgoing> = given.into_iter().map(Outgoing::from).collect();
    messages::find_private(&mut all);
    messages::screen(op, scope, &mut all).await?;
    if let Some(messages) = body.get_mut("messages") {
        *messages = Value::Array(all.iter().map(|it| json!(it.message)).collect());
    }
    Ok((0..).zip(all).filter(|(_, it)| it.is_vetoed).map(|(index, _)| index).collect())
}

/// Masks them as the embedded engine does, so that a filter meets what was stored.
async fn mask_labels(op: &Op, labels: Vec<&mut Map<String, Value>>) -> Result<()> {
    let holder =
        |it: &&mut _| MemoryRecord { metadata: Some(Metadata(Clone::clone(*it))), ..MemoryRecord::default() };
    let mut holders: Vec<MemoryRecord> = labels.iter().map(holder).collect();
    mask_memories(op, holders.iter_mut().collect()).await?;
    for (labels, holder) in labels.into_iter().zip(holders) {
        *labels = holder.metadata.unwrap_or_default().0;
    }
    Ok(())
}

/// Masks an answer's secrets, and tells of the vetoes, which the server knows nothing of.
pub fn screen_reply(answer: &mut Value, vetoed: &[u32]) {
    let mut texts = Vec::new();
    gather(answer, &mut texts, &mut Vec::new());
    for text in texts {
        *text = secrets::mask(text).into_owned();
    }
    if let Some(Value::Array(skipped)) = answer.get_mut("skipped") {
        skipped.retain(|skip| !vetoed.iter().any(|&index| skip["index"].as_u64() == Some(index.into())));
        for index in vetoed {
            skipped.push(json!({ "index": index, "reason": "vetoed" }));
        }
    }
}

fn gather<'a>(
    value: &'a mut Value,
    texts: &mut Vec<&'a mut String>,
    labels: &mut Vec<&'a mut Map<String, Value>>,
) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Array(items) => items.iter_mut().for_each(|item| gather(item, texts, labels)),
        Value::Object(fields) => {
            for (name, field) in fields.iter_mut() {
                let is_flat =
                    |it: &Map<String, Value>| !it.values().any(|it| it.is_object() || it.is_array());
                let is_id_or_date = name.ends_with("Id") || name.ends_with("Ids") || name.ends_with("At");
                if LABELS.contains(&name.as_str()) && field.as_object().is_some_and(is_flat) {
                    labels.extend(field.as_object_mut());
                } else if !is_id_or_date && !NOT_TEXT.split(' ').any(|other| other == name) {
                    gather(field, texts, labels);
                }
            }
        }
        _ => {}
    }
}
