//! The store is the truth. This is the protocol with it, the format of its rows, and the cache of them.

mod base64;
mod cache;
mod draft;
mod embedding;
mod lookup;
mod memories;
mod packed;
mod protocol;
mod record;
mod state;
mod sync;

pub(crate) use cache::{Cache, Lease, Queued, Shelf};
pub(crate) use draft::Draft;
pub(crate) use embedding::{Embedding, StoredVector};
pub(crate) use memories::{Found, StoredMemory};
pub use packed::PackedRows;
pub use protocol::{Commit, Head, Page, Read, Row, ScopeFilter, ScopeKey};
pub(crate) use record::{Advised, Kept, Meta, Model, Moment, RETENTION, Receipt, Record, Tombstone};
pub(crate) use state::State;
