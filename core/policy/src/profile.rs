//! Recognises what users say of themselves that matters whatever they ask next.

use carryover_classify::{Act, Class, Facet, Label, Worth, words};

use crate::Reader;
use crate::layout::Span;
use crate::sentence::{Message, Phrase, Sentence};

/// The chance that a phrase both lasts and has one of the profile's facets.
const CERTAINTY: f32 = 0.5;
/// A clause lacks what the rest of its sentence says, so it takes more.
const CLAUSE_CERTAINTY: f32 = 0.75;
/// A longer statement would crowd the rest of the profile out of its share of the budget.
pub const PROFILE_BYTES: usize = 400;

/// A longer message is a prompt for one task.
const PROMPT_BYTES: usize = 1_000;
/// So is a longer order, unless it says that it stands.
const ORDER_WORDS: usize = 14;
/// Only a short sentence is about the user without saying so: "shellfish allergy, so no prawns".
const IMPERSONAL_BYTES: usize = 80;

const OTHERS: [Class; 4] = [Class::Kin, Class::Pet, Class::Other, Class::Third];

pub fn is_profile_facet(facet: Facet) -> bool {
    matches!(facet, Facet::Name | Facet::Allergy | Facet::Health | Facet::Diet | Facet::Replies)
}

/// Whether `text`, said by the user, belongs in their profile.
pub fn is_profile(text: &str) -> bool {
    Reader::default().user(text).statements.is_ok_and(|all| all.iter().any(|statement| statement.profile))
}

/// The same for a note about the user, which may be in the third person or have no subject.
pub fn is_profile_note(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    // A name alone introduces the speaker in a chat, and anybody in a note.
    if text.split_whitespace().count() > 1
        && text.split_whitespace().all(|word| word.starts_with(char::is_uppercase))
        && crate::appraise(text).facet == Facet::Name
        && !words(text).iter().any(|word| word.class == Some(Class::Name))
    {
        return false;
    }
    let lower = text.to_lowercase();
    let note = lower.strip_prefix("the ").unwrap_or(&lower);
    if let Some(owned) = ["user's ", "user’s "].iter().find_map(|owner| note.strip_prefix(owner)) {
        return is_profile(&format!("my {owned}"));
    }
    let predicate =
        ["user ", "person "].iter().find_map(|subject| note.strip_prefix(subject)).unwrap_or(note);
    let (verb, rest) = predicate.split_once(' ').unwrap_or((predicate, ""));
    let is_named = || ["is ", "has ", "takes ", "does"].iter().any(|verb| rest.starts_with(verb));
    let class = words(verb).iter().find_map(|word| word.class);
    let verb = match verb {
        "is" => "am",
        "has" => "have",
        "does" => "do",
        "doesn't" | "doesn’t" => "don't",
        "goes" => "go",
        "name" => return is_profile(&format!("my {predicate}")),
        "can't" | "cannot" | "was" => verb,
        // "Bob's name is Robert", but not "Crohn's disease".
        _ if (verb.ends_with("'s") || verb.ends_with("’s")) && class.is_none() => return false,
        _ if predicate.len() == note.len() && is_named() => return verb == "i" && is_profile(text),
        _ if class.is_some_and(|class| OTHERS.contains(&class)) => return false,
        _ if predicate.len() < note.len() => verb.strip_suffix('s').unwrap_or(verb),
        _ => {
            return is_profile(text)
                || verb.strip_suffix('s').is_some_and(|verb| is_profile(&format!("I {verb} {rest}")));
        }
    };
    is_profile(&format!("I {verb} {rest}"))
}

