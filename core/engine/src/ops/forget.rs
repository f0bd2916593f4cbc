use std::rc::Rc;

use carryover_directives::Directive;
use carryover_model::api::{
    ForgetRequest, ForgetTenantRequest, ForgetUserRequest, Forgotten, ScopeRequest, Session,
};
use carryover_model::store::{ScopeFilter, ScopeKey};
use carryover_model::{Error, Result, SpanName, limits};
use rustc_hash::FxHashSet;

use super::{Pace, list_scopes};
use crate::runtime::Op;
use crate::storage::{
    Draft, FinishedJob, Moment, NEVER, StoredJob, StoredMemory, Tombstone, Turn, Withdrawn, blank_blocks,
    everything, session_mark,
};
use crate::write;

/// An id that the scope does not have counts as none forgotten, so that a retry succeeds.
pub async fn forget(op: &Op, ForgetRequest { scope, memory_id }: &ForgetRequest) -> Result<Forgotten> {
    let (cached, parts) = (op.cached(scope)?, everything());
    limits::id("memoryId", memory_id)?;
    op.home().admit(&cached.key)?;
    cached.settle(op).await?;
    let erasing = cached.transact_on(op, &parts, |draft| {
        let withdrawn = draft.get::<Withdrawn>(memory_id).filter(|it| !it.is_remote);
        let memory = draft.get::<StoredMemory>(memory_id).or(withdrawn.map(|it| Rc::new(it.stored.clone())));
        let directive = draft.get::<Directive>(memory_id);
        memory.as_ref().inspect(|stored| write::erase_memory(draft, stored));
        draft.delete::<Directive>(memory_id);
        draft.erase = true;
        Ok(memory.is_some() || directive.is_some())
    });
    let erased = erasing.await? || op.home().forget(op, &cached, memory_id).await?;
    op.trace(SpanName::Erasure, &cached.key, erased.then_some(memory_id));
    op.later_index(&cached);
    Ok(Forgotten { forgotten: erased.into() })
}

/// Erases what only this conversation taught. The same words from another are left alone.
pub async fn forget_session(op: &Op, ScopeRequest { scope }: &ScopeRequest) -> Result<Forgotten> {
    let (cached, parts) = (op.cached(scope)?, everything());
    let id = scope
        .session_id
        .as_deref()
        .ok_or_else(|| Error::invalid("`forgetSession` needs `scope.sessionId`."))?;
    op.home().require_local("forgetSession")?;
    cached.settle(op).await?;
    let erased = cached.transact_on(op, &parts, |draft| Ok(erase_session(draft, id))).await?;
    op.trace(SpanName::Erasure, &cached.key, &erased);
    Ok(Forgotten { forgotten: erased.len() as u32 })
}

fn erase_session(draft: &mut Draft, id: &str) -> Vec<String> {
    draft.erase = true;
    let withdrawn = draft.all::<Withdrawn>();
    let all = draft.state.memories.iter().map(Rc::as_ref).chain(withdrawn.iter().map(|it| &it.stored));
    let mut erased = Vec::new();
    for stored in all.filter(|stored| stored.was_taught_by(id)) {
        let rest = stored.without_session(id);
        if rest.as_ref().is_none_or(|rest| rest.memory.text != stored.memory.text) {
            write::bury_memory(draft, stored, draft.moment());
            erased.push(stored.memory.id.clone());
        }
        match rest {
            Some(rest) if rest.memory.withdrawn_at.is_some() => {
                drop(draft.put(Withdrawn { stored: rest, is_remote: false }))
            }
            Some(rest) => {
                write::unbury(draft, &rest);
                draft.put(rest);
            }
            None => {
                draft.delete::<StoredMemory>(&stored.memory.id);
                draft.delete::<Withdrawn>(&stored.memory.id);
            }
        }
    }
    blank_blocks(draft);

    draft.delete::<Session>(id);
    for turn in draft.state.starting_with::<Turn>(&Turn::thread_of_session(id)) {
        draft.delete::<Turn>(&turn.id);
    }
    let is_its = |job: &StoredJob| job.scope.session_id.as_deref() == Some(id);
    for job in draft.all::<StoredJob>().into_iter().filter(|job| is_its(job)) {
        draft.delete::<StoredJob>(&job.job.id);
    }
    for finished in draft.all::<FinishedJob>().into_iter().filter(|it| is_its(&it.0)) {
        draft.delete::<FinishedJob>(&finished.0.job.id);
    }
    let Moment { version, at } = draft.moment();
    draft.put(Tombstone { of: session_mark(id), at, version, outlines: Vec::new() });
    erased
}

