//! Applies the client's own rules to what leaves for the server, and masks what comes back.

use carryover_engine::hooks::mask_all;
use carryover_engine::runtime::Op;
use carryover_engine::write;
use carryover_model::api::{Candidate, Capability, MemoryKind, Scope};
use carryover_model::{Result, json};
use carryover_policy::Reader;
use carryover_text::secrets;
use serde_json::{Value, json};

/// Besides ids and dates, the fields that hold no free text. Any other is masked, be it known here or not.
const NOT_TEXT: &str =
    "scope id idempotencyKey at kind role origin format archive retrievalProfile replacedBy";

/// Makes a request fit to send, and gives the places of the messages that the veto has touched.
pub async fn screen_request(op: &Op, scope: Option<&Scope>, body: &mut Value) -> Result<Vec<u32>> {
    if let Some(data) = body.get_mut("data")
        && let Value::String(text) = data
        && let Ok(document) = json::parse(text.trim_start_matches('\u{feff}'))
    {
        *data = document;
    }
    for message in body.get_mut("messages").and_then(Value::as_array_mut).into_iter().flatten() {
        if !matches!(message["role"].as_str(), Some("user" | "assistant")) {
            *message = json!({ "role": message["role"], "content": "" });
        }
    }
    let mut texts = Vec::new();
    gather_texts(body, &mut texts);
    mask_all(op, texts).await?;

    let mut said = Vec::new();
    for message in body.get_mut("messages").and_then(Value::as_array_mut).into_iter().flatten() {
        let (is_user, subject) = (message["role"].as_str() == Some("user"), message["subject"].as_str());
        let subject = subject.map(str::to_owned);
        said.push(match message.get_mut("content") {
            Some(Value::String(text)) if is_user => Some((text, subject)),
            _ => None,
        });
    }
    match scope {
        Some(scope) => veto(op, scope, said).await,
        None => Ok(Vec::new()),
    }
}

/// Cuts out of each user message, given with its subject, the statements that the host vetoes.
pub async fn veto(
    op: &Op,
    scope: &Scope,
    mut messages: Vec<Option<(&mut String, Option<String>)>>,
) -> Result<Vec<u32>> {
    let (mut candidates, mut places, mut vetoed) = (Vec::new(), Vec::new(), Vec::new());
    for (place, message) in messages.iter().enumerate() {
        let Some((said, subject)) = message.as_ref().filter(|_| op.has(Capability::Veto)) else {
            continue;
        };
        for statement in Reader::default().user(said).statements.unwrap_or_default() {
            let kind = if statement.profile { MemoryKind::Profile } else { MemoryKind::Fact };
            places.push((place, statement.text.clone()));
            candidates.push(Candidate {
                scope: scope.clone(),
                text: statement.text,
                kind,
                subject: subject.clone(),
            });
        }
    }
    if candidates.is_empty() {
        return Ok(vetoed);
    }
    for ((place, text), is_vetoed) in places.into_iter().zip(write::ask_veto(op, candidates).await?) {
        if let Some(Some((said, _))) = messages.get_mut(place).filter(|_| is_vetoed) {
            // A statement that was pieced together cannot be cut out, so its whole message goes.
            **said = if said.contains(&text) { said.replace(&text, "") } else { String::new() };
            vetoed.push(place as u32);
        }
    }
    Ok(vetoed)
}

/// Masks an answer's secrets, and tells of the vetoes, which the server knows nothing of.
pub fn screen_reply(answer: &mut Value, vetoed: &[u32]) {
    let mut texts = Vec::new();
    gather_texts(answer, &mut texts);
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

fn gather_texts<'a>(value: &'a mut Value, texts: &mut Vec<&'a mut String>) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Array(items) => items.iter_mut().for_each(|item| gather_texts(item, texts)),
        Value::Object(fields) => {
            for (name, field) in fields.iter_mut() {
                let is_id_or_date = name.ends_with("Id") || name.ends_with("Ids") || name.ends_with("At");
                if !is_id_or_date && !NOT_TEXT.split(' ').any(|other| other == name) {
                    gather_texts(field, texts);
                }
            }
        }
        _ => {}
    }
}