/// The part of `sentence` that belongs in the profile, and the phrase that shows it.
pub fn claim<'a>(message: &Message, sentence: &'a Sentence) -> Option<(Span, &'a Phrase)> {
    let whole = &sentence.whole;
    let made_up =
        sentence.act(Act::Suppose) + whole.act(Act::Amend) + whole.act(Act::Fiction) + whole.act(Act::Draft);
    if whole.read.worth.of(Worth::Passing) >= 0.5 || made_up >= 0.45 {
        return None;
    }
    let mut others_named = false;
    let clause = sentence.clauses.iter().find(|clause| {
        // With no "I" of its own, a clause is about whoever was named before it.
        let is_own = !others_named || clause.has(&[Class::I]);
        others_named |= clause.has(&OTHERS) || is_of_another(message, clause);
        // A clause out of its sentence may read like anything.
        let is_backed = has_usual_words(clause) || is_profile_facet(whole.read.facet.best().0);
        is_own
            && is_backed
            && clause.words.len() > 1
            && certainty(clause) >= CLAUSE_CERTAINTY
            && sentence.worth() >= 0.5
    });
    let bare_name = || sentence.clauses.first().filter(|first| is_bare_name(message, first));
    let phrase = clause.or((certainty(whole) >= CERTAINTY).then_some(whole)).or_else(bare_name)?;
    let span = without_requests(message, sentence, phrase);
    let fits = span.len() <= PROFILE_BYTES && !is_time_limited(message, sentence, phrase);
    (fits && !is_of_another(message, phrase) && !is_part_of_task(message, sentence, phrase))
        .then_some((span, phrase))
}

/// The facet of a claim.
pub fn facet(phrase: &Phrase) -> Facet {
    let (best, _) = phrase.read.facet.best();
    // A bare name is the one way into the profile that the model has no part in.
    if is_profile_facet(best) { best } else { Facet::Name }
}

fn certainty(phrase: &Phrase) -> f32 {
    let (facet, of_facet) = phrase.read.facet.best();
    let (is_personal, most_words) = match facet {
        Facet::Name if phrase.has(&[Class::Question]) && phrase.words.len() <= 6 => return 0.0,
        Facet::Name => (phrase.is_first_person(), 8),
        Facet::Replies => (phrase.is_first_person() || phrase.has(&[Class::You, Class::Thanks]), 24),
        Facet::Allergy | Facet::Health | Facet::Diet => (phrase.is_first_person(), 24),
        _ => return 0.0,
    };
    // Without the usual words only a sentence that the model is sure of will do, such as one that names a rare disease.
    let is_sure = phrase.lasting() * of_facet >= 0.9 && is_personal && phrase.words.len() <= most_words;
    let facets = Facet::ALL.iter().filter(|facet| is_profile_facet(**facet));
    f32::from(has_usual_words(phrase) || is_sure)
        * phrase.lasting()
        * facets.map(|it| phrase.read.facet.of(*it)).sum::<f32>()
}

/// Whether a phrase has the words that its facet mostly comes with.
fn has_usual_words(phrase: &Phrase) -> bool {
    let (facet, of_facet) = phrase.read.facet.best();
    let is_denial = phrase.has(&[Class::Not, Class::End, Class::Always, Class::Never]);
    match facet {
        Facet::Allergy | Facet::Health | Facet::Diet => {
            phrase.has(&[Class::Allergy, Class::Condition, Class::Medicine, Class::Diet])
                || phrase.has(&[Class::Health, Class::Treatment]) && phrase.is_first_person()
                || phrase.has(&[Class::Eat, Class::Food]) && is_denial
        }
        Facet::Replies => {
            let stands = is_denial || phrase.has(&[Class::You, Class::Like]);
            stands && phrase.has(&[Class::Reply, Class::Language])
                || phrase.opens_with(&[Class::Always, Class::Never]) && of_facet >= 0.9
        }
        Facet::Name if phrase.has(&[Class::Name]) => phrase.is_first_person() || phrase.words.len() <= 6,
        // "Hi, it's Tom", but not "Hi Tom".
        Facet::Name => {
            let introduces = phrase.has(&[Class::Thanks]) && phrase.has(&[Class::I, Class::This, Class::Be]);
            phrase.words.len() <= 4 && of_facet >= 0.6 && (phrase.opens_with(&[Class::I]) || introduces)
        }
        _ => false,
    }
}

/// "im dani". With no capital, only its ending tells a name from an adjective: in English, few of those end like this.
fn is_bare_name(message: &Message, phrase: &Phrase) -> bool {
    let [.., i, name] = phrase.words.as_slice() else { return false };
    let is_i_am = ["im", "i'm", "i’m"].iter().any(|it| it.eq_ignore_ascii_case(message.cut(&i.span)));
    let could_be_name =
        name.class.is_none() && name.span.len() > 3 && phrase.read.facet.of(Facet::Other) < 0.7;
    is_i_am
        && could_be_name
        && phrase.words.len() <= 3
        && message.cut(&name.span).ends_with(['a', 'i', 'o', 'u'])
}

