//! The incremental index of one scope.

use super::{
    DocId, Document, Evidence, Hit, Query, Ranking, Vector,
    lexicon::{STOP, TermMap},
    words::words,
};

/// The searchable form of one scope's memories. It holds no text.
#[derive(Default)]
pub struct Index {
    terms: TermMap,
    postings: Vec<Vec<DocId>>,
    vectors: Vec<Option<Vector>>,
    bytes: usize,
}

impl Index {
    /// Adds a memory. Ids count up from 0 and are never reused.
    pub fn insert(&mut self, document: &Document) -> DocId {
        let doc = self.vectors.len() as DocId;
        self.vectors.push(None);
        for word in words(document.text).iter().filter(|word| word.traits & STOP == 0) {
            let list = *self.terms.entry(word.term).or_insert_with(|| {
                self.postings.push(Vec::new());
                self.postings.len() as u32 - 1
            });
            if let Some(list) = self.postings.get_mut(list as usize).filter(|list| list.last() != Some(&doc))
            {
                list.push(doc);
                self.bytes += 8;
            }
        }
        doc
    }

    /// Removes a memory, given the same document that was inserted.
    pub fn remove(&mut self, doc: DocId, document: &Document) {
        for word in words(document.text) {
            if let Some(list) =
                self.terms.get(&word.term).and_then(|&list| self.postings.get_mut(list as usize))
            {
                list.retain(|&other| other != doc);
            }
        }
        self.vectors.get_mut(doc as usize).map(Option::take);
    }

    /// Gives a memory its embedding.
    pub fn set_vector(&mut self, doc: DocId, vector: &Vector) {
        if let Some(slot) = self.vectors.get_mut(doc as usize) {
            *slot = Some(vector.clone());
        }
    }

    /// Drops every embedding, as when the model has changed.
    pub fn clear_vectors(&mut self) {
        self.vectors.fill(None);
    }

    /// The best `limit` memories for `query`, and how far to trust them.
    pub fn search(&mut self, query: &Query, limit: usize) -> Ranking {
        let mut scores = vec![0.0; self.vectors.len()];
        let mut known = 0;
        for list in query.terms.iter().filter_map(|term| self.postings.get(*self.terms.get(term)? as usize)) {
            known += usize::from(!list.is_empty());
            let rarity = libm::logf(1.0 + scores.len() as f32 / (list.len() as f32 + 0.5));
            for &doc in list {
                if let Some(score) = scores.get_mut(doc as usize) {
                    *score += rarity;
                }
            }
        }
        let mut hits = Vec::new();
        for (doc, (score, vector)) in (0..).zip(scores.into_iter().zip(&self.vectors)) {
            let cosine = vector.as_ref().zip(query.vector.as_ref()).map_or(0.0, |(a, b)| a.cosine(b));
            let score = score + 10.0 * (cosine - 0.3).max(0.0);
            if score > 0.0 {
                hits.push(Hit { doc, score, replaced_by: None, direct: true });
            }
        }
        hits.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(b.doc.cmp(&a.doc)));
        hits.truncate(limit);
        let evidence = match hits.first() {
            Some(_) if known * 3 >= query.terms.len() * 2 => Evidence::Strong,
            Some(_) if query.personal || known == 0 => Evidence::Weak,
            _ => Evidence::None,
        };
        Ranking { hits, evidence }
    }

    /// About how much memory the index holds.
    pub fn heap_bytes(&self) -> usize {
        self.bytes + self.terms.capacity() * 40
    }
}
