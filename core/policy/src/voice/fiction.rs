//! Follows role-play, stories and suppositions, in which "I" is made up.

use carryover_classify::{Act, Class};

use super::{CERTAIN, Frame, Voice};
use crate::Skip;
use crate::sentence::{Message, Phrase, Sentence};

/// A wrong guess at fiction costs the rest of the conversation, so it takes more certainty than its end.
const FICTION: f32 = 0.65;
/// Talk of a story costs at most a message that reads like one, so it takes less.
const STORY: f32 = 0.33;
/// For how many messages a part of it is expected.
const STORY_MESSAGES: u8 = 2;
/// For a sentence that is left out by itself, with no effect on any other.
const MADE_UP: f32 = 0.7;
/// The same in a longer message.
const MADE_UP_AMONG_MANY: f32 = 0.9;
const REALITY: f32 = 0.3;
const SUPPOSITION: f32 = 0.6;

impl Frame {
    /// After a long pause, a role-play goes on only with words that read like a part of it.
    pub fn pause(&mut self) {
        if *self == Self::Fiction {
            *self = Self::Story(STORY_MESSAGES);
        }
    }
}

pub fn follow_fiction(message: &Message, frame: &mut Frame, voices: &mut [Voice]) {
    let mut supposing = false;
    let made_up = if message.has_many_sentences() { MADE_UP_AMONG_MANY } else { MADE_UP };
    let spread = message.act(Act::Fiction);
    for (voice, sentence) in voices.iter_mut().zip(&message.sentences) {
        let (fiction, reality) = (sentence.act(Act::Fiction), sentence.act(Act::Reality));
        let whole = &sentence.whole;
        let fiction =
            if whole.has(&[Class::Play]) && whole.has(&[Class::You]) { fiction.max(spread) } else { fiction };
        // "My game was put off" tells of a game, and starts none.
        let casts = whole.has(&[Class::Play]) && !whole.opens_with(&[Class::My])
            || whole.has(&[Class::You]) && whole.has(&[Class::Be]) && whole.is_first_person();
        let is_draft_or_game = whole.has(&[Class::Play]) && whole.act(Act::Draft) + fiction >= 0.9;
        let is_likely = fiction >= FICTION || fiction >= FICTION / 2.0 && is_draft_or_game;
        // "Let's write a song" gives the user no part, and is left to `follow_story`.
        let is_certain = fiction >= CERTAIN && whole.worth() < 0.1 && !whole.has(&[Class::Make]);
        let opens = casts && is_likely || is_certain;
        if *frame == Frame::Fiction && reality >= REALITY && reality > fiction {
            // An aside in brackets leaves the game running.
            let is_aside = message.cut(&sentence.whole.span).starts_with(['(', '[']);
            *frame = if is_aside { Frame::Fiction } else { Frame::Real };
            continue;
        } else if opens && *voice == Voice::Own {
            *frame = Frame::Fiction;
        }
        let opens_with_if = whole.words.iter().take(8).any(|word| word.class == Some(Class::If));
        let needed = if opens_with_if { SUPPOSITION } else { 0.85 };
        let supposes = whole.act(Act::Suppose) >= needed && whole.worth() < 0.9;
        let is_made_up = *voice == Voice::Own && unreality(whole) >= made_up && whole.worth() < 0.2;
        if *frame == Frame::Fiction || message.has_action || supposes || is_made_up {
            *voice = Voice::Other(Skip::Fiction);
        } else if *voice == Voice::Own && (supposing || fiction >= FICTION / 2.0) {
            *voice = Voice::Doubtful;
        }
        supposing |= supposes;
    }
}

/// Talk of a story is too little to silence a conversation. It takes a message that also reads like a part of one.
pub fn follow_story(message: &Message, before: Frame, frame: &mut Frame, voices: &mut [Voice]) {
    let proposes = |sentence: &Sentence| sentence.whole.act(Act::Fiction) >= STORY;
    let recites = matches!(before, Frame::Story(_)) && is_recital(message);
    if recites {
        voices.fill(Voice::Other(Skip::Fiction));
    }
    if (recites || message.sentences.iter().any(proposes))
        && !matches!(frame, Frame::Fiction | Frame::Announced)
    {
        *frame = Frame::Story(STORY_MESSAGES);
    }
}

/// People seldom tell of themselves without asking for something, where a character does nothing else.
fn is_recital(message: &Message) -> bool {
    let is_plain = |sentence: &Sentence| {
        !sentence.clauses.iter().any(|clause| message.asks(clause))
            && sentence.act(Act::Reality) + sentence.act(Act::Forget) < REALITY
    };
    message.sentences.first().is_some_and(|first| first.whole.opens_with(&[Class::I, Class::My, Class::Me]))
        && message.sentences.iter().all(is_plain)
}

/// The chance that a phrase is not said in earnest, whichever way.
fn unreality(phrase: &Phrase) -> f32 {
    phrase.act(Act::Fiction) + phrase.act(Act::Draft) + phrase.act(Act::Suppose)
}
