//! The explicit operations. Unlike a turn, each waits for the store and returns its failure.

pub mod advice;
pub mod browse;
pub mod capture;
pub mod directives;
pub mod explain;
pub mod export;
pub mod forget;
pub mod import;
pub mod jobs;
pub mod merge;
pub mod recall;
pub mod remember;
pub mod revise;
pub mod sessions;

use carryover_model::store::{ScopeFilter, ScopeKey};
use carryover_model::{Error, ErrorCode, Result};
use carryover_text::Timestamp;

use crate::runtime::{Op, ask};

pub fn no_such_memory() -> Error {
    Error::new(ErrorCode::NotFound, "This scope has no memory with that `memoryId`.")
}

async fn list_scopes(op: &Op, filter: ScopeFilter) -> Result<Vec<ScopeKey>> {
    if op.home().is_per_instance() {
        return Ok(Vec::new());
    }
    let keys = ask!(op, List(filter)).await?;
    // A long list takes a while to fetch and to read.
    op.sleep(0).await;
    Ok(keys)
}

/// Lets the host's other work run during a pass over many scopes, which a synchronous store would never pause.
struct Pace {
    since: Timestamp,
    steps: u32,
}

impl Pace {
    const MILLIS: i64 = 8;
    /// On Workers, the clock stands still while code runs.
    const STEPS: u32 = 16;

    fn new(op: &Op) -> Self {
        Self { since: op.now(), steps: 0 }
    }

    async fn step(&mut self, op: &Op) {
        self.steps += 1;
        if self.steps >= Self::STEPS || op.now() - self.since >= Self::MILLIS {
            op.sleep(0).await;
            *self = Self::new(op);
        }
    }
}
