//! The explicit operations. Unlike a turn, each waits for the store and fails aloud.

pub mod advice;
pub mod capture;
pub mod directives;
pub mod export;
pub mod forget;
pub mod import;
pub mod jobs;
pub mod memory_tools;
pub mod merge;
pub mod recall;
pub mod remember;
pub mod revise;
pub mod sessions;
pub mod upkeep;

use crate::runtime::{Op, ask};
use crate::storage::{ScopeFilter, ScopeKey};
use crate::{Error, ErrorCode, Result};

pub fn no_such_memory() -> Error {
    Error::new(ErrorCode::NotFound, "This scope has no memory with that `memoryId`.")
}

async fn list_scopes(op: &Op, filter: ScopeFilter) -> Result<Vec<ScopeKey>> {
    if op.config().is_per_instance() {
        return Ok(Vec::new());
    }
    ask!(op, List(filter)).await
}
