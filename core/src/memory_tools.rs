//! What a model may do to its own scope. It is trusted less than the app: it cannot get past the veto, and
//! can erase nothing.

use carryover_engine::hooks::mask_all;
use carryover_engine::ops::recall;
use carryover_engine::recall::Sources;
use carryover_engine::runtime::Op;
use carryover_engine::write;
use carryover_model::api::{
    BuildContextRequest, Candidate, Capability, MemoryKind, MemoryRecord, MemoryRequest, MemoryToolCall,
    MemoryToolRequest, MemoryToolResult, NewMemory, RecallRequest, RememberRequest, Scope, ToolMemory,
};
use carryover_model::{Error, ErrorCode, Result, limits};
use carryover_text::time::LocalTime;
use carryover_text::zone::Zone;

use crate::answer;
use crate::operations::Request;

pub async fn run(op: &Op, request: &MemoryToolRequest) -> Result<MemoryToolResult> {
    let mut result = MemoryToolResult::default();
    let zone = Sources::new(op, &request.scope, None, request.time_zone.as_deref())?.zone;
    match &request.call()? {
        MemoryToolCall::Search(query) => result.memories = Some(search(op, request, query, zone).await?),
        MemoryToolCall::Save(text) => result.saved = save(op, request, text, zone).await?,
        MemoryToolCall::Forget(id) => result.forgotten = Some(forget_memory(op, &request.scope, id).await?),
    }
    Ok(result)
}

/// The best matches that fit the budget.
async fn search(
    op: &Op,
    request: &MemoryToolRequest,
    query: &str,
    zone: Option<Zone>,
) -> Result<Vec<ToolMemory>> {
    let op = op.within(op.config().timeout());
    let searching = RecallRequest {
        scope: request.scope.clone(),
        query: query.to_owned(),
        shared_scopes: request.shared_scopes.clone(),
        time_zone: request.time_zone.clone(),
        ..RecallRequest::default()
    };
    let recall = answer!(Recall, Request::Recall(searching).run(&op).await)?;
    let packing = BuildContextRequest { recall, token_budget: request.token_budget, output: None };
    let fitted = recall::fit_recall(&op, &packing).await?;
    let shown = fitted.memories.iter().map(|stored| {
        let MemoryRecord { id, text, at, utc_offset, subject, .. } = stored.memory.clone();
        let offset_minutes = utc_offset.or(zone.map(|zone| zone.offset_minutes(at)));
        let shared = stored.shared_from.as_ref().map(|_| true);
        ToolMemory { id, text, at: LocalTime { instant: at, offset_minutes }, subject, shared }
    });
    Ok(shown.collect())
}

async fn save(
    op: &Op,
    MemoryToolRequest { scope, subject, .. }: &MemoryToolRequest,
    text: &str,
    zone: Option<Zone>,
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
    let local =
        |instant| LocalTime { instant, offset_minutes: zone.map(|zone| zone.offset_minutes(instant)) };
    let new = NewMemory {
        text: text.to_owned(),
        at: zone.map(|_| local(op.now())),
        subject: subject.clone(),
        ..NewMemory::default()
    };
    let request =
        RememberRequest { scope: scope.clone(), memories: Some(vec![new]), ..RememberRequest::default() };
    let saved = answer!(Remember, Request::Remember(request).run(op).await)?;
    let saved = saved.memories.into_iter().next();
    Ok(saved.map(|it| ToolMemory {
        id: it.id,
        text: it.text,
        at: local(it.at),
        subject: it.subject,
        shared: None,
    }))
}

/// It only withdraws, since a page that the model reads can talk it into this.
async fn forget_memory(op: &Op, scope: &Scope, id: &str) -> Result<bool> {
    let request = MemoryRequest { scope: scope.clone(), memory_id: id.to_owned() };
    match Request::Withdraw(request).run(op).await {
        Err(error) if error.code == ErrorCode::NotFound => Ok(false),
        outcome => outcome.map(|_| true),
    }
}
