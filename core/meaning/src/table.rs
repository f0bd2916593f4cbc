//! Reads the file that the README describes, in place.

use crate::index::{Index, hash, take};
use crate::lanes::{self, Part};
use crate::words::{Word, Words};
use crate::{DIMENSIONS, Vector};

const MAGIC: &[u8] = b"CWT1";
const ENTRIES: usize = 256;
/// The rest of a longer text is ignored, so that no sum can overflow.
const MAX_WORDS: usize = 4096;
/// Names and jargon are unknown in English too, but "und" or "que" is strong evidence.
const FOREIGN_WORD: usize = 2;

/// Each code picks the values of eight dimensions from a codebook.
type Codes = [u8; DIMENSIONS / 8];
type Codebook = [[u8; 8]; ENTRIES];

/// Word vectors, and the means to add them up.
#[derive(Clone, Copy)]
pub struct Table {
    seed: u32,
    centres: &'static [Part],
    coarse: &'static Codebook,
    fine: &'static Codebook,
    common: Rows,
    /// Only common words have these.
    fine_codes: &'static [Codes],
    rare: Rows,
    foreign: Index,
}

#[derive(Clone, Copy)]
struct Rows {
    index: Index,
    weights: &'static [u8],
    centres: &'static [u8],
    codes: &'static [Codes],
}

struct Row {
    weight: u8,
    centre: u8,
    coarse: &'static Codes,
    fine: Option<&'static Codes>,
}

impl Table {
    /// `None` when `bytes` is not a whole table. It takes constant time, and allocates nothing.
    pub fn new(bytes: &'static [u8]) -> Option<Table> {
        let bytes = &mut bytes.strip_prefix(MAGIC)?;
        let seed = u32::from_le_bytes(*take(bytes, 1)?.first()?);
        let centres = take(bytes, ENTRIES)?;
        let (coarse, fine) = (take(bytes, ENTRIES)?.first_chunk()?, take(bytes, ENTRIES)?.first_chunk()?);
        let common = Rows::read(bytes)?;
        let fine_codes = take(bytes, common.index.len())?;
        let (rare, foreign) = (Rows::read(bytes)?, Index::read(bytes)?);
        bytes.is_empty().then_some(Table { seed, centres, coarse, fine, common, fine_codes, rare, foreign })
    }

    /// `None` when no word is known, or when the text is evidently not English.
    pub fn vector(&self, text: &str) -> Option<Vector> {
        let mut sum = [0; DIMENSIONS];
        let (mut known, mut doubt) = (0, 0);
        for word in Words::new(text).take(MAX_WORDS) {
            let Some(spelling) = word.spelling() else {
                doubt += word.unspelled_words();
                continue;
            };
            let hash = hash(self.seed, spelling);
            let row = self.row(hash);
            if row.is_none() && self.foreign.find(hash).is_some() {
                doubt += FOREIGN_WORD;
            } else if let Some(row) = row.or_else(|| self.base_row(&word)) {
                self.add(&row, &mut sum)?;
                // Numbers belong to every language.
                known += usize::from(!word.is_number());
            } else {
                doubt += 1;
            }
        }
        if known > 0 && known >= doubt { Vector::along(&sum) } else { None }
    }

    fn row(&self, hash: u32) -> Option<Row> {
        self.common.find(hash, self.fine_codes).or_else(|| self.rare.find(hash, &[]))
    }

    fn base_row(&self, word: &Word) -> Option<Row> {
        word.find_base(|base| self.row(hash(self.seed, base)))
    }

    fn add(&self, row: &Row, sum: &mut [i32; DIMENSIONS]) -> Option<()> {
        let centre = self.centres.get(usize::from(row.centre))?;
        let (mut coarse, mut fine) = ([0; DIMENSIONS], [0; DIMENSIONS]);
        decode(row.coarse, self.coarse, &mut coarse);
        if let Some(codes) = row.fine {
            decode(codes, self.fine, &mut fine);
        }
        lanes::add(sum, [centre, &coarse, &fine], row.weight);
        Some(())
    }
}

#[expect(clippy::indexing_slicing, reason = "a byte indexes 256 entries")]
fn decode(codes: &Codes, book: &Codebook, part: &mut Part) {
    for (piece, &code) in part.as_chunks_mut().0.iter_mut().zip(codes) {
        *piece = book[usize::from(code)];
    }
}

impl Rows {
    fn read(bytes: &mut &'static [u8]) -> Option<Rows> {
        let index = Index::read(bytes)?;
        let count = index.len();
        let (weights, centres) = (bytes.split_off(..count)?, bytes.split_off(..count)?);
        Some(Rows { index, weights, centres, codes: take(bytes, count)? })
    }

    fn find(&self, hash: u32, fine_codes: &'static [Codes]) -> Option<Row> {
        let at = self.index.find(hash)?;
        Some(Row {
            weight: *self.weights.get(at)?,
            centre: *self.centres.get(at)?,
            coarse: self.codes.get(at)?,
            fine: fine_codes.get(at),
        })
    }
}
