use carryover_core::api;

use crate::wit::archives as wit;

records! {
    wit::Session = api::Session { session_id, started_at, updated_at, messages, dropped }
    wit::EndedSession = api::EndedSession { ended, summary }
    wit::Job = api::Job {
        id, status, idempotency_key, reason, created_at, attempts, due_at, memory_ids, skipped, error
    }
    wit::ExportDocument = api::ExportDocument {
        format, version, memories, withdrawn, directives, sessions, cut_short
    }
    wit::Imported = api::Imported { memories, directives, sessions, unchanged, withdrawn, cut_short }
}

enums! {
    wit::Archive = api::Archive { None, Summary }
    wit::JobStatus = api::JobStatus { Pending, Running, Succeeded, Failed }
    wit::ExportFormat = api::ExportFormat { Json, Markdown }
    wit::ImportSource = api::ImportSource { Chatgpt, Claude, Mem0, Mcp, Markdown }
}
