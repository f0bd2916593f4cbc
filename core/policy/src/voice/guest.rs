//! Follows somebody else who types on the user's device: "Hi, this is Mia on my dad's phone."

use carryover_classify::Act;

use super::{Frame, Voice};
use crate::Skip;
use crate::sentence::{Message, Sentence};

const GUEST: f32 = 0.9;
const RETURN: f32 = 0.3;
/// Guests seldom say goodbye, and seldom send more.
const GUEST_MESSAGES: u8 = 3;

pub fn follow_guest(message: &Message, before: Frame, frame: &mut Frame, voices: &mut [Voice]) {
    let spoken = || message.sentences.iter().zip(voices.iter());
    // The "this is Dana" of a pasted message, or of a character, hands no device over.
    let arrives = |(sentence, voice): (&Sentence, &Voice)| {
        sentence.act(Act::Guest) >= GUEST && !matches!(voice, Voice::Other(_))
    };
    let left = match before {
        _ if spoken().take(2).any(arrives) => GUEST_MESSAGES,
        _ if message.sentences.iter().any(|sentence| sentence.act(Act::Reality) >= RETURN) => 0,
        Frame::Guest(left) => left.saturating_sub(1),
        _ => return,
    };
    if left > 0 {
        voices.fill(Voice::Other(Skip::NotOwnWords));
        *frame = Frame::Guest(left);
    } else if matches!(frame, Frame::Guest(_)) {
        *frame = Frame::Real;
    }
}
