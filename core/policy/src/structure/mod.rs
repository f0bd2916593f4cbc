//! Takes out of a message what its shape shows to be the app's or somebody else's.

mod code;
mod labels;
mod pastes;
mod prefixes;
mod sections;
mod tags;

use std::borrow::Cow;

use carryover_text::{head, tail};

pub use code::passages;
pub use prefixes::{actions, is_slash_command, speaker};

/// Marks the place of text that was taken out.
pub const GAP: &str = crate::PART_BREAK;

/// Only this much of each end of a message is read, which bounds the work on a huge one.
const END_BYTES: usize = 32_000;

/// What is left of a message.
pub struct OwnText {
    /// With a [`GAP`] wherever something was taken out.
    pub text: String,
    /// The last paragraph of a pasted mail, if it reads like a question about the mail. It may be either.
    pub remark: Option<String>,
}

impl OwnText {
    pub fn of(message: &str) -> Self {
        let message = message.trim_start_matches('\u{feff}').trim_end_matches([' ', '\r', '\n']);
        let text = if message.len() > 2 * END_BYTES {
            [head(message, END_BYTES), tail(message, END_BYTES)].join(" ").replace("\r\n", "\n")
        } else {
            message.replace("\r\n", "\n")
        };
        let text = tags::strip(&pastes::without_files(&text));
        pastes::strip(sections::request(&text))
    }

    /// The words, without the gaps.
    pub fn words(&self) -> String {
        let pieces = self.text.split(GAP).chain(self.remark.as_deref()).map(str::trim);
        pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

/// The message without templates, tags, quoted mail, stamps and attachments. A huge one loses its middle.
pub fn own_words(message: &str) -> Cow<'_, str> {
    let words = OwnText::of(message).words();
    if words == message { message.into() } else { words.into() }
}
