//! What to look up for a turn.

use carryover_text::{head, tail};
use serde::{Deserialize, Serialize};

use super::Vector;
use super::flags::*;
use super::focus::focus;
use super::lexicon::{Term, Word};
use super::need::{Need, is_courtesy, is_follow_up, speaks_of_self};
use super::period::{Period, day_of};
use super::words::{by_sentence, flags_of, words};

/// One bit for each of a query's terms.
pub(super) type TermSet = u64;

const MAX_TERMS: usize = TermSet::BITS as usize;
/// How many terms a paste, or each earlier message, may add.
const MAX_EXTRA_TERMS: usize = 12;
/// How much of each end of a paste is read for its terms, in bytes.
const PASTE_BYTES: usize = 1000;
/// How much of an earlier message joins the text to embed.
const BORROWED_BYTES: usize = 240;

// Factors on a term's weight, by what kind of word it is and where it came from.
const VAGUE_WEIGHT: f32 = 0.3;
const FRAGMENT_WEIGHT: f32 = 0.6;
const CODE_WEIGHT: f32 = 2.0;
const PASTED_WEIGHT: f32 = 0.2;
const BORROWED_WEIGHT: f32 = 0.5;

/// The kind of conversation that a query comes from.
#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum RetrievalProfile {
    /// Everyday language.
    #[default]
    Chat,
    /// Identifiers, paths and error codes weigh more.
    Coding,
}

pub(super) struct QueryTerm {
    pub term: Term,
    pub flags: Flags,
    pub weight: f32,
}

/// A part of the message that memory might answer by itself.
pub(super) struct Clause {
    pub terms: TermSet,
    /// Whether it is borrowed from an earlier message that spoke in the first person.
    pub is_own: bool,
}

/// A message, read for searching.
#[derive(Default)]
pub struct Query {
    text: String,
    profile: RetrievalProfile,
    pub(super) terms: Vec<QueryTerm>,
    pub(super) clauses: Vec<Clause>,
    pub(super) need: Need,
    pub(super) flags: Flags,
    pub(super) period: Option<Period>,
    pub(super) vector: Option<Vector>,
    pub(super) today: i32,
}

impl Query {
    /// `earlier` holds the messages before `latest`, newest first. `now` is in milliseconds since the epoch.
    pub fn new(latest: &str, earlier: &[&str], now: i64, profile: RetrievalProfile) -> Query {
        let text = focus(latest);
        let own = words(&text);
        let has_paste = text.len() < latest.trim().len();
        let (need, flags, today) = (Need::of(&text, &own), flags_of(&own), day_of(now));
        if !has_paste && is_courtesy(&own, &need) {
            return Query::default();
        }
        let period = Period::find(&own, today);
        let mut query = Query { text, profile, need, flags, period, today, ..Query::default() };
        // Questions go first, in case there is no room for every term.
        for question in by_sentence(&own).filter(|sentence| flags_of(sentence) & ASKED != 0) {
            query.add_clause(question, 1.0, false);
        }
        query.add_clause(&own, 1.0, false);
        if has_paste {
            query.add_paste(latest);
        } else if is_follow_up(&own) && (flags & REFERS_BACK != 0 || !need.is_about_self()) {
            query.borrow(earlier);
        }
        if query.terms.is_empty() && query.period.is_none() && !query.is_personal() {
            return Query::default();
        }
        query
    }

    /// Bounded text for an embedding model or a remote backend. Empty when there is nothing to look up.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds the embedding of [`Query::text`].
    pub fn set_vector(&mut self, vector: Vector) {
        self.vector = Some(vector).filter(|_| !self.text.is_empty());
    }

    /// Whether the best answer depends on who asks.
    pub fn is_personal(&self) -> bool {
        self.need.generosity > 0.0
    }

    /// Whether it asks for advice, a plan or the like, which the user's circumstances could change.
    pub fn wants_advice(&self) -> bool {
        self.need.wants_advice()
    }

    /// "What do you know about me?"
    pub(super) fn asks_for_everything(&self) -> bool {
        let is_statement = self.flags & SELF != 0 && self.flags & QUESTION == 0;
        self.need.is_about_self()
            && !is_statement
            // "What do I do?" asks for one part of life in vague words.
            && (self.need.facet().is_none() || self.flags & (SELF | OWN) == 0)
            && self.period.is_none()
            && self.terms.iter().all(|term| term.flags & VAGUE != 0)
    }

    fn add_clause(&mut self, words: &[Word], weight: f32, is_own: bool) {
        let terms = words.iter().fold(0, |terms, word| terms | self.add(word, weight));
        self.clauses.push(Clause { terms, is_own });
    }

    fn add(&mut self, word: &Word, mut weight: f32) -> TermSet {
        if word.is(STOP) {
            return 0;
        }
        let is_date = self.period.is_some() && word.is(MONTH | NUMBER | WEEKDAY);
        let is_code = self.profile == RetrievalProfile::Coding && word.is(CODE | NUMBER) && !is_date;
        let flags = word.flags | if is_date { VAGUE } else { 0 };
        weight *= when(flags & VAGUE != 0, VAGUE_WEIGHT) * when(word.is(FRAGMENT), FRAGMENT_WEIGHT);
        weight *= when(is_code, CODE_WEIGHT);
        let place = self.terms.iter().position(|known| known.term == word.term).unwrap_or(self.terms.len());
        match self.terms.get_mut(place) {
            Some(known) => known.weight = known.weight.max(weight),
            None if place < MAX_TERMS => self.terms.push(QueryTerm { term: word.term, flags, weight }),
            None => return 0,
        }
        1 << place
    }

    /// Lets the identifiers and names in a paste, then its other words, count for a little.
    fn add_paste(&mut self, message: &str) {
        let mut pasted = words(head(message, PASTE_BYTES));
        pasted.extend(words(tail(message, PASTE_BYTES)));
        let most = self.terms.len() + 2 * MAX_EXTRA_TERMS;
        for kind in [CODE, NAME, 0] {
            let is_key = kind == CODE && self.profile == RetrievalProfile::Coding;
            for word in pasted.iter().filter(|word| word.flags & kind == kind && !word.is(VAGUE)) {
                if self.terms.len() < most {
                    let terms = self.add(word, if is_key { BORROWED_WEIGHT } else { PASTED_WEIGHT });
                    self.clauses.extend(is_key.then_some(Clause { terms, is_own: false }));
                }
            }
        }
    }

    /// Takes words from the last two messages that have any.
    fn borrow(&mut self, earlier: &[&str]) {
        let messages = earlier.iter().map(|message| focus(message)).map(|text| (words(&text), text));
        for (mut words, text) in messages.filter(|(words, _)| words.iter().any(Word::is_telling)).take(2) {
            let is_own = speaks_of_self(&words);
            words.retain(Word::is_telling);
            words.truncate(MAX_EXTRA_TERMS);
            self.add_clause(&words, BORROWED_WEIGHT * (2.0 / words.len().max(2) as f32).sqrt(), is_own);
            self.text.push('\n');
            self.text.push_str(head(&text, BORROWED_BYTES));
        }
    }

    /// The terms that have any of `flags`.
    pub(super) fn having(&self, flags: Flags) -> TermSet {
        self.terms.iter().rev().fold(0, |terms, term| terms << 1 | TermSet::from(term.flags & flags != 0))
    }
}
