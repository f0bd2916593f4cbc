//! What a model may do to its own scope. It is trusted less than the app: it cannot get past the veto, and
//! can erase nothing.

use carryover_engine::hooks::mask_all;
use carryover_engine::ops::recall;
use carryover_engine::runtime::Op;
use carryover_engine::write;
use carryover_model::api::{
    BuildContextRequest, Candidate, Capability, MemoryKind, MemoryRequest, MemoryToolCall, MemoryToolRequest,
    MemoryToolResult, NewMemory, RecallRequest, RememberRequest, Scope, ToolMemory,
};
use carryover_model::{Error, ErrorCode, Result, limits};
use carryover_text::Timestamp;

use crate::answer;
use crate::operations::Request;

pub async fn run(op: &Op, request: &MemoryToolRequest) -> Result<MemoryToolResult> {
    let mut result = MemoryToolResult::default();
    match &request.call {
        MemoryToolCall::Search(query) => result.memories = Some(search(op, request, query).await?),
        MemoryToolCall::Save(text) => result.saved = save(op, request, text).await?,
        MemoryToolCall::Forget(id) => result.forgotten = Some(forget_memory(op, &request.scope, id).await?),
    }
    Ok(result)
}

/// The best matches that fit the budget.
async fn search(op: &Op, request: &MemoryToolRequest, query: &str) -> Result<Vec<ToolMemory>> {
    let op = op.within(op.config().timeout());
    let searching =
        RecallRequest { scope: request.scope.clone(), query: query.to_owned(), ..RecallRequest::default() };
    let recall = answer!(Recall, Request::Recall(searching).run(&op).await)?;
    let packing = BuildContextRequest { recall, token_budget: request.token_budget, output: None };
    let fitting = recall::build_context(&op, &packing).await?.memory_ids;
    let memories = fitting.iter().filter_map(|id| packing.recall.memories.iter().find(|it| it.id == *id));
    Ok(memories.map(|it| shown(&it.id, &it.text, it.at, &it.subject)).collect())
}

async fn save(
    op: &Op,
    MemoryToolRequest { scope, subject, .. }: &MemoryToolRequest,
    text: &str,
) -> Result<Option<ToolMemory>> {
    limits::text("text", text, limits::TEXT_CHARS)?;
    if op.has(Capability::Veto) {
        let (scope, text, subject) = (scope.clone(), text.to_owned(), subject.clone());
        let mut candidate = Candidate { scope, text, kind: MemoryKind::Fact, subject };
        mask_all(op, vec![&mut candidate.text]).await?;
        if write::ask_veto(op, vec![candidate]).await? != [false] {
            return Err(Error::invalid("The app's policy does not allow this to be remembered."));
        }
    }
    let new = NewMemory { text: text.to_owned(), subject: subject.clone(), ..NewMemory::default() };
    let request =
        RememberRequest { scope: scope.clone(), memories: Some(vec![new]), ..RememberRequest::default() };
    let saved = answer!(Remember, Request::Remember(request).run(op).await)?;
    Ok(saved.memories.first().map(|it| shown(&it.id, &it.text, it.at, &it.subject)))
}

/// It only withdraws, since a page that the model reads can talk it into this.
async fn forget_memory(op: &Op, scope: &Scope, id: &str) -> Result<bool> {
    let request = MemoryRequest { scope: scope.clone(), memory_id: id.to_owned() };
    match Request::Withdraw(request).run(op).await {
        Err(error) if error.code == ErrorCode::NotFound => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

fn shown(id: &str, text: &str, at: Timestamp, subject: &Option<String>) -> ToolMemory {
    ToolMemory { id: id.to_owned(), text: text.to_owned(), at, subject: subject.clone() }
}
