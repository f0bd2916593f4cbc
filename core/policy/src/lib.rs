//! The built-in write policy: which of a user's words become memories.
//!
//! A [`Reader`] takes a conversation in order. From each message, `structure` removes what its shape shows to be
//! somebody else's. The rest is cut into sentences, which the sentence model reads (`sentence`). `voice` tells which
//! of them are the user speaking as themselves, `withhold` finds requests to forget or not to keep, and `statements`
//! joins what is worth keeping.

mod answer;
mod appraisal;
mod forget;
mod layout;
mod profile;
mod reader;
mod remainder;
mod sentence;
mod statements;
mod structure;
mod voice;
mod withhold;
mod wording;

pub use appraisal::{Appraisal, appraise};
pub use carryover_classify::Facet;
pub use forget::{ForgetRequest, Pick, Suspect};
pub use layout::matters;
pub use profile::{is_profile, is_profile_note};
pub use reader::{Reader, Reading, Setting};
pub use remainder::remainder;
pub use structure::own_words;

/// Stands between the text parts of one message.
pub const PART_BREAK: &str = "\n\u{c}\n";
/// The most statements that one message gives. Profile statements are the last to be left out.
pub const MAX_STATEMENTS: usize = 24;
/// The longest statement, in bytes of UTF-8. Longer text is divided.
pub const MAX_STATEMENT_BYTES: usize = 1_000;

/// Something that the user said, in their own words.
#[derive(Clone, PartialEq, Debug)]
pub struct Statement {
    /// A stretch of the message. A short answer follows its question, and a correction what it corrects.
    pub text: String,
    /// Who said it, from a label such as "Marta: ".
    pub speaker: Option<String>,
    /// It gives the speaker's own name, health, diet or a standing wish about replies.
    pub profile: bool,
    pub appraisal: Appraisal,
}

/// Why a message gave no statement.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Skip {
    /// Nothing but white space.
    Empty,
    /// Greetings, thanks and acknowledgements.
    SmallTalk,
    /// A question that states nothing.
    Question,
    /// A one-off instruction, or other talk about the task.
    Command,
    /// Pasted code, logs or prose.
    Bulk,
    /// Nothing but a masked secret.
    Secret,
    /// A draft, a forward, an attachment or the app's own prompt.
    NotOwnWords,
    /// A role-play, a story or a supposition.
    Fiction,
    /// The user asked that it is not kept.
    Private,
    /// A request to forget.
    Forget,
}

/// The statements of a message that stands alone.
pub fn select(message: &str) -> Result<Vec<Statement>, Skip> {
    Reader::default().user(message).statements
}
