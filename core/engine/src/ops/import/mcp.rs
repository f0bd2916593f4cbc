//! Reads the graph of the MCP memory server.

use carryover_model::api::MemoryKind;
use carryover_model::{Error, Result};
use carryover_text::{Timestamp, secrets};
use serde_json::Value;

use super::fields::{missing, text, time};
use super::notes::label;
use super::people::{is_user, names_user};
use super::reader::Reader;

impl Reader<'_> {
    pub(super) fn mcp(&mut self, line: &Value) -> Result<()> {
        // One fork opens its file with a line of the type `_aim`.
        if text(line, "type").is_some_and(|kind| kind.starts_with('_')) {
            return Ok(());
        }
        let (required, at) = (|key| text(line, key).ok_or_else(|| missing(key)), time(line, "createdAt")?);
        if let Some(relation) = text(line, "relationType") {
            return self.relation([required("from")?, relation, required("to")?], at);
        }
        let (name, kind) = (required("name")?, text(line, "entityType").unwrap_or(""));
        let bad = || Error::invalid("Bad `observations`: expected a list of strings.");
        for observation in
            line.get("observations").ok_or_else(|| missing("observations"))?.as_array().ok_or_else(bad)?
        {
            // Forks of the server date each observation.
            let words = observation.as_str().or(text(observation, "text")).or(text(observation, "content"));
            let (words, at) = (words.ok_or_else(bad)?, time(observation, "timestamp")?.or(at));
            // The entity's name may be all that shows an observation to be a secret.
            let lead = [name, ": "].concat();
            let labelled = secrets::mask(&[&lead, words].concat()).into_owned();
            let mut memory = self.note(labelled.strip_prefix(&lead).unwrap_or(words), at);
            memory.subject = (!is_user(name)).then(|| name.to_owned());
            if !(is_user(name) || is_user(kind) || self.is_users_name(name) || names_user(words)) {
                memory.kind = MemoryKind::Fact;
            }
            label(&mut memory, "entityType", kind);
            if !memory.text.is_empty() {
                self.push(memory)?;
            }
        }
        Ok(())
    }

    /// An edge of a graph, as a sentence.
    pub(super) fn relation(&mut self, [from, relation, to]: [&str; 3], at: Option<Timestamp>) -> Result<()> {
        let [from, to] = [from, to].map(|it| if is_user(it) { "User" } else { it });
        let memory = self.note(&[from, &relation.replace('_', " "), to].join(" "), at);
        self.push(memory)
    }
}
