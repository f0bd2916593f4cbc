use carryover_core::{
    Error, ErrorCode, HttpRequest, HttpResponse, Result, Span, SpanName, api, store as protocol,
};

use super::{IntoCore, IntoWit};
use crate::wit::{errors, hooks, http, observer, store};

records! {
    store::ScopeKey = protocol::ScopeKey { tenant, workspace, user }
    store::Head = protocol::Head { version, swept, due_at }
    store::Row = protocol::Row { key, version, value }
    store::KeyRange = protocol::KeyRange { from, to, since }
    store::Page = protocol::Page { head, rows; packed }
    store::Change = protocol::Commit { scope, expected, head, rows, sweep, erase }
    store::ScopeFilter = protocol::ScopeFilter { tenant, user, due_by }

    http::Request = HttpRequest { method, url, headers, body, max_bytes }
    http::Response = HttpResponse { status, headers, body }

    hooks::ExtractInput = api::ExtractInput { scope, messages, earlier, existing }
    hooks::Fact = api::Fact { text, kind, subject, supersedes, metadata, expires_at }
    hooks::JudgeInput = api::JudgeInput { task, tool, directives }
    hooks::Candidate = api::Candidate { scope, text, kind, subject }

    observer::Span = Span {
        name, scope, started_at, duration_ms, memory_ids, count, tokens, dropped, reason, job_id, error
    }
}

enums! {
    observer::SpanName = SpanName {
        Recall, Block, Write, Skip, Revision, Withdrawal, Restoration, Erasure, Export, Import, Merge, Job
    }
}

/// A span names only the kind of a failure.
impl IntoWit<errors::Error> for ErrorCode {
    fn into_wit(self) -> errors::Error {
        Error::new(self, "").into_wit()
    }
}

impl IntoCore<ErrorCode> for errors::Error {
    fn into_core(self) -> Result<ErrorCode> {
        self.into_core().map(|error: Error| error.code)
    }
}
