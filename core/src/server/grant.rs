//! What a caller may reach. Whatever is not plainly granted is refused.

use carryover_engine::runtime::Op;
use carryover_model::api::Scope;
use carryover_model::store::ScopeKey;
use carryover_model::{Error, ErrorCode, json, limits};
use serde_json::Value;

use super::{Reach, Refusal};

pub enum Grant {
    All,
    Tenant(String),
    /// One scope, and those whose memories and directives it may read.
    Scope(ScopeKey, Vec<ScopeKey>),
}

impl Grant {
    /// Reads what `authenticate` gave. A result that names nobody is probably a bug, so it is reported too.
    pub fn read(op: &Op, given: &Value) -> Result<Self, Refusal> {
        if matches!(given, Value::Null | Value::Bool(false)) {
            return Err(Refusal::new(401, ErrorCode::Unauthorized, "The request has no valid credentials."));
        }
        Self::named_by(given).ok_or_else(|| {
            if given.as_object().is_none_or(|fields| !fields.is_empty()) {
                let message = "`authenticate` gave neither a scope, nor just a `tenantId`, nor \"all\".";
                op.report(Error::new(ErrorCode::HookFailed, message));
            }
            Refusal::forbidden()
        })
    }

    fn named_by(given: &Value) -> Option<Self> {
        if given.as_str() == Some("all") {
            return Some(Self::All);
        }
        let mut fields = given.as_object()?.clone();
        // Any second field, even a null one, may be a user that failed to load, and must not widen the grant.
        if let (1, Some(tenant)) = (fields.len(), given.get("tenantId").and_then(Value::as_str)) {
            return limits::id("tenantId", tenant).ok().map(|()| Self::Tenant(tenant.to_owned()));
        }
        let shared = keys_of(fields.shift_remove("sharedScopes").as_ref())?;
        Some(Self::Scope(key_of(&Value::Object(fields))?, shared))
    }

    pub fn allows(&self, reach: Reach, request: &Value) -> bool {
        let may_read =
            |key: &ScopeKey| self.owns(key) || matches!(self, Self::Scope(_, shared) if shared.contains(key));
        let key = request.get("scope").and_then(key_of);
        match (self, reach) {
            (Self::All, _) | (_, Reach::Nothing) => true,
            (_, Reach::Directives) => key.as_ref().is_some_and(may_read),
            (_, Reach::Scope | Reach::Composed) => {
                let shared = [request, &request["options"]].map(|it| keys_of(it.get("sharedScopes")));
                key.is_some_and(|key| self.owns(&key))
                    && shared.iter().all(|keys| keys.as_ref().is_some_and(|keys| keys.iter().all(may_read)))
            }
            (Self::Tenant(tenant), Reach::Tenant) => {
                request.get("tenantId").and_then(Value::as_str) == Some(tenant)
            }
            (Self::Scope(..), Reach::Tenant) | (_, Reach::Engine) => false,
        }
    }

    pub fn owns(&self, key: &ScopeKey) -> bool {
        match self {
            Self::All => true,
            Self::Tenant(tenant) => key.tenant == *tenant,
            Self::Scope(own, _) => key == own,
        }
    }
}

fn key_of(scope: &Value) -> Option<ScopeKey> {
    json::from_value::<Scope>(scope).ok()?.key().ok()
}

/// The keys of a list of scopes, which may be left out.
fn keys_of(scopes: Option<&Value>) -> Option<Vec<ScopeKey>> {
    let mut keys = Vec::new();
    if let Some(scopes) = scopes.filter(|scopes| !matches!(scopes, Value::Null)) {
        for scope in scopes.as_array()? {
            keys.push(key_of(scope)?);
        }
    }
    Some(keys)
}
