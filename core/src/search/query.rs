//! What to look up for a turn.

use serde::{Deserialize, Serialize};

use super::{
    Vector,
    focus::{focus, head, tail},
    lexicon::{Term, Word, stem_term},
    period::{Period, day_of},
    traits::*,
    words::{by_sentence, traits_of, words},
};

/// One bit for each of a query's terms.
pub(super) type TermSet = u64;

const MAX_TERMS: usize = TermSet::BITS as usize;
/// How many terms a paste, or each earlier message, may add.
const MAX_EXTRA_TERMS: usize = 12;
/// How much of each end of a paste is read for its terms, in bytes.
const PASTE_BYTES: usize = 1000;

const VAGUE_WEIGHT: f32 = 0.4;
const FRAGMENT_WEIGHT: f32 = 0.6;
const NAME_WEIGHT: f32 = 1.1;
const CODE_WEIGHT: f32 = 2.0;
const PASTED_WEIGHT: f32 = 0.2;
const BORROWED_WEIGHT: f32 = 0.5;
const TOPIC_WEIGHT: f32 = 0.6;
const SIBLING_WEIGHT: f32 = 0.3;

/// The kind of conversation that a query comes from.
#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RetrievalProfile {
    /// Everyday language.
    #[default]
    Chat,
    /// Identifiers, paths and error codes weigh more.
    Coding,
}

/// How a request bears on the user, which decides how much evidence it needs.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Debug)]
pub(super) enum Stance {
    /// Anyone would get the same answer: "how do vaccines work?"
    #[default]
    General,
    /// The user speaks of themselves: "which city do I live in?"
    Personal,
    /// The user asks about the past: "what did we decide?"
    Recalling,
    /// The user wants a suggestion, which their tastes should shape.
    Advice,
}

pub(super) struct QueryTerm {
    pub term: Term,
    pub traits: Traits,
    pub weight: f32,
    /// The place of the term for this word's topic, which can stand in for it.
    pub topic: TermSet,
}

/// A part of the message that memory might answer by itself.
pub(super) struct Clause {
    pub terms: TermSet,
    pub stance: Stance,
}

/// A message, read for searching.
#[derive(Default)]
pub struct Query {
    text: String,
    profile: RetrievalProfile,
    pub(super) terms: Vec<QueryTerm>,
    pub(super) clauses: Vec<Clause>,
    pub(super) stance: Stance,
    pub(super) traits: Traits,
    pub(super) period: Option<Period>,
    pub(super) vector: Option<Vector>,
}

