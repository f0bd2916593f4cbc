//! The store is the truth. This is the format of its rows, and the cache of them.

mod cache;
mod commit;
mod draft;
mod embedding;
mod expire;
mod job;
mod lookup;
mod memories;
mod memory;
mod pending;
mod record;
mod state;
mod turn;

pub use cache::{Cache, CachedScope, Lease};
pub use draft::Draft;
pub use embedding::{Embedding, StoredVector};
pub use expire::blank_blocks;
pub use job::{Setback, StoredJob};
pub use memories::Found;
pub use memory::{StoredMemory, said};
pub use pending::Queued;
pub use record::{Advised, Kept, Meta, Model, Moment, RETENTION, Receipt, Record, Tombstone};
pub use state::State;
pub use turn::{Block, Turn};
