use std::rc::Rc;

use carryover_directives::Directive;
use carryover_model::api::{
    ExportDocument, ExportFormat, ExportRequest, Exported, MemoryKind, MemoryRecord, Session,
};
use carryover_model::{Result, SpanName, json};

use crate::recall::markdown_text;
use crate::runtime::Op;
use crate::sort::sort_by;
use crate::storage::{CachedScope, Kept, MEMORIES, StoredMemory};

pub const FORMAT: &str = "carryover";
/// The newest version. A document is given the oldest that holds all of it, so that more releases can read it.
pub const VERSION: u32 = 2;

pub async fn export(op: &Op, request: &ExportRequest) -> Result<Exported> {
    let cached = op.cached(&request.scope)?;
    cached.refresh(op).await?;
    if request.include_sessions == Some(true) {
        cached.load_parts(op, &[MEMORIES.to_owned(), Session::key("")]).await?;
    }
    let mut document = stored(op, &cached, request);
    op.home().export(op, &cached.key, &mut document).await?;
    op.trace(SpanName::Export, &cached.key, document.memories.iter().map(|memory| &memory.id));
    Ok(match request.format {
        Some(ExportFormat::Markdown) => Exported::Markdown(Page::of(&document)),
        _ => Exported::Document(document),
    })
}

fn stored(op: &Op, cached: &CachedScope, request: &ExportRequest) -> ExportDocument {
    let state = cached.state();
    let mut memories: Vec<_> = state.memories.iter().filter(|it| !it.is_expired(op.now())).cloned().collect();
    sort_by(&mut memories, |stored| [stored.order.cast_signed()]);
    let view = |it: &StoredMemory| {
        if request.include_history == Some(true) { it.memory.clone() } else { it.view() }
    };
    let sessions = || state.starting_with::<Session>("").into_iter().map(Rc::unwrap_or_clone).collect();
    let withdrawn: Vec<_> = super::browse::in_time(op, cached).iter().map(|it| view(&it.stored)).collect();
    let memories: Vec<_> = memories.iter().map(|it| view(it)).collect();
    let is_newer =
        |it: &MemoryRecord| it.metadata.is_some() || it.utc_offset.is_some() || it.also_taught_by.is_some();
    ExportDocument {
        format: FORMAT.to_owned(),
        version: if withdrawn.is_empty() && !memories.iter().any(is_newer) { 1 } else { VERSION },
        memories,
        withdrawn: (!withdrawn.is_empty()).then_some(withdrawn),
        directives: state.directives.iter().cloned().collect(),
        sessions: (request.include_sessions == Some(true)).then(sessions),
        cut_short: None,
    }
}

/// The markdown view. Everything that a user or a model wrote is escaped.
struct Page(String);

impl Page {
    fn of(document: &ExportDocument) -> String {
        let mut page = Self("# Memory\n".to_owned());
        if document.cut_short == Some(true) {
            page.0 += "\nCut short: the backend may hold more.\n";
        }
        for (title, kind) in [("Profile", MemoryKind::Profile), ("Facts", MemoryKind::Fact)] {
            let memories: Vec<_> = document.memories.iter().filter(|memory| memory.kind == kind).collect();
            page.section(title, !memories.is_empty());
            memories.into_iter().for_each(|memory| page.memory(memory));
        }
        page.section("Withdrawn", document.withdrawn.is_some());
        document.withdrawn.iter().flatten().for_each(|memory| page.memory(memory));
        page.section("Directives", !document.directives.is_empty());
        document.directives.iter().for_each(|directive| page.directive(directive));
        for session in document.sessions.iter().flatten() {
            page.line("\n## Session ", &session.session_id);
            session.messages.iter().for_each(|it| page.line(&format!("- {}: ", it.role), &it.content));
        }
        page.0
    }

    fn section(&mut self, title: &str, has_content: bool) {
        if has_content {
            self.0 += &format!("\n## {title}\n\n");
        }
    }

    fn line(&mut self, label: &str, text: &str) {
        self.0 += label;
        markdown_text(text, &mut self.0);
        self.0.push('\n');
    }

    fn detail(&mut self, label: &str, text: Option<&str>) {
        text.inspect(|text| self.line(&format!("  - {label}: "), text));
    }

    fn memory(&mut self, memory: &MemoryRecord) {
        self.line(&format!("- {}: ", memory.local_time().label()), &memory.text);
        self.detail("About", memory.subject.as_deref());
        self.detail("Id", Some(&memory.id));
        self.detail("Metadata", memory.metadata.as_ref().map(json::to_string).as_deref());
        for revision in memory.history.iter().flatten() {
            self.detail(&format!("Revised {}", revision.at.date()), Some(&revision.reason));
            self.detail("Evidence", revision.evidence.as_deref());
            self.detail("Was", revision.previous_text.as_deref());
        }
    }

    fn directive(&mut self, directive: &Directive) {
        self.line(if directive.hold { "- Holds the call: " } else { "- " }, &directive.text);
        self.detail("Triggers", Some(&directive.triggers.join(", ")));
        self.detail("Because", directive.because.as_deref());
        directive.steps.iter().for_each(|step| self.detail("Step", Some(step)));
        self.detail("Id", Some(&directive.id));
    }
}
