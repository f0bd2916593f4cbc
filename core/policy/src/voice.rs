//! Tells which sentences are the user speaking as themselves.

use carryover_classify::{Act, Class};
use serde::{Deserialize, Serialize};

use crate::Skip;
use crate::layout::{QUOTED, cut, trim};
use crate::sentence::{Message, Phrase, Sentence};

/// A wrong guess at fiction costs the rest of the conversation, so it takes more certainty than its end.
const FICTION: f32 = 0.65;
/// For a sentence with none of the usual words for it.
const CERTAIN: f32 = 0.97;
const REALITY: f32 = 0.3;
const SUPPOSITION: f32 = 0.6;
/// For a sentence that a colon or a new line sets off from the text that it hands over.
const HANDOVER: f32 = 0.4;
/// For one that nothing sets off, or whose text is in another message.
const BARE_HANDOVER: f32 = 0.75;
const AMENDMENT: f32 = 0.3;
/// For how many messages a draft may still be added to.
const DRAFT_MESSAGES: u8 = 4;
/// A longer text that hardly says "I" is an article.
const ARTICLE_BYTES: usize = 1_000;
/// A remark after a paste is at most this long.
const REMARK_BYTES: usize = 300;

const TEXT_WORDS: [Class; 5] = [Class::Text, Class::Edit, Class::Play, Class::Add, Class::Language];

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
    /// Until the user ends it.
    Fiction,
    /// The next message is a text to work on.
    Announced,
    /// A text is being worked on, and this many more messages may add to it.
    Draft(u8),
}

