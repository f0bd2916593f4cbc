//! The boundary: operations are `async fn`s inside, and are stepped synchronously from outside.

mod effect;
mod engine;
mod op;
mod trace;

pub use effect::{Effect, Failure, Reply};
pub use engine::{Engine, Notice, Step, TaskId};
pub(crate) use op::{Op, ask};
pub use trace::{Span, SpanName};
