//! Keeps a write that waits for a hook, or is tried again, from undoing an erasure that came in between.

use std::cell::Cell;

use carryover_model::api::Capability;
use carryover_model::{Error, ErrorCode, Result};

use crate::runtime::Op;
use crate::storage::{CachedScope, Since, State};

/// The place in a scope's history at which a write began.
#[derive(Default)]
pub struct Start(Cell<Option<Since>>);

impl Start {
    /// Call it before masking. With no hook to wait for, the write's own first read is soon enough.
    pub async fn of(op: &Op, cached: &CachedScope) -> Result<Self> {
        if !op.has(Capability::Mask) {
            return Ok(Self::default());
        }
        cached.load_parts(op, &[]).await?;
        Ok(Self(Some(Since::read(&cached.state())).into()))
    }

    /// The same for a write whose caller may have begun it `age_ms` ago.
    pub async fn aged(op: &Op, cached: &CachedScope, age_ms: Option<u32>) -> Result<Self> {
        match age_ms {
            Some(age) => Ok(Self(Some(Since::queued_at(op.started_at() + -i64::from(age))).into())),
            None => Self::of(op, cached).await,
        }
    }

    /// The place, if it is known.
    pub fn known(&self) -> Option<Since> {
        self.0.get()
    }

    /// The place, for an attempt that has just read `state`.
    pub fn since(&self, state: &State) -> Since {
        let since = self.known().unwrap_or_else(|| Since::read(state));
        self.0.set(Some(since));
        since
    }

    /// The same, unless the scope has been wiped since.
    pub fn unless_wiped(&self, state: &State) -> Result<Since> {
        let since = self.since(state);
        if state.was_wiped_since(since) {
            return Err(Error::new(
                ErrorCode::Conflict,
                "The scope was erased while this write was under way.",
            ));
        }
        Ok(since)
    }
}
