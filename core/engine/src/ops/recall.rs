use carryover_model::api::{
    BuildContextRequest, Capability, Context, ContextForRequest, Output, Recall, RecallRequest,
};
use carryover_model::conversation::Conversation;
use carryover_model::{Result, limits};

use crate::hearing::Hearing;
use crate::recall::{self, Fitted, Sources, Wanted};
use crate::runtime::Op;
use crate::storage::Found;

pub async fn recall(op: &Op, request: &RecallRequest) -> Result<Recall> {
    let limit = request.limit.unwrap_or(10) as usize;
    limits::at_most("limit", limit, limits::RECALL, "memories")?;
    limits::short_enough("query", &request.query, limits::MESSAGE_CHARS)?;
    if let Some(filter) = &request.r#where {
        filter.check("where")?;
        op.home().require_local("where")?;
    }
    let sources =
        Sources::new(op, &request.scope, request.shared_scopes.as_deref(), request.time_zone.as_deref())?;
    sources.load(op).await?;
    let found = sources.search(op, request, limit).await?;
    Ok(Recall { memories: found.iter().map(Found::recalled).collect() })
}

pub async fn build_context(op: &Op, request: &BuildContextRequest) -> Result<Context> {
    limits::each("memories", &request.recall.memories, |memory| {
        memory.metadata.iter().try_for_each(|metadata| metadata.check_flat("metadata"))
    })?;
    Ok(fit_recall(op, request).await?.context)
}

pub async fn fit_recall(op: &Op, request: &BuildContextRequest) -> Result<Fitted> {
    let (found, budget) = (recall::from_recall(&request.recall)?, op.config().budget(request.token_budget));
    let fitted = recall::fit(op, &found, budget, request.output.unwrap_or_default().into()).await?;
    op.trace_block(None, &fitted.context);
    Ok(fitted)
}

pub async fn context_for(op: &Op, request: &ContextForRequest) -> Result<Context> {
    Conversation::check(&request.messages)?;
    op.home().context_for(op, request).await
}

pub(crate) async fn context_here(op: &Op, request: &ContextForRequest) -> Result<Context> {
    let (sources, hearing) = prepare(op, request).await?;
    let (op, wanted) = (&op.discreet(hearing.is_private()), wanted(op, request, &hearing));
    let found = sources.offer(op, &wanted).await?;
    let context = recall::fit(op, &found, wanted.budget, Output::Prompt.into()).await?.context;
    op.trace_block(Some(&sources.own.key), &context);
    Ok(context)
}

pub(super) async fn prepare(op: &Op, request: &ContextForRequest) -> Result<(Sources, Hearing)> {
    let sources =
        Sources::new(op, &request.scope, request.shared_scopes.as_deref(), request.time_zone.as_deref())?;
    sources.load(op).await?;
    let (conversation, _) = Conversation::read(&request.messages, None);
    let leaves_the_core = op.has(Capability::Embed) || op.home().extracts();
    Ok((
        sources,
        if leaves_the_core { Hearing::afresh(&conversation, None) } else { Hearing::skim(conversation) },
    ))
}

pub(super) fn wanted<'a>(op: &Op, request: &ContextForRequest, hearing: &'a Hearing) -> Wanted<'a> {
    let (budget, mode) = (op.config().budget(request.token_budget), op.config().recall_mode(request.recall));
    Wanted { conversation: &hearing.conversation, profile: request.retrieval_profile, budget, mode }
}
