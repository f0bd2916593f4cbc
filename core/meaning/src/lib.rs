//! Sentence vectors from a small table of English words. All sums are integers, so every host gets the same bits.
//!
//! ```
//! use carryover_meaning::{ENGLISH, Table};
//!
//! let table = Table::new(ENGLISH).unwrap();
//! let [question, pet, job] =
//!     ["Do I have a dog?", "Our beagle is six.", "I'm a paralegal."].map(|text| table.vector(text).unwrap());
//! assert!(question.cosine(&pet) > question.cosine(&job));
//! ```

mod index;
mod lanes;
mod table;
mod vector;
mod words;

pub use table::Table;
pub use vector::{DIMENSIONS, Vector};

/// The English table, for [`Table::new`]. A program that does not name it does not link it.
pub static ENGLISH: &[u8] = include_bytes!("words.bin");
