//! Reads the graph of the MCP memory server.

use carryover_model::api::MemoryKind;
use carryover_model::{Error, Result};
use carryover_text::{Timestamp, secrets};
use serde_json::Value;

use super::fields::{field, missing, text, time};
use super::notes::label;
use super::people::is_user;
use super::reader::Reader;

impl Reader<'_> {
    pub(super) fn mcp(&mut self, line: &Value) -> Result<()> {
        let (required, at) = (|key| text(line, key).ok_or_else(|| missing(key)), time(line, "createdAt")?);
        if let Some(relation) = text(line, "relationType") {
            return self.relation([required("from")?, relation, required("to")?], at);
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
            if !(is_user(name) || is_user(kind) || self.is_users_name(name)) {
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
