//! Reads what another memory has already chosen to keep: Mem0's memories, and the MCP memory server's graph.

use carryover_model::api::{MemoryKind, MemoryRecord, Metadata, Origin};
use carryover_model::{Error, Result, json, limits};
use carryover_policy::is_profile_note;
use carryover_text::time::SECOND;
use carryover_text::{Timestamp, head, secrets};
use serde_json::Value;

use super::people::is_user;
use super::reader::Reader;
use crate::write;

/// A count of seconds reaches this in the year 5138, and one of milliseconds did in 1973.
const LEAST_MILLIS: f64 = 1e11;
/// The start of the year 10000, which no date can be written in.
const MOST_MILLIS: f64 = 253_402_300_800_000.0;

impl Reader<'_> {
    /// A memory with this text as it is. What it says of the user's health or of replies goes to the profile.
    pub(super) fn note(&self, text: &str, at: Option<Timestamp>) -> MemoryRecord {
        let mut memory = write::new_memory(
            &self.apart,
            self.scope,
            Origin::Remember,
            text.trim().to_owned(),
            at.map(Into::into),
        );
        if is_profile_note(text) && !self.has_label_of_another(text) {
            memory.kind = MemoryKind::Profile;
        }
        memory
    }

    pub(super) fn mem0(&mut self, row: &Value) -> Result<()> {
        let key = |name| spelling(row, name);
        let words =
            field(row, "memory").as_str().or(text(row, "content")).ok_or_else(|| missing("memory"))?;
        if let Some(user) = text(row, key("user_id"))
            && self.cursor.user.get_or_insert_with(|| user.to_owned()) != user
        {
            return Err(Error::invalid("`data` has more than one `user_id`, and a scope is one user's."));
        }
        let expires_at = time(row, key("expiration_date"))?;
        // OpenMemory exports what it no longer shows, too.
        let is_out_of_use = text(row, "state").is_some_and(|state| !state.eq_ignore_ascii_case("active"));
        if words.trim().is_empty() || is_out_of_use || expires_at.is_some_and(|at| at <= self.apart.now()) {
            return Ok(());
        }
        // Mem0 rewrites a memory in place, so its text is as of the last update.
        let mut memory = self.note(words, time(row, key("updated_at"))?.or(time(row, key("created_at"))?));
        memory.expires_at = expires_at;
        memory.session_id = text(row, key("run_id")).map(str::to_owned).or(memory.session_id);
        memory.agent_id = text(row, key("agent_id")).map(str::to_owned).or(memory.agent_id);

        let metadata = memory.metadata.get_or_insert_default();
        for (key, value) in field(row, key("metadata")).as_object().into_iter().flatten() {
            match value {
                Value::String(text) => label(metadata, key, text),
                Value::Array(_) | Value::Object(_) => label(metadata, key, &json::to_string(value)),
                _ => drop(metadata.0.insert(key.clone(), value.clone())),
            }
        }
        let categories: Vec<_> = items(row, "categories").iter().filter_map(Value::as_str).collect();
        if !categories.is_empty() {
            label(metadata, "categories", &categories.join(", "));
        }
        self.push(memory)
    }

    pub(super) fn mcp(&mut self, line: &Value) -> Result<()> {
        let (required, at) = (|key| text(line, key).ok_or_else(|| missing(key)), time(line, "createdAt")?);
        if let Some(relation) = text(line, "relationType") {
            let [from, to] =
                [required("from")?, required("to")?].map(|it| if is_user(it) { "User" } else { it });
            let memory = self.note(&[from, &relation.replace('_', " "), to].join(" "), at);
            return self.push(memory);
        }
        let (name, kind) = (required("name")?, text(line, "entityType").unwrap_or(""));
        let observations = field(line, "observations").as_array().ok_or_else(|| missing("observations"))?;
        for observation in observations {
            let words = observation.as_str();
            let words =
                words.ok_or_else(|| Error::invalid("Bad `observations`: expected a list of strings."))?;
            // The entity's name may be all that shows an observation to be a secret.
            let lead = [name, ": "].concat();
            let labelled = secrets::mask(&[&lead, words].concat()).into_owned();
            let mut memory = self.note(labelled.strip_prefix(&lead).unwrap_or(words), at);
            memory.subject = (!is_user(name)).then(|| name.to_owned());
            if !(is_user(name) || is_user(kind) || self.is_user_id(name)) {
                memory.kind = MemoryKind::Fact;
            }
            label(memory.metadata.get_or_insert_default(), "entityType", kind);
            if !memory.text.is_empty() {
                self.push(memory)?;
            }
        }
        Ok(())
    }
}

/// How this row spells a key: Mem0's Python gives `user_id`, and its JavaScript `userId`.
fn spelling<'a>(row: &'a Value, name: &'a str) -> &'a str {
    let letters = |key: &'a str| key.bytes().filter(|&byte| byte != b'_').map(|it| it.to_ascii_lowercase());
    let mut fields = row.as_object().into_iter().flatten();
    fields
        .find(|(key, value)| !value.is_null() && letters(key).eq(letters(name)))
        .map_or(name, |(key, _)| key)
}

fn label(metadata: &mut Metadata, key: &str, value: &str) {
    metadata
        .0
        .insert(key.to_owned(), head(&secrets::mask_value(key, value), limits::METADATA_VALUE_CHARS).into());
}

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
