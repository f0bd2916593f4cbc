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
/// Asks about the past: "did", "remember".
pub(super) const RECALLS: Flags = 1 << 6;
/// Asks for a suggestion.
pub(super) const ADVICE: Flags = 1 << 7;
/// States a taste or a constraint.
pub(super) const PREFERENCE: Flags = 1 << 8;
/// Says that something is no longer as it was.
pub(super) const CHANGE: Flags = 1 << 9;
/// Places something in time.
pub(super) const TIME: Flags = 1 << 10;
/// Asks for a time.
pub(super) const WHEN: Flags = 1 << 11;
/// Asks for something that has a name: "where", "which".
pub(super) const WHICH: Flags = 1 << 12;
/// A month, whose number is the word's value.
pub(super) const MONTH: Flags = 1 << 13;
/// A day of the week, whose value counts from 1 for Monday.
pub(super) const WEEKDAY: Flags = 1 << 14;
/// A number, which is the word's value.
pub(super) const NUMBER: Flags = 1 << 15;
/// Names its whole topic: "pet", as against "dog".
pub(super) const GENERAL: Flags = 1 << 16;
/// Says where someone works.
pub(super) const WORKS: Flags = 1 << 17;
/// Says where someone lives.
pub(super) const LIVES: Flags = 1 << 18;
/// Leads to a place: "in", "to".
pub(super) const TO_PLACE: Flags = 1 << 19;
/// Leads to an employer or a role: "at", "as".
pub(super) const TO_WORK: Flags = 1 << 20;
/// "is", "are".
pub(super) const COPULA: Flags = 1 << 21;
/// "you", "your".
pub(super) const LISTENER: Flags = 1 << 22;
/// "what", "how", "why".
pub(super) const WHAT: Flags = 1 << 23;
/// "not", "don't".
pub(super) const NEGATION: Flags = 1 << 24;
/// Starts with a capital letter.
pub(super) const CAPITAL: Flags = 1 << 25;
/// Has a capital in the middle of a sentence.
pub(super) const NAME: Flags = 1 << 26;
/// An identifier, a path or an error code.
pub(super) const CODE: Flags = 1 << 27;
/// A few characters of a script without spaces, which may be only part of a word.
pub(super) const FRAGMENT: Flags = 1 << 28;
/// The first word of its sentence.
pub(super) const OPENS: Flags = 1 << 29;
/// In a sentence that ends with a question mark.
pub(super) const ASKED: Flags = 1 << 30;

/// Any sign of a question, since people often leave out the mark.
pub(super) const QUESTION: Flags = ASKED | WHAT | WHEN | WHICH;

/// `factor` if it `applies`, and otherwise 1.
pub(super) fn when(applies: bool, factor: f32) -> f32 {
    if applies { factor } else { 1.0 }
}
