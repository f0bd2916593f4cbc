//! Reads the server's answers, which may be garbled or somebody else's.

use carryover_model::{Error, ErrorCode, HttpResponse, Result, json};
use serde_json::Value;

use crate::http::Endpoint;

/// The answer of a success. A refusal of the request itself keeps the code that the embedded engine gives.
pub fn read(response: &HttpResponse, endpoint: &Endpoint) -> Result<Value> {
    endpoint.json(response).map_err(|error| match own_code(response) {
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
