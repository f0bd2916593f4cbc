//! Tells which sentences are the user speaking as themselves.

mod fiction;
mod guest;
mod handover;

use carryover_classify::{Act, Class};
use serde::{Deserialize, Serialize};

use self::fiction::{follow_fiction, follow_story};
use self::guest::follow_guest;
use self::handover::{hand_over, handover};
use crate::Skip;
use crate::layout::{QUOTED, cut};
use crate::sentence::{Message, Sentence};

/// For a sentence with none of the usual words for it.
const CERTAIN: f32 = 0.97;
/// For a sentence that adds to a draft.
const AMENDMENT: f32 = 0.4;
/// For how many messages a draft may still be added to.
const DRAFT_MESSAGES: u8 = 4;
/// A longer text that hardly says "I" is an article.
const ARTICLE_BYTES: usize = 1_000;
/// A remark after a paste is at most this long.
const REMARK_BYTES: usize = 300;

/// Whose words a sentence is.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Own,
    /// Worth keeping, but its "I" may be somebody else. It enters no profile and can ask to forget nothing.
    Doubtful,
    Other(Skip),
}

/// Whether first-person words are, for now, somebody else's.
#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Frame {
    #[default]
    Real,
    /// Until the user ends it, or stays away.
    Fiction,
    /// The next message is a text to work on.
    Announced,
    /// A text is being worked on, and this many more messages may add to it.
    Draft(u8),
    /// A story, song or game was spoken of, and one of this many more messages may be a part of it.
    Story(u8),
    /// Somebody else has the user's device, for at most this many messages from the last on.
    Guest(u8),
}

/// The voice of each sentence. It moves `frame` on to the next message.
pub fn attribute(message: &mut Message, frame: &mut Frame) -> Vec<Voice> {
    let before = *frame;
    *frame = match before {
        Frame::Announced => Frame::Draft(DRAFT_MESSAGES),
        Frame::Draft(0 | 1) | Frame::Story(0 | 1) => Frame::Real,
        Frame::Story(left) => Frame::Story(left - 1),
        Frame::Draft(left) => Frame::Draft(left - 1),
        lasting => lasting,
    };
    let handover = (before != Frame::Fiction).then(|| handover(message)).flatten();
    let plain =
        if message.is_quotation || has_several_speakers(message) { Voice::Doubtful } else { Voice::Own };
    let mut voices = vec![plain; message.sentences.len()];

    if before == Frame::Announced && handover.is_none() {
        disown_from(0, message, &mut voices);
    } else if let Some(index) = handover {
        *frame = hand_over(index, message, &mut voices);
    } else {
        disown_article(message, &mut voices);
    }
    if matches!(before, Frame::Draft(_) | Frame::Story(_)) {
        let amends = |sentence: &Sentence| sentence.act(Act::Amend) + sentence.act(Act::Draft) >= AMENDMENT;
        if let Some(index) = message.sentences.iter().position(amends) {
            disown_from(index, message, &mut voices);
            // "And always sign them Jo" is said to the assistant, and is no part of the text.
            let wishes =
                voices.iter_mut().zip(&message.sentences).filter(|(_, it)| it.whole.is_standing_wish());
            wishes.for_each(|(voice, _)| *voice = plain);
            *frame = Frame::Draft(DRAFT_MESSAGES);
        }
    }
    follow_fiction(message, frame, &mut voices);
    follow_story(message, before, frame, &mut voices);
    follow_guest(message, before, frame, &mut voices);
    voices
}

/// The message without its sentences of fiction and of other people's words, unless it has none.
pub fn as_themselves(message: &Message, voices: &[Voice]) -> Option<String> {
    /// A longer quotation is no title or name.
    const NAME_BYTES: usize = 24;
    let is_own = |(sentence, voice): &(&Sentence, &Voice)| {
        let quoted = cut(&message.blanked, &sentence.whole.span).matches(QUOTED).count();
        !matches!(voice, Voice::Other(_)) && quoted <= NAME_BYTES
    };
    let own = message.sentences.iter().zip(voices).filter(is_own);
    let own: Vec<&str> = own.map(|(sentence, _)| message.cut(&sentence.whole.span)).collect();
    (own.len() < voices.len()).then(|| own.join(" "))
}

fn has_several_speakers(message: &Message) -> bool {
    let mut names =
        message.sentences.iter().filter_map(|it| it.speaker.as_ref()).map(|name| message.cut(name));
    names.next().is_some_and(|first| names.any(|name| name != first))
}

/// Marks the sentences from `first` on as somebody else's, up to a closing remark.
fn disown_from(first: usize, message: &Message, voices: &mut [Voice]) {
    let paste = message.sentences.get(first..).unwrap_or_default();
    let end = paste.last().map_or(0, |last| last.whole.span.end);
    let is_aside = |sentence: &Sentence| {
        let opens_line = cut(message.text, &(0..sentence.whole.span.start)).ends_with('\n');
        let first = sentence.whole.words.first().and_then(|word| word.class);
        opens_line && matches!(first, Some(Class::Add | Class::Please))
    };
    let remark = paste.iter().rposition(|it| it.opens_paragraph || is_aside(it)).filter(|&index| {
        // The last paragraph of a letter looks just like a remark after it, unless the letter never says "I".
        let (text, remark) = paste.split_at(index);
        let is_short = remark.first().is_some_and(|it| end - it.whole.span.start <= REMARK_BYTES);
        let is_more_than_greeting = text.iter().map(|it| it.whole.words.len()).sum::<usize>() > 5;
        is_short
            && is_more_than_greeting
            && !text.iter().any(|it| it.whole.is_first_person() || it.whole.has(&[Class::We]))
    });
    let is_own = remark.and_then(|index| paste.get(index)).is_some_and(is_aside);
    for (index, voice) in voices.iter_mut().skip(first).enumerate() {
        if remark.is_none_or(|remark| index < remark) {
            *voice = Voice::Other(Skip::NotOwnWords);
        } else if !is_own {
            *voice = Voice::Doubtful;
        }
    }
}

/// In a long text that hardly says "I", only the sentences that do can be the user's.
fn disown_article(message: &Message, voices: &mut [Voice]) {
    let is_personal = |sentence: &Sentence| sentence.whole.is_first_person();
    let length: usize = message.sentences.iter().map(|sentence| sentence.whole.span.len()).sum();
    // Many languages leave "I" out.
    let longest = if message.text.contains(" the ") { ARTICLE_BYTES } else { 3 * ARTICLE_BYTES };
    if length <= longest || message.sentences.iter().filter(|it| is_personal(it)).count() * 3 >= voices.len()
    {
        return;
    }
    let last = voices.len() - 1;
    for (index, (voice, sentence)) in voices.iter_mut().zip(&message.sentences).enumerate() {
        let is_at_end = index == 0 || index == last;
        match (is_personal(sentence), is_at_end) {
            (true, true) => {}
            (true, false) => *voice = Voice::Doubtful,
            (false, _) => *voice = Voice::Other(Skip::Bulk),
        }
    }
}
