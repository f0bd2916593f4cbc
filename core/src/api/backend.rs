use std::fmt;

use macro_rules_attribute::apply;

use super::Scope;
use crate::{Error, Input, Names, Result, limits};

/// A memory API, where memories then live.
#[apply(Input!)]
pub struct Backend {
    pub kind: BackendKind,
    /// Default: the vendor's hosted API. `carryover`, `goodmemory` and `mem0-oss` have none.
    pub base_url: Option<String>,
    /// Only `mem0-oss` can do without.
    #[cfg_attr(feature = "ts", ts(optional, as = "Option<String>"))]
    pub api_key: Option<ApiKey>,
    /// For `memmesh` only, which needs it.
    pub project_id: Option<String>,
    /// The one scope that this backend serves. `memmesh` needs it, since a project cannot keep users apart.
    pub scope: Option<Scope>,
}

#[apply(Names!)]
pub enum BackendKind {
    Carryover,
    Goodmemory,
    Xtrace,
    Memmesh,
    Mem0,
    #[serde(rename = "mem0-oss")]
    Mem0Oss,
    Supermemory,
}

/// A credential, which `Debug` does not show.
#[derive(Clone, PartialEq, crate::json::ToJson, crate::json::FromJson)]
#[serde(transparent)]
pub struct ApiKey(pub String);

impl fmt::Debug for ApiKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(crate::secrets::MASK)
    }
}

impl Backend {
    pub(super) fn check(&self) -> Result<()> {
        let refuse = |message| Err(Error::invalid(message));
        if !is_base_url(self.url()) {
            return refuse(
                "`backend.baseUrl` must be an http or https URL, with no password, query or fragment.",
            );
        }
        if self.key().is_empty() && self.kind != BackendKind::Mem0Oss {
            return refuse("`backend.apiKey` is missing.");
        }
        if !self.key().bytes().all(|byte| byte.is_ascii_graphic()) {
            return refuse("`backend.apiKey` holds a space, or a character that a header cannot.");
        }
        let is_memmesh = self.kind == BackendKind::Memmesh;
        if is_memmesh && (self.project_id.is_none() || self.scope.is_none()) {
            return refuse(
                "MemMesh cannot keep users apart, so it needs `backend.projectId` and `backend.scope`.",
            );
        }
        if !is_memmesh && self.project_id.is_some() {
            return refuse("Only `memmesh` takes `backend.projectId`.");
        }
        limits::optional_id("backend.projectId", self.project_id.as_deref())?;
        self.scope.as_ref().map_or(Ok(()), |scope| scope.key().map(drop))
    }

    /// Without a final slash.
    pub(crate) fn url(&self) -> &str {
        let hosted = match self.kind {
            BackendKind::Xtrace => "https://api.production.xtrace.ai",
            BackendKind::Memmesh => "https://app.memmesh.ai",
            BackendKind::Mem0 => "https://api.mem0.ai",
            BackendKind::Supermemory => "https://api.supermemory.ai",
            BackendKind::Carryover | BackendKind::Goodmemory | BackendKind::Mem0Oss => "",
        };
        self.base_url.as_deref().unwrap_or(hosted).trim().trim_end_matches('/')
    }

    /// Without the line end that a key read from a file has.
    pub(crate) fn key(&self) -> &str {
        self.api_key.as_ref().map_or("", |key| key.0.trim())
    }
}

fn is_base_url(url: &str) -> bool {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://")).unwrap_or("");
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"@?#\\".contains(&byte);
    !rest.is_empty() && !rest.starts_with('/') && rest.bytes().all(is_plain)
}
