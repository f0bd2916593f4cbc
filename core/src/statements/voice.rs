//! Tells the user's own sentences from pasted prose.

use super::intent::{opens_as_request, speaks_of_self};
use super::layout::{QUOTED, SECRET, Span, cut, sentences, trim};
use super::lexicon::{ASIDE, HANDOVER, HANDOVER_AFTER, LEAD_IN, PREPOSITION, REMEMBER};
use super::phrases::{plain, tails};

/// A longer passage that hardly says "I" is an article.
const ARTICLE_BYTES: usize = 1_000;
/// The same outside English, where "I" is often left out or is in no list.
const FOREIGN_ARTICLE_BYTES: usize = 3_000;
/// A longer passage was not typed, whoever speaks in it.
const TYPED_BYTES: usize = 12_000;
/// A remark before or after a paste is at most this long.
const REMARK_BYTES: usize = 400;

/// Whose words a sentence is.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Own,
    /// Worth keeping, but its "I" may be somebody else.
    Doubtful,
    Pasted,
}

/// The sentences of a passage, each with its voice.
pub fn attribute(text: &str, passage: &Span) -> Vec<(Span, Voice)> {
    let mut all = sentences(text, passage);
    let paste =
        handed_over(text, &mut all).or_else(|| article(text, &all)).or_else(|| handed_over_after(text, &all));
    let Some((first, voice)) = paste else {
        return all.into_iter().map(|sentence| (sentence, Voice::Own)).collect();
    };
    let remark = closing_remark(text, &all, first);
    let paste_says_i = all.iter().take(remark).skip(first).any(|sentence| is_personal(text, sentence));
    let is_aside = all.get(remark).is_some_and(|sentence| ASIDE.occurs(&plain(cut(text, sentence))));
    let remark_voice = if paste_says_i && !is_aside { Voice::Doubtful } else { Voice::Own };
    let voice_at = |index| match index {
        _ if index < first => Voice::Own,
        _ if index < remark => voice,
        _ => remark_voice,
    };
    all.into_iter().enumerate().map(|(index, sentence)| (sentence, voice_at(index))).collect()
}

/// Finds "Summarize this:" and the like, ends the sentence there, and gives the index of the next.
fn handed_over(text: &str, all: &mut Vec<Span>) -> Option<(usize, Voice)> {
    let end = all.last()?.end;
    let start = all.first()?.start;
    for index in 0..all.len() {
        let sentence = all.get(index).filter(|sentence| sentence.start - start < ARTICLE_BYTES)?.clone();
        let content = cut(text, &sentence);
        let colon = [": ", ":\n", "："].iter().find_map(|mark| Some(content.find(mark)? + mark.len()));
        let head = sentence.start..colon.map_or(sentence.end, |length| sentence.start + length);
        let rest = cut(text, &(head.end..end));
        let words = plain(cut(text, &head));
        let is_request = opens_as_request(LEAD_IN.skip(&words));
        let introduces = colon.is_some() || content.ends_with(':') || (is_request && rest.starts_with('\n'));
        // A quotation marks its own end, and is blanked already.
        let is_near = head.end - start <= if is_request { ARTICLE_BYTES } else { REMARK_BYTES };
        let is_closed = rest.trim_start().starts_with(QUOTED) || rest.trim_start().starts_with(SECRET);
        if !introduces || !is_near || is_closed || !HANDOVER.occurs(LEAD_IN.skip(&words)) {
            continue;
        }
        if head.end < sentence.end {
            all.insert(index + 1, trim(text, head.end..sentence.end));
            *all.get_mut(index)? = trim(text, head);
        }
        let is_brief = !is_request && rest.len() <= REMARK_BYTES;
        return Some((index + 1, if is_brief { Voice::Doubtful } else { Voice::Pasted }));
    }
    None
}

/// Finds a closing "Summarize the above", which makes all before it a text to work on.
fn handed_over_after(text: &str, all: &[Span]) -> Option<(usize, Voice)> {
    let (last, _) =
        all.split_last().filter(|(last, before)| !before.is_empty() && !cut(text, last).ends_with(':'))?;
    let words = plain(cut(text, last));
    // "Translate this menu" points at something else.
    let ends_phrase = |rest: &str| rest.is_empty() || PREPOSITION.opens(rest) || LEAD_IN.opens(rest);
    let hands_over = tails(&words).any(|rest| HANDOVER_AFTER.strip(rest).is_some_and(ends_phrase));
    let is_brief = last.start - all.first()?.start <= REMARK_BYTES;
    (hands_over && !cut(text, last).contains(QUOTED))
        .then_some((0, if is_brief { Voice::Doubtful } else { Voice::Pasted }))
}

/// Finds a paste that nothing introduces, and gives the index of its first sentence.
fn article(text: &str, all: &[Span]) -> Option<(usize, Voice)> {
    let start = all.first()?.start;
    let length = all.last()?.end - start;
    let is_english = cut(text, &(start..start + length)).contains(" the ");
    if length <= if is_english { ARTICLE_BYTES } else { FOREIGN_ARTICLE_BYTES } {
        return None;
    }
    if length <= TYPED_BYTES {
        let personal = all.iter().filter(|sentence| is_personal(text, sentence)).count();
        if personal * 3 >= all.len() || REMEMBER.opens(LEAD_IN.skip(&plain(cut(text, all.first()?)))) {
            return None;
        }
    }
    let opening = all.iter().take_while(|sentence| sentence.end - start <= REMARK_BYTES);
    let mut own = 0;
    for (sentence, count) in opening.zip(1..) {
        if cut(text, &(sentence.end..text.len())).starts_with("\n\n") {
            return Some((count, Voice::Pasted));
        }
        own = if is_personal(text, sentence) { count } else { own };
    }
    Some((own, Voice::Pasted))
}

/// The index at which the user speaks again after the paste that begins at `first`.
fn closing_remark(text: &str, all: &[Span], first: usize) -> usize {
    let end = all.last().map_or(0, |last| last.end);
    let resumes = |sentence: &Span| {
        let before = cut(text, &(0..sentence.start)).trim_end_matches(' ');
        ASIDE.opens(&plain(cut(text, sentence))) || (before.ends_with('\n') && is_personal(text, sentence))
    };
    let earliest = text.floor_char_boundary(end.saturating_sub(REMARK_BYTES));
    let last_paragraph = earliest + cut(text, &(earliest..end)).rfind("\n\n").unwrap_or(0);
    let mut candidates = all.iter().enumerate().skip(first + 1);
    candidates
        .find(|(_, sentence)| sentence.start >= last_paragraph && resumes(sentence))
        .map_or(all.len(), |(index, _)| index)
}

fn is_personal(text: &str, sentence: &Span) -> bool {
    tails(&plain(cut(text, sentence))).any(speaks_of_self)
}
