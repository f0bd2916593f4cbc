//! The hooks that both reads and writes use.

mod embed;
mod mask;

pub use embed::{embed_backlog, embed_query};
pub use mask::mask_all;
