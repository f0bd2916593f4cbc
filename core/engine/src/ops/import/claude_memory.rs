//! Reads what Claude's own memory has written down: a summary, a page for each project, and files of notes.

use carryover_model::Result;
use carryover_model::api::MemoryKind;
use carryover_text::tail;
use serde_json::Value;

use super::blocks::{BLOCK_DEPTH, blocks, front_matter};
use super::fields::{field, items, missing, text, time};
use super::notes::{attribute, label};
use super::people::is_user;
use super::reader::Reader;

const PARTS: [&str; 3] = ["conversations_memory", "project_memories", "memory_files"];

impl Reader<'_> {
    pub(super) fn claude_memory(&mut self, account: &Value) -> Result<()> {
        if PARTS.iter().all(|part| account.get(part).is_none()) {
            return Err(missing("chat_messages"));
        }
        self.check_owner("account_uuid", text(account, "account_uuid"))?;
        let summary = text(account, "conversations_memory").unwrap_or("");
        self.cursor.name = name_in(summary);
        self.markdown(summary, None)?;
        for (id, page) in field(account, "project_memories").as_object().into_iter().flatten() {
            // The file has no project's name, and every page has the same headings.
            for memory in self.page(page.as_str().unwrap_or(""), None)? {
                memory.text = format!("Project {}: {}", tail(id, 4), memory.text);
                memory.kind = MemoryKind::Fact;
                label(memory, "projectId", id);
            }
        }
        items(account, "memory_files").iter().try_for_each(|file| self.memory_file(file))
    }

    /// Only its path says what its notes are about.
    fn memory_file(&mut self, file: &Value) -> Result<()> {
        let path = text(file, "path").unwrap_or("").trim_start_matches('/').trim_end_matches(".md");
        let (fields, body) = front_matter(text(file, "content").unwrap_or(""));
        let notes = body.lines().map(without_marks).collect::<Vec<_>>().join("\n");
        let at = time(file, "updated_at")?;
        let Some((folder, name)) = path.rsplit_once('/') else {
            return if path == "preferences" { self.wishes(&notes, at) } else { self.markdown(&notes, at) };
        };
        let description = fields.lines().find_map(|line| line.strip_prefix("description:")).unwrap_or("");
        let (name, page) = (name.replace(['-', '_'], " "), format!("{description}\n\n{notes}"));
        if folder == "people" {
            self.page(&page, at)?.iter_mut().for_each(|memory| attribute(memory, &name));
            return Ok(());
        }
        self.markdown(&format!("## {name}\n{page}"), at)
    }
}

/// The summary opens with the user, by name if Claude knows it: "Ada is a potter".
fn name_in(summary: &str) -> Option<String> {
    let opening = blocks(summary).into_iter().find(|block| block.depth >= BLOCK_DEPTH)?.text;
    let (name, rest) = opening.split_once(' ')?;
    let has_verb = rest.split(' ').next().is_some_and(|word| word.ends_with('s'));
    let (first_sentence, _) = rest.split_once(". ").unwrap_or((rest, ""));
    let is_of_another = first_sentence.split([' ', '\'', '’']).any(is_user);
    (has_verb && !is_of_another && name.chars().all(char::is_alphabetic)).then(|| name.to_owned())
}

/// A line such as "- [stated] Rows [s:0a1b]" says that the user said so, and in which conversation.
fn without_marks(line: &str) -> String {
    let mut parts = line.split(" [s:");
    let opening = parts.next().unwrap_or("").replacen("[stated] ", "", 1);
    parts.fold(opening, |text, part| text + part.split_once(']').map_or(part, |(_, rest)| rest))
}
