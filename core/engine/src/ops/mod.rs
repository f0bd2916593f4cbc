//! The explicit operations. Unlike a turn, each waits for the store and returns its failure.

pub mod advice;
pub mod capture;
pub mod directives;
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

use crate::runtime::{Op, ask};

pub fn no_such_memory() -> Error {
    Error::new(ErrorCode::NotFound, "This scope has no memory with that `memoryId`.")
}

async fn list_scopes(op: &Op, filter: ScopeFilter) -> Result<Vec<ScopeKey>> {
    if op.home().is_per_instance() {
        return Ok(Vec::new());
    }
    ask!(op, List(filter)).await
}
