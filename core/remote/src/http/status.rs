//! What a response amounts to: JSON, an error, or a request to wait.

use std::time::UNIX_EPOCH;

use carryover_model::{Error, ErrorCode, HttpResponse, Result, json};
use carryover_text::time::{MINUTE, SECOND};
use carryover_text::{Timestamp, head, secrets};
use serde_json::Value;

use super::Endpoint;

/// A mistaken `Retry-After` must not turn memory off for the life of the process.
const LONGEST_PAUSE: i64 = 15 * MINUTE;

impl Endpoint {
    /// The body of a success, or the error that anything else amounts to.
    pub fn json(&self, response: &HttpResponse) -> Result<Value> {
        let body = json::parse::<Value>(response.body.trim_start_matches('\u{feff}')).ok();
        let Some(code) = self.error_code(response) else {
            let not_json =
                || Error::new(ErrorCode::BackendBadReply, "The backend's reply is not whole JSON.");
            return if response.status == 204 { Ok(Value::Null) } else { body.ok_or_else(not_json) };
        };
        if code == ErrorCode::BackendBadReply {
            return Err(Error::new(code, "The backend redirected the request, and no redirect is followed."));
        }
        let said = body.as_ref().and_then(complaint).unwrap_or("");
        Err(self.quoting(code, &format!("The backend answered {}", response.status), said))
    }

    pub(super) fn error_code(&self, response: &HttpResponse) -> Option<ErrorCode> {
        code_of(response.status).map(|code| (self.cause)(response).unwrap_or(code))
    }

    /// An error that quotes the backend or the host, either of which may echo the key.
    pub(super) fn quoting(&self, code: ErrorCode, what: &str, said: &str) -> Error {
        let said = match self.key.as_str() {
            "" => said.to_owned(),
            key => said.replace(key, secrets::MASK),
        };
        let said = secrets::mask(head(&said, 10_000));
        let said = head(&said, 300).trim_end_matches('.');
        Error::new(code, &[what, if said.is_empty() { "" } else { ": " }, said, "."].concat())
    }
}

fn code_of(status: u16) -> Option<ErrorCode> {
    Some(match status {
        200..=299 => return None,
        // A browser shows a redirect as status 0.
        ..=399 => ErrorCode::BackendBadReply,
        401 | 403 => ErrorCode::BackendUnauthorized,
        429 => ErrorCode::BackendRateLimited,
        408 | 500.. => ErrorCode::BackendFailed,
        _ => ErrorCode::BackendRejected,
    })
}

/// When the backend wants to hear from us again.
pub(super) fn retry_after(response: &HttpResponse, now: Timestamp) -> Option<Timestamp> {
    let header = response.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("retry-after"));
    let value = header.filter(|_| matches!(response.status, 429 | 503))?.1.trim();
    let wait = match value.parse::<i64>() {
        Ok(seconds) => seconds.clamp(0, LONGEST_PAUSE) * SECOND,
        Err(_) => {
            Timestamp(
                httpdate::parse_http_date(value).ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis() as i64
            ) - now
        }
    };
    Some(now + wait.min(LONGEST_PAUSE))
}

/// The words in an error body, wherever this vendor nests them.
fn complaint(body: &Value) -> Option<&str> {
    match body {
        Value::String(text) => Some(text),
        Value::Array(faults) => complaint(faults.first()?),
        _ => ["message", "msg", "detail", "error"].into_iter().find_map(|field| complaint(body.get(field)?)),
    }
}
