//! Each vendor's contract: the request for each question, and where the answer is in the reply.

mod goodmemory;
mod mem0;
mod mem0_oss;
mod memmesh;
mod supermemory;
mod xtrace;

use super::row::Page;
use crate::api::{BackendKind, MemoryRecord, Message};
use crate::http::Call;
use crate::json::{Value, json};
use crate::lean::Listed;

/// Something to ask of a vendor, about one owner's memories. Every text in it is masked.
#[derive(Clone, Copy)]
pub enum Ask<'a> {
    Search {
        query: &'a str,
        limit: u32,
    },
    /// For a turn, where the vendor has something better than a search.
    Context {
        query: &'a str,
        budget: u32,
    },
    /// Store this verbatim.
    Remember(&'a MemoryRecord),
    /// What became of the write with this ticket?
    Poll(&'a str),
    /// Extract what you will from these. `id` names the write.
    Capture {
        messages: &'a [Message],
        id: &'a str,
    },
    Get(&'a str),
    /// The page at this cursor, which is empty at first.
    List(&'a str),
    Revise {
        id: &'a str,
        text: &'a str,
        reason: &'a str,
    },
    Delete(&'a str),
    DeleteAll,
    /// Which directives fire for this `{ action, entities }`?
    Trigger(&'a Value),
    Merge {
        dry_run: bool,
    },
}

pub struct Vendor {
    pub name: &'static str,
    /// What an owner's id may hold besides letters and digits.
    pub id_punctuation: &'static [u8],
    /// The request on behalf of an owner, or `None` if the vendor has none.
    pub request: fn(Ask, &str) -> Option<Call>,
    /// `None` if the reply has the wrong shape.
    pub read: fn(Ask, &Value) -> Option<Page>,
}

pub fn of(kind: BackendKind) -> Option<&'static Vendor> {
    match kind {
        BackendKind::Carryover => None,
        BackendKind::Goodmemory => Some(&goodmemory::VENDOR),
        BackendKind::Xtrace => Some(&xtrace::VENDOR),
        BackendKind::Memmesh => Some(&memmesh::VENDOR),
        BackendKind::Mem0 => Some(&mem0::VENDOR),
        BackendKind::Mem0Oss => Some(&mem0_oss::VENDOR),
        BackendKind::Supermemory => Some(&supermemory::VENDOR),
    }
}

fn with_body(method: &'static str, path: &str, body: Value) -> Call {
    Call::new(method, path, Some(body.to_string()))
}

fn post(path: &str, body: Value) -> Call {
    with_body("POST", path, body)
}

/// A GET or a DELETE, either of which may be repeated.
fn bare(method: &'static str, path: &str) -> Call {
    Call::new(method, path, None).repeatable()
}

/// `template` with each `{}` replaced by a value, percent-encoded.
fn path(template: &str, values: &[&str]) -> String {
    let mut values = values.iter();
    let mut path = String::new();
    for literal in template.split("{}") {
        path += literal;
        for byte in values.next().unwrap_or(&"").bytes() {
            match byte {
                b'-' | b'_' | b'.' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => path.push(byte.into()),
                _ => path += &format!("%{byte:02x}"),
            }
        }
    }
    path
}

fn turns(messages: &[Message]) -> Value {
    Value::Array(messages.iter().map(|it| json!({ "role": it.role, "content": it.content })).list())
}

fn said_by_user(text: &str) -> Value {
    json!([{ "role": "user", "content": text }])
}

/// A cursor that counts pages or rows, from `first`.
fn position(cursor: &str, first: u32) -> u32 {
    cursor.parse::<i64>().map_or(first, |position| position as u32)
}
