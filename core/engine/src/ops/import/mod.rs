//! Moves memories in, in two steps. A file is first read into batches, which needs no store and finds every fault
//! in it. The batches are then added to the scope, each all or nothing.
//!
//! A batch holds only what will be kept, and is itself an export. So a host can read a file of any length stretch
//! by stretch, and a client sends its server nothing else of the file.

mod add;
mod blocks;
mod chats;
mod claude_memory;
mod dates;
mod fields;
mod markdown;
mod mcp;
mod mem0;
mod notes;
mod own;
mod people;
mod reader;
mod rehearsal;
mod split;

use carryover_directives::Directive;
use carryover_model::api::{
    ImportRead, ImportRequest, ImportSource, Imported, MemoryRecord, Message, ReadImportRequest, Session,
};
use carryover_model::{Result, json};
use serde::Serialize;

use super::export::{FORMAT, VERSION};
use crate::runtime::Op;
use crate::write::Start;
use reader::{Cursor, Reader};

/// Well within a server's limit on the body of an import.
const BATCH_BYTES: usize = 8_000_000;

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Batch {
    format: &'static str,
    version: u32,
    /// Absent for our own export.
    origin: Option<ImportSource>,
    memories: Vec<MemoryRecord>,
    directives: Vec<Directive>,
    sessions: Vec<Session>,
    /// The messages that ask to forget something. They come last, since a file may be in any order.
    forget_requests: Vec<Message>,
    cut_short: Option<bool>,
}

impl Batch {
    fn new(origin: Option<ImportSource>) -> Self {
        let (memories, directives, sessions, forget_requests, cut_short) = Default::default();
        Self {
            format: FORMAT,
            version: VERSION,
            origin,
            memories,
            directives,
            sessions,
            forget_requests,
            cut_short,
        }
    }
}

/// Reads a whole file as one batch, and adds it.
pub async fn import(
    op: &Op,
    ImportRequest { scope, data, from, dry_run, age_ms }: &ImportRequest,
) -> Result<Imported> {
    let is_dry = *dry_run == Some(true);
    let mut reader = Reader::new(op, scope, *from, is_dry, Cursor::default())?;
    let start = Start::aged(op, &*op.cached(scope)?, *age_ms).await?;
    let text = json::parse::<String>(data.get()).ok();
    reader.read(text.as_deref().unwrap_or(data.get()), true).await?;
    let foreseen = if is_dry { rehearsal::withdrawals(op, &reader).await? } else { None };
    let mut imported = add::add(op, scope, reader.batch, start, is_dry).await?;
    imported.withdrawn = imported.withdrawn.or(foreseen);
    imported.unchanged += reader.repeats;
    Ok(imported)
}

pub async fn read_import(op: &Op, request: &ReadImportRequest) -> Result<ImportRead> {
    let cursor = request.cursor.as_deref().map(json::parse).transpose()?.unwrap_or_default();
    let mut reader = Reader::new(op, &request.scope, request.from, request.dry_run == Some(true), cursor)?;
    let rest = reader.read(&request.text, request.is_last).await?.to_owned();
    let Reader { mut batch, cursor, repeats, .. } = reader;

    let (mut batches, mut bytes) = (Vec::new(), 0);
    for memory in std::mem::take(&mut batch.memories) {
        bytes += json::to_string(&memory).len();
        batch.memories.push(memory);
        if bytes > BATCH_BYTES {
            let memories = std::mem::take(&mut batch.memories);
            batches.push(json::to_string(&Batch { memories, ..Batch::new(batch.origin) }));
            bytes = 0;
        }
    }
    batches.push(json::to_string(&batch));
    Ok(ImportRead { batches, rest, cursor: json::to_string(&cursor), repeats })
}