impl Query {
    /// `earlier` holds the messages before `latest`, newest first. `now` is in milliseconds since the epoch.
    pub fn new(latest: &str, earlier: &[&str], now: i64, profile: RetrievalProfile) -> Query {
        let text = focus(latest);
        let own = words(&text);
        if is_courtesy(&own) {
            return Query::default();
        }
        let (stance, traits, period) = (stance(&own), traits_of(&own), Period::find(&own, day_of(now)));
        let mut query = Query { text, profile, stance, traits, period, ..Query::default() };
        // Questions go first, in case there is no room for every term.
        for question in by_sentence(&own).filter(|sentence| traits_of(sentence) & ASKED != 0) {
            query.add_clause(question, 1.0, self::stance(question));
        }
        query.add_clause(&own, 1.0, stance);
        if query.text.len() < latest.trim().len() {
            query.add_paste(latest);
        } else if is_follow_up(&own) {
            query.borrow(earlier);
        }
        if query.terms.is_empty() && query.period.is_none() && !query.asks_for_everything() {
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

    /// "What do you know about me?"
    pub(super) fn asks_for_everything(&self) -> bool {
        self.stance == Stance::Recalling && self.terms.iter().all(|term| term.traits & VAGUE != 0)
    }

    fn add_clause(&mut self, words: &[Word], weight: f32, stance: Stance) {
        let terms = words.iter().fold(0, |terms, word| terms | self.add(word, weight));
        self.clauses.push(Clause { terms, stance });
    }

    fn add(&mut self, word: &Word, mut weight: f32) -> TermSet {
        if word.is(STOP) {
            return 0;
        }
        let mut topic = 0;
        if let Some(term) = word.topic().filter(|_| word.is(GENERAL) || self.stance == Stance::Advice) {
            topic =
                self.put(term, 0, weight * if word.is(GENERAL) { TOPIC_WEIGHT } else { SIBLING_WEIGHT }, 0);
        }
        let is_date = self.period.is_some() && word.is(MONTH | NUMBER | WEEKDAY);
        let is_code = self.profile == RetrievalProfile::Coding && word.is(CODE | NUMBER);
        let traits = word.traits | if is_date { VAGUE } else { 0 };
        for (kind, factor) in [(VAGUE, VAGUE_WEIGHT), (FRAGMENT, FRAGMENT_WEIGHT), (NAME, NAME_WEIGHT)] {
            weight *= if traits & kind != 0 { factor } else { 1.0 };
        }
        self.put(word.term, traits, if is_code { weight * CODE_WEIGHT } else { weight }, topic)
    }

    fn put(&mut self, term: Term, traits: Traits, weight: f32, topic: TermSet) -> TermSet {
        let place = self.terms.iter().position(|known| known.term == term).unwrap_or(self.terms.len());
        match self.terms.get_mut(place) {
            Some(known) => known.weight = known.weight.max(weight),
            None if place < MAX_TERMS => self.terms.push(QueryTerm { term, traits, weight, topic }),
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
            for word in pasted.iter().filter(|word| word.traits & kind == kind && !word.is(VAGUE)) {
                if self.terms.len() < most {
                    let terms = self.add(word, if is_key { BORROWED_WEIGHT } else { PASTED_WEIGHT });
                    self.clauses.extend(is_key.then_some(Clause { terms, stance: Stance::General }));
                }
            }
        }
    }

    /// Takes words from the last two messages that have any.
    fn borrow(&mut self, earlier: &[&str]) {
        let mut weight = BORROWED_WEIGHT;
        let messages = earlier.iter().map(|message| focus(message)).map(|text| (words(&text), text));
        for (mut words, text) in messages.filter(|(words, _)| words.iter().any(is_telling)).take(2) {
            let stance = stance(&words);
            words.retain(is_telling);
            words.truncate(MAX_EXTRA_TERMS);
            self.add_clause(&words, weight, stance);
            self.text.push('\n');
            self.text.push_str(head(&text, 240));
            weight *= 0.8;
        }
    }
}

fn is_telling(word: &Word) -> bool {
    !word.is(STOP | VAGUE)
}

/// "Hi", "ok thanks", "that sounds great": no question, and no word that is not a pleasantry.
fn is_courtesy(words: &[Word]) -> bool {
    let agrees = words.first().is_some_and(|word| word.term == stem_term("yes"));
    let asks = traits_of(words) & ASKED != 0 && !words.iter().all(|word| word.is(STOP));
    words.iter().all(|word| word.is(STOP | COURTESY)) && traits_of(words) & COURTESY != 0 && !agrees && !asks
        || words.is_empty()
}

/// Too short to stand alone: "why?", "and in Paris?", "how old is she?"
fn is_follow_up(words: &[Word]) -> bool {
    let telling = words.iter().filter(|word| is_telling(word) && !word.is(FRAGMENT)).count()
        + words.iter().filter(|word| is_telling(word) && word.is(FRAGMENT)).count() / 3;
    let continues =
        words.iter().take(2).any(|word| ["and", "about", "but"].map(stem_term).contains(&word.term));
    let traits = traits_of(words);
    telling == 0
        || telling <= 3 && (continues || traits & REFERS_BACK != 0)
        || words.len() <= 2 && traits & OWN == 0
}

fn stance(words: &[Word]) -> Stance {
    let traits = traits_of(words);
    let follows = |firsts: &str, second: &dyn Fn(&Word) -> bool| {
        let is_first = |word: &Word| firsts.split(' ').any(|first| stem_term(first) == word.term);
        words.windows(2).any(|pair| matches!(pair, [a, b] if second(b) && is_first(a)))
    };
    let is_me = |word: &Word| word.term == stem_term("me");
    let about_me = follows("about", &is_me) || follows("who", &|word| word.term == stem_term("am"));
    // The "I" of "how do I undo a commit" is anyone.
    let how_to = follows("how", &|word| word.term == stem_term("do")) && traits & OWN == 0;
    if traits & ADVICE != 0 && traits & RECALLS == 0 {
        Stance::Advice
    } else if about_me || traits & RECALLS != 0 && traits & (SELF | OWN) != 0 {
        Stance::Recalling
    } else if traits & (SELF | OWN) != 0 && !how_to || follows("for", &is_me) {
        Stance::Personal
    } else {
        Stance::General
    }
}
