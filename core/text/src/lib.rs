//! What the rest of the core needs to know about text and time. Nothing here knows of memories.

mod digest;
pub mod duplicates;
pub mod fold;
pub mod phrase;
pub mod secrets;
pub mod time;
pub mod tokens;
pub mod zone;

pub use digest::Digest;
pub use fold::fold;
pub use time::Timestamp;

/// A letter, a digit, or one of a script's own signs, such as a virama or a tone mark.
pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || (('\u{483}'..'\u{2000}').contains(&c) && unicode_ident::is_xid_continue(c))
}

/// At most the first `bytes` of `text`.
pub fn head(text: &str, bytes: usize) -> &str {
    text.split_at(text.floor_char_boundary(bytes)).0
}

/// At most the last `bytes` of `text`.
pub fn tail(text: &str, bytes: usize) -> &str {
    text.split_at(text.ceil_char_boundary(text.len().saturating_sub(bytes))).1
}
