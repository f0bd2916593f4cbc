//! What a Carryover server and its client must agree on about an operation.

use crate::limits;

/// Whose memory an operation touches, which decides who may ask for it.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Nobody's.
    Nothing,
    /// That of its `scope`, and for reading that of its `sharedScopes`. With no `scope`, everybody's.
    Scope,
    /// The same. Its request may hold prompts or tool results, so a client composes it of smaller calls.
    Composed,
    /// The directives of its `scope`, for reading.
    Directives,
    /// Any scope under its `tenantId`.
    Tenant,
    /// Everybody's. It takes no body.
    Engine,
}

impl Reach {
    /// Whether a client sends the whole request to its server.
    pub const fn is_forwarded(self) -> bool {
        matches!(self, Self::Scope | Self::Directives | Self::Tenant)
    }
}

/// One operation that is served.
pub struct Route {
    /// As in JSON and in the path.
    pub name: String,
    pub reach: Reach,
}

impl Route {
    /// What comes before an operation's name in its path. Whatever comes before that is the host's.
    pub const PREFIX: &str = "/v1/";

    /// The route of the operation whose variant has this name.
    pub fn new(variant: &str, reach: Reach) -> Self {
        let (initial, rest) = variant.split_at(1);
        Self { name: initial.to_ascii_lowercase() + rest, reach }
    }

    /// The most bytes in a request's body.
    pub fn body_limit(&self) -> usize {
        if self.name == "import" { limits::IMPORT_BODY_BYTES } else { limits::BODY_BYTES }
    }
}
