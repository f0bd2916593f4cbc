//! Masks text before it reaches a store, a backend or another hook.

use carryover_model::api::Capability;
use carryover_model::{Error, ErrorCode, Result};
use carryover_text::secrets;

use crate::runtime::{Op, ask};

/// Masks each text in place: the built-in rules, then the host's. If the host's fail, the text must not be used.
pub async fn mask_all(op: &Op, mut texts: Vec<&mut String>) -> Result<()> {
    texts.retain(|text| !text.is_empty());
    for text in &mut texts {
        **text = secrets::mask(text).into_owned();
    }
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
