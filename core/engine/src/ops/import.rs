use carryover_directives::Directive;
use carryover_model::api::{ExportDocument, ImportRequest, Imported, MemoryRecord, Session};
use carryover_model::json::parse;
use carryover_model::{Error, ErrorCode, Result, SpanName, limits};
use carryover_text::Timestamp;
use serde_json::Value;
use serde_json::value::RawValue;

use super::export::{FORMAT, VERSION};
use super::sessions;
use crate::hooks::{mask_all, mask_memories};
use crate::runtime::Op;
use crate::storage::{Draft, Kept, StoredMemory, Withdrawn};
use crate::write;

/// Whatever the scope already has, by id or as an exact repeat, stays as it is.
pub async fn import(op: &Op, ImportRequest { scope, data }: &ImportRequest) -> Result<Imported> {
    let cached = op.cached(scope)?;
    op.home().require_local("import")?;
    let ExportDocument { memories, withdrawn, directives, sessions, .. } = &mut read(data)?;
    for mut memory in withdrawn.take().into_iter().flatten() {
        memory.withdrawn_at.get_or_insert(op.now());
        memories.push(memory);
    }
    limits::at_most("memories", memories.len(), 2 * limits::BATCH, "memories")?;
    limits::at_most("directives", directives.len(), limits::BATCH, "directives")?;
    limits::each("memories", &mut *memories, check_memory)?;
    limits::each("directives", &mut *directives, check_directive)?;
    mask_memories(op, memories.iter_mut().collect()).await?;
    mask_all(op, directives.iter_mut().flat_map(Directive::fields_mut).collect()).await?;
    let sessions = sessions.get_or_insert_default();
    for session in &mut *sessions {
        limits::id("sessionId", &session.session_id)?;
        let (messages, _) = write::screen(op, scope, &session.messages).await?;
        session.messages.clear();
        sessions::add_messages(session, &messages)?;
    }

    cached.settle(op).await?;
    let parts = [Session::key("")];
    let (imported, ids) =
        cached.transact_on(op, &parts, |draft| add(draft, memories, directives, sessions)).await?;
    op.trace(SpanName::Import, &cached.key, &ids);
    op.later_index(&cached);
    Ok(imported)
}

fn add(
    draft: &mut Draft,
    memories: &[MemoryRecord],
    directives: &[Directive],
    sessions: &[Session],
) -> Result<(Imported, Vec<String>)> {
    let (mut imported, mut ids) = (Imported::default(), Vec::new());
    for new in memories {
        let new = &StoredMemory::from(new.clone());
        let id = &new.memory.id;
        let is_known = draft.state.memories.get(id).is_some() || draft.get::<Withdrawn>(id).is_some();
        if is_known || draft.repeated_by(new).is_some() {
            continue;
        }
        if draft.get::<StoredMemory>(id).is_some() {
            return Err(twice("memories", id));
        }
        ids.push(write::keep(draft, new).memory.id.clone());
        if new.memory.withdrawn_at.is_some() {
            let withdrawn = Withdrawn { stored: new.clone(), is_remote: false };
            write::withdraw::apply(draft, &withdrawn, draft.moment().version);
        }
        imported.memories += 1;
    }
    for new in directives {
        if draft.get::<Directive>(&new.id).is_none() {
            draft.put(new.clone());
            imported.directives += 1;
        } else if draft.state.directives.get(&new.id).is_none() {
            return Err(twice("directives", &new.id));
        }
    }
    for new in sessions {
        if draft.get::<Session>(&new.session_id).is_none() {
            draft.put(new.clone());
            imported.sessions += 1;
        }
    }
    let offered = (memories.len() + directives.len() + sessions.len()) as u32;
    imported.unchanged = offered - imported.memories - imported.directives - imported.sessions;
    Ok((imported, ids))
}

fn twice(what: &str, id: &str) -> Error {
    Error::invalid(&["Two ", what, " in `data` have the id `", id, "`."].concat())
}

/// Reads the version first, since a newer export may have any shape.
fn read(data: &RawValue) -> Result<ExportDocument> {
    #[derive(serde::Deserialize)]
    struct Header {
        format: Option<Value>,
        version: Option<Value>,
    }

    let text = parse::<String>(data.get()).ok();
    let json = text.as_deref().unwrap_or(data.get()).trim_start_matches('\u{feff}').trim_start();
    let unsupported = |message: &str| Err(Error::new(ErrorCode::UnsupportedFormat, message));
    let header = if json.starts_with('{') { Some(parse::<Header>(json)?) } else { None };
    match header.filter(|header| header.format.as_ref().and_then(Value::as_str) == Some(FORMAT)) {
        None => unsupported("`data` is not a Carryover export in JSON."),
        Some(header)
            if header
                .version
                .as_ref()
                .and_then(Value::as_u64)
                .is_some_and(|it| (1..=VERSION.into()).contains(&it)) =>
        {
            parse(json)
        }
        Some(_) => unsupported(&format!(
            "This release reads exports up to version {VERSION}, and `data` has another."
        )),
    }
}

fn check_memory(memory: &mut MemoryRecord) -> Result<()> {
    limits::id("id", &memory.id)?;
    limits::text("text", &memory.text, limits::TEXT_CHARS)?;
    limits::optional_id("sessionId", memory.session_id.as_deref())?;
    limits::optional_id("agentId", memory.agent_id.as_deref())?;
    limits::at_most("history", memory.history.as_ref().map_or(0, Vec::len), limits::REVISIONS, "revisions")?;
    memory
        .also_taught_by
        .iter()
        .flatten()
        .try_for_each(|id| limits::optional_id("alsoTaughtBy", id.as_deref()))?;
    memory.metadata.iter().try_for_each(|metadata| metadata.check("metadata"))?;
    memory.subject = write::checked_subject(memory.subject.as_deref())?;
    texts_of(memory)
        .into_iter()
        .try_for_each(|text| limits::short_enough("history", text, limits::TEXT_CHARS))
}

fn texts_of(memory: &mut MemoryRecord) -> Vec<&mut String> {
    let mut texts = vec![&mut memory.text];
    for revision in memory.history.iter_mut().flatten() {
        texts.push(&mut revision.reason);
        texts.extend(&mut revision.evidence);
        texts.extend(&mut revision.previous_text);
    }
    texts
}

fn check_directive(directive: &mut Directive) -> Result<()> {
    limits::id("id", &directive.id)?;
    directive.at = directive
        .at
        .parse::<Timestamp>()
        .map_err(|expected| Error::invalid(&format!("Bad `at`: {expected}.")))?
        .to_string();
    *directive = std::mem::take(directive).checked().map_err(|cause| Error::invalid(&cause))?;
    Ok(())
}
