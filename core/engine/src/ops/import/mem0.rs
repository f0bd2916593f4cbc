//! Reads Mem0's memories, as its platform, its libraries, its command and OpenMemory give them.

use carryover_model::api::MemoryRecord;
use carryover_model::{Result, json};
use carryover_text::Timestamp;
use carryover_text::time::DAY;
use serde_json::Value;

use super::fields::{field, items, missing, text, time};
use super::notes::{attribute, label};
use super::reader::Reader;
use crate::write::ASSISTANT;

/// One memory. Mem0's Python spells a key `user_id`, and its JavaScript `userId`.
#[derive(Clone, Copy)]
struct Row<'a>(&'a Value);

impl Reader<'_> {
    pub(super) fn mem0(&mut self, row: &Value) -> Result<()> {
        let row = Row(row);
        if let Some(relation) = row.text("relationship") {
            let to = row.text("target").or(row.text("destination")).ok_or_else(|| missing("target"))?;
            let from = row.text("source").ok_or_else(|| missing("source"))?;
            let (from, to) = (self.node(from)?, self.node(to)?);
            return self.relation([from, relation, to], None);
        }
        let words =
            field(row.0, "memory").as_str().or(row.text("content")).ok_or_else(|| missing("memory"))?;
        self.check_owner("user_id", row.text("user_id").map(as_node).as_deref())?;
        let expires_at = row.expiry()?;
        if words.trim().is_empty() || !row.is_in_use() || expires_at.is_some_and(|at| at <= self.apart.now())
        {
            return Ok(());
        }
        // Mem0 rewrites a memory in place, so its text is as of the last update.
        let mut memory = self.note(words, row.time("updated_at")?.or(row.time("created_at")?));
        memory.expires_at = expires_at;
        // The platform takes a `run_id`, and gives it back as `session_id`.
        let session = row.text("run_id").or(row.text("session_id"));
        memory.session_id = session.map(str::to_owned).or(memory.session_id);
        memory.agent_id = row.text("agent_id").map(str::to_owned).or(memory.agent_id);
        if let Some(speaker) = row.speaker().filter(|name| !self.is_users_name(name)) {
            attribute(&mut memory, speaker);
        }
        row.copy_labels(&mut memory);
        self.push(memory)
    }

    /// In its graph, Mem0 names the user as in `user_id:_ada`.
    fn node<'n>(&mut self, name: &'n str) -> Result<&'n str> {
        let Some(ids) = name.strip_prefix("user_id:") else { return Ok(name) };
        let id = ids.split(',').next().map(|id| as_node(id.trim_start_matches(['_', ' '])));
        self.check_owner("user_id", id.as_deref()).map(|()| "User")
    }
}

impl<'a> Row<'a> {
    fn key(self, name: &'a str) -> &'a str {
        let letters =
            |key: &'a str| key.bytes().filter(|&byte| byte != b'_').map(|it| it.to_ascii_lowercase());
        let mut fields = self.0.as_object().into_iter().flatten();
        let found = fields.find(|(key, value)| !value.is_null() && letters(key).eq(letters(name)));
        found.map_or(name, |(key, _)| key)
    }

    fn text(self, name: &'a str) -> Option<&'a str> {
        text(self.0, self.key(name))
    }

    fn time(self, name: &'a str) -> Result<Option<Timestamp>> {
        time(self.0, self.key(name))
    }

    fn metadata(self) -> Self {
        Self(field(self.0, self.key("metadata")))
    }

    /// An export may hold what has been replaced, archived or deleted.
    fn is_in_use(self) -> bool {
        let is_active = |name| self.text(name).is_none_or(|state| state.eq_ignore_ascii_case("active"));
        is_active("state") && is_active("lifecycle_state") && self.text("replaced_by").is_none()
    }

    /// The open-source JavaScript library keeps it among the metadata. A bare date is the memory's last day.
    fn expiry(self) -> Result<Option<Timestamp>> {
        const NAME: &str = "expiration_date";
        let at = self.time(NAME)?.or(self.metadata().time(NAME).ok().flatten());
        let is_day = self
            .text(NAME)
            .or(self.metadata().text(NAME))
            .is_some_and(|it| it.len() == "2025-01-31".len() && it.contains('-'));
        Ok(at.map(|at| if is_day { at + (DAY - 1) } else { at }))
    }

    fn speaker(self) -> Option<&'a str> {
        let is_assistants = [self.text("role"), self.text("attributed_to")].contains(&Some("assistant"));
        is_assistants.then_some(ASSISTANT).or(self.text("actor_id"))
    }

    fn copy_labels(self, memory: &mut MemoryRecord) {
        for (key, value) in self.metadata().0.as_object().into_iter().flatten() {
            match value {
                Value::String(text) => label(memory, key, text),
                Value::Array(_) | Value::Object(_) => label(memory, key, &json::to_string(value)),
                _ => drop(memory.metadata.get_or_insert_default().0.insert(key.clone(), value.clone())),
            }
        }
        let categories: Vec<_> = items(self.0, "categories").iter().filter_map(Value::as_str).collect();
        if !categories.is_empty() {
            label(memory, "categories", &categories.join(", "));
        }
        if let Some(app) = self.text("app_id") {
            label(memory, "appId", app);
        }
    }
}

/// An id as Mem0's graph spells it.
fn as_node(id: &str) -> String {
    id.to_lowercase().replace(' ', "_")
}
