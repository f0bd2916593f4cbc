//! The stated limits on what a caller may send.

use crate::{Error, ErrorCode, Result};

/// Bytes in one request, as JSON.
pub const REQUEST_BYTES: usize = 64_000_000;
/// Bytes in the body of one HTTP request.
pub const BODY_BYTES: usize = 8_000_000;
/// Bytes in the body of an import over HTTP.
pub const IMPORT_BODY_BYTES: usize = 30_000_000;
/// Memories or messages in one call.
pub const BATCH: usize = 100_000;
/// Characters in one memory.
pub const TEXT_CHARS: usize = 16_000;
/// Characters in one message that is to be captured.
pub const MESSAGE_CHARS: usize = 200_000;
/// Characters in all the messages of one job, which is a single row.
pub const JOB_CHARS: usize = 200_000;
/// Messages in one job.
pub const JOB_MESSAGES: usize = 1000;
/// Characters in a reason, or in a piece of evidence.
pub const NOTE_CHARS: usize = 2000;
/// The latest revisions that a memory keeps.
pub const REVISIONS: usize = 20;
/// Characters in an id, a subject or an idempotency key.
pub const NAME_CHARS: usize = 200;
/// Keys in a memory's metadata.
pub const METADATA_KEYS: usize = 32;
/// Characters in one of those keys.
pub const METADATA_KEY_CHARS: usize = 64;
/// Characters in one of their values.
pub const METADATA_VALUE_CHARS: usize = 1000;
/// Shared scopes in one call.
pub const SHARED_SCOPES: usize = 16;
/// Memories that one recall or one page may ask for.
pub const RECALL: usize = 1000;

pub fn at_most(field: &str, size: usize, limit: usize, unit: &str) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(Error::new(ErrorCode::TooLarge, &format!("`{field}` is past the limit of {limit} {unit}.")))
}

pub fn short_enough(field: &str, text: &str, limit: usize) -> Result<()> {
    if text.len() <= limit {
        return Ok(());
    }
    at_most(field, text.chars().take(limit + 1).count(), limit, "characters")
}

/// Checks text that must say something.
pub fn text(field: &str, text: &str, limit: usize) -> Result<()> {
    short_enough(field, text, limit)?;
    if text.trim().is_empty() {
        return Err(Error::invalid(&format!("`{field}` is empty.")));
    }
    Ok(())
}

/// Checks an identifier. Every lone surrogate arrives as U+FFFD, so accepting it would merge distinct ids.
pub fn id(field: &str, id: &str) -> Result<()> {
    text(field, id, NAME_CHARS)?;
    if id.chars().any(|c| c.is_control() || c == char::REPLACEMENT_CHARACTER) {
        return Err(Error::invalid(&format!("`{field}` holds a control character or a lone surrogate.")));
    }
    Ok(())
}

pub fn optional_id(field: &str, value: Option<&str>) -> Result<()> {
    value.map_or(Ok(()), |value| id(field, value))
}

/// Checks each item of the list `field`, and names the first that is bad.
pub fn each<T>(
    field: &str,
    items: impl IntoIterator<Item = T>,
    mut check: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    items
        .into_iter()
        .enumerate()
        .try_for_each(|(index, item)| check(item).map_err(|error| error.in_item(field, index)))
}
