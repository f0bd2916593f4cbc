//! A scope's vectors, end to end. Allocated one by one, they take three times as long to scan.

use super::{DocId, Vector};

/// Rows are kept in blocks of this many, so that growing never moves them all.
const BLOCK_ROWS: usize = 64;
const NO_ROW: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Matrix {
    /// Those of the first vector.
    pub dimensions: usize,
    blocks: Vec<Vec<i8>>,
    /// Each row's memory and inverse norm.
    pub rows: Vec<(DocId, f32)>,
    /// Each memory's row.
    pub places: Vec<u32>,
}

impl Matrix {
    /// For a memory that has no row. False if the vector is not the size of the others.
    pub fn insert(&mut self, doc: DocId, vector: &Vector) -> bool {
        if self.rows.is_empty() {
            self.dimensions = vector.dimensions();
        } else if self.dimensions != vector.dimensions() {
            return false;
        }
        if self.rows.len().is_multiple_of(BLOCK_ROWS) {
            self.blocks.push(Vec::new());
        }
        self.blocks.last_mut().into_iter().for_each(|block| block.extend_from_slice(&vector.values));
        self.rows.push((doc, vector.inverse_norm));
        self.place(doc, self.rows.len() as u32 - 1);
        true
    }

    pub fn get(&self, doc: DocId) -> Option<Vector> {
        let row = *self.places.get(doc as usize)? as usize;
        let &(_, inverse_norm) = self.rows.get(row)?;
        Some(Vector { values: self.values(row).into(), inverse_norm })
    }

    /// The last row takes its place.
    pub fn remove(&mut self, doc: DocId) -> Option<()> {
        let row = *self.places.get(doc as usize).filter(|&&row| row != NO_ROW)? as usize;
        let &(moved, _) = self.rows.last()?;
        let values = self.get(moved)?.values;
        let block = self.blocks.get_mut(row / BLOCK_ROWS)?;
        block.get_mut(row % BLOCK_ROWS * values.len()..)?.get_mut(..values.len())?.copy_from_slice(&values);
        self.rows.swap_remove(row);
        self.blocks.last_mut()?.truncate(self.rows.len() % BLOCK_ROWS * values.len());
        self.blocks.pop_if(|block| block.is_empty());
        self.place(moved, row as u32);
        self.place(doc, NO_ROW);
        Some(())
    }

    #[inline(always)]
    pub fn values(&self, row: usize) -> &[i8] {
        let start = row % BLOCK_ROWS * self.dimensions;
        let Some(block) = self.blocks.get(row / BLOCK_ROWS) else { return &[] };
        block.get(start..start + self.dimensions).unwrap_or(&[])
    }

    pub fn heap_bytes(&self) -> usize {
        let spare = self.blocks.last().map_or(0, |block| block.capacity() - block.len());
        self.rows.len() * self.dimensions
            + spare
            + self.rows.capacity() * size_of::<(DocId, f32)>()
            + self.places.capacity() * size_of::<u32>()
    }

    fn place(&mut self, doc: DocId, row: u32) {
        self.places.resize(self.places.len().max(doc as usize + 1), NO_ROW);
        self.places.get_mut(doc as usize).into_iter().for_each(|place| *place = row);
    }
}
