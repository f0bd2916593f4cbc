//! The types that cross the boundary, and the readers of what callers send.

pub mod api;
pub mod conversation;
mod effect;
mod error;
pub mod frame;
mod http;
pub mod json;
pub mod limits;
mod packed;
mod route;
pub mod store;
mod trace;

pub use effect::{Effect, Failure, Reply};
pub use error::{Error, ErrorCode, Problem, Result};
pub use http::{HttpRequest, HttpResponse};
pub use route::{Reach, Route};
pub use trace::{Notice, Span, SpanName};

macro_rules_attribute::attribute_alias! {
    // Anything that crosses the boundary. Each host's types are generated from these.
    #[apply(Wire!)] =
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[cfg_attr(feature = "openapi", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")];

    // A struct whose absent fields are left out, and whose unknown fields are ignored.
    #[apply(Data!)] =
        #[serde_with::skip_serializing_none]
        #[macro_rules_attribute::apply(crate::Wire!)]
        #[cfg_attr(feature = "ts", ts(optional_fields))];

    // A struct that a caller writes. A misspelt field is refused, since it could widen a scope or an erasure.
    #[apply(Input!)] =
        #[macro_rules_attribute::apply(crate::Data!)]
        #[serde(deny_unknown_fields)];

    // A set of names, such as error codes.
    #[apply(Names!)] =
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[cfg_attr(feature = "openapi", derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")];
}
