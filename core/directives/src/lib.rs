//! Lessons and procedures that fire on what a tool call touches, not on a query.
//!
//! A call becomes [`Symbols`], a [`DirectiveSet`] finds the [`Match`]es, [`Shown`] tells which of them the
//! conversation already holds, and [`render`] frames the rest.

mod claims;
mod directive;
mod render;
mod set;
mod symbols;
#[cfg(test)]
mod tests;
mod trigger;

pub use claims::{Claimant, Claims};
pub use directive::{Directive, DirectiveKind};
pub use render::entry;
pub use render::{FRAME, Rendered, Shown, render};
pub use set::{DirectiveSet, Match};
pub use symbols::{Action, Symbols};