pub async fn forget_all(op: &Op, ScopeRequest { scope }: &ScopeRequest) -> Result<Forgotten> {
    if scope.session_id.is_some() || scope.agent_id.is_some() {
        return Err(Error::invalid(
            "`forgetAll` erases a whole scope, so it takes no `sessionId` or `agentId`.",
        ));
    }
    let cached = op.cached(scope)?;
    wipe(op, std::slice::from_ref(&cached.key)).await
}

pub async fn forget_user(
    op: &Op,
    ForgetUserRequest { user_id, tenant_id }: &ForgetUserRequest,
) -> Result<Forgotten> {
    limits::id("userId", user_id)?;
    limits::optional_id("tenantId", tenant_id.as_deref())?;
    wipe_matching(op, tenant_id.as_deref().unwrap_or(""), Some(user_id)).await
}

pub async fn forget_tenant(
    op: &Op,
    ForgetTenantRequest { tenant_id }: &ForgetTenantRequest,
) -> Result<Forgotten> {
    limits::id("tenantId", tenant_id)?;
    wipe_matching(op, tenant_id, None).await
}

async fn wipe_matching(op: &Op, tenant: &str, user: Option<&String>) -> Result<Forgotten> {
    // No vendor can list a user's or a tenant's scopes, and erasing only some must not pass for all.
    op.home().require_local(if user.is_some() { "forgetUser" } else { "forgetTenant" })?;
    let filter = |due_by| ScopeFilter { tenant: Some(tenant.to_owned()), user: user.cloned(), due_by };
    let mut keys = list_scopes(op, filter(None)).await?;
    // A scope's first write may still be on its way, here or in another instance.
    keys.append(&mut op.cache().keys());
    // A call that ran out of time or queries is made again, and passes over the scopes that are at rest.
    let mut done = FxHashSet::from_iter(list_scopes(op, filter(Some(NEVER))).await?);
    let mut stirring = list_scopes(op, filter(Some(NEVER - 1))).await?;
    stirring.extend(op.cache().unsaved().iter().map(|cached| cached.key.clone()));
    stirring.extend(user.map(|user| ScopeKey {
        tenant: tenant.to_owned(),
        workspace: String::new(),
        user: user.clone(),
    }));
    for key in &stirring {
        done.remove(key);
    }
    keys.append(&mut stirring);
    // Checked again, so that a careless store cannot widen an erasure.
    keys.retain(|key| {
        key.tenant == tenant && user.is_none_or(|user| key.user == *user) && done.insert(key.clone())
    });
    wipe(op, &keys).await
}

async fn wipe(op: &Op, keys: &[ScopeKey]) -> Result<Forgotten> {
    let (mut forgotten, mut pace, parts) = (0, Pace::new(op), everything());
    for key in keys {
        op.home().admit(key)?;
        let cached = op.cache().visit(key);
        // A scope with a damaged row cannot be settled, and must still be erasable. The wipe voids its pending writes.
        cached.settle(op).await.ok();
        let mut count = 0;
        let mut erase = |draft: &mut Draft| {
            count = write::wipe(draft) as u32;
            Ok(())
        };
        cached.transact_unchecked(op, &parts, &mut erase).await?;
        // A deleted row keeps its key until a later commit sweeps it, and a key may hold a digest of text.
        let mut sweep = |draft: &mut Draft| {
            draft.sweeps = true;
            draft.is_at_rest = draft.state.is_bare();
            Ok(())
        };
        cached.transact_unchecked(op, &parts, &mut sweep).await?;
        count += op.home().forget_all(op, &cached).await?;
        op.emit(SpanName::Erasure, Some(key), &[], |span| span.count = count);
        forgotten += count;
        pace.step(op).await;
    }
    Ok(Forgotten { forgotten })
}
