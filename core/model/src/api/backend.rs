use std::fmt;

use carryover_text::secrets;
use macro_rules_attribute::apply;

use super::Scope;
use crate::{Input, Names};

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
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema), schemars(inline))]
#[serde(transparent)]
pub struct ApiKey(pub String);

impl fmt::Debug for ApiKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(secrets::MASK)
    }
}
