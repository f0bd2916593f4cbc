//! HTTP, as far as the core sees it: requests go out as effects, and responses come back as replies.

use std::fmt;

use macro_rules_attribute::apply;

use crate::Data;

/// A request for the host to send. The host must follow no redirect, since the headers hold a key.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct HttpRequest {
    pub method: String,
    pub url: String,
    /// Names are in lower case, and values in printable ASCII.
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    /// The host stops reading a longer body, and fails with `backend_bad_reply`.
    pub max_bytes: u32,
}

/// A whole response, whatever its status. A host that gets none fails with `backend_unreachable` if it is
/// sure that nothing was sent.
#[apply(Data!)]
#[derive(Default)]
pub struct HttpResponse {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl fmt::Debug for HttpRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.url)
    }
}
