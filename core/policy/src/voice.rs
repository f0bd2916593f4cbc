//! Tells the user's own sentences from pasted prose.

use carryover_text::secrets::MASK;

use super::intent::{opens_as_request, speaks_of_self};
use super::layout::{QUOTED, Span, cut, sentences, trim};
use super::lexicon::{ASIDE, FORM_FIELD, HANDOVER, HANDOVER_AFTER, LEAD_IN, PREPOSITION, REMEMBER, STANDING};
use super::phrases::{after_word, first_word, plain, tails};

/// A longer passage that hardly says "I" is an article.
const ARTICLE_BYTES: usize = 1_000;
/// The same outside English, where "I" is often left out or is in no list.
const FOREIGN_ARTICLE_BYTES: usize = 3_000;
/// A longer passage was not typed, whoever speaks in it.
const TYPED_BYTES: usize = 12_000;
/// A remark before or after a paste is at most this long.
const REMARK_BYTES: usize = 400;
/// The last sentences of a paste that are read to tell whether it says "I".
const TONE_SENTENCES: usize = 50;

/// Whose words a sentence is.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Own,
    /// Worth keeping, but its "I" may be somebody else.
    Doubtful,
    Pasted,
}

/// Text that the user did not write, or may not have.
#[derive(Clone, Copy, PartialEq)]
enum Paste {
    /// Introduced as something to work on, or too long to have been typed.
    Certain,
    /// Introduced, but short enough to be a report: "My boss said: no travel in June".
    Brief,
    /// Only its length and its impersonal tone suggest a paste, so sentences that say "I" are kept.
    Suspected,
}

/// The sentences of a passage, each with its voice.
pub fn attribute(text: &str, passage: &Span) -> Vec<(Span, Voice)> {
    let mut all = sentences(text, passage);
    let found = handed_over(text, &mut all).or_else(|| handed_over_after(text, &all));
    let Some((first, paste)) = found.or_else(|| article(text, &all)) else {
        let is_transcript = all.iter().filter(|sentence| has_speaker(cut(text, sentence))).nth(1).is_some();
        let voice = |sentence: &Span| {
            if is_transcript && has_speaker(cut(text, sentence)) { Voice::Doubtful } else { Voice::Own }
        };
        return all.iter().map(|sentence| (sentence.clone(), voice(sentence))).collect();
    };
    let remark = closing_remark(text, &all, first);
    let paste_says_i = all
        .iter()
        .take(remark)
        .skip(first)
        .rev()
        .take(TONE_SENTENCES)
        .any(|sentence| is_personal(text, sentence));
    let is_aside = all.get(remark).is_some_and(|sentence| ASIDE.occurs(&plain(cut(text, sentence))));
    let voice = |index, sentence: &Span| match paste {
        _ if index < first => Voice::Own,
        Paste::Suspected if index >= remark || is_personal(text, sentence) => Voice::Own,
        // The last paragraph of a letter looks just like a remark after it.
        _ if index >= remark && (is_aside || !paste_says_i) => Voice::Own,
        _ if index >= remark || paste == Paste::Brief => Voice::Doubtful,
        _ => Voice::Pasted,
    };
    all.iter().enumerate().map(|(index, sentence)| (sentence.clone(), voice(index, sentence))).collect()
}

/// "Anna: I'm vegan". One such line may be "Note: I'm vegan", but several are a pasted chat.
fn has_speaker(sentence: &str) -> bool {
    sentence.split_once(": ").is_some_and(|(label, said)| {
        let name = plain(label);
        after_word(&name).is_empty()
            && !LEAD_IN.opens(&name)
            && !FORM_FIELD.opens(&name)
            && speaks_of_self(&plain(said))
    })
}

/// Finds "Summarize this:" and the like, ends the sentence there, and gives the index of the next.
fn handed_over(text: &str, all: &mut Vec<Span>) -> Option<(usize, Paste)> {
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
        let is_near = head.end - start <= if is_request { ARTICLE_BYTES } else { REMARK_BYTES };
        // A quotation marks its own end, and is blanked already.
        let is_closed = rest.trim_start().starts_with(QUOTED) || rest.trim_start().starts_with(MASK);
        if !introduces || !is_near || is_closed || !HANDOVER.occurs(LEAD_IN.skip(&words)) {
            continue;
        }
        if head.end < sentence.end {
            all.insert(index + 1, trim(text, head.end..sentence.end));
            *all.get_mut(index)? = trim(text, head);
        }
        let is_brief = !is_request && rest.len() <= REMARK_BYTES;
        return Some((index + 1, if is_brief { Paste::Brief } else { Paste::Certain }));
    }
    None
}