fn is_time_limited(message: &Message, sentence: &Sentence, claim: &Phrase) -> bool {
    // A short clause is nothing but the limit: "Just for today, …".
    let limits = |clause: &Phrase| {
        let is_passing = clause.read.worth.of(Worth::Passing) >= 0.5 && clause.span.start < claim.span.start;
        let is_bare = clause.words.len() <= 3 && !clause.has(&[Class::Question, Class::Make]);
        clause.has(&[Class::Soon]) && (is_passing || is_bare)
    };
    let is_soon = claim.has(&[Class::Soon]) || sentence.clauses.iter().any(limits);
    match facet(claim) {
        // "I found out today that I'm allergic to cats."
        Facet::Allergy | Facet::Health => is_soon && sentence.whole.lasting() < 0.85,
        Facet::Diet => is_soon,
        _ => is_soon || message.sentences.iter().any(|sentence| sets_up_chat(&sentence.whole)),
    }
}

/// A disease in a question that has no "I", or a wish among the instructions of a long prompt.
fn is_part_of_task(message: &Message, sentence: &Sentence, claim: &Phrase) -> bool {
    let whole = &sentence.whole;
    if facet(claim) == Facet::Replies {
        let is_long_order = whole.words.len() > ORDER_WORDS && whole.has(&[Class::Make]);
        let stands = whole.has(&[Class::Always, Class::Never]);
        return message.text.len() > PROMPT_BYTES
            || !stands && (is_long_order || message.sentences.len() > 4);
    }
    let asks = message.is_question(claim) || whole.opens_with(&[Class::Question, Class::Make, Class::Edit]);
    let is_personal = whole.is_first_person() || whole.has(&[Class::We]);
    let is_unsure =
        whole.span.len() > IMPERSONAL_BYTES || certainty(claim) < 0.7 && !claim.has(&[Class::Allergy]);
    !is_personal && (asks || is_unsure || message.sentences.len() > 8)
}

/// "Just for this chat" and "You are a travel agent": the wishes beside them are for one conversation.
fn sets_up_chat(phrase: &Phrase) -> bool {
    let classes: Vec<_> = phrase.words.iter().take(3).map(|word| word.class).collect();
    phrase.has(&[Class::Chat]) || classes == [Some(Class::You), Some(Class::Be), Some(Class::Filler)]
}

/// The sentence without a request at either end, which qualifies nothing: "I'm vegan, what can I cook tonight?"
fn without_requests(message: &Message, sentence: &Sentence, claim: &Phrase) -> Span {
    let stays = |clause: &&Phrase| {
        let asks = message.is_question(clause) || clause.opens_with(&[Class::Question, Class::Make]);
        !asks || clause.worth() >= 0.5 || facet(claim) == Facet::Replies
    };
    let start = sentence.clauses.iter().find(stays).map_or(claim.span.start, |clause| clause.span.start);
    let end = sentence.clauses.iter().rfind(stays).map_or(claim.span.end, |clause| clause.span.end);
    start.min(claim.span.start)..end.max(claim.span.end)
}

/// "Priya is vegetarian" and "his name is Marcus": somebody is named, and the user is not.
fn is_of_another(message: &Message, phrase: &Phrase) -> bool {
    let lead_in =
        phrase.words.iter().take_while(|word| matches!(word.class, Some(Class::Add | Class::Joint)));
    let opens_with_name = match phrase.words.get(lead_in.count()..).unwrap_or_default() {
        [first, second, ..] if first.class.is_none_or(|class| class == Class::Filler) => {
            let name = message.cut(&first.span);
            ["'s", "’s"].iter().any(|ending| name.ends_with(ending))
                || ["is", "has"].contains(&message.cut(&second.span))
        }
        _ => false,
    };
    (opens_with_name || phrase.opens_with(&OTHERS))
        && !phrase.is_first_person()
        && facet(phrase) != Facet::Replies
}
