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

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ImportRequest {
    pub scope: Scope,
    /// An export, or its JSON text.
    #[cfg_attr(feature = "ts", ts(type = "ExportDocument | string"))]
    #[cfg_attr(feature = "openapi", schemars(with = "Exported"))]
    pub data: Box<RawValue>,
}

/// How many of each were added.
#[apply(Data!)]
#[derive(Default)]
pub struct Imported {
    pub memories: u32,
    pub directives: u32,
    pub sessions: u32,
    /// How many were there already.
    pub unchanged: u32,
}
