//! Finds the memories that matter to a message, and says how sure it is. `docs/recall.md` explains the method.

mod best;
mod flags;
mod focus;
mod gate;
mod index;
mod lexicon;
mod lists;
mod matches;
mod matrix;
mod neighbours;
mod period;
mod prior;
mod query;
mod rank;
mod runs;
mod semantic;
mod sentences;
mod stance;
mod stem;
mod subjects;
mod term_map;
#[cfg(test)]
mod tests;
mod unspaced;
mod updates;
mod vector;
mod vocabulary;
mod words;

pub use index::Index;
pub use query::{Query, RetrievalProfile};
pub use vector::Vector;

/// How many memories to show on [`Evidence::Weak`].
pub const WEAK_LINES: usize = 3;

/// A memory's number in one [`Index`].
pub type DocId = u32;

/// A memory, as the index reads it.
pub struct Document<'a> {
    /// What was said.
    pub text: &'a str,
    /// Who said it, or whom it is about.
    pub subject: Option<&'a str>,
    /// The conversation that it came from.
    pub session: Option<&'a str>,
    /// Milliseconds since the epoch, in UTC.
    pub at: i64,
    /// Its place in the scope's write order.
    pub order: u64,
}

/// The result of a search.
#[derive(PartialEq, Debug)]
pub struct Ranking {
    /// Best first.
    pub hits: Vec<Hit>,
    /// How much of `hits` deserves a place in the prompt.
    pub evidence: Evidence,
}

/// One memory that a search found.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Hit {
    /// The id that [`Index::insert`] gave.
    pub doc: DocId,
    /// Positive, and comparable only within one ranking.
    pub score: f32,
    /// A later statement that appears to update this one, which must not be shown without it.
    pub replaced_by: Option<DocId>,
    /// Whether it matched by itself, and not only as the neighbour of a match.
    pub direct: bool,
}

/// How sure a search is that memory has something to say.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Evidence {
    /// Show nothing.
    None,
    /// Show [`WEAK_LINES`] memories.
    Weak,
    /// Fill the budget.
    Strong,
}
