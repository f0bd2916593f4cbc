use carryover_text::Timestamp;
use carryover_text::time::LocalTime;
use macro_rules_attribute::apply;

use super::{Metadata, Scope};
use crate::{Data, Input, Names};

/// One thing that is remembered.
#[apply(Data!)]
#[derive(Default)]
pub struct MemoryRecord {
    pub id: String,
    pub text: String,
    pub kind: MemoryKind,
    /// When it was last said.
    pub at: Timestamp,
    /// How many minutes the speaker's clock was ahead of UTC, if that is known.
    pub utc_offset: Option<i16>,
    /// Who said it, or whom it is about.
    pub subject: Option<String>,
    /// The conversation in which it was last said.
    pub session_id: Option<String>,
    /// The other conversations that taught it. Null stands for a write with no `sessionId`.
    pub also_taught_by: Option<Vec<Option<String>>>,
    pub agent_id: Option<String>,
    /// How it was written.
    pub origin: Option<Origin>,
    pub expires_at: Option<Timestamp>,
    /// When it was taken out of use. It is erased 30 days later.
    pub withdrawn_at: Option<Timestamp>,
    pub metadata: Option<Metadata>,
    /// Its revisions, oldest first.
    pub history: Option<Vec<Revision>>,
}

/// A fact is shown when it is relevant, and a profile memory once in every conversation.
#[apply(Names!)]
#[derive(Default)]
pub enum MemoryKind {
    #[default]
    Fact,
    Profile,
}

/// The way in which a memory was written.
#[apply(Names!)]
pub enum Origin {
    Remember,
    Capture,
    Extract,
    Summary,
}

/// One change to a memory.
#[apply(Data!)]
pub struct Revision {
    pub at: Timestamp,
    pub reason: String,
    pub evidence: Option<String>,
    /// The text that was replaced. An export holds it only with `includeHistory`.
    pub previous_text: Option<String>,
}

/// Something to remember verbatim.
#[apply(Input!)]
#[derive(Default)]
pub struct NewMemory {
    pub text: String,
    /// Default: now. An offset from UTC tells which day it was for the speaker.
    pub at: Option<LocalTime>,
    /// Who said it, or whom it is about.
    pub subject: Option<String>,
    /// Default: the scope's.
    pub session_id: Option<String>,
    /// Default: `fact`.
    pub kind: Option<MemoryKind>,
    pub metadata: Option<Metadata>,
    pub expires_at: Option<Timestamp>,
}

/// Give either `memories` or `text`.
#[apply(Input!)]
#[derive(Default)]
pub struct RememberRequest {
    pub scope: Scope,
    pub memories: Option<Vec<NewMemory>>,
    pub text: Option<String>,
    /// For `text`, and for each of `memories` that has none of its own.
    pub metadata: Option<Metadata>,
    /// Likewise.
    pub expires_at: Option<Timestamp>,
    pub idempotency_key: Option<String>,
    /// For a call that is made again: the milliseconds since its first try. What was erased since is not kept.
    pub age_ms: Option<u32>,
}

#[apply(Data!)]
pub struct Remembered {
    /// In input order.
    pub memories: Vec<MemoryRecord>,
}

/// What is left out stays as it is.
#[apply(Input!)]
#[derive(Default)]
pub struct ReviseRequest {
    pub scope: Scope,
    pub memory_id: String,
    pub text: Option<String>,
    /// Needed with `text`.
    pub reason: Option<String>,
    pub evidence: Option<String>,
    pub kind: Option<MemoryKind>,
    /// Replaces all of the memory's metadata.
    pub metadata: Option<Metadata>,
    /// Null lets the memory live for good.
    #[serde(default, deserialize_with = "serde_with::rust::double_option::deserialize")]
    pub expires_at: Option<Option<Timestamp>>,
    pub idempotency_key: Option<String>,
}

#[apply(Data!)]
pub struct Revised {
    pub memory: MemoryRecord,
}

#[apply(Input!)]
pub struct ForgetRequest {
    pub scope: Scope,
    /// The id of a memory or of a directive.
    pub memory_id: String,
}

#[apply(Input!)]
pub struct ForgetUserRequest {
    pub user_id: String,
    /// Without it, only the user who has no tenant is erased.
    pub tenant_id: Option<String>,
}

#[apply(Input!)]
pub struct ForgetTenantRequest {
    pub tenant_id: String,
}

#[apply(Data!)]
pub struct Forgotten {
    /// How many memories and directives were erased.
    pub forgotten: u32,
}

#[apply(Input!)]
pub struct MergeRequest {
    pub scope: Scope,
    /// Default: true.
    pub dry_run: Option<bool>,
}

#[apply(Data!)]
pub struct Merged {
    pub dry_run: bool,
    pub clusters: Vec<Cluster>,
    /// From a vendor that counts its clusters and does not list them.
    pub cluster_count: Option<u32>,
}

/// Memories that say the same thing.
#[apply(Data!)]
pub struct Cluster {
    /// The newest, which stays.
    pub kept: MemoryRecord,
    pub duplicates: Vec<MemoryRecord>,
}

impl MemoryRecord {
    /// The key of the metadata that names the product from which a memory was imported.
    pub const IMPORTED_FROM: &str = "importedFrom";

    pub fn is_imported(&self) -> bool {
        self.metadata.as_ref().is_some_and(|it| it.0.contains_key(Self::IMPORTED_FROM))
    }

    /// The subject to put before its text, unless an import has made it one of the text's labels.
    pub fn lead(&self) -> Option<&str> {
        let is_label = |subject| self.text.rsplit(": ").skip(1).any(|label| label == subject);
        self.subject.as_deref().filter(|&subject| !(self.is_imported() && is_label(subject)))
    }

    /// When it was said, on the speaker's clock if that is known.
    pub fn local_time(&self) -> Timestamp {
        self.at.shifted(self.utc_offset.unwrap_or(0))
    }

    /// Every conversation that taught it. `None` stands for a write with no `sessionId`.
    pub fn sessions(&self) -> impl Iterator<Item = Option<&str>> {
        [&self.session_id].into_iter().chain(self.also_taught_by.iter().flatten()).map(Option::as_deref)
    }
}
