//! Tells a statement from small talk, a question or a command.

use carryover_text::secrets::MASK;

use super::Skip;
use super::clauses::Clause;
use super::layout::QUOTED;
use super::lexicon::*;
use super::phrases::{Phrases, after_word, first_word, plain, tails};

/// The fewest words in which a clause without "I" or "my" can state something.
const STATEMENT_WORDS: usize = 3;

/// Why these neighbouring clauses of one sentence are not worth keeping, if they are not. `text` is theirs.
pub fn reason_to_skip(text: &str, clauses: &[Clause]) -> Option<Skip> {
    let words: String = clauses.iter().map(|clause| clause.words.as_str()).collect();
    if is_only_secret(text) {
        return Some(Skip::Secret);
    }
    if is_small_talk(text, &words) {
        return Some(Skip::SmallTalk);
    }
    let mut reason = None;
    for clause in clauses {
        let request = request(clause);
        let body = clause.body();
        let states = match request {
            Some(kind) => discloses(body, kind),
            // What follows a request is mostly its detail: "write a poem, it should rhyme".
            None if reason.is_some() => {
                discloses(body, Skip::Command)
                    || SPEAKER.opens(body)
                    || matches!(first_word(body), "he" | "she")
            }
            None => is_statement(body) && !clause.words.starts_with("given a "),
        };
        if states || asks_to_remember(clause) {
            return None;
        }
        reason = reason.or(request);
    }
    reason
}

/// Whether the clause is a question or a command.
pub fn request(clause: &Clause) -> Option<Skip> {
    let body = clause.body();

    let pleads = clause.words.starts_with("please ") || body.ends_with(" please ");
    if clause.asked || opens_as_question(body) || QUESTION_END.closes(body) {
        Some(Skip::Question)
    } else if opens_as_command(body) || COMMAND_END.closes(body) || pleads {
        Some(Skip::Command)
    } else {
        None
    }
}

/// Whether `words` opens like a question or a command.
pub fn opens_as_request(words: &str) -> bool {
    opens_as_question(words) || opens_as_command(words)
}

/// Whether `words` opens with "I" or "my", in any language that has a list.
pub fn speaks_of_self(words: &str) -> bool {
    [&SUBJECT, &MY, &SPEAKER, &SELF_DESCRIPTION].iter().any(|list| list.opens(words))
}

fn opens_as_question(words: &str) -> bool {
    let is_subject = |rest: &str| SUBJECT.opens(rest) || PRONOUN.opens(rest);
    QUESTION.opens(words)
        || AUXILIARY.strip(words).is_some_and(|rest| is_subject(rest) || words.starts_with("is "))
        || WH_WORD.strip(words).is_some_and(|rest| {
            let has_clause = is_subject(rest) || NOUN_START.opens(rest);
            !has_clause && (!words.starts_with("when ") || AUXILIARY.opens(rest))
        })
}

fn opens_as_command(words: &str) -> bool {
    let is_object = |rest: &str| NOUN_START.opens(rest) || rest.starts_with(|c: char| c.is_ascii_digit());
    match COMMAND.strip(words) {
        Some(rest) => !AUXILIARY.opens(rest) || words.contains("you "),
        None => COMMAND_OR_NOUN.strip(words).is_some_and(is_object),
    }
}

fn is_only_secret(text: &str) -> bool {
    // The rest of a URL or an assignment goes with its secret.
    let around = text.split_whitespace().filter(|token| !(token.contains(MASK) && token.is_ascii()));
    let says_more = |words: String| unknown_words(&words, &[&CREDENTIAL, &PLEASANTRY, &GREETING]) > 1;
    text.contains(MASK) && !says_more(around.map(plain).collect())
}

fn is_small_talk(text: &str, words: &str) -> bool {
    if words.is_empty() {
        return !text.contains(QUOTED);
    }
    match unknown_words(words, &[&PLEASANTRY, &GREETING, &LEAD_IN]) {
        0 => !text.contains(QUOTED),
        // A greeting may name whom it greets.
        1 => text.split_whitespace().next_back().is_some_and(|last| {
            let name = plain(last);
            last.starts_with(char::is_uppercase)
                && words.strip_suffix(name.as_str()).is_some_and(|rest| GREETING.strip(rest) == Some(""))
        }),
        _ => false,
    }
}

/// How many of `words` are in none of the lists.
fn unknown_words(mut words: &str, lists: &[&Phrases]) -> usize {
    let mut unknown = 0;
    while !words.is_empty() {
        let known = lists.iter().filter_map(|list| list.strip(words)).min_by_key(|rest| rest.len());
        unknown += usize::from(known.is_none());
        words = known.unwrap_or_else(|| after_word(words));
    }
    unknown
}

/// Whether a clause that is no request says something, rather than leading up to one.
fn is_statement(words: &str) -> bool {
    let introduces = PREPOSITION.opens(words) || QUESTION_WORD.opens(words);
    unknown_words(words, &[&PLEASANTRY, &GREETING]) > 0
        && (tails(words).any(speaks_of_self) || (!introduces && tails(words).count() >= STATEMENT_WORDS))
}

fn asks_to_remember(clause: &Clause) -> bool {
    let polite = LEAD_IN.skip(YOU.skip(clause.body()));
    match REMEMBER.strip(polite) {
        Some(rest) => !INQUIRY.opens(rest) && (!clause.asked || polite.len() < clause.body().len()),
        None => !clause.asked && request(clause).is_some() && !polite.is_ascii() && REMEMBER.occurs(polite),
    }
}

/// Whether a request tells something about the speaker on the way: "a hotel for my trip to Lisbon".
pub fn discloses(words: &str, kind: Skip) -> bool {
    // Many languages run on from "I have an allergy" to "what can I eat" with no mark between.
    if SPEAKER.opens(words) && QUESTION_WORD.occurs(words) && HEALTH.occurs(words) {
        return true;
    }
    let words = QUESTION.strip(words).or_else(|| COMMAND.strip(words)).unwrap_or(words);
    let mut previous = "";
    for rest in tails(words) {
        let asked_about = AUXILIARY.opens(previous) || INQUIRY.opens(previous) || previous.starts_with("me ");
        if let Some(predicate) = SUBJECT.strip(rest) {
            if previous.starts_with("did ") || words.starts_with("do you know if ") {
                return false;
            }
            if !asked_about && !TASK_VERB.opens(predicate) && !predicate.is_empty() {
                return true;
            }
        }
        let owned = match FOR_MY.strip(rest) {
            None if kind == Skip::Command && !asked_about && !previous.starts_with("about ") => {
                MY.strip(rest)
            }
            owned => owned,
        };
        if owned.is_some_and(|thing| !MATERIAL.opens(thing))
            || rest.starts_with("as a ") && previous.is_empty()
        {
            return true;
        }
        previous = rest;
    }
    false
}
