//! Reads Carryover's own export, and refuses whatever it would otherwise ignore.

use carryover_directives::Directive;
use carryover_model::api::{MemoryRecord, Scope, Session};
use carryover_model::{Error, ErrorCode, Result, json, limits};
use carryover_text::{Timestamp, head};
use serde_json::Value;

use super::reader::Reader;
use super::split::Piece;
use crate::ops::export::{FORMAT, VERSION};
use crate::ops::sessions;
use crate::runtime::Op;
use crate::write;

impl Reader<'_> {
    pub(super) async fn own(&mut self, Piece { field, index, json }: &Piece<'_>) -> Result<()> {
        let value: Value = json::parse(json)?;
        match (field.as_str(), index) {
            ("format", None) if value.as_str() == Some(FORMAT) => self.cursor.has_format = true,
            ("format" | "", _) => return Err(no_export()),
            ("version", None)
                if value.as_f64().is_some_and(|it| (1..=VERSION).any(|known| it == f64::from(known))) =>
            {
                self.cursor.has_version = true;
            }
            ("version", _) => return Err(other_version()),
            (_, None) if value.is_null() => {}
            ("cutShort", None) => self.batch.cut_short = value.as_bool(),
            ("origin", None) => self.batch.origin = Some(json::parse(json)?),
            ("forgetRequests", Some(_)) => self.cursor.forget_requests.push(json::parse(json)?),
            ("memories" | "withdrawn", Some(_)) => {
                let mut memory: MemoryRecord = json::parse(json)?;
                check_fields(&value, &json::to_string(&memory))?;
                self.check_id("memories", &memory.id, &memory.text)?;
                if field == "withdrawn" {
                    memory.withdrawn_at.get_or_insert(self.apart.now());
                }
                self.push(memory)?;
            }
            ("directives", Some(_)) => {
                let directive: Directive = json::parse(json)?;
                let whole = json::to_string(&directive);
                check_fields(&value, &whole)?;
                self.check_id("directives", &directive.id, &whole)?;
                self.batch.directives.push(checked_directive(directive)?);
            }
            ("sessions", Some(_)) => {
                let mut session: Session = json::parse(json)?;
                let whole = json::to_string(&session);
                check_fields(&value, &whole)?;
                self.check_id("sessions", &session.session_id, &whole)?;
                screen_session(&self.apart, self.scope, &mut session).await?;
                self.batch.sessions.push(session);
            }
            ("memories" | "withdrawn" | "directives" | "sessions", None) => {
                return Err(Error::invalid(&format!("Bad `{field}`: expected a list.")));
            }
            _ => return Err(unknown(field)),
        }
        Ok(())
    }

    /// For the end of the file, since a tool may have sorted its fields.
    pub(super) fn check_header(&self) -> Result<()> {
        match (self.cursor.has_format, self.cursor.has_version) {
            (false, _) => Err(no_export()),
            (_, false) => Err(Error::invalid("`version` is missing.")),
            _ => Ok(()),
        }
    }

    /// The second of two with one id would pass for something that the scope already has.
    fn check_id(&mut self, what: &str, id: &str, content: &str) -> Result<()> {
        limits::id("id", id)?;
        if self.is_new(&[what, id]) == self.is_new(&[what, id, content]) {
            return Ok(());
        }
        Err(Error::invalid(&format!("Two {what} in `data` have the id `{id}`.")))
    }
}

pub fn no_export() -> Error {
    let mut error = Error::new(ErrorCode::UnsupportedFormat, "`data` is not a Carryover export in JSON.");
    "For another product's file, set `from` to chatgpt, claude, mem0, mcp or markdown."
        .clone_into(&mut error.0.hint);
    error
}

fn other_version() -> Error {
    let message = format!("This release reads exports up to version {VERSION}, and `data` has another.");
    Error::new(ErrorCode::UnsupportedFormat, &message)
}

fn unknown(field: &str) -> Error {
    Error::invalid(&format!("`{}` is not a known field.", head(field, 60)))
}

/// Refuses a field that was lost in reading. `read` is what was read, written out again.
/// The types cannot do this themselves, since a store and a server may be newer than their reader.
fn check_fields(given: &Value, read: &str) -> Result<()> {
    lost_field(given, &json::parse(read)?).map_or(Ok(()), |field| Err(unknown(field)))
}

fn lost_field<'a>(given: &'a Value, read: &Value) -> Option<&'a str> {
    match (given, read) {
        (Value::Array(given), Value::Array(read)) => {
            given.iter().zip(read).find_map(|(given, read)| lost_field(given, read))
        }
        (Value::Object(given), Value::Object(read)) => given.iter().find_map(|(key, value)| {
            // Defaults are not written.
            let is_default = matches!(value, Value::Null | Value::Bool(false))
                || value.as_array().is_some_and(Vec::is_empty);
            read.get(key).map_or((!is_default).then_some(key.as_str()), |read| lost_field(value, read))
        }),
        _ => None,
    }
}

pub fn check_memory(memory: &mut MemoryRecord) -> Result<()> {
    limits::text("text", &memory.text, limits::TEXT_CHARS)?;
    memory.sessions().try_for_each(|id| limits::optional_id("sessionId", id))?;
    limits::optional_id("agentId", memory.agent_id.as_deref())?;
    memory.metadata.iter().try_for_each(|metadata| metadata.check("metadata"))?;
    memory.subject = write::checked_subject(memory.subject.as_deref())?;
    let history = memory.history.as_deref().unwrap_or_default();
    limits::at_most("history", history.len(), limits::REVISIONS, "revisions")?;
    for revision in history {
        for text in [Some(&revision.reason), revision.evidence.as_ref(), revision.previous_text.as_ref()] {
            limits::short_enough("history", text.map_or("", String::as_str), limits::TEXT_CHARS)?;
        }
    }
    Ok(())
}

fn checked_directive(mut directive: Directive) -> Result<Directive> {
    let at = directive.at.parse::<Timestamp>();
    directive.at = at.map_err(|expected| Error::invalid(&format!("Bad `at`: {expected}.")))?.to_string();
    directive.checked().map_err(|cause| Error::invalid(&cause))
}

pub async fn screen_session(op: &Op, scope: &Scope, session: &mut Session) -> Result<()> {
    let (messages, _) = write::screen(op, scope, &session.messages).await?;
    session.messages.clear();
    sessions::add_messages(session, &messages)
}
