//! What to look up for a turn.

use serde::{Deserialize, Serialize};

use super::{
    Vector,
    lexicon::{FIRST_PERSON, STOP, Term},
    words::words,
};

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

/// A message, read for searching.
pub struct Query {
    text: String,
    pub(super) terms: Vec<Term>,
    pub(super) personal: bool,
    pub(super) vector: Option<Vector>,
}

impl Query {
    /// `earlier` holds the messages before `latest`, newest first. `now` is in milliseconds since the epoch.
    pub fn new(latest: &str, _earlier: &[&str], _now: i64, _profile: RetrievalProfile) -> Query {
        let text: String = latest.chars().take(1000).collect();
        let words = words(&text);
        let terms: Vec<_> =
            words.iter().filter(|word| word.traits & STOP == 0).map(|word| word.term).collect();
        let personal = words.iter().any(|word| word.traits & FIRST_PERSON != 0);
        Query { text: if terms.is_empty() { String::new() } else { text }, terms, personal, vector: None }
    }

    /// Bounded text for an embedding model or a remote backend. Empty when there is nothing to look up.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds the embedding of [`Query::text`].
    pub fn set_vector(&mut self, vector: Vector) {
        self.vector = Some(vector);
    }
}
