use crate::api::{BuildContextRequest, Context, ContextForRequest, Recall, RecallRequest, RecalledMemory};
use crate::backends::Account;
use crate::context::{self, gather};
use crate::conversation::Conversation;
use crate::lean::Listed;
use crate::runtime::Op;
use crate::storage::Found;
use crate::{Result, limits, remote};

pub async fn recall(op: &Op, request: &RecallRequest) -> Result<Recall> {
    let limit = request.limit.unwrap_or(10) as usize;
    limits::at_most("limit", limit, limits::RECALL, "memories")?;
    limits::short_enough("query", &request.query, limits::MESSAGE_CHARS)?;
    let shelf = op.shelf(&request.scope)?;
    context::load(op, &shelf).await?;
    if let Some(account) = Account::of(op, &shelf.key)? {
        let found = account.find(&shelf, (&request.query, Vec::new()), limit, None).await?;
        return Ok(Recall { memories: found.iter().map(Found::recalled).list() });
    }
    // Neighbours give a block its context, but are no answer to a search, so some hits will go.
    let searched = (&*request.query, Vec::new());
    let (found, _) =
        context::find(op, &shelf, searched, request.retrieval_profile, 3 * limit + 10, None).await;

    let mut memories: Vec<RecalledMemory> = Vec::new();
    for hit in found.iter().filter(|hit| hit.direct) {
        // The successor goes first, so that no limit can leave a stale statement alone.
        let successor = hit.successor.clone().map(|stored| Found { score: hit.score, ..stored.into() });
        for next in successor.iter().chain([hit]) {
            if memories.len() < limit && !memories.iter().any(|other| other.id == next.stored.memory.id) {
                memories.push(next.recalled());
            }
        }
    }
    Ok(Recall { memories })
}

pub async fn build_context(op: &Op, request: &BuildContextRequest) -> Result<Context> {
    let (found, budget) = (context::from_recall(&request.recall)?, op.config().budget(request.token_budget));
    let packed = context::fit(op, &found, budget, request.output.unwrap_or_default()).await?;
    packed.context.trace(op, None);
    Ok(packed.context)
}

pub async fn context_for(op: &Op, request: &ContextForRequest) -> Result<Context> {
    if op.config().is_remote() {
        return remote::context_for(op, request).await;
    }
    let shelf = op.shelf(&request.scope)?;
    let (conversation, _) = Conversation::read(&request.messages, None);
    context::load(op, &shelf).await?;
    let budget = op.config().budget(request.token_budget);
    let findings = gather(op, &shelf, &conversation, request.retrieval_profile, budget).await?;
    Ok(findings.pack(op, &[]).await?.context)
}

impl Found {
    pub(crate) fn recalled(&self) -> RecalledMemory {
        let memory = &self.stored.memory;
        RecalledMemory {
            id: memory.id.clone(),
            text: memory.text.clone(),
            kind: memory.kind,
            at: memory.at,
            subject: memory.subject.clone(),
            session_id: memory.session_id.clone(),
            score: self.score,
            replaced_by: self.successor.as_ref().map(|successor| successor.memory.id.clone()),
        }
    }
}
