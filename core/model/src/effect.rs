//! What the core asks of a host, and what it hears back.

use carryover_text::{head, secrets};
use macro_rules_attribute::apply;

use crate::api::{Candidate, ExtractInput, Fact, JudgeInput, LlmInput};
use crate::store::{Commit, Page, Read, ScopeFilter, ScopeKey, Select};
use crate::{Data, Error, ErrorCode, HttpRequest, HttpResponse, Wire};

/// Something for the host to do. Each is answered by the [`Reply`] of the same name.
#[apply(Wire!)]
#[serde(tag = "type", content = "input")]
pub enum Effect {
    Read(Read),
    Select(Select),
    Commit(Commit),
    List(ScopeFilter),
    /// Waits this many milliseconds. Zero lets the host's other work run first.
    Sleep(u32),
    /// Waits before a retry in the background. A host that is asked to flush ends the wait early.
    Linger(u32),
    CountTokens(String),
    Embed(Vec<String>),
    Extract(ExtractInput),
    Llm(LlmInput),
    Judge(JudgeInput),
    Mask(Vec<String>),
    Veto(Vec<Candidate>),
    Fetch(HttpRequest),
}

impl Effect {
    /// Who performs it, in words for an error, and the code of their failures.
    pub fn performer(&self) -> (&'static str, ErrorCode) {
        match self {
            Self::Read(_) | Self::Select(_) | Self::Commit(_) | Self::List(_) => {
                ("The store", ErrorCode::StoreFailed)
            }
            Self::Fetch(_) => ("The backend", ErrorCode::BackendFailed),
            Self::Sleep(_) | Self::Linger(_) => ("The timer", ErrorCode::HookFailed),
            Self::CountTokens(_) => ("`countTokens`", ErrorCode::HookFailed),
            Self::Embed(_) => ("`embed`", ErrorCode::HookFailed),
            Self::Extract(_) => ("`extract`", ErrorCode::HookFailed),
            Self::Llm(_) => ("`llm`", ErrorCode::HookFailed),
            Self::Judge(_) => ("`judge`", ErrorCode::HookFailed),
            Self::Mask(_) => ("`policy.mask`", ErrorCode::HookFailed),
            Self::Veto(_) => ("`policy.veto`", ErrorCode::HookFailed),
        }
    }
}

/// The outcome of an [`Effect`].
#[apply(Wire!)]
pub enum Reply {
    Read(Page),
    Select(Page),
    /// False if the scope's version was not the expected one.
    Commit(bool),
    List(Vec<ScopeKey>),
    Sleep(()),
    /// False if the wait was ended early.
    Linger(bool),
    CountTokens(u32),
    Embed(Vec<Vec<f32>>),
    Extract(Vec<Fact>),
    /// The model's whole reply.
    Llm(String),
    /// The ids of the directives to keep.
    Judge(Vec<String>),
    Mask(Vec<String>),
    /// True for each candidate that must not be kept.
    Veto(Vec<bool>),
    Fetch(HttpResponse),
    Failed(Failure),
    /// The step's `timeoutMs` passed first. A later outcome must not be delivered.
    TimedOut(()),
}

/// A host's own error.
#[apply(Data!)]
pub struct Failure {
    pub message: String,
    /// Set if the host knows better than the performer's usual code.
    pub code: Option<ErrorCode>,
}

impl Reply {
    /// The error that this reply amounts to, when it is not the one that was expected.
    pub fn into_error(self, (who, code): (&str, ErrorCode)) -> Error {
        match self {
            Self::TimedOut(()) => Error::new(ErrorCode::Timeout, &format!("{who} did not answer in time.")),
            Self::Failed(failure) => {
                let cause = secrets::mask(&failure.message);
                let cause = head(&cause, 500).trim_end_matches('.');
                Error::new(failure.code.unwrap_or(code), &format!("{who} failed: {cause}."))
            }
            _ => Error::new(code, &format!("{who} gave an answer of the wrong shape.")),
        }
    }
}
