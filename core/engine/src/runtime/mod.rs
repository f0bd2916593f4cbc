//! Operations are `async fn`s that wait for one effect at a time, so that a host can step them synchronously.

mod op;
mod sync;
mod trace;

pub use op::{Instance, Op};

pub use crate::ask;
