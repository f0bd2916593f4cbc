//! Turns an outcome into a status and a body, and keeps the server's own troubles from confined callers.

use carryover_engine::runtime::Op;
use carryover_model::api::HttpAnswer;
use carryover_model::{Error, ErrorCode, json};

use crate::operations::Response;

const WITHHELD: &str = "The server failed. Its operator has the cause.";

pub struct Refusal {
    status: u32,
    error: Error,
}

impl Refusal {
    pub fn new(status: u32, code: ErrorCode, message: &str) -> Self {
        Self { status, error: Error::new(code, message) }
    }

    pub fn forbidden() -> Self {
        Self::new(403, ErrorCode::Forbidden, "These credentials do not reach that memory.")
    }

    pub fn answer(self, op: &Op, is_trusted: bool) -> HttpAnswer {
        let Self { status, mut error } = self;
        if status >= 500 {
            op.report(error.clone());
            if !is_trusted {
                error.0.message = WITHHELD.to_owned();
            }
        }
        let body = ["{\"error\":", &json::to_string(&error), "}"].concat();
        HttpAnswer { status, body, ..HttpAnswer::default() }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.code {
            ErrorCode::InvalidInput => 400,
            ErrorCode::Forbidden => 403,
            ErrorCode::NotFound => 404,
            ErrorCode::Conflict => 409,
            ErrorCode::TooLarge => 413,
            ErrorCode::Unsupported => 422,
            // Unless it is an import's, the format is the store's.
            ErrorCode::UnsupportedFormat if error.message.contains("`data`") => 422,
            ErrorCode::StoreFailed => 503,
            ErrorCode::Timeout => 504,
            _ => 500,
        };
        Self { status, error }
    }
}

pub fn success(response: &Response) -> HttpAnswer {
    // A response is written as `{"name":…}`.
    let named = json::to_string(response);
    let body = named.split_once(':').and_then(|(_, rest)| rest.strip_suffix('}')).unwrap_or("null");
    HttpAnswer { status: 200, body: body.to_owned(), ..HttpAnswer::default() }
}
