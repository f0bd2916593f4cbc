//! Masks text before it reaches a store, a backend or another hook.

use carryover_model::api::{Capability, MemoryRecord, Metadata};
use carryover_model::{Error, ErrorCode, Result};
use carryover_text::secrets;

use crate::runtime::{Op, ask};

/// Masks each text in place: the built-in rules, then the host's. If the host's fail, the text must not be used.
pub async fn mask_all(op: &Op, mut texts: Vec<&mut String>) -> Result<()> {
    mask_secrets(&mut texts);
    mask_by_host(op, texts).await
}

fn mask_secrets(texts: &mut [&mut String]) {
    for text in texts {
        **text = secrets::mask(text).into_owned();
    }
}

async fn mask_by_host(op: &Op, mut texts: Vec<&mut String>) -> Result<()> {
    texts.retain(|text| !text.is_empty());
    if op.has(Capability::Mask) && !texts.is_empty() {
        let masked = ask!(op, Mask(texts.iter().map(|text| String::clone(text)).collect())).await?;
        if masked.len() != texts.len() {
            return Err(Error::new(ErrorCode::HookFailed, "`policy.mask` did not give one text for each."));
        }
        for (text, masked) in texts.into_iter().zip(masked) {
            *text = masked;
        }
    }
    Ok(())
}

/// Masks everything that a person may have written in these memories.
pub async fn mask_memories(op: &Op, memories: Vec<&mut MemoryRecord>) -> Result<()> {
    let (mut texts, mut labels) = (Vec::new(), Vec::new());
    for MemoryRecord { text, subject, history, metadata, .. } in memories {
        texts.push(text);
        texts.extend(subject);
        for revision in history.iter_mut().flatten() {
            texts.push(&mut revision.reason);
            texts.extend(revision.evidence.iter_mut().chain(&mut revision.previous_text));
        }
        if let Some(metadata) = metadata {
            mask_metadata(metadata);
            labels.extend(metadata.strings_mut());
        }
    }
    mask_secrets(&mut texts);
    texts.append(&mut labels);
    mask_by_host(op, texts).await
}

/// A value may be known for a secret only by its key, and a number may be one too.
fn mask_metadata(metadata: &mut Metadata) {
    for (key, mut value) in std::mem::take(&mut metadata.0) {
        let plain = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let (label, alone) = (secrets::mask(&key), secrets::mask_value(&key, &plain));
        // With the value masked by itself first, any change to this line is the label's doing.
        let line = format!("{label}: {}", secrets::mask(&plain));
        let is_labelled = secrets::mask(&line) != line;
        if (is_labelled || (value.is_number() && alone != plain)) && !value.is_boolean() && !value.is_null() {
            value = secrets::MASK.into();
        } else if value.is_string() {
            value = alone.into();
        }
        metadata.0.insert(label.into_owned(), value);
    }
}
