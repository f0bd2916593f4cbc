//! Keeps a scope's stored index and vectors up with its memories.

use carryover_model::Result;
use carryover_model::api::Capability;

use super::embed_backlog;
use crate::runtime::Op;
use crate::storage::{CachedScope, MEMORIES};

/// Embeds what has no vector, and then seals what has one.
pub async fn tend_index(op: &Op, cached: &CachedScope) -> Result<()> {
    embed_backlog(op, cached).await?;
    while needs_sealing(op, cached) {
        op.sleep(0).await;
        let Some(_lease) = cached.indexing.take(op.now(), 2 * op.time_left()) else { break };
        if !cached.transact(op, |draft| Ok(draft.seal())).await? {
            break;
        }
    }
    Ok(())
}

fn needs_sealing(op: &Op, cached: &CachedScope) -> bool {
    let state = cached.state();
    op.has(Capability::Select)
        && state.has_parts(&[MEMORIES])
        && state.needs_sealing()
        && (!op.config().has(Capability::Embed) || state.memories.all_embedded())
}

impl Op {
    /// Does that once the caller has an answer.
    pub(crate) fn later_index(&self, cached: &CachedScope) {
        if self.has(Capability::Embed) || needs_sealing(self, cached) {
            let cached = self.cache().scope(&cached.key);
            self.later(async move |op| tend_index(op, &cached).await);
        }
    }
}
