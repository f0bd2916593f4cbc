//! What a response amounts to: JSON, an error, or a request to wait.

use super::HttpResponse;
use crate::api::Backend;
use crate::json::{self, Value};
use crate::lean::Listed;
use crate::time::{self, DAY, HOUR, MINUTE, SECOND};
use crate::{Error, ErrorCode, Result, Timestamp, limits, secrets};

/// A mistaken `Retry-After` must not turn memory off for the life of the process.
const LONGEST_PAUSE: i64 = 15 * MINUTE;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

impl HttpResponse {
    /// The body of a success, or the error that anything else amounts to.
    pub(crate) fn json(&self, backend: &Backend) -> Result<Value> {
        let body = json::parse::<Value>(self.body.trim_start_matches('\u{feff}')).ok();
        let Some(code) = self.error_code() else {
            let not_json =
                || Error::new(ErrorCode::BackendBadReply, "The backend's reply is not whole JSON.");
            return if self.status == 204 { Ok(Value::Null) } else { body.ok_or_else(not_json) };
        };
        if code == ErrorCode::BackendBadReply {
            return Err(Error::new(code, "The backend redirected the request, and no redirect is followed."));
        }
        let said = body.as_ref().and_then(complaint).unwrap_or("");
        Err(quoting(backend, code, &format!("The backend answered {}", self.status), said))
    }

    pub(super) fn error_code(&self) -> Option<ErrorCode> {
        Some(match self.status {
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
    pub(super) fn retry_after(&self, now: Timestamp) -> Option<Timestamp> {
        let header = self.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("retry-after"));
        let value = header.filter(|_| matches!(self.status, 429 | 503))?.1.trim();
        let wait = match value.parse::<i64>() {
            Ok(seconds) => seconds.clamp(0, LONGEST_PAUSE) * SECOND,
            Err(_) => http_date(value)? - now,
        };
        Some(now + wait.min(LONGEST_PAUSE))
    }
}

/// An error that quotes the backend or the host, either of which may echo the key.
pub(super) fn quoting(backend: &Backend, code: ErrorCode, what: &str, said: &str) -> Error {
    let said = match backend.key() {
        "" => said.to_owned(),
        key => said.replace(key, secrets::MASK),
    };
    let said = secrets::mask(limits::clip(&said, 10_000));
    let said = limits::clip(&said, 300).trim_end_matches('.');
    Error::new(code, &[what, if said.is_empty() { "" } else { ": " }, said, "."].concat())
}

/// The words in an error body, wherever this vendor nests them.
fn complaint(body: &Value) -> Option<&str> {
    match body {
        Value::String(text) => Some(text),
        Value::Array(faults) => complaint(faults.first()?),
        _ => ["message", "msg", "detail", "error"].into_iter().find_map(|field| complaint(body.get(field)?)),
    }
}

/// `Wed, 21 Oct 2026 07:28:00 GMT`
fn http_date(text: &str) -> Option<Timestamp> {
    let fields: Vec<&str> = text.split([' ', ':']).list();
    let number = |place: usize| fields.get(place)?.parse::<i64>().ok().filter(|it| (0..10_000).contains(it));
    let month = MONTHS.iter().position(|name| Some(name) == fields.get(2))? as i64 + 1;
    let day = time::days_from_civil(number(3)?, month, number(1)?);
    Some(Timestamp(day * DAY + number(4)? * HOUR + number(5)? * MINUTE + number(6)? * SECOND))
}
