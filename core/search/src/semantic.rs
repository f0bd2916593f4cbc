//! Closeness in meaning, on a scale that does not depend on the embedding model.
//!
//! One model puts unrelated texts at a cosine of 0.05 and another at 0.75, so a cosine is only ever compared with
//! the others in the scope.

use super::matrix::Matrix;
use super::vector::Probe;
use super::{DocId, Vector};

/// Cosines are summed in steps of this size, as integers, so that the order of the memories cannot matter.
const STEPS: f32 = 16_384.0;
const MISSING: i16 = i16::MIN;
/// A small scope says little about the model, so this many imagined unrelated memories are added to it.
const IMAGINED: f32 = 2.0;

impl Matrix {
    /// `None` when no memory has a vector of the query's size.
    pub fn compare(&self, query: &Vector) -> Option<Closeness> {
        if self.rows.is_empty() || self.dimensions != query.dimensions() {
            return None;
        }
        let probe = Probe::new(query);
        let mut cosines = vec![MISSING; self.places.len()];
        let (mut sum, mut squares, mut lowest) = (0i64, 0i64, i16::MAX);
        for (row, &(doc, inverse_norm)) in self.rows.iter().enumerate() {
            let cosine = (probe.cosine(self.values(row), inverse_norm) * STEPS) as i16;
            lowest = lowest.min(cosine);
            sum += i64::from(cosine);
            squares += i64::from(cosine) * i64::from(cosine);
            if let Some(place) = cosines.get_mut(doc as usize) {
                *place = cosine;
            }
        }
        let (count, sum) = (self.rows.len() as f32, sum as f32);
        // Models fall into two families, and any unrelated memory gives the family away.
        let unrelated = STEPS * if f32::from(lowest) < 0.65 * STEPS { 0.1 } else { 0.74 };
        let usual = (sum + IMAGINED * unrelated) / (count + IMAGINED);
        let scatter = (squares as f32 - sum * sum / count).max(0.0);
        let imagined_spread = 0.1 * (STEPS - usual);
        let spread = ((scatter + IMAGINED * imagined_spread * imagined_spread) / (count + IMAGINED)).sqrt();
        let spread = spread.min(1.5 * imagined_spread).max(1.0);
        Some(Closeness { cosines, usual, spread, ordinary: (usual + spread + 1.0) as i16 })
    }
}

/// How close each memory is to one query.
pub(super) struct Closeness {
    cosines: Vec<i16>,
    usual: f32,
    spread: f32,
    /// The highest cosine that is not clearly over one deviation above the usual.
    ordinary: i16,
}

impl Closeness {
    /// The first memory from `doc` on that is over one standard deviation above the usual cosine, and by how many.
    #[inline(always)]
    pub fn next_close(&self, mut doc: DocId) -> Option<(DocId, f32)> {
        while *self.cosines.get(doc as usize)? <= self.ordinary {
            doc += 1;
        }
        Some((doc, self.excess(doc)? / self.spread))
    }

    /// The share of the way from the usual cosine to 1.
    #[inline(always)]
    pub fn lift(&self, doc: DocId) -> f32 {
        self.excess(doc).map_or(0.0, |excess| excess / (STEPS - self.usual).max(1.0))
    }

    /// `None` for a memory with no vector.
    #[inline(always)]
    pub fn excess(&self, doc: DocId) -> Option<f32> {
        self.cosines
            .get(doc as usize)
            .filter(|&&cosine| cosine != MISSING)
            .map(|&cosine| f32::from(cosine) - self.usual)
    }
}
