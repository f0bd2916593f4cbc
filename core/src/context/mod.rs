//! From a conversation to a block: find, choose, pack and render.

mod choose;
mod find;
mod pack;
mod render;

pub(crate) use choose::gather;
pub(crate) use find::{find, load};
pub use pack::assemble;
pub(crate) use pack::{Packed, fit, from_recall};
pub(crate) use render::{holds_block, markdown_text, reframed, without_blocks};
