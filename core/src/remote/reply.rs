//! Reads the server's answers, which may be garbled or somebody else's.

use crate::api::Backend;
use crate::json::{self, Value};
use crate::{Error, ErrorCode, HttpResponse, Result};

/// The answer of a success. A refusal of the request itself keeps the code that the embedded engine gives.
pub fn read(response: &HttpResponse, backend: &Backend) -> Result<Value> {
    response.json(backend).map_err(|error| match own_code(response) {
        Some(code) => Error::new(code, &error.message),
        None => error,
    })
}

pub fn wrong_shape() -> Error {
    Error::new(ErrorCode::BackendBadReply, "The backend's reply has the wrong shape.")
}

/// Whether the same request would only be refused again.
pub fn is_refusal(code: ErrorCode) -> bool {
    use ErrorCode::*;
    matches!(
        code,
        InvalidInput | TooLarge | NotFound | Conflict | Unsupported | UnsupportedFormat | Forbidden
    )
}

fn own_code(response: &HttpResponse) -> Option<ErrorCode> {
    let code = json::parse::<Value>(&response.body).ok()?.get("error")?.get("code")?.clone();
    json::from_value(&code).ok().filter(|&code| is_refusal(code) && (400..500).contains(&response.status))
}
