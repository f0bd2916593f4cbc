//! Finds the memories that matter to a message, and says why. `docs/recall.md` explains the method.

mod best;
pub mod digits;
mod flags;
mod focus;
mod gate;
mod index;
mod lexicon;
mod lists;
mod matches;
mod matrix;
mod need;
mod neighbours;
mod period;
mod postings;
mod prior;
mod query;
mod rank;
mod runs;
mod segment;
mod semantic;
mod sentences;
mod sketch;
mod speakers;
mod stem;
mod successors;
mod summary;
mod sweep;
mod term_map;
#[cfg(test)]
mod tests;
mod unspaced;
mod vector;
mod vocabulary;
mod words;

use carryover_classify::Facet;
pub use index::Index;
pub use lexicon::hash;
pub use query::{Query, RetrievalProfile};
pub use segment::Segment;
pub use successors::Successor;
pub use summary::Standing;
pub use vector::Vector;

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
    /// How likely it is to matter for months, in percent.
    pub lasting: u8,
    /// How likely it is to matter only for days or weeks, in percent.
    pub passing: u8,
    /// The part of life that it is about.
    pub facet: Facet,
    /// Whether it corrects what was said just before it.
    pub corrects: bool,
}

/// How many hits are wanted, and of what kind.
#[derive(Clone, Copy)]
pub struct Extent {
    pub breadth: Breadth,
    pub limit: usize,
    /// The hits also end once they have at least this many tokens.
    pub room: usize,
}

impl Extent {
    /// The best `limit` matches, however weak.
    pub fn search(limit: usize) -> Self {
        Self { breadth: Breadth::Search, limit, room: usize::MAX }
    }
}

/// What counts as a hit.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Breadth {
    /// Every match, however weak.
    Search,
    /// As many matches as the evidence deserves.
    Matches,
    /// Those, and for a request that depends on who asks, whatever else could help.
    Helpful,
}

/// One memory that a search found.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Hit {
    /// The id that [`Index::insert`] gave.
    pub doc: DocId,
    /// Positive, and comparable only within one search.
    pub score: f32,
    pub reason: Reason,
    /// The later statement that it must not be shown without.
    pub successor: Option<Successor>,
}

/// Why a memory was found. Where several reasons hold, the last of them is given.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Reason {
    /// It was said beside a match, in the same conversation.
    #[default]
    Neighbour,
    /// The request depends on who asks, and the whole scope fits.
    WholeScope,
    /// The request depends on who asks, and this is among the things most worth knowing of them.
    Worth,
    /// It may replace or correct another hit.
    Successor,
    /// Another hit corrects it.
    Corrected,
    /// It is about the part of life that the request asks about.
    Facet,
    /// It is from the days, or by the speaker, that the request asks about.
    Circumstance,
    /// It is close in meaning.
    Meaning,
    /// It shares a word.
    Words,
    /// It belongs to the profile, which is shown whatever is asked.
    Profile,
}

impl Reason {
    /// Whether the memory answers the query by itself.
    pub fn is_match(self) -> bool {
        self >= Self::Facet
    }
}
