mod conversation;
mod gate;
mod hybrid;
mod properties;
mod stale;
mod text;

use super::*;

const DAY: i64 = 86_400_000;
/// Noon on Wednesday 14 June 2023.
const NOW: i64 = 19_522 * DAY + DAY / 2;

/// An index with its texts, so that tests can speak in sentences.
#[derive(Default)]
struct Scope {
    index: Index,
    texts: Vec<String>,
}

impl Scope {
    /// Lone statements, all made today.
    fn of(texts: &[&str]) -> Scope {
        let mut scope = Scope::default();
        for text in texts {
            scope.add(text);
        }
        scope
    }

    fn add(&mut self, text: &str) -> DocId {
        self.insert(text, None, None, NOW)
    }

    fn insert(&mut self, text: &str, subject: Option<&str>, session: Option<&str>, at: i64) -> DocId {
        self.texts.push(text.to_owned());
        self.index.insert(&Document { text, subject, session, at, order: self.texts.len() as u64 })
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

    /// What a block with room to spare would hold, best first.
    fn shown_for(&mut self, query: &Query) -> Vec<&str> {
        let ranking = self.index.search(query, 32);
        let lines = match ranking.evidence {
            Evidence::None => 0,
            Evidence::Weak => WEAK_LINES,
            Evidence::Strong => usize::MAX,
        };
        ranking.hits.iter().take(lines).map(|hit| self.texts[hit.doc as usize].as_str()).collect()
    }
}

fn query(message: &str) -> Query {
    Query::new(message, &[], NOW, RetrievalProfile::Chat)
}
