//! What a model may do to its own scope. It is trusted less than the app: it cannot get past the veto, and
//! cannot erase a directive.

use super::{forget, recall, remember};
use crate::api::{
    BuildContextRequest, Candidate, Capability, ForgetRequest, MemoryKind, MemoryToolCall, MemoryToolRequest,
    MemoryToolResult, NewMemory, RecallRequest, RememberRequest, Scope, ToolMemory,
};
use crate::lean::Listed;
use crate::runtime::{Op, ask};
use crate::{Error, Result, limits, write};

pub async fn run(op: &Op, request: MemoryToolRequest) -> Result<MemoryToolResult> {
    let MemoryToolRequest { scope, subject, token_budget, call } = request;
    let mut result = MemoryToolResult::default();
    match call {
        MemoryToolCall::Search(query) => {
            result.memories = Some(search(op, scope, query, token_budget).await?)
        }
        MemoryToolCall::Save(text) => result.saved = save(op, scope, text, subject).await?,
        MemoryToolCall::Forget(id) => result.forgotten = Some(forget_memory(op, scope, id).await?),
    }
    Ok(result)
}

async fn search(op: &Op, scope: Scope, query: String, token_budget: Option<u32>) -> Result<Vec<ToolMemory>> {
    let op = op.until(op.now() + op.config().timeout());
    let found = recall::recall(&op, RecallRequest { scope, query, ..RecallRequest::default() }).await?;
    let packing = BuildContextRequest { recall: found.clone(), token_budget, output: None };
    let fitting = recall::build_context(&op, packing).await?.memory_ids;
    let memories = fitting.iter().filter_map(|id| found.memories.iter().find(|it| it.id == *id).cloned());
    Ok(memories.map(|it| ToolMemory { id: it.id, text: it.text, at: it.at, subject: it.subject }).list())
}

async fn save(op: &Op, scope: Scope, text: String, subject: Option<String>) -> Result<Option<ToolMemory>> {
    limits::text("text", &text, limits::TEXT_CHARS)?;
    if op.config().has(Capability::Veto) {
        let (scope, text, subject) = (scope.clone(), text.clone(), subject.clone());
        let mut candidate = Candidate { scope, text, kind: MemoryKind::Fact, subject };
        write::mask_all(op, vec![&mut candidate.text]).await?;
        if ask!(op, Veto(vec![candidate])).await? != [false] {
            return Err(Error::invalid("The app's policy does not allow this to be remembered."));
        }
    }
    let memories = Some(vec![NewMemory { text, subject, ..NewMemory::default() }]);
    let saved = remember::remember(op, RememberRequest { scope, memories, ..Default::default() })
        .await?
        .memories
        .pop();
    Ok(saved.map(|it| ToolMemory { id: it.id, text: it.text, at: it.at, subject: it.subject }))
}

async fn forget_memory(op: &Op, scope: Scope, memory_id: String) -> Result<bool> {
    let is_directive =
        super::loaded(op, &scope.key()?).await?.state.borrow().directives.get(&memory_id).is_some();
    Ok(!is_directive && forget::forget(op, ForgetRequest { scope, memory_id }).await?.forgotten > 0)
}
