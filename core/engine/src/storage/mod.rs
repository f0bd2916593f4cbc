//! The store is the truth. This is the format of its rows, and the cache of them.

mod absorb;
mod block;
mod cache;
mod commit;
mod coverage;
mod derived;
mod draft;
mod embedding;
mod erasure;
mod expire;
mod job;
mod lookup;
mod memories;
mod memory;
mod pending;
mod record;
mod state;
mod teachers;
mod timeline;
mod turn;

pub use block::{Block, Outcome, Recipe};
pub use cache::{Cache, CachedScope, Lease};
pub use coverage::{EVERYTHING, MEMORIES, everything, part_of};
pub use draft::Draft;
pub use embedding::{Embedding, StoredVector};
pub use erasure::{Moment, Outline, Since, Tombstone, Wiped, Withdrawn, id_mark, session_mark};
pub use expire::{NEVER, blank_blocks};
pub use job::{Backdrop, FinishedJob, Setback, StoredJob};
pub use memories::{Found, Memories};
pub use memory::{Address, Place, StoredMemory, gist, said};
pub use pending::Queued;
pub use record::{Advised, Kept, Meta, Model, RETENTION, Receipt, Record};
pub use state::State;
pub use turn::Turn;
