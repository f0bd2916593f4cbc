//! From a conversation to a block: find, choose, pack and render.

mod choose;
mod find;
mod pack;
mod reasons;
mod render;
mod replay;
mod sources;

pub use choose::{Wanted, candidates, gather, leave_out};
pub use find::{answers, find};
pub use pack::{Fitted, assemble, fit, from_recall};
pub use reasons::Why;
pub use render::{Renderer, markdown_text, reframed};
pub use sources::Sources;
