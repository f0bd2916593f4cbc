//! Keeps a short answer with the question that it answers.

use carryover_classify::{About, Act, Class, Facet, Kind, question, request, words};
use carryover_text::{head, tail};

use crate::layout::{Span, cut, is_list_item, sentences};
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

/// What the assistant last asked or offered.
#[derive(Clone, Default)]
pub struct Asked {
    question: String,
    options: String,
}

impl Asked {
    pub fn in_reply(reply: &str) -> Self {
        let text = tail(reply, ENDING_BYTES);
        let all = sentences(text, &(0..text.len()));
        let is_question =
            |span: &&Span| cut(text, span).trim_end_matches(['*', '_']).ends_with(['?', '？', '؟']);
        // A remark may follow it: "Any allergies? That will help me choose."
        let last = all.iter().rev().take(3).find(is_question);
        let question = last.map_or("", |last| {
            let asked = all.iter().rev().skip_while(|span| span.start > last.start).take_while(is_question);
            let first = asked.take_while(|span| last.end - span.start <= QUESTION_BYTES).last();
            first.map_or("", |first| cut(text, &(first.start..last.end)))
        });
        let listed: Vec<&str> = text.lines().filter(|line| is_list_item(line)).map(option).take(6).collect();
        let options = match listed.len() {
            0 | 1 if text.len() <= QUESTION_BYTES => text.trim().to_owned(),
            0 | 1 => question.to_owned(),
            _ => [listed.join(" ").as_str(), question].join(" ").trim_end().replace("**", ""),
        };
        Self { question: question.to_owned(), options }
    }

    /// The statement that `span` makes as an answer, if it is one. `sentence` is its first.
    pub fn answer(&self, message: &Message, sentence: &Sentence, span: &Span) -> Option<Statement> {
        let whole = &sentence.whole;
        let opening = sentence.clauses.first()?;
        let chance = |act| whole.act(act).max(opening.act(act));
        let chooses =
            chance(Act::Choose) >= 0.5 && (opening.has(&[Class::Choice]) || opening.words.len() <= 3);
        let asked = if chooses { &self.options } else { &self.question };
        if asked.is_empty() || message.is_question(whole) || whole.span.len() > 2 * ANSWER_BYTES {
            return None;
        }
        let about = question(asked);
        let own_facet = whole.read.facet.best().0;
        let stands_alone = whole.lasting() >= 0.8 && whole.opens_with(&[Class::I, Class::My, Class::We]);
        let is_other_talk = || {
            let kind = request(message.cut(&whole.span)).kind;
            whole.opens_with(&[Class::Question, Class::Make, Class::Edit])
                || whole.words.iter().all(|word| matches!(word.class, Some(Class::Thanks | Class::Please)))
                || whole.words.len() > 4 && whole.worth() < 0.2 && kind.of(Kind::Chat) < 0.5
        };
        let answers = chooses
            || chance(Act::Answer) >= 0.5
            || whole.span.len() <= ANSWER_BYTES && !stands_alone && !is_other_talk();
        // An offer of help can be answered with a fact: "the second, we have two children".
        let is_telling = about.about.of(About::User) >= ABOUT_USER || chooses && sentence.worth() >= 0.5;
        if !answers || !is_telling {
            return None;
        }
        let (facet, certainty) = about.facet.best();
        let is_of_others =
            own_facet == Facet::Household && whole.has(&[Class::Kin, Class::Pet, Class::Third]);
        let is_plain = chance(Act::Answer) >= 0.3 || whole.words.len() <= 3 || own_facet == facet;
        let is_of_others = is_of_others || words(asked).iter().any(|word| word.class == Some(Class::Third));
        let asks_you = words(asked).iter().any(|word| {
            matches!(
                word.class,
                Some(
                    Class::You
                        | Class::Allergy
                        | Class::Diet
                        | Class::Treatment
                        | Class::Health
                        | Class::Name
                )
            )
        });
        let profile = is_profile_facet(facet) && certainty >= 0.6 && is_plain && asks_you && !is_of_others;
        let lasting = (about.about.of(About::User).max(whole.lasting()) * 80.0) as u8;
        Some(Statement {
            text: format!("Q: {asked} A: {}", message.cut(span)),
            speaker: None,
            profile: profile && !whole.has(&[Class::Soon, Class::Chat]),
            appraisal: Appraisal { lasting, passing: 90 - lasting, facet, corrects: false },
        })
    }
}

/// "1. **Alfama**: steep and old" gives "1. **Alfama**".
fn option(line: &str) -> &str {
    let line = head(line.trim(), OPTION_BYTES);
    [":", " - ", " – ", " — "].iter().find_map(|mark| line.split_once(mark)).map_or(line, |(name, _)| name)
}
