use carryover_model::api::{BuildContextRequest, Context, ContextForRequest, Recall, RecallRequest};
use carryover_model::conversation::Conversation;
use carryover_model::{Result, limits};

use crate::recall::{self, Wanted, gather};
use crate::runtime::Op;
use crate::storage::Found;

pub async fn recall(op: &Op, request: &RecallRequest) -> Result<Recall> {
    let limit = request.limit.unwrap_or(10) as usize;
    limits::at_most("limit", limit, limits::RECALL, "memories")?;
    limits::short_enough("query", &request.query, limits::MESSAGE_CHARS)?;
    let cached = op.cached(&request.scope)?;
    op.home().load(op, &cached).await?;
    let found = op.home().search(op, &cached, request, limit).await?;
    Ok(Recall { memories: found.iter().map(Found::recalled).collect() })
}

pub async fn build_context(op: &Op, request: &BuildContextRequest) -> Result<Context> {
    let (found, budget) = (recall::from_recall(&request.recall)?, op.config().budget(request.token_budget));
    let fitted = recall::fit(op, &found, budget, request.output.unwrap_or_default()).await?;
    op.trace_block(None, &fitted.context);
    Ok(fitted.context)
}

pub async fn context_for(op: &Op, request: &ContextForRequest) -> Result<Context> {
    op.home().context_for(op, request).await
}

pub(crate) async fn context_here(op: &Op, request: &ContextForRequest) -> Result<Context> {
    let cached = op.cached(&request.scope)?;
    let (conversation, _) = Conversation::read(&request.messages, None);
    op.home().load(op, &cached).await?;
    let budget = op.config().budget(request.token_budget);
    let mode = op.config().recall_mode(request.recall);
    let wanted = Wanted { conversation: &conversation, profile: request.retrieval_profile, budget, mode };
    let findings = gather(op, &cached, &wanted).await?;
    Ok(findings.pack(op, &[]).await?.context)
}
