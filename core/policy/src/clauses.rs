//! Splits a sentence where a new clause begins, and leaves lists ("nuts, eggs and soy") whole.

use carryover_text::is_word_char;

use super::intent::{opens_as_request, speaks_of_self};
use super::layout::{Span, cut};
use super::lexicon::{
    CONJUNCTION, LEAD_IN, OFF_THE_RECORD, PRONOUN, QUESTION_WORD, REMEMBER, STANDING, SUBJECT, WH_WORD,
};
use super::phrases::{plain, tails};

/// A clause, with its words in plain form.
pub struct Clause {
    pub span: Span,
    pub words: String,
    /// It ends in a question mark, or in the Japanese particle that stands for one.
    pub asked: bool,
}

impl Clause {
    fn new(text: &str, span: Span) -> Self {
        let content = cut(text, &span);
        let asked = content.trim_end_matches(|c: char| !is_word_char(c) && !"?？؟".contains(c));
        // The Greek question mark is a semicolon, which the span may leave out.
        let is_greek = asked.ends_with(|c| matches!(c, 'Ά'..='ώ'))
            && cut(text, &(span.start + asked.len()..text.len())).starts_with([';', '\u{37e}']);
        Self { words: plain(content), asked: is_greek || asked.ends_with(['?', '？', '؟', 'か']), span }
    }

    /// The words after "so", "please" and the like.
    pub fn body(&self) -> &str {
        LEAD_IN.skip(&self.words)
    }

    fn stands_alone(&self, text: &str, previous: &Self) -> bool {
        let body = self.body();
        if self.words.starts_with("and ") {
            let follows_i = SUBJECT.opens(previous.body());
            // "I run and always use a watch" gives no order, and "My wife and I" is one subject.
            let shares_subject = follows_i && STANDING.opens(body);
            let is_subject = !follows_i && body.starts_with("i ") && tails(previous.body()).nth(2).is_none();
            if shares_subject || is_subject {
                return false;
            }
        }
        let after_comma = !CONJUNCTION.opens(&self.words);
        (self.asked && after_comma)
            || cut(text, &self.span).contains('¿')
            || speaks_of_self(body)
            || opens_as_request(body)
            || OFF_THE_RECORD.opens(body)
            || [&PRONOUN, &WH_WORD, &QUESTION_WORD, &STANDING, &REMEMBER].iter().any(|list| list.opens(body))
    }
}

/// The clauses of `sentence`, which together cover it.
pub fn clauses(text: &str, sentence: &Span) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = Vec::new();
    let mut start = sentence.start;
    // A clause of lead-ins alone ("Oh, and", "From now on,") belongs to the next one.
    let mut leading_in = false;
    for end in joints(text, sentence) {
        let fragment = Clause::new(text, start..end);
        let body = fragment.body();
        let only_leads_in = STANDING.skip(body).is_empty() || body.starts_with("when you ");
        start = end;
        match clauses.last_mut() {
            Some(last) if leading_in || !(only_leads_in || fragment.stands_alone(text, last)) => {
                last.span.end = end;
                last.words.push_str(&fragment.words);
                last.asked = fragment.asked;
            }
            _ => clauses.push(fragment),
        }
        leading_in = only_leads_in;
    }
    clauses
}

/// The places where a clause could end: after punctuation, before a conjunction, and at the end.
fn joints(text: &str, sentence: &Span) -> Vec<usize> {
    let mut joints = Vec::new();
    let mut at = sentence.start;
    for token in cut(text, sentence).split_inclusive([' ', ',', '，', '、', '；', '：', '—']) {
        let word = token.trim_end();
        let is_conjunction = word.len() < 16 && CONJUNCTION.strip(&plain(word)) == Some("");
        if is_conjunction && at > *joints.last().unwrap_or(&sentence.start) {
            joints.push(at);
        }
        at += token.len();
        if token.ends_with(',') && cut(text, &(at..sentence.end)).starts_with(char::is_numeric) {
            continue;
        }
        let is_pause = word == "-" || word.ends_with([',', ';', ':', '،', '，', '；', '：', '—', '–', '데']);
        // In Japanese this comma parts clauses after kana, and the items of a list otherwise.
        let ends_japanese_clause =
            word.strip_suffix('、').is_some_and(|rest| rest.ends_with(['で', 'が', 'ら', 'て']));
        if (is_pause || ends_japanese_clause) && at < sentence.end {
            joints.push(at);
        }
    }
    joints.push(sentence.end);
    joints
}
