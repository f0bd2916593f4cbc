//! Finds the part of a long text that matters, so that the rest does not drown it.

use std::borrow::Cow;

use carryover_text::{head, tail};

use super::flags::{ASKED, OWN, REFERS_BACK, SELF};
use super::sentences::{is_question, sentences};
use super::words::{flags_of, words};

/// The most that is read closely, in bytes. A message that fits is read whole.
const FOCUS_BYTES: usize = 480;
/// How much is kept of each end of a sentence that runs on.
const END_BYTES: usize = 120;

/// The sentences of `message` most likely to be the user's own request, in order, one to a line.
pub(super) fn focus(message: &str) -> String {
    let message = message.trim();
    if message.len() <= FOCUS_BYTES {
        return message.to_owned();
    }
    let mut parts = Vec::new();
    for sentence in sentences(message) {
        if sentence.len() <= 2 * END_BYTES {
            parts.push(sentence);
        } else {
            parts.extend([head(sentence, END_BYTES), tail(sentence, END_BYTES)]);
        }
    }
    // People write before or after what they paste, so a sentence's claim is its kind and then its place.
    let claims: Vec<u8> = (parts.iter().enumerate())
        .map(|(place, part)| {
            let from_edge = place.min(parts.len() - 1 - place);
            let edge = [3, 1].get(from_edge).copied().unwrap_or(0);
            let asks = is_question(part);
            let personal = (asks || edge > 0) && flags_of(&words(part)) & (SELF | OWN) != 0;
            edge + 2 * u8::from(asks) + 2 * u8::from(personal)
        })
        .collect();
    let mut chosen = vec![false; parts.len()];
    let mut room = FOCUS_BYTES;
    for claim in (2..=7).rev() {
        for ((part, _), chosen) in
            parts.iter().zip(&claims).zip(&mut chosen).rev().filter(|((_, c), _)| **c == claim)
        {
            if part.len() < room {
                room -= part.len() + 1;
                *chosen = true;
            }
        }
    }
    let mut text = String::new();
    for (part, _) in parts.iter().zip(chosen).filter(|(_, chosen)| *chosen) {
        text.push_str(if text.is_empty() { "" } else { "\n" });
        text.push_str(part);
    }
    text
}

/// The sentences of a memory that tell of the speaker, with those that refer back to them, or all if none does.
/// The meaning of several sentences on different subjects is close to none of them.
pub(super) fn gist(memory: &str) -> Cow<'_, str> {
    let (mut gist, mut subjects) = (String::new(), SELF | OWN);
    if sentences(memory).nth(1).is_some() {
        for sentence in sentences(memory) {
            let flags = flags_of(&words(sentence));
            let is_kept = flags & subjects != 0 && flags & ASKED == 0;
            subjects = SELF | OWN | if is_kept { REFERS_BACK } else { 0 };
            if is_kept {
                gist.extend([sentence, " "]);
            }
        }
    }
    if gist.is_empty() { memory.into() } else { gist.into() }
}
