//! What a word is, or does in its sentence, as bits that combine.

pub(super) type Flags = u32;

/// Too common to search for.
pub(super) const STOP: Flags = 1;
/// Searched for, but says little about the topic: "make", "good".
pub(super) const VAGUE: Flags = 1 << 1;
/// A greeting, thanks or an acknowledgement.
pub(super) const COURTESY: Flags = 1 << 2;
/// "I", "we".
pub(super) const SELF: Flags = 1 << 3;
/// "my", "our".
pub(super) const OWN: Flags = 1 << 4;
/// Leans on what was said before: "it", "she", "instead".
pub(super) const REFERS_BACK: Flags = 1 << 5;
/// Opens a message that goes on from the one before: "and", "but".
pub(super) const CONTINUES: Flags = 1 << 6;
/// Sets the present against the past: "now", "instead".
pub(super) const CONTRAST: Flags = 1 << 7;
/// Places something in time.
pub(super) const TIME: Flags = 1 << 8;
/// A time within a day of now.
pub(super) const IMMINENT: Flags = 1 << 9;
/// Asks for a time.
pub(super) const WHEN: Flags = 1 << 10;
/// Asks for something that has a name: "where", "which".
pub(super) const WHICH: Flags = 1 << 11;
/// A month, whose number is the word's value.
pub(super) const MONTH: Flags = 1 << 12;
/// A day of the week, whose value counts from 1 for Monday.
pub(super) const WEEKDAY: Flags = 1 << 13;
/// A number, which is the word's value.
pub(super) const NUMBER: Flags = 1 << 14;
/// "you", "your".
pub(super) const LISTENER: Flags = 1 << 15;
/// "what", "how", "why".
pub(super) const WHAT: Flags = 1 << 16;
/// "not", "don't".
pub(super) const NEGATION: Flags = 1 << 17;
/// Starts with a capital letter.
pub(super) const CAPITAL: Flags = 1 << 18;
/// Has a capital in the middle of a sentence.
pub(super) const NAME: Flags = 1 << 19;
/// An identifier, a path or an error code.
pub(super) const CODE: Flags = 1 << 20;
/// A few characters of a script without spaces, which may be only part of a word.
pub(super) const FRAGMENT: Flags = 1 << 21;
/// The first word of its sentence.
pub(super) const OPENS: Flags = 1 << 22;
/// In a sentence that ends with a question mark.
pub(super) const ASKED: Flags = 1 << 23;

/// Any sign of a question, since people often leave out the mark.
pub(super) const QUESTION: Flags = ASKED | WHAT | WHEN | WHICH;

// A memory has the flags of all its words, and these of its own.

/// It has not been removed.
pub(super) const LIVE: Flags = 1 << 24;
/// It came from a conversation.
pub(super) const IN_SESSION: Flags = 1 << 25;
/// It is a turn of talk, which leans on its neighbours, and not a fact that stands alone.
pub(super) const TALK: Flags = 1 << 26;
/// It corrects what was said just before it.
pub(super) const CORRECTS: Flags = 1 << 27;
/// The word table gave it a meaning.
pub(super) const SKETCHED: Flags = 1 << 28;

// These matter only in a message, and are not stored.

/// "me", which may only be who is to be told.
pub(super) const ME: Flags = 1 << 29;
/// A common word that is a sign of English.
pub(super) const ENGLISH: Flags = 1 << 30;

/// `factor` if it `applies`, and otherwise 1.
pub(super) fn when(applies: bool, factor: f32) -> f32 {
    if applies { factor } else { 1.0 }
}