/// Finds a closing "Summarize the above", and gives the index at which the text that it means begins.
fn handed_over_after(text: &str, all: &[Span]) -> Option<(usize, Paste)> {
    let [first, .., last] = all else { return None };
    let request = cut(text, last);
    // "Translate this menu" points at something else.
    let ends_phrase = |rest: &str| rest.is_empty() || PREPOSITION.opens(rest) || LEAD_IN.opens(rest);
    let hands_over = tails(&plain(request)).any(|rest| HANDOVER_AFTER.strip(rest).is_some_and(ends_phrase));
    if !hands_over || request.ends_with(':') || request.contains(QUOTED) {
        None
    } else if last.start - first.start <= REMARK_BYTES {
        Some((0, Paste::Brief))
    } else {
        Some((opening_remark(text, all), Paste::Certain))
    }
}

/// Finds a paste that nothing introduces, and gives the index of its first sentence.
fn article(text: &str, all: &[Span]) -> Option<(usize, Paste)> {
    let content = cut(text, &(all.first()?.start..all.last()?.end));
    if content.len() > TYPED_BYTES {
        return Some((opening_remark(text, all), Paste::Certain));
    }
    let points_at_text = |sentence: &Span| {
        let words = plain(cut(text, sentence));
        let body = LEAD_IN.skip(&words);
        HANDOVER.opens(body)
            || (opens_as_request(body) && (HANDOVER.occurs(body) || body.ends_with(" this ")))
    };
    let longest_own = match content.contains(" the ") {
        _ if points_at_text(all.first()?) || points_at_text(all.last()?) => REMARK_BYTES,
        true => ARTICLE_BYTES,
        false => FOREIGN_ARTICLE_BYTES,
    };
    let is_article = content.len() > longest_own
        && all.iter().filter(|sentence| says(text, sentence, speaks_of_self)).count() * 3 < all.len()
        && !REMEMBER.opens(LEAD_IN.skip(&plain(content)));
    is_article.then(|| (opening_remark(text, all), Paste::Suspected))
}

/// How many sentences are the user's before a paste: a short first paragraph, or those that say "I".
fn opening_remark(text: &str, all: &[Span]) -> usize {
    let start = all.first().map_or(0, |first| first.start);
    let opening = || all.iter().take_while(|sentence| sentence.end - start <= REMARK_BYTES);
    let ends_paragraph = |sentence: &Span| cut(text, &(sentence.end..text.len())).starts_with("\n\n");
    match opening().position(ends_paragraph) {
        Some(index) => index + 1,
        None => opening().take_while(|sentence| is_personal(text, sentence)).count(),
    }
}

/// The index at which the user speaks again after the paste that begins at `first`.
fn closing_remark(text: &str, all: &[Span], first: usize) -> usize {
    let end = all.last().map_or(0, |last| last.end);
    let resumes = |sentence: &Span| {
        let before = cut(text, &(0..sentence.start)).trim_end_matches(' ');
        let words = plain(cut(text, sentence));
        ASIDE.opens(&words)
            || (before.ends_with('\n') && says(text, sentence, speaks_of_self))
            || STANDING.opens(LEAD_IN.skip(&words)) && before.ends_with("\n\n")
    };
    let earliest = text.floor_char_boundary(end.saturating_sub(REMARK_BYTES));
    let last_paragraph =
        earliest + cut(text, &(earliest..end)).match_indices("\n\n").last().map_or(0, |(at, _)| at);
    let mut candidates = all.iter().enumerate().skip(first + 1);
    candidates
        .find(|(_, sentence)| sentence.start >= last_paragraph && resumes(sentence))
        .map_or(all.len(), |(index, _)| index)
}

/// Whether the sentence says "I" or "my". Papers and press releases say "we".
fn is_personal(text: &str, sentence: &Span) -> bool {
    says(text, sentence, |words| speaks_of_self(words) && !matches!(first_word(words), "we" | "our"))
}

fn says(text: &str, sentence: &Span, opens: fn(&str) -> bool) -> bool {
    tails(&plain(cut(text, sentence))).any(opens)
}
