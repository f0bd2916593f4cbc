use carryover_directives::Directive;
use carryover_model::api::{ForgetRequest, ForgetTenantRequest, ForgetUserRequest, Forgotten, ScopeRequest};
use carryover_model::store::{ScopeFilter, ScopeKey};
use carryover_model::{Error, Result, SpanName, limits};

use crate::runtime::Op;
use crate::storage::{Draft, StoredMemory};
use crate::write;

/// An id that the scope does not have counts as none forgotten, so that a retry succeeds.
pub async fn forget(op: &Op, ForgetRequest { scope, memory_id }: &ForgetRequest) -> Result<Forgotten> {
    let cached = op.cached(scope)?;
    limits::id("memoryId", memory_id)?;
    op.home().admit(&cached.key)?;
    cached.settle(op).await?;
    let erasing = cached.transact(op, |draft| {
        let (memory, directive) = (draft.get::<StoredMemory>(memory_id), draft.get::<Directive>(memory_id));
        memory.as_ref().inspect(|stored| write::erase_memory(draft, stored));
        draft.delete::<Directive>(memory_id);
        draft.erase = true;
        Ok(memory.is_some() || directive.is_some())
    });
    let erased = erasing.await? || op.home().forget(op, &cached, memory_id).await?;
    op.trace(SpanName::Erasure, &cached.key, erased.then_some(memory_id));
    Ok(Forgotten { forgotten: erased.into() })
}

pub async fn forget_all(op: &Op, ScopeRequest { scope }: &ScopeRequest) -> Result<Forgotten> {
    if scope.session_id.is_some() || scope.agent_id.is_some() {
        return Err(Error::invalid(
            "`forgetAll` erases a whole scope, so it takes no `sessionId` or `agentId`.",
        ));
    }
    wipe(op, &[scope.key()?]).await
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
    let filter = ScopeFilter { tenant: Some(tenant.to_owned()), user: user.cloned(), due_by: None };
    // A scope's first write may still be on its way, here or in another instance.
    let mut keys = op.cache().keys(|_| true);
    if let Some(user) = user {
        let usual = ScopeKey { tenant: tenant.to_owned(), workspace: String::new(), user: user.clone() };
        keys.retain(|key| *key != usual);
        keys.push(usual);
    }
    let stored = super::list_scopes(op, filter).await?;
    keys.retain(|key| !stored.contains(key));
    keys.extend(stored);
    // Checked again, so that a careless store cannot widen an erasure.
    keys.retain(|key| key.tenant == tenant && user.is_none_or(|user| key.user == *user));
    wipe(op, &keys).await
}

async fn wipe(op: &Op, keys: &[ScopeKey]) -> Result<Forgotten> {
    let mut forgotten = 0;
    for key in keys {
        op.home().admit(key)?;
        let cached = op.cache().scope(key);
        // A scope with a damaged row cannot be settled, and must still be erasable. The wipe voids its pending.
        cached.settle(op).await.ok();
        let mut count = 0;
        let mut erase = |draft: &mut Draft| {
            count = write::wipe(draft) as u32;
            Ok(())
        };
        cached.transact_unchecked(op, &mut erase).await?;
        count += op.home().forget_all(op, &cached).await?;
        op.emit(SpanName::Erasure, Some(key), &[], |span| span.count = count);
        forgotten += count;
    }
    Ok(Forgotten { forgotten })
}
