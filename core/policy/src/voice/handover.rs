//! Finds where a message hands over a text to work on: "Proofread this:", "This came from my landlord."

use carryover_classify::{Act, Class};

use super::{CERTAIN, DRAFT_MESSAGES, Frame, REMARK_BYTES, Voice, disown_from};
use crate::Skip;
use crate::layout::{QUOTED, cut, trim};
use crate::sentence::{Message, Phrase, Sentence};

/// For a sentence that a colon or a new line sets off from the text that it hands over.
const HANDOVER: f32 = 0.4;
/// For one that nothing sets off, or whose text is in another message.
const BARE_HANDOVER: f32 = 0.75;
/// For a short paragraph that speaks of a text, or ends with a colon, and has another after it.
const INTRODUCTION: f32 = 0.05;
/// For one that speaks of a text, with the first person right after it.
const LEAD_IN: f32 = 0.5;
/// A longer sentence has its text in it, as dictated ones do.
const ANNOUNCEMENT_WORDS: usize = 26;
const BRIEF_BYTES: usize = 40;

const TEXT_WORDS: [Class; 5] = [Class::Text, Class::Edit, Class::Play, Class::Add, Class::Language];

/// Finds "Proofread this:" and the like, ends the sentence there, and gives its index.
pub fn handover(message: &mut Message) -> Option<usize> {
    for (index, sentence) in message.sentences.iter().enumerate() {
        let span = sentence.whole.span.clone();
        let text = cut(&message.blanked, &span);
        let colon = [": ", ":\n", "："].iter().filter_map(|mark| Some(text.find(mark)? + mark.len())).min();
        if let Some(length) = colon.filter(|length| *length < text.len()) {
            let (head, body) = (span.start..span.start + length, span.start + length..span.end);
            let lead = Phrase::new(&message.blanked, head.clone());
            let chance = (lead.act(Act::Draft) + lead.act(Act::Fiction)).max(sentence.whole.act(Act::Draft));
            // "Here's the thing: I quit my job" is too short for a text to work on.
            let is_brief = message.text.len() - body.start <= BRIEF_BYTES;
            let needed = match (lead.has(&TEXT_WORDS), is_brief) {
                (true, _) => HANDOVER,
                (false, false) => BARE_HANDOVER,
                (false, true) => CERTAIN,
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
        if points && sentence.act(Act::Draft) >= needed || introduces_next(message, index) {
            return Some(index);
        }
    }
    if let Some(index) = introduction(message) {
        return Some(index);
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

/// "This landed in my inbox. I am a widower…": a sentence that tells nothing itself, and then one in the first person.
fn introduces_next(message: &Message, index: usize) -> bool {
    let Some([lead, next, ..]) = message.sentences.get(index..) else { return false };
    let needed = match lead.whole.has(&TEXT_WORDS) {
        true => LEAD_IN,
        // "Is this normal? I take warfarin" is the user's own case.
        false if message.is_question(&lead.whole) => CERTAIN,
        false => BARE_HANDOVER,
    };
    lead.whole.act(Act::Draft) >= needed && lead.whole.lasting() < 0.5 && next.whole.is_first_person()
}

/// The last sentence of a short opening paragraph that introduces the rest. People seldom leave a blank line in what
/// they type, so that shape takes little more evidence.
fn introduction(message: &Message) -> Option<usize> {
    let body = message.sentences.iter().skip(1).position(|sentence| sentence.opens_paragraph)? + 1;
    let lead = message.sentences.get(..body)?;
    let last = &lead.last()?.whole;
    let has = |classes| lead.iter().any(|sentence| sentence.whole.has(classes));
    let points = message.cut(&last.span).ends_with([':', '：']) || has(&[Class::Edit, Class::Text]);
    let chance = lead.iter().map(|sentence| sentence.act(Act::Draft)).fold(0.0, f32::max);
    let needed = if points { INTRODUCTION } else { HANDOVER };
    (last.span.end <= REMARK_BYTES && !has(&[Class::Remember]) && chance >= needed).then_some(body - 1)
}

/// Marks the text that the sentence at `index` hands over, and gives the frame that follows.
pub fn hand_over(index: usize, message: &Message, voices: &mut [Voice]) -> Frame {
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
        && head.whole.words.len() <= ANNOUNCEMENT_WORDS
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
