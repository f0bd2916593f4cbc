//! From a conversation to a block: find, choose, pack and render.

mod choose;
mod find;
mod pack;
mod render;

pub use choose::{Wanted, candidates, gather};
pub use find::{answers, find};
pub use pack::{Fitted, assemble, fit, from_recall};
pub use render::{markdown_text, reframed};
