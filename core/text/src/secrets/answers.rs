//! Secrets whose label is in the message before: "What is your PIN?", "4821".

use std::ops::Range;

use super::labels::labels;
use super::links::{TOPICS, VERBS};
use super::nearby;
use super::postcodes::is_postcode;
use super::scan::{Words, after, between, skip, take};
use super::values::{self, Kind, Link};
use crate::{head, tail};

/// How much of a question's end is read, and how far into an answer a value may start, in bytes.
const REACH: usize = 240;

/// Before a label, these ask for its value.
const REQUESTS: Words = Words::new(
    "what which enter type tell give send provide share confirm paste have need cuál dime quel wie lautet welches \
    qual какой Какой введите Введите",
);

/// What leads from a request to its label: "tell *me* the password".
const DETERMINERS: Words = Words::new("the your me us in new wifi tu ton votre dein ihr a la o у ваш твой");

/// Before a label, these make the sentence one about the secret: "When did you change your PIN?"
const ASIDES: Words =
    Words::new("when where why how who never don't wrong about kind cuándo quand wann quando");

/// What an answer may start with before it comes to the point.
const OPENERS: Words = Words::new(
    "it its that's i think believe guess should might must be yes yeah yep sure ok okay oh um uh hmm well so sorry \
    just now try use to maybe probably sí creo que oui je crois ja das ich glaube sim acho sì credo да Да Это",
);

/// Answers of one word that give no password.
const EVASIONS: Words = Words::new(
    "forgot dunno nope nothing never unsure whatever skip cancel stop wait later done hello nevermind vergessen nein \
    keine oublié aucune olvidé ninguna esqueci dimenticata забыл забыла Забыл Забыла",
);

/// A question that names a secret.
pub struct Question<'a> {
    kind: Kind,
    /// It asks for the value and for nothing after it, so even plain words are that value.
    is_direct: bool,
    before_label: &'a str,
    from_label: &'a str,
}

impl<'a> Question<'a> {
    /// The question that `message` ends with, if it names a secret.
    pub fn ending(message: &'a str) -> Option<Self> {
        let end = tail(message.trim_end(), REACH);
        let (label, kind) =
            labels(end, 0).filter(|(_, kind)| !matches!(kind, Kind::Login | Kind::Vague)).last()?;
        let (before_label, rest) = (between(end, 0, label.start), after(end, label.end));
        let clause = before_label.rsplit(|c| is_break(c) || c == ',').next().unwrap_or_default();
        let words = || clause.split([' ', '¿', '*']).rev();
        let stem = |word| take(word, char::is_alphabetic);
        let request = words().position(|word| REQUESTS.has(stem(word)));
        // "Which site is the password for?" asks for the site.
        let asks = request.is_some_and(|at| {
            let gap = words().take(at).filter(|word| !word.is_empty());
            at <= 5 && gap.last().is_none_or(|next| VERBS.has(next) || DETERMINERS.has(next))
        });
        let goes_on = skip(skip(rest, |c| !is_break(c)), is_break).contains(['?', '？', '؟']);
        let is_aside = words().any(|word| ASIDES.has(word)) || TOPICS.has(stem(rest.trim_start()));
        let from_label = after(end, label.start);
        (!is_aside && (asks || !goes_on)).then_some(Self {
            kind,
            is_direct: asks && !goes_on,
            before_label,
            from_label,
        })
    }

    /// The secrets in `answer`, in order.
    pub fn find_all(&self, answer: &str) -> Vec<Range<usize>> {
        match self.opening_value(answer) {
            Some(value) => vec![value],
            None if self.kind == Kind::Password => nearby::find_after_label(answer),
            None => Vec::new(),
        }
    }

    fn opening_value(&self, answer: &str) -> Option<Range<usize>> {
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | '.' | '!' | ':' | '，' | '是');
        let mut rest = skip(head(answer, REACH), is_gap);
        let end = head(answer, REACH).len();
        loop {
            let word = take(rest, |c| !is_gap(c));
            let plain = word.replace('’', "'");
            if !OPENERS.has(&plain) && !VERBS.has(&plain) {
                break;
            }
            rest = skip(after(rest, word.len()), is_gap);
        }
        let start = end - rest.len();
        let rest = after(answer, start);
        let read = |link| values::read(rest, self.kind, link);
        let value = read(Link::Hinted).or_else(|| {
            let value = read(Link::Owned).filter(|_| self.is_direct)?;
            let words = between(rest, value.start, value.end);
            let goes_on = skip(after(rest, value.end), |c| c == ' ').starts_with(char::is_alphanumeric);
            (!goes_on && !EVASIONS.has(take(words, char::is_alphabetic))).then_some(value)
        })?;
        let (number, rest) = (between(rest, value.start, value.end), after(rest, value.end));
        let is_place =
            self.kind == Kind::Pin && is_postcode(self.before_label, self.from_label, number, rest);
        (!is_place).then_some(start + value.start..start + value.end)
    }
}

fn is_break(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '\n' | '。' | '！' | '？' | '।' | '؟')
}
