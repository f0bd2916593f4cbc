mod conversation;
mod gate;
mod hybrid;
mod properties;
mod stale;
mod text;

use carryover_classify::Facet;
use carryover_meaning::{ENGLISH, Table};

use super::*;

const DAY: i64 = 86_400_000;
/// Noon on Wednesday 14 June 2023.
const NOW: i64 = 19_522 * DAY + DAY / 2;

/// An index with its texts, so that tests can speak in sentences.
struct Scope {
    index: Index,
    texts: Vec<String>,
}

/// It has no word table, so that words alone decide.
impl Default for Scope {
    fn default() -> Scope {
        Scope { index: Index::new(None), texts: Vec::new() }
    }
}

impl Scope {
    fn with_meaning() -> Scope {
        Scope { index: Index::new(Table::new(ENGLISH)), texts: Vec::new() }
    }

    /// Lone statements, all made today.
    fn of(texts: &[&str]) -> Scope {
        Scope::default().and(texts)
    }

    fn and(mut self, texts: &[&str]) -> Scope {
        for text in texts {
            self.add(text);
        }
        self
    }

    fn add(&mut self, text: &str) -> DocId {
        self.insert(text, None, None, NOW)
    }

    fn insert(&mut self, text: &str, subject: Option<&str>, session: Option<&str>, at: i64) -> DocId {
        self.push(Document { subject, session, at, ..plain(text) })
    }

    fn push(&mut self, document: Document) -> DocId {
        self.texts.push(document.text.to_owned());
        self.index.insert(&Document { order: self.texts.len() as u64, ..document })
    }

    /// Adds distinct everyday statements until there are `size`.
    fn padded(mut self, size: usize) -> Scope {
        let verbs = ["repaired", "borrowed", "polished", "ordered", "measured", "returned", "wrapped"];
        let things =
            ["kettle", "ladder", "umbrella", "curtain", "bucket", "mirror", "fence", "candle", "drawer"];
        for n in self.texts.len()..size {
            self.add(&format!("I {} the {} numbered {}", verbs[n % 7], things[n % 9], 100_000 + n));
        }
        self
    }

    fn shown(&mut self, message: &str) -> Vec<&str> {
        self.shown_for(&query(message))
    }

    /// The matches that a block with room to spare would hold, best first.
    fn shown_for(&mut self, query: &Query) -> Vec<&str> {
        let hits = self.index.search(query, Extent { breadth: Breadth::Matches, ..Extent::search(32) }, None);
        hits.iter().map(|hit| self.texts[hit.doc as usize].as_str()).collect()
    }

    fn search(&mut self, query: &Query, limit: usize) -> Vec<Hit> {
        self.index.search(query, Extent::search(limit), None)
    }
}

/// A statement of today that tells nothing of the user.
fn plain(text: &str) -> Document<'_> {
    let facet = Facet::Other;
    Document {
        text,
        subject: None,
        session: None,
        at: NOW,
        order: 0,
        lasting: 0,
        passing: 0,
        facet,
        corrects: false,
    }
}

fn query(message: &str) -> Query {
    Query::new(message, &[], NOW, RetrievalProfile::Chat)
}
