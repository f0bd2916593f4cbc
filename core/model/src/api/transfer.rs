use carryover_directives::Directive;
use macro_rules_attribute::apply;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::value::RawValue;

use super::{MemoryRecord, Scope, Session};
use crate::json::parse;
use crate::{Data, Input, Names};

#[apply(Input!)]
#[derive(Default)]
pub struct ExportRequest {
    pub scope: Scope,
    pub include_sessions: Option<bool>,
    /// Adds the text that revisions replaced.
    pub include_history: Option<bool>,
    /// Default: `json`.
    pub format: Option<ExportFormat>,
}

#[apply(Names!)]
pub enum ExportFormat {
    Json,
    /// A view for people. It cannot be imported.
    Markdown,
}

/// The document, or its markdown view.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema), schemars(inline))]
#[serde(untagged)]
pub enum Exported {
    Document(ExportDocument),
    Markdown(String),
}

/// An untagged derive would buffer the whole document first.
impl<'de> Deserialize<'de> for Exported {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let text = json.get();
        let read = if text.starts_with('{') {
            parse(text).map(Self::Document)
        } else {
            parse(text).map(Self::Markdown)
        };
        read.map_err(de::Error::custom)
    }
}

/// Everything that a scope knows.
#[apply(Data!)]
pub struct ExportDocument {
    /// Always `"carryover"`.
    pub format: String,
    pub version: u32,
    /// In the order in which they were written.
    pub memories: Vec<MemoryRecord>,
    /// The memories that are out of use, and not yet erased.
    pub withdrawn: Option<Vec<MemoryRecord>>,
    pub directives: Vec<Directive>,
    pub sessions: Option<Vec<Session>>,
    /// Set if a vendor may hold more memories than it would list.
    pub cut_short: Option<bool>,
}

/// A kind of file that another product wrote.
#[apply(Names!)]
pub enum ImportSource {
    /// The `conversations.json` of a ChatGPT data export.
    Chatgpt,
    /// The `conversations.json` or `memories.json` of a Claude data export.
    Claude,
    /// The JSON that Mem0's `get_all` gives for one user.
    Mem0,
    /// The JSON Lines file of the MCP memory server.
    Mcp,
    /// A file of notes, such as `MEMORY.md`.
    Markdown,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ImportRequest {
    pub scope: Scope,
    /// The text of a file, or its parsed JSON.
    #[cfg_attr(feature = "ts", ts(type = "ExportDocument | string | object"))]
    #[cfg_attr(feature = "openapi", schemars(with = "serde_json::Value", extend("type" = ["string", "object", "array"])))]
    pub data: Box<RawValue>,
    /// What wrote it. Default: Carryover's own `export`.
    pub from: Option<ImportSource>,
    /// True counts what would be added, and writes nothing.
    pub dry_run: Option<bool>,
    /// For one batch of a long file: the milliseconds since its import began. It undoes no erasure since.
    pub age_ms: Option<u32>,
}

/// How many of each were added.
#[apply(Data!)]
#[derive(Default)]
pub struct Imported {
    pub memories: u32,
    pub directives: u32,
    pub sessions: u32,
    /// How many were there already, or were repeats.
    pub unchanged: u32,
    /// How many imported memories were withdrawn, because a later conversation asked to forget them.
    pub withdrawn: Option<u32>,
    /// Set if the export says that its source may hold more.
    pub cut_short: Option<bool>,
}

/// The next stretch of a file that is too long for one request.
#[apply(Input!)]
pub struct ReadImportRequest {
    pub scope: Scope,
    /// The `rest` of the call before, and then more of the file.
    pub text: String,
    pub is_last: bool,
    /// From the call before.
    pub cursor: Option<String>,
    pub from: Option<ImportSource>,
    pub dry_run: Option<bool>,
}

#[apply(Data!)]
pub struct ImportRead {
    /// Each is the `data` of one `import`, with no `from`. They must be imported in order.
    pub batches: Vec<String>,
    /// The end of `text`, which cannot be read without what follows.
    pub rest: String,
    pub cursor: String,
    /// How many repeats a dry run has left out of the batches.
    pub repeats: u32,
}
