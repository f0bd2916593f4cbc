//! What a word is, or does in its sentence, as bits that combine.

pub(super) type Traits = u32;

/// Too common to search for.
pub(super) const STOP: Traits = 1;
/// Searched for, but says little about the topic: "make", "good".
pub(super) const VAGUE: Traits = 1 << 1;
/// A greeting, thanks or an acknowledgement.
pub(super) const COURTESY: Traits = 1 << 2;
/// "I", "we".
pub(super) const SELF: Traits = 1 << 3;
/// "my", "our".
pub(super) const OWN: Traits = 1 << 4;
/// Leans on what was said before: "it", "she", "instead".
pub(super) const REFERS_BACK: Traits = 1 << 5;
/// Asks about the past: "did", "remember".
pub(super) const RECALLS: Traits = 1 << 6;
/// Asks for a suggestion.
pub(super) const ADVICE: Traits = 1 << 7;
/// States a taste or a constraint.
pub(super) const PREFERENCE: Traits = 1 << 8;
/// Says that something is no longer as it was.
pub(super) const CHANGE: Traits = 1 << 9;
/// Places something in time.
pub(super) const TIME: Traits = 1 << 10;
/// Asks for a time.
pub(super) const WHEN: Traits = 1 << 11;
/// Asks for something that has a name: "where", "which".
pub(super) const WHICH: Traits = 1 << 12;
/// A month, whose number is the word's value.
pub(super) const MONTH: Traits = 1 << 13;
/// A day of the week, whose value counts from 1 for Monday.
pub(super) const WEEKDAY: Traits = 1 << 14;
/// A number, which is the word's value.
pub(super) const NUMBER: Traits = 1 << 15;
/// Names its whole topic: "pet", as against "dog".
pub(super) const GENERAL: Traits = 1 << 16;
/// Says where someone works.
pub(super) const WORKS: Traits = 1 << 17;
/// Says where someone lives.
pub(super) const LIVES: Traits = 1 << 18;
/// Leads to a place: "in", "to".
pub(super) const TO_PLACE: Traits = 1 << 19;
/// Leads to an employer or a role: "at", "as".
pub(super) const TO_WORK: Traits = 1 << 20;
/// "is", "are".
pub(super) const COPULA: Traits = 1 << 21;
/// "you", "your".
pub(super) const LISTENER: Traits = 1 << 22;
/// "what", "how", "why".
pub(super) const WHAT: Traits = 1 << 23;
/// "not", "don't".
pub(super) const NEGATION: Traits = 1 << 24;
/// Starts with a capital letter.
pub(super) const CAPITAL: Traits = 1 << 25;
/// Has a capital in the middle of a sentence.
pub(super) const NAME: Traits = 1 << 26;
/// An identifier, a path or an error code.
pub(super) const CODE: Traits = 1 << 27;
/// A few characters of a script without spaces, which may be only part of a word.
pub(super) const FRAGMENT: Traits = 1 << 28;
/// The first word of its sentence.
pub(super) const OPENS: Traits = 1 << 29;
/// In a sentence that ends with a question mark.
pub(super) const ASKED: Traits = 1 << 30;

/// Any sign of a question, since people often leave out the mark.
pub(super) const QUESTION: Traits = ASKED | WHAT | WHEN | WHICH;

/// `factor` if it `applies`, and otherwise 1.
pub(super) fn when(applies: bool, factor: f32) -> f32 {
    if applies { factor } else { 1.0 }
}
