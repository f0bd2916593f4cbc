//! Reads the fields of another product's JSON, which no schema describes.

use carryover_model::{Error, Result, json};
use carryover_text::Timestamp;
use carryover_text::time::SECOND;
use serde_json::Value;

/// A count of seconds reaches this in the year 5138, and one of milliseconds did in 1973.
const LEAST_MILLIS: f64 = 1e11;
/// The start of the year 10000, which no date can be written in.
const MOST_MILLIS: f64 = 253_402_300_800_000.0;

/// The value at a path such as `author/role`, or null.
pub fn field<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('/').fold(value, |value, key| value.get(key).unwrap_or(&Value::Null))
}

/// The string there, unless it is empty.
pub fn text<'a>(value: &'a Value, path: &str) -> Option<&'a str> {
    field(value, path).as_str().filter(|text| !text.is_empty())
}

pub fn items<'a>(value: &'a Value, path: &str) -> &'a [Value] {
    field(value, path).as_array().map_or(&[], Vec::as_slice)
}

/// The date there, in ISO 8601 or in seconds or milliseconds since the epoch.
/// Its offset is dropped, since that is a server's and not the user's.
pub fn time(value: &Value, path: &str) -> Result<Option<Timestamp>> {
    let from_epoch = |count: f64| {
        let millis = if count < LEAST_MILLIS { count * SECOND as f64 } else { count };
        (LEAST_MILLIS..MOST_MILLIS).contains(&millis).then_some(Timestamp(millis as i64))
    };
    let read = match field(value, path) {
        Value::Null => return Ok(None),
        Value::Number(count) if count.as_f64() == Some(0.0) => return Ok(None),
        Value::String(text) if text.trim().is_empty() => return Ok(None),
        Value::String(text) => {
            text.parse().ok().or_else(|| json::parse::<Value>(text).ok()?.as_f64().and_then(from_epoch))
        }
        other => other.as_f64().and_then(from_epoch),
    };
    let bad = || Error::invalid(&format!("Bad `{path}`: expected an ISO 8601 date, or seconds since 1970."));
    read.map(Some).ok_or_else(bad)
}

pub fn missing(field: &str) -> Error {
    Error::invalid(&format!("An entry has no \"{field}\"."))
}
