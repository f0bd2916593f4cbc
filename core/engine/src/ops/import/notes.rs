//! What every reader of notes shares. A note is what another memory, or a person, has already chosen to keep.

use carryover_classify::words;
use carryover_model::api::{MemoryKind, MemoryRecord, Origin};
use carryover_model::{Error, Result, limits};
use carryover_policy::{Facet, appraise};
use carryover_text::{Timestamp, head, secrets};

use super::people::is_name_field;
use super::reader::Reader;
use crate::write;

impl Reader<'_> {
    /// A memory with this text as it is. What it says of the user's health or of replies goes to the profile.
    pub(super) fn note(&self, text: &str, at: Option<Timestamp>) -> MemoryRecord {
        let (text, at) = (text.trim(), at.map(Into::into));
        let mut memory = write::new_memory(&self.apart, self.scope, Origin::Remember, text.to_owned(), at);
        if is_name_field(text) || (self.is_for_profile(text) && self.label_of_another(text).is_none()) {
            memory.kind = MemoryKind::Profile;
        }
        memory
    }

    /// Reads a page of Markdown, and gives the memories that it has added to the batch.
    pub(super) fn page(&mut self, page: &str, at: Option<Timestamp>) -> Result<&mut [MemoryRecord]> {
        let earlier = self.batch.memories.len();
        self.markdown(page, at)?;
        Ok(self.batch.memories.get_mut(earlier..).unwrap_or_default())
    }

    /// Reads a page that is known to say how the user wants to be answered, so that its words need not.
    pub(super) fn wishes(&mut self, page: &str, at: Option<Timestamp>) -> Result<()> {
        for memory in self.page(page, at)? {
            // A word or two is an empty heading, unless it reads like a wish.
            let is_wish = match appraise(&memory.text).facet {
                Facet::Other => words(&memory.text).len() > 2,
                facet => facet == Facet::Replies,
            };
            if is_wish && memory.subject.is_none() {
                memory.kind = MemoryKind::Profile;
            }
        }
        Ok(())
    }

    /// Refuses a file that is about several people, whom it tells apart by `key`.
    pub(super) fn check_owner(&mut self, key: &str, id: Option<&str>) -> Result<()> {
        if id.is_some_and(|id| self.cursor.owner.get_or_insert_with(|| id.to_owned()) != id) {
            return Err(Error::invalid(&format!(
                "`data` has more than one `{key}`, and a scope is one user's."
            )));
        }
        Ok(())
    }
}

/// Marks a memory as being about somebody or something other than the user.
pub fn attribute(memory: &mut MemoryRecord, subject: &str) {
    (memory.subject, memory.kind) = (Some(head(subject, limits::NAME_CHARS).to_owned()), MemoryKind::Fact);
}

pub fn label(memory: &mut MemoryRecord, key: &str, value: &str) {
    let value = secrets::mask_value(key, value);
    let value = head(&value, limits::METADATA_VALUE_CHARS).into();
    memory.metadata.get_or_insert_default().0.insert(key.to_owned(), value);
}
