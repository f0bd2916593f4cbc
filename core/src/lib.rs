//! Every decision that Carryover makes, with no IO, clock or entropy of its own.
//!
//! A driver gives an [`Engine`] an [`api::Request`] and the time, and gets a [`Step`]. It performs the step's
//! [`Effect`] and resumes the task with the [`Reply`], until a step has no effect.
//! `docs/architecture.md` has the map and the reasons.

pub mod api;
mod backends;
pub mod context;
pub mod conversation;
mod digest;
pub mod directives;
pub mod duplicates;
mod error;
mod http;
pub mod json;
mod lean;
mod letters;
pub mod limits;
mod ops;
mod remote;
mod runtime;
pub mod search;
pub mod secrets;
pub mod server;
pub mod statements;
pub mod storage;
mod time;
pub mod tokens;
mod turn;
mod write;

pub use digest::Digest;
pub use error::{Error, ErrorCode, Problem, Result};
pub use http::{HttpRequest, HttpResponse};
pub use runtime::{Effect, Engine, Failure, Notice, Reply, Span, SpanName, Step, TaskId};
pub use time::Timestamp;

macro_rules_attribute::attribute_alias! {
    // Anything that crosses the boundary. Each host's types are generated from these.
    #[apply(Wire!)] =
        #[derive(Clone, Debug, PartialEq, crate::json::ToJson, crate::json::FromJson)]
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
        #[derive(Clone, Copy, Debug, PartialEq, Eq, crate::json::ToJson, crate::json::FromJson)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[cfg_attr(feature = "openapi", derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")];

    // A struct that only the store sees.
    #[apply(Stored!)] =
        #[serde_with::skip_serializing_none]
        #[derive(Clone, crate::json::ToJson, crate::json::FromJson)]
        #[serde(rename_all = "camelCase")];
}
