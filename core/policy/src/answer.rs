//! Keeps a short answer with the question that it answers, and a choice with the options that it was made from.

use carryover_classify::{About, Act, Class, Facet, Kind, Word, question, request, words};
use carryover_text::{fold, head, tail};

use crate::layout::{Span, blank_quotations, cut, is_list_item, sentences};
use crate::profile::is_profile_facet;
use crate::sentence::{Message, Sentence};
use crate::{Appraisal, Statement};

/// The end of an assistant's message in which its question is looked for.
const ENDING_BYTES: usize = 2_000;
const QUESTION_BYTES: usize = 300;
/// How much of a listed option names it.
const OPTION_BYTES: usize = 60;
/// A longer sentence says what it is about.
const ANSWER_BYTES: usize = 100;
/// Most of a question, since "yes" tells nothing without one.
const ABOUT_USER: f32 = 0.6;
/// The chance from which a sentence is a choice: by itself, and if it also names or numbers an option.
const CHOICE: f32 = 0.5;
const POINTED_CHOICE: f32 = 0.1;
/// So few words that name an option can only choose it.
const CURT_WORDS: usize = 4;
/// The chance of being an answer from which a sentence that is kept anyway is kept with its question.
const LEANING: f32 = 0.2;
/// How likely a choice in a matter of the user's own is to last, in percent.
const DECISION: u8 = 70;

/// What the assistant last asked or offered.
#[derive(Clone, Default)]
pub struct Asked {
    question: String,
    options: String,
}

/// The opening of a message, which may answer that.
pub struct Reply<'a> {
    pub first: &'a Sentence,
    pub span: Span,
    /// The best of its sentences that are worth keeping by themselves.
    pub kept: Option<Appraisal>,
    /// Whether the user's previous message told something of them, or asked for advice. It may run the model.
    pub is_own_matter: &'a dyn Fn() -> bool,
}

impl Asked {
    pub fn in_reply(reply: &str) -> Self {
        let text = tail(reply, ENDING_BYTES);
        // A question in a text that the assistant has drafted is not put to the user.
        let blanked = blank_quotations(text);
        let all = sentences(&blanked, &(0..text.len()));
        let is_question =
            |span: &&Span| cut(&blanked, span).trim_end_matches(['*', '_']).ends_with(['?', '？', '؟']);
        // A remark may follow it: "Any allergies? That will help me choose."
        let last = all.iter().rev().take(3).find(is_question);
        let question = last.map_or("", |last| {
            let asked = all.iter().rev().skip_while(|span| span.start > last.start).take_while(is_question);
            let first = asked.take_while(|span| last.end - span.start <= QUESTION_BYTES).last();
            let question = first.map_or("", |first| cut(text, &(first.start..last.end)));
            question.rsplit_once(".\" ").map_or(question, |(_, own)| own)
        });
        let listed: Vec<&str> = text.lines().filter(|line| is_list_item(line)).map(option).take(6).collect();
        let options = match listed.len() {
            0 | 1 if text.len() <= QUESTION_BYTES && !has_alternatives(question) => text.trim().to_owned(),
            0 | 1 => question.to_owned(),
            _ => [listed.join(" ").as_str(), question].join(" ").trim_end().replace("**", ""),
        };
        Self { question: question.to_owned(), options }
    }

