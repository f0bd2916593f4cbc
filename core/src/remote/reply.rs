//! Reads the server's answers, which may be garbled or somebody else's.

use crate::api::{Backend, Response};
use crate::json::{self, Value};
use crate::{Error, ErrorCode, HttpResponse, Result};

/// A field that an answer always has, the first character of its JSON, and the operations that give it.
const WITNESSES: [(&str, char, &str); 12] = [
    ("memories", '[', "remember capture recall export"),
    ("memory", '{', "revise"),
    ("forgotten", '0', "forget forgetAll forgetUser forgetTenant"),
    ("unchanged", '0', "import"),
    ("clusters", '[', "merge"),
    ("messages", '[', "startSession appendSession getSession"),
    ("ended", 't', "endSession"),
    ("job", '{', "enqueueRemember"),
    ("jobs", '[', "drainJobs listJobs"),
    ("directive", '{', "addDirective"),
    ("directives", '[', "listDirectives"),
    ("finished", 't', "settleTurn"),
];

/// The answer of a success. A refusal of the request itself keeps the code that the embedded engine gives.
pub fn read(name: &str, response: &HttpResponse, backend: &Backend) -> Result<Value> {
    match response.json(backend) {
        Ok(answer) if has_shape(name, &answer) => Ok(answer),
        Ok(_) => Err(wrong_shape()),
        Err(error) => Err(match own_code(response) {
            Some(code) => Error::new(code, &error.message),
            None => error,
        }),
    }
}

/// JavaScript takes the answer as JSON, so its wasm is spared a reader for each type.
pub fn response(name: &str, answer: Value) -> Result<Response> {
    if cfg!(target_os = "unknown") {
        return Ok(Response::Forwarded(answer));
    }
    json::from_value(&Value::Object(vec![(name.to_owned(), answer)].into())).map_err(|_| wrong_shape())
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

fn has_shape(name: &str, answer: &Value) -> bool {
    let witness = WITNESSES.iter().find(|(.., names)| names.split(' ').any(|other| other == name));
    match (answer, witness) {
        (Value::Null, _) => name == "getSession",
        (Value::String(_), _) => name == "export",
        (_, None) => answer.as_object().is_some(),
        (_, Some(&(field, kind, _))) => match (&answer[field], kind) {
            (Value::Array(items), '[') => items.iter().all(is_record),
            (record, '{') => is_record(record),
            (Value::Number(_), '0') | (Value::Bool(_), 't') => true,
            _ => false,
        },
    }
}

/// A memory, a directive, a job, a message or a cluster.
fn is_record(item: &Value) -> bool {
    let has = |field: &str| item[field].as_str().is_some();
    (has("id") && (has("text") || has("status"))) || has("content") || item["duplicates"].as_array().is_some()
}