/// The voice of each sentence. It moves `frame` on to the next message.
pub fn attribute(message: &mut Message, frame: &mut Frame) -> Vec<Voice> {
    let before = *frame;
    *frame = match before {
        Frame::Announced => Frame::Draft(DRAFT_MESSAGES),
        Frame::Draft(0 | 1) => Frame::Real,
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
    if matches!(before, Frame::Draft(_)) {
        let amends = |sentence: &Sentence| sentence.act(Act::Amend) >= AMENDMENT;
        if let Some(index) = message.sentences.iter().position(amends) {
            disown_from(index, message, &mut voices);
            *frame = Frame::Draft(DRAFT_MESSAGES);
        }
    }
    follow_fiction(message, frame, &mut voices);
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

/// Finds "Proofread this:" and the like, ends the sentence there, and gives its index.
fn handover(message: &mut Message) -> Option<usize> {
    for (index, sentence) in message.sentences.iter().enumerate() {
        let span = sentence.whole.span.clone();
        let text = cut(&message.blanked, &span);
        let colon = [": ", ":\n", "："].iter().filter_map(|mark| Some(text.find(mark)? + mark.len())).min();
        if let Some(length) = colon.filter(|length| *length < text.len()) {
            let (head, body) = (span.start..span.start + length, span.start + length..span.end);
            let lead = Phrase::new(&message.blanked, head.clone());
            let chance = (lead.act(Act::Draft) + lead.act(Act::Fiction)).max(sentence.whole.act(Act::Draft));

            let has_speaker = lead.has(&[Class::Told, Class::Third, Class::Other, Class::Kin, Class::Make]);
            let needed = if lead.has(&TEXT_WORDS) {
                HANDOVER
            } else if has_speaker {
                BARE_HANDOVER
            } else {
                1.0
            };
            if chance > needed && sentence.act(Act::Private) < HANDOVER {
                let part = |span| Sentence::new(&message.blanked, trim(message.text, span));
                let head = Sentence { opens_paragraph: sentence.opens_paragraph, ..part(head) };
                let body = Sentence { before_gap: sentence.before_gap, ..part(body) };
                message.sentences.splice(index..=index, [head, body]);
                return Some(index);
            }
        }
        let is_set_off = text.ends_with([':', '：'])
            || sentence.opens_paragraph
            || cut(message.text, &(span.end..message.text.len())).trim_start_matches(' ').starts_with('\n');
        let needed = match (sentence.whole.has(&TEXT_WORDS), is_set_off) {
            (true, true) => HANDOVER,
            (true, false) | (false, true) => BARE_HANDOVER,
            (false, false) => CERTAIN,
        };
        // "She wrote me a letter" hands nothing over.
        let points =
            is_set_off || sentence.whole.has(&[Class::Edit, Class::This, Class::Next, Class::Please]);
        if points && sentence.act(Act::Draft) >= needed {
            return Some(index);
        }
    }
    // "Fix the typos" is a handover only if a text follows.
    let [first, _, ..] = message.sentences.as_slice() else { return None };
    let orders = message.cut(&first.whole.span).ends_with(':')
        || first.whole.opens_with(&[Class::Edit, Class::Make])
        || first.whole.has(&[Class::Edit]);
    let is_heading = first.whole.opens_with(&[Class::Edit])
        && first.whole.words.len() <= 4
        && !first.whole.has(&[Class::Part, Class::Tool])
        && cut(message.text, &(first.whole.span.end..message.text.len())).starts_with('\n');
    (is_heading
        || orders
            && first.worth() < 0.5
            && message.act(Act::Draft)
                >= if first.whole.has(&[Class::This]) { HANDOVER } else { BARE_HANDOVER })
    .then_some(0)
}

/// Marks the text that the sentence at `index` hands over, and gives the frame that follows.
fn hand_over(index: usize, message: &Message, voices: &mut [Voice]) -> Frame {
    let Some((head, after)) = message.sentences.get(index..).and_then(<[_]>::split_first) else {
        return Frame::Real;
    };
    let blanked = |sentence: &Sentence| cut(&message.blanked, &sentence.whole.span);
    // Quotation marks, tags and fences show where the text ends, and it is out of the way already.
    let is_delimited = head.before_gap
        || blanked(head).contains(QUOTED)
        || after.first().is_some_and(|next| blanked(next).starts_with(QUOTED));
    let stands_after = index > 0 && (head.opens_paragraph || after.is_empty());
    let mut frame = Frame::Draft(DRAFT_MESSAGES);
    if is_delimited {
        return frame;
    } else if stands_after && !blanked(head).ends_with([':', '：']) && after.len() <= 1 {
        let is_apart = head.opens_paragraph || head.whole.span.start > REMARK_BYTES;
        let voice = if is_apart { Voice::Other(Skip::NotOwnWords) } else { Voice::Doubtful };
        voices.iter_mut().take(index).for_each(|it| *it = voice);
        if !is_apart && after.is_empty() && head.whole.has(&[Class::Next]) {
            frame = Frame::Announced;
        }
    } else if !after.is_empty() {
        disown_from(index + 1, message, voices);
    } else if head.whole.act(Act::Draft) >= BARE_HANDOVER
        && !message.has_bulk
        && head.whole.span.start < 2 * REMARK_BYTES
    {
        frame = Frame::Announced;
    }
    if let Some(voice) = voices.get_mut(index).filter(|_| head.whole.act(Act::Draft) >= HANDOVER) {
        *voice = Voice::Other(Skip::NotOwnWords);
    }
    frame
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

fn follow_fiction(message: &Message, frame: &mut Frame, voices: &mut [Voice]) {
    let mut supposing = false;
    let spread = message.act(Act::Fiction);
    for (voice, sentence) in voices.iter_mut().zip(&message.sentences) {
        let (fiction, reality) = (sentence.act(Act::Fiction), sentence.act(Act::Reality));
        let whole = &sentence.whole;
        let fiction =
            if whole.has(&[Class::Play]) && whole.has(&[Class::You]) { fiction.max(spread) } else { fiction };
        let casts = whole.has(&[Class::Play]) || whole.has(&[Class::You]) && whole.is_first_person();
        let is_likely =
            fiction >= FICTION || fiction >= FICTION / 2.0 && whole.act(Act::Draft) + fiction >= 0.9;
        let opens = casts && is_likely || fiction >= CERTAIN && whole.worth() < 0.1;
        if *frame == Frame::Fiction && reality >= REALITY && reality > fiction {
            // An aside in brackets leaves the game running.
            let is_aside = message.cut(&sentence.whole.span).starts_with(['(', '[']);
            *frame = if is_aside { Frame::Fiction } else { Frame::Real };
            continue;
        } else if opens && *voice == Voice::Own {
            *frame = Frame::Fiction;
        }
        let supposes = whole.act(Act::Suppose) >= if whole.has(&[Class::If]) { SUPPOSITION } else { 0.85 };
        if *frame == Frame::Fiction || message.has_action || supposes {
            *voice = Voice::Other(Skip::Fiction);
        } else if *voice == Voice::Own && (supposing || fiction >= FICTION / 2.0) {
            *voice = Voice::Doubtful;
        }
        supposing |= supposes;
    }
}
