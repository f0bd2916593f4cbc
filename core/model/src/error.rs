//! Failures, as callers see them.

use std::fmt;
use std::ops::Deref;

use carryover_text::secrets;
use macro_rules_attribute::apply;

use crate::{Data, Names, Wire};

/// The result of anything that a caller can get wrong or a host can fail at.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The stable name of a kind of failure.
#[apply(Names!)]
pub enum ErrorCode {
    InvalidInput,
    TooLarge,
    NotFound,
    Conflict,
    Unsupported,
    UnsupportedFormat,
    NoScope,
    NoStore,
    StoreFailed,
    HookFailed,
    Timeout,
    Trapped,
    Unauthorized,
    Forbidden,
    /// No connection was made, so nothing was sent.
    BackendUnreachable,
    /// A 401 or a 403.
    BackendUnauthorized,
    /// A 429, or a `Retry-After` that has not passed.
    BackendRateLimited,
    /// Any other 4xx.
    BackendRejected,
    /// A 5xx, or a connection that broke. The request may have had its effect.
    BackendFailed,
    /// A redirect, or a body that is cut short, too large, not JSON or of the wrong shape.
    BackendBadReply,
    Held,
}

impl ErrorCode {
    fn hint(self) -> &'static str {
        match self {
            Self::InvalidInput => "Correct it and call again; nothing was changed.",
            Self::TooLarge => "Send less at a time; nothing was changed.",
            Self::NotFound => "Check the id and the scope.",
            Self::Conflict => "Use a new idempotency key for new content.",
            Self::Unsupported => "See the manual for what each set-up supports.",
            Self::UnsupportedFormat => "Upgrade Carryover if a newer release wrote it; nothing was changed.",
            Self::NoScope => "Pass `scope` to the wrapper, or in `providerOptions.carryover`.",
            Self::NoStore => "Pass a `store`.",
            Self::StoreFailed => "Check that the store is reachable and has room, then try again.",
            Self::HookFailed => "Check the function that you passed.",
            Self::Timeout => "Try again, or raise `timeoutMs`.",
            Self::Trapped => "A fresh instance has started, so try again.",
            Self::Unauthorized => "Check the token or API key.",
            Self::Forbidden => "Use a scope that these credentials reach.",
            Self::BackendUnreachable => "Check `backend.baseUrl` and the network; nothing was sent.",
            Self::BackendUnauthorized => "Check `backend.apiKey` and what it may do.",
            Self::BackendRateLimited => "Try again later.",
            Self::BackendRejected => "Check the input, `backend` and the account's quota.",
            Self::BackendFailed => "Check the backend's health. A write may have been made.",
            Self::BackendBadReply => "Check `backend.kind` and `backend.baseUrl`.",
            Self::Held => "Change course, or repeat the call if it is still right.",
        }
    }
}

/// What went wrong, and what to do about it.
// Boxed, so that a `Result` is no larger than its value.
#[apply(Wire!)]
#[serde(transparent)]
#[cfg_attr(feature = "ts", ts(rename = "ErrorData"))]
pub struct Error(#[cfg_attr(feature = "ts", ts(inline))] pub Box<Problem>);

/// An [`Error`]'s fields.
#[apply(Data!)]
pub struct Problem {
    pub code: ErrorCode,
    /// Names the cause. It may quote a host's own error, with secrets masked.
    pub message: String,
    /// What to do. It never holds user text.
    pub hint: String,
}

impl Error {
    /// An error with the code's usual hint.
    pub fn new(code: ErrorCode, message: &str) -> Self {
        Self(Box::new(Problem {
            code,
            message: secrets::mask(message).into_owned(),
            hint: code.hint().to_owned(),
        }))
    }

    pub fn invalid(message: &str) -> Self {
        Self::new(ErrorCode::InvalidInput, message)
    }

    /// The same error, saying which item of a list is at fault.
    pub fn in_item(mut self, list: &str, index: usize) -> Self {
        self.0.message += &secrets::mask(&format!(" It is in `{list}[{index}]`."));
        self
    }
}

impl Deref for Error {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message, self.hint)
    }
}

impl std::error::Error for Error {}
