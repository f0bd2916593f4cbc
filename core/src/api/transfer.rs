use macro_rules_attribute::apply;

use super::{MemoryRecord, Scope, Session};
use crate::directives::Directive;
use crate::json::{Fill, FromJson, RawJson, Scanner, ToJson, Writer};
use crate::{Data, Input, Names, Result};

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
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(untagged))]
pub enum Exported {
    Document(ExportDocument),
    Markdown(String),
}

impl ToJson for Exported {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Document(document) => document.write(out),
            Self::Markdown(text) => text.write(out),
        }
    }
}

impl FromJson for Exported {
    fn blank() -> Self {
        Self::Markdown(String::new())
    }
}

impl Fill for Exported {
    fn fill(&mut self, scanner: &mut Scanner) -> Result<()> {
        if scanner.peek() == b'{' {
            *self = Self::Document(ExportDocument::blank());
        }
        match self {
            Self::Document(document) => document.fill(scanner),
            Self::Markdown(text) => text.fill(scanner),
        }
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
    pub directives: Vec<Directive>,
    pub sessions: Option<Vec<Session>>,
    /// Set if a vendor may hold more memories than it would list.
    pub cut_short: Option<bool>,
}

#[apply(Input!)]
pub struct ImportRequest {
    pub scope: Scope,
    /// An export, or its JSON text.
    #[cfg_attr(feature = "ts", ts(type = "ExportDocument | string"))]
    #[cfg_attr(feature = "openapi", schemars(with = "Exported"))]
    pub data: RawJson,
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
