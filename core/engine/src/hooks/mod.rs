//! The hooks that both reads and writes use, and the upkeep of the index that follows from them.

mod embed;
mod index;
mod mask;

use embed::embed_backlog;
pub use embed::embed_query;
pub use index::tend_index;
pub use mask::{mask_all, mask_memories};
