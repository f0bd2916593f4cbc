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

use std::rc::Rc;

use crate::runtime::{Op, ask};
use crate::storage::{ScopeFilter, ScopeKey, Shelf};
use crate::{Error, ErrorCode, Result};

/// A scope's shelf, with whatever earlier turns queued on it saved.
pub async fn settled(op: &Op, key: &ScopeKey) -> Result<Rc<Shelf>> {
    let shelf = op.cache().shelf(key);
    shelf.settle(op).await?;
    Ok(shelf)
}

/// The same, and up to date with the store.
pub async fn loaded(op: &Op, key: &ScopeKey) -> Result<Rc<Shelf>> {
    let shelf = settled(op, key).await?;
    shelf.load(op).await?;
    Ok(shelf)
}

pub fn no_such_memory() -> Error {
    Error::new(ErrorCode::NotFound, "This scope has no memory with that `memoryId`.")
}

async fn list_scopes(op: &Op, filter: ScopeFilter) -> Result<Vec<ScopeKey>> {
    if op.config().is_per_instance() {
        return Ok(Vec::new());
    }
    ask!(op, List(filter)).await
}
