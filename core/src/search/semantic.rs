//! Closeness in meaning, on a scale that does not depend on the embedding model.
//!
//! One model puts unrelated texts at a cosine of 0.05 and another at 0.75, so a cosine is only ever compared with
//! the others in the scope.

use super::{DocId, Vector, vector::Probe};

/// Cosines are summed in steps of this size, as integers, so that the order of the memories cannot matter.
const STEPS: f32 = 16_384.0;
const MISSING: i16 = i16::MIN;
/// A small scope says little about the model, so this many imagined unrelated memories are added to it.
const IMAGINED: f32 = 2.0;

#[derive(Default)]
pub(super) struct Vectors {
    by_doc: Vec<Option<Vector>>,
    bytes: usize,
}

impl Vectors {
    pub fn set(&mut self, doc: DocId, vector: Option<Vector>) {
        if vector.is_some() && self.by_doc.len() <= doc as usize {
            self.by_doc.resize(doc as usize + 1, None);
        }
        if let Some(slot) = self.by_doc.get_mut(doc as usize) {
            let size = |vector: &Option<Vector>| vector.as_ref().map_or(0, Vector::dimensions);
            self.bytes = self.bytes + size(&vector) - size(slot);
            *slot = vector;
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.bytes + self.by_doc.capacity() * size_of::<Option<Vector>>()
    }

    /// `None` when no memory has a vector of the query's size.
    pub fn compare(&self, query: &Vector) -> Option<Closeness> {
        let probe = Probe::new(query);
        let mut cosines = vec![MISSING; self.by_doc.len()];
        let (mut count, mut sum, mut squares, mut lowest) = (0u32, 0i64, 0i64, i16::MAX);
        for (cosine, vector) in cosines.iter_mut().zip(&self.by_doc) {
            if let Some(exact) = vector.as_ref().and_then(|vector| probe.cosine(vector)) {
                *cosine = (exact * STEPS) as i16;
                lowest = lowest.min(*cosine);
                count += 1;
                sum += i64::from(*cosine);
                squares += i64::from(*cosine) * i64::from(*cosine);
            }
        }
        if count == 0 {
            return None;
        }
        let (count, sum) = (count as f32, sum as f32);
        // Models fall into two families, and any unrelated memory gives the family away.
        let unrelated = STEPS * if f32::from(lowest) < 0.65 * STEPS { 0.1 } else { 0.74 };
        let usual = (sum + IMAGINED * unrelated) / (count + IMAGINED);
        let scatter = (squares as f32 - sum * sum / count).max(0.0);
        let imagined_spread = 0.1 * (STEPS - usual);
        let spread = ((scatter + IMAGINED * imagined_spread * imagined_spread) / (count + IMAGINED)).sqrt();
        Some(Closeness { cosines, usual, spread: spread.min(1.5 * imagined_spread).max(1.0) })
    }
}

/// How close each memory is to one query.
pub(super) struct Closeness {
    cosines: Vec<i16>,
    usual: f32,
    spread: f32,
}

impl Closeness {
    /// Standard deviations above the usual cosine. `None` for a memory with no vector.
    pub fn deviations(&self, doc: DocId) -> Option<f32> {
        Some(self.excess(doc)? / self.spread)
    }

    /// The share of the way from the usual cosine to 1.
    pub fn lift(&self, doc: DocId) -> f32 {
        self.excess(doc).map_or(0.0, |excess| excess / (STEPS - self.usual).max(1.0))
    }

    fn excess(&self, doc: DocId) -> Option<f32> {
        self.cosines
            .get(doc as usize)
            .filter(|&&cosine| cosine != MISSING)
            .map(|&cosine| f32::from(cosine) - self.usual)
    }
}
