//! Recognises what users say of themselves that matters whatever they ask next.

use super::Skip;
use super::clauses::Clause;
use super::intent::{discloses, request};
use super::lexicon::*;
use super::phrases::{after_word, plain, tails};

/// The most words between "I have" and a condition, as in "I have a very severe tree nut allergy".
const REACH: usize = 8;

/// Whether `text` is about health or safety. Such profile memories are shown first.
pub fn is_vital(text: &str) -> bool {
    tails(&plain(text)).any(|rest| after_condition(rest).is_some() || CANNOT_EAT.opens(rest))
}

/// Whether the clause gives the speaker's name, health, diet or a standing wish. `text` is the clause's.
pub fn is_profile(text: &str, clause: &Clause) -> bool {
    let body = clause.body();
    let body = REMEMBER.strip(body).map_or(body, |rest| rest.strip_prefix("that ").unwrap_or(rest));
    if is_standing_wish(body, clause.asked) || gives_name(text, body) {
        return true;
    }
    let request = request(clause);
    if request == Some(Skip::Question) && !discloses(body, Skip::Question) {
        return false;
    }
    if request.is_none() && FORM_FIELD.opens(body) && !tails(body).any(|rest| AUXILIARY.opens(rest)) {
        return true;
    }
    let (mut previous, mut others_named) = ("", false);
    for rest in tails(body).take_while(|rest| !UNREAL.opens(rest)) {
        let asked_about = request.is_some() && (AUXILIARY.opens(previous) || WH_WORD.opens(previous));
        // Without an English "I", the subject may be whoever was named before.
        let is_own = !others_named || SUBJECT.opens(rest) || I_AM.opens(rest) && rest.is_ascii();
        if !asked_about && is_own && describes_self(rest) {
            return true;
        }
        others_named |= OTHERS.opens(rest);
        previous = rest;
    }
    false
}

/// Whether `words` opens with a claim about the speaker's name, health or diet.
fn describes_self(words: &str) -> bool {
    // "I strictly follow" reads as "I follow".
    let without_adverbs = words.strip_prefix("i ").filter(|rest| ADVERB.opens(rest)).map(|rest| {
        let rest = ADVERB.skip(rest);
        rest.split_inclusive(' ').take(2 * REACH).fold(String::from("i "), |claim, word| claim + word)
    });
    SELF_DESCRIPTION.opens(words)
        || CANNOT_EAT.opens(words)
        || I_AM.strip(words).is_some_and(leads_to_trait)
        || words.strip_prefix("my ").is_some_and(is_own_condition)
        || after_trait(words).is_some_and(|rest| I_AM_END.opens(rest))
        || without_adverbs.is_some_and(|claim| describes_self(&claim))
}

fn leads_to_trait(words: &str) -> bool {
    for rest in tails(words).take(REACH) {
        if let Some(after) = after_trait(rest) {
            return !DESCRIBED.opens(after) && !OTHERS.opens(after);
        }
        if DETOUR.opens(rest) || OTHERS.opens(rest) {
            return false;
        }
    }
    false
}

/// "My asthma" and "my nut allergy", but not "my cat has asthma" or "my diabetic cat".
fn is_own_condition(words: &str) -> bool {
    tails(words).take(3).any(|rest| after_condition(rest).is_some()) && leads_to_trait(words)
}

fn after_trait(words: &str) -> Option<&str> {
    after_condition(words).or_else(|| DIET.strip(words))
}

fn after_condition(words: &str) -> Option<&str> {
    HEALTH.strip(words).or_else(|| {
        let (word, rest) = words.split_once(' ')?;
        let mut endings = word.char_indices().filter_map(|(at, _)| words.get(at..));
        (word.len() > 10 && endings.any(|ending| HEALTH_SUFFIX.opens(ending))).then_some(rest)
    })
}

fn gives_name(text: &str, words: &str) -> bool {
    let could_be_name = |rest: &str| {
        !rest.is_empty() && ![&NOT_A_NAME, &NOUN_START, &PLEASANTRY].iter().any(|list| list.opens(rest))
    };
    let addressed = PROHIBITION.skip(STANDING.skip(YOU.skip(words)));
    if let Some(rest) = CALL_ME.strip(LEAD_IN.skip(addressed)) {
        return could_be_name(rest);
    }
    INTRODUCTION.strip(words).filter(|rest| could_be_name(rest)).is_some_and(|rest| {
        let name = rest.strip_suffix(after_word(rest)).unwrap_or(rest);
        text.split(|c: char| !c.is_alphabetic()).any(|word| is_capitalised(word) && plain(word) == name)
            && !after_word(rest).starts_with("s ")
    })
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
}

fn is_standing_wish(words: &str, asked: bool) -> bool {
    if WISH.opens(words) && tails(words).take(REACH).any(|rest| REPLIES.opens(rest)) {
        return !asked;
    }
    let wish = LEAD_IN.skip(YOU.skip(words));
    if asked && wish.len() == words.len() {
        return false;
    }
    match STANDING.strip(wish) {
        Some(rest) if rest.is_ascii() && wish.is_ascii() => {
            let rest = PROHIBITION.skip(STANDING.skip(LEAD_IN.skip(YOU.skip(rest))));
            REPLY_VERB.opens(rest) || tails(rest).any(|rest| REPLIES.opens(rest))
        }
        Some(rest) => REPLY_VERB.occurs(rest),
        None if PROHIBITION.opens(wish) => tails(wish).take(5).any(|rest| REPLIES.opens(rest)),
        None => REPLY_VERB.opens(wish) && STANDING.occurs(wish),
    }
}