    /// The statement that `reply` makes as an answer, if it is one.
    pub fn answer(&self, message: &Message, reply: &Reply) -> Option<Statement> {
        let whole = &reply.first.whole;
        if message.is_question(whole) || whole.span.len() > 2 * ANSWER_BYTES {
            return None;
        }
        let chooses = self.is_chosen_from(message, reply.first);
        let asked = Some(if chooses { &self.options } else { &self.question }).filter(|it| !it.is_empty())?;
        let (about, answers) = (question(asked), chance(reply.first, Act::Answer));
        let decides = chooses && (reply.kept.is_some() || (reply.is_own_matter)());
        // "Please don't. I pick it out of every cake" is kept anyway, and means nothing without its question.
        let leans = reply.kept.is_some() && (answers >= LEANING || whole.has(&[Class::This, Class::That]));
        let is_telling = decides || leans || about.about.of(About::User) >= ABOUT_USER;
        let is_answer =
            chooses || answers >= if leans { LEANING } else { 0.5 } || is_fragment(message, reply.first);
        if !is_telling || !is_answer {
            return None;
        }

        let (facet, certainty) = about.facet.best();
        let own_facet = whole.read.facet.best().0;
        let has = |classes: &[Class]| {
            words(asked).iter().any(|word| word.class.is_some_and(|it| classes.contains(&it)))
        };
        let is_of_others = has(&[Class::Third])
            || own_facet == Facet::Household && whole.has(&[Class::Kin, Class::Pet, Class::Third]);
        let is_plain = answers >= 0.3 || whole.words.len() <= 3 || own_facet == facet;
        let asks_you =
            has(&[Class::You, Class::Allergy, Class::Diet, Class::Treatment, Class::Health, Class::Name]);
        let profile = is_profile_facet(facet) && certainty >= 0.6 && is_plain && asks_you && !is_of_others;

        let by_question = (about.about.of(About::User).max(whole.lasting()) * 80.0) as u8;
        let lasting = by_question.max(if decides { DECISION } else { 0 });
        let appraisal = Appraisal { lasting, passing: 90 - lasting, facet, corrects: false };
        Some(Statement {
            text: format!("Q: {asked} A: {}", message.cut(&reply.span)),
            speaker: None,
            profile: profile && !whole.has(&[Class::Soon, Class::Chat]),
            appraisal: reply.kept.filter(|own| own.lasting > lasting && !profile).unwrap_or(appraisal),
        })
    }

    /// "The second one", "ooh, the rose", "let's go with that".
    fn is_chosen_from(&self, message: &Message, sentence: &Sentence) -> bool {
        let Some(opening) = sentence.clauses.first() else { return false };
        let offered = words(&self.options);
        let is_offered = |word: &Word| {
            let spelling = fold(message.cut(&word.span));
            word.class.is_none()
                && spelling.len() > 3
                && offered.iter().any(|it| fold(cut(&self.options, &it.span)) == spelling)
        };
        let points = has_alternatives(&self.options)
            && (opening.has(&[Class::First, Class::Choice]) || opening.words.iter().any(is_offered));
        let is_curt =
            opening.words.len() <= CURT_WORDS && !opening.has(&[Class::Not]) && !message.asks(opening);
        points && is_curt || chance(sentence, Act::Choose) >= if points { POINTED_CHOICE } else { CHOICE }
    }
}

fn has_alternatives(text: &str) -> bool {
    text.contains(',') || words(text).iter().any(|word| word.class == Some(Class::Joint))
}

fn chance(sentence: &Sentence, act: Act) -> f32 {
    sentence.phrases().take(2).map(|phrase| phrase.act(act)).fold(0.0, f32::max)
}

/// Whether a sentence is short, and neither stands alone nor turns to something else.
fn is_fragment(message: &Message, Sentence { whole, .. }: &Sentence) -> bool {
    let stands_alone = whole.lasting() >= 0.8 && whole.opens_with(&[Class::I, Class::My, Class::We]);
    let is_task_talk = || {
        whole.words.len() > 4
            && whole.worth() < 0.2
            && whole.act(Act::Answer) < 0.15
            && request(message.cut(&whole.span)).kind.of(Kind::Chat) < 0.5
    };
    whole.span.len() <= ANSWER_BYTES
        && !stands_alone
        && !whole.opens_with(&[Class::Question, Class::Make, Class::Edit])
        && !whole.words.iter().all(|word| matches!(word.class, Some(Class::Thanks | Class::Please)))
        && !is_task_talk()
}

/// "1. **Alfama**: steep and old" gives "1. **Alfama**".
fn option(line: &str) -> &str {
    let line = head(line.trim(), OPTION_BYTES);
    [":", " - ", " – ", " — "].iter().find_map(|mark| line.split_once(mark)).map_or(line, |(name, _)| name)
}
