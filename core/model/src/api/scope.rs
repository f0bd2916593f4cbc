use macro_rules_attribute::apply;

use crate::store::ScopeKey;
use crate::{Input, Result, limits};

/// Tenant, workspace and user together name one isolated memory.
#[apply(Input!)]
#[derive(Default)]
pub struct Scope {
    #[cfg_attr(feature = "openapi", schemars(length(min = 1), example = &"ada"))]
    pub user_id: String,
    pub workspace_id: Option<String>,
    pub tenant_id: Option<String>,
    /// Records where something came from. It isolates nothing.
    pub session_id: Option<String>,
    /// Records where something came from. It isolates nothing.
    pub agent_id: Option<String>,
}

impl Scope {
    /// Checks every id, and gives the part of the scope that isolates.
    pub fn key(&self) -> Result<ScopeKey> {
        limits::id("scope.userId", &self.user_id)?;
        limits::optional_id("scope.workspaceId", self.workspace_id.as_deref())?;
        limits::optional_id("scope.tenantId", self.tenant_id.as_deref())?;
        limits::optional_id("scope.sessionId", self.session_id.as_deref())?;
        limits::optional_id("scope.agentId", self.agent_id.as_deref())?;
        Ok(ScopeKey {
            tenant: self.tenant_id.clone().unwrap_or_default(),
            workspace: self.workspace_id.clone().unwrap_or_default(),
            user: self.user_id.clone(),
        })
    }
}

/// A request that needs nothing but its scope.
#[apply(Input!)]
pub struct ScopeRequest {
    pub scope: Scope,
}
