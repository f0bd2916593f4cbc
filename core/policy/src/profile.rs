//! Recognises what users say of themselves that matters whatever they ask next.

use carryover_text::fold;

use super::Skip;
use super::clauses::Clause;
use super::intent::{discloses, request};
use super::lexicon::*;
use super::phrases::{after_word, first_word, plain, tails};

/// The most words between "I have" and a condition, as in "I have a very severe tree nut allergy".
const REACH: usize = 8;

/// The order in which profile memories are shown.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Urgency {
    /// An allergy is said once and holds for good, so later news of other ailments must not crowd it out.
    Allergy,
    Health,
    Other,
}

pub fn urgency(text: &str) -> Urgency {
    let words = plain(text);
    if ALLERGY.occurs(&words) {
        Urgency::Allergy
    } else if tails(&words).any(|rest| after_condition(rest).is_some() || CANNOT_EAT.opens(rest)) {
        Urgency::Health
    } else {
        Urgency::Other
    }
}

/// Whether the clause gives the speaker's name, health, diet or a standing wish. `text` is the clause's.
pub fn is_profile(text: &str, clause: &Clause) -> bool {
    let body = clause.body();
    let body = REMEMBER.strip(body).map_or(body, |rest| rest.strip_prefix("that ").unwrap_or(rest));
    let body = DOCTOR_SAYS.skip(body);
    if is_standing_wish(body, clause.asked) || gives_name(text, clause) {
        return true;
    }
    let request = request(clause);
    if request == Some(Skip::Question) && !discloses(&clause.words, Skip::Question) {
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
    SELF_DESCRIPTION.strip(words).is_some_and(|rest| !IDIOM.opens(rest))
        || CANNOT_EAT.opens(words)
        || I_AM.strip(words).is_some_and(|rest| leads_to_trait(rest, I_HAVE.opens(words)))
        || words.strip_prefix("my ").is_some_and(is_own_condition)
        || after_trait(words).is_some_and(|rest| I_AM_END.opens(rest))
        || without_adverbs.is_some_and(|claim| describes_self(&claim))
}

/// Whether a condition or a diet comes next. After a verb of `having`, it may describe what is had.
fn leads_to_trait(words: &str, having: bool) -> bool {
    for rest in tails(words).take(REACH) {
        if let Some(after) = after_trait(rest) {
            let is_dish = DIET.opens(rest) && !after.is_empty() && !rest.contains("diet");
            return !(DESCRIBED.opens(after) || having && (is_dish || OTHERS.opens(after)));
        }
        let is_activity = rest.len() == words.len() && first_word(rest).ends_with("ing");
        if is_activity || DETOUR.opens(rest) || OTHERS.opens(rest) {
            return false;
        }
    }
    false
}

/// "My asthma" and "my nut allergy", but not "my cat has asthma" or "my diabetic cat".
fn is_own_condition(words: &str) -> bool {
    tails(words).take(3).any(|rest| after_condition(rest).is_some()) && leads_to_trait(words, true)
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

/// "Call me Max", "I'm Priya" and "Hi, Sam here", in which only the shape of a word marks it as a name.
fn gives_name(text: &str, clause: &Clause) -> bool {
    let words = clause.body();
    let could_be_name = |rest: &&str| {
        !rest.is_empty()
            && ![&NOT_A_NAME, &NOUN_START, &PLEASANTRY, &GREETING].iter().any(|list| list.opens(rest))
    };
    if let Some(rest) = CALL_ME.strip(LEAD_IN.skip(PROHIBITION.skip(STANDING.skip(YOU.skip(words))))) {
        return could_be_name(&rest);
    }
    let greets = GREETING.opens(&clause.words);
    let introduced = INTRODUCTION.strip(words).or_else(|| {
        let after_greeting = words
            .strip_prefix("this is ")
            .or_else(|| words.strip_suffix("here ").filter(|name| name.ends_with(' ')));
        after_greeting
            .filter(|_| greets)
            .or_else(|| words.strip_prefix("name ").filter(|_| text.contains(':')))
    });
    introduced.filter(could_be_name).is_some_and(|rest| {
        let (name, after) = (first_word(rest), after_word(rest));
        let is_verb = name.len() > 4 && (name.ends_with("ing") || name.ends_with("ed"));
        if is_capitalised(text, name) {
            !after.starts_with("s ")
                && (after.is_empty() || !is_verb || is_capitalised(text, first_word(after)))
        } else {
            let is_adjective =
                ["ous", "ful", "ive", "less", "ent"].iter().any(|ending| name.ends_with(ending));
            greets && after.is_empty() && !is_verb && !is_adjective && words.starts_with('i')
        }
    })
}

/// Whether `text` writes the plain `word` as a name is written.
fn is_capitalised(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|written| {
        written.starts_with(char::is_uppercase)
            && written.ends_with(char::is_lowercase)
            && fold(written) == word
    })
}

fn is_standing_wish(words: &str, asked: bool) -> bool {
    let names_replies = |rest| REPLIES.strip(rest).is_some_and(|after| !after.starts_with("about "));
    if WISH.opens(words) && tails(words).take(REACH).any(names_replies) {
        return !asked;
    }
    let wish = LEAD_IN.skip(YOU.skip(words));
    if asked && wish.len() == words.len() {
        return false;
    }
    match STANDING.strip(wish) {
        _ if LASTING_WISH.opens(wish) => true,
        Some(rest) if rest.starts_with("give up ") => false,
        Some(rest) if rest.is_ascii() && wish.is_ascii() => {
            let rest = PROHIBITION.skip(STANDING.skip(LEAD_IN.skip(YOU.skip(rest))));
            REPLY_VERB.opens(rest) || tails(rest).any(|rest| REPLIES.opens(rest))
        }
        Some(rest) => REPLY_VERB.occurs(rest),
        None if PROHIBITION.opens(wish) => tails(wish).take(5).any(|rest| REPLIES.opens(rest)),
        None => REPLY_VERB.opens(wish) && STANDING.occurs(wish) && !wish.contains(" when you "),
    }
}
