//! What a store is asked. It keeps versioned rows per scope, and knows nothing of memory.

use macro_rules_attribute::apply;

use crate::Wire;
use crate::api::Scope;

pub use crate::packed::{PackedRows, RowRef};

/// Names one isolated memory. `""` means absent.
#[apply(Wire!)]
#[derive(Default, Eq, Hash, PartialOrd, Ord)]
pub struct ScopeKey {
    pub tenant: String,
    pub workspace: String,
    pub user: String,
}

impl ScopeKey {
    /// The scope as callers write it.
    pub fn to_scope(&self) -> Scope {
        let present = |id: &String| Some(id.clone()).filter(|id| !id.is_empty());
        let (tenant_id, workspace_id) = (present(&self.tenant), present(&self.workspace));
        Scope { user_id: self.user.clone(), tenant_id, workspace_id, ..Scope::default() }
    }
}

/// What a store keeps about a scope as a whole.
#[apply(Wire!)]
#[derive(Copy, Default)]
pub struct Head {
    /// The version of its newest row. 0 for an unknown scope.
    pub version: u64,
    /// Deletions up to this version may no longer be listed.
    pub swept: u64,
    /// No job or expiry is due before this, in milliseconds since the epoch.
    pub due_at: Option<i64>,
}

#[apply(Wire!)]
pub struct Row {
    pub key: String,
    /// Unique within the scope.
    pub version: u64,
    /// Null tells other instances of a deletion.
    pub value: Option<String>,
}

/// Asks for the head, and for up to `limit` rows whose version is above `since`.
#[apply(Wire!)]
pub struct Read {
    pub scope: ScopeKey,
    pub since: u64,
    pub limit: u32,
}

/// Asks for the head, and for the first `limit` rows, by version, that lie in any of the `ranges`.
#[apply(Wire!)]
pub struct Select {
    pub scope: ScopeKey,
    /// They do not overlap.
    pub ranges: Vec<KeyRange>,
    pub limit: u32,
}

/// The rows whose key is at least `from` and below `to`, byte by byte, and whose version is above `since`.
#[apply(Wire!)]
pub struct KeyRange {
    pub from: String,
    pub to: String,
    pub since: u64,
}

#[apply(Wire!)]
#[derive(Default)]
pub struct Page {
    pub head: Head,
    /// Lowest version first. None is newer than the head.
    pub rows: Vec<Row>,
    /// In place of `rows`, from a driver that can give them so.
    #[serde(skip)]
    pub packed: PackedRows,
}

/// To apply atomically, if the scope's version is still `expected`.
#[apply(Wire!)]
pub struct Commit {
    pub scope: ScopeKey,
    pub expected: u64,
    pub head: Head,
    /// Each replaces the row with the same key.
    pub rows: Vec<Row>,
    /// First delete the null rows whose version is at most `head.swept`.
    pub sweep: bool,
    /// What was overwritten must leave no bytes behind.
    pub erase: bool,
}

/// Selects scopes. A null field matches them all.
#[apply(Wire!)]
#[derive(Default)]
pub struct ScopeFilter {
    pub tenant: Option<String>,
    pub user: Option<String>,
    /// Matches the scopes whose `dueAt` is set, and at most this.
    pub due_by: Option<i64>,
}
