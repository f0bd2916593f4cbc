//! Every decision that Carryover makes, with no IO, clock or entropy of its own.
//!
//! A driver gives an [`Engine`] an [`api::Request`] and the time, and gets its [`Progress`]. It performs the
//! [`Effect`] in that and resumes the task with the [`Reply`], until there is no effect.
//! `docs/architecture.md` has the map and the reasons.

mod engine;
mod memory_tools;
mod operations;
pub mod server;

pub use carryover_directives as directives;
pub use carryover_engine::recall::assemble;
pub use carryover_meaning::Table;
pub use carryover_model::{
    Effect, Error, ErrorCode, Failure, HttpRequest, HttpResponse, Notice, Problem, Reply, Result, Span,
    SpanName, conversation, json, store,
};
pub use carryover_search::RetrievalProfile;
pub use carryover_text::{Digest, Timestamp, tokens};
pub use engine::{Engine, Progress, TaskId};

/// What callers send and get back.
pub mod api {
    pub use carryover_model::api::*;

    pub use crate::operations::{Request, Response};
}
