//! Reads one stretch of a file into a batch.

use std::rc::Rc;

use carryover_meaning::Table;
use carryover_model::api::{Candidate, Capability, Config, ImportSource, MemoryRecord, Message, Scope};
use carryover_model::{Error, ErrorCode, Result, json};
use carryover_text::Digest;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::chats::Settings;
use super::fields::{field, items};
use super::split::{Piece, Position};
use super::{Batch, own};
use crate::hooks::mask_memories;
use crate::runtime::{Instance, Op};
use crate::{Local, write};

/// The cursor is copied for each stretch, so it holds no more memories than this.
const MOST_HELD: usize = 10_000;

/// What each kind of JSON file has near its start. It serves only to word an error.
const SIGNS: [(&str, Option<ImportSource>); 9] = [
    ("\"carryover\"", None),
    ("\"mapping\"", Some(ImportSource::Chatgpt)),
    ("\"chat_messages\"", Some(ImportSource::Claude)),
    ("\"conversations_memory\"", Some(ImportSource::Claude)),
    ("\"project_memories\"", Some(ImportSource::Claude)),
    ("\"memory_files\"", Some(ImportSource::Claude)),
    ("\"memory\"", Some(ImportSource::Mem0)),
    ("\"entityType\"", Some(ImportSource::Mcp)),
    ("\"relationType\"", Some(ImportSource::Mcp)),
];

/// What lasts from one stretch to the next. The host carries it, so the engine holds nothing between calls.
#[derive(Default, Serialize, Deserialize)]
pub struct Cursor {
    position: Position,
    /// Whether a piece has been read, so that the file is known to be of the right kind.
    has_begun: bool,
    pub has_format: bool,
    pub has_version: bool,
    /// The id under which the other product knows the user.
    pub owner: Option<String>,
    /// What the file's notes call the user.
    pub name: Option<String>,
    pub settings: Option<Settings>,
    seen: FxHashSet<Digest>,
    pub forget_requests: Vec<Message>,
    /// What a dry run has read. It writes nothing, so the requests to forget can reach only their own batch.
    held: Vec<MemoryRecord>,
}

pub struct Reader<'a> {
    op: &'a Op,
    /// An engine with no store and no hooks, for the write policy. There no earlier erasure bars an import, no
    /// request in it reaches the scope's own memories, and years of conversations cost no call to a model.
    pub apart: Op,
    pub scope: &'a Scope,
    pub table: Option<Table>,
    from: Option<ImportSource>,
    is_dry: bool,
    pub cursor: Cursor,
    pub batch: Batch,
    pub repeats: u32,
}

impl<'a> Reader<'a> {
    pub fn new(
        op: &'a Op,
        scope: &'a Scope,
        from: Option<ImportSource>,
        is_dry: bool,
        cursor: Cursor,
    ) -> Result<Self> {
        let table = op.cached(scope)?.state().memories.table();
        op.home().require_local("import")?;
        let engine = Instance::new(Config::default(), Box::new(Local), op.random(), table);
        let apart = Op::new(Rc::new(engine), op.now());
        Ok(Self { op, apart, scope, table, from, is_dry, cursor, batch: Batch::new(from), repeats: 0 })
    }

    /// Gives the end of `text` that cannot be read without what follows.
    pub async fn read<'t>(&mut self, text: &'t str, is_last: bool) -> Result<&'t str> {
        let is_first = !self.cursor.has_begun;
        let rest = match self.from {
            _ if is_first && is_last && without_lead(text).is_empty() => {
                Err(Error::invalid("`data` is empty."))
            }
            Some(ImportSource::Markdown) if !is_last => Ok(text),
            Some(ImportSource::Markdown) => {
                self.wrong_kind(text).map_or_else(|| self.markdown_file(text), Err)
            }
            _ => self.read_json(text, is_last).await,
        };
        let rest =
            rest.map_err(|error| is_first.then(|| self.wrong_kind(text)).flatten().unwrap_or(error))?;
        if is_last {
            self.add_settings()?;
            self.batch.forget_requests.append(&mut self.cursor.forget_requests);
        }
        if self.from.is_some() {
            self.apply_hooks().await?;
        }
        if self.is_dry && matches!(self.from, Some(ImportSource::Chatgpt | ImportSource::Claude)) {
            self.cursor.held.append(&mut self.batch.memories);
            if is_last || self.cursor.held.len() > MOST_HELD {
                self.batch.memories.append(&mut self.cursor.held);
            }
        }
        Ok(rest)
    }

    async fn read_json<'t>(&mut self, text: &'t str, is_last: bool) -> Result<&'t str> {
        // A number at the end may go on in the next stretch.
        let whole = text.trim_end_matches(|c: char| !is_last && (c.is_ascii_digit() || "+-.eE".contains(c)));
        let mut rest = whole;
        while let Some(piece) = self.cursor.position.next(&mut rest, self.from.is_none())? {
            match self.from {
                Some(from) => self.foreign(&piece, from).await?,
                None => self.own(&piece).await.map_err(|error| placed(error, &piece.field, piece.index))?,
            }
            self.cursor.has_begun = true;
        }
        if is_last && !(rest.is_empty() && self.cursor.position.is_at_top()) {
            return Err(Error::invalid("The JSON is cut short."));
        }
        if is_last && self.from.is_none() {
            self.check_header()?;
        }
        Ok(text.split_at(whole.len() - rest.len()).1)
    }

    /// Reads one entry, or an object that holds lists of them.
    async fn foreign(&mut self, piece: &Piece<'_>, from: ImportSource) -> Result<()> {
        let value: Value = json::parse(piece.json)?;
        let lists: &[&str] = match from {
            ImportSource::Mem0 => &["results", "memories", "data", "relations"],
            ImportSource::Mcp => &["entities", "relations"],
            _ => &["conversations"],
        };
        let mut entries = Vec::new();
        for &list in lists {
            entries.extend((0..).zip(items(&value, list)).map(|(index, entry)| (list, Some(index), entry)));
        }
        if !lists.iter().any(|list| field(&value, list).is_array()) {
            entries.push(("data", piece.index, &value));
        }
        // The last of Mem0's pages names no next one.
        if let Some(next) = value.get("next").filter(|_| from == ImportSource::Mem0) {
            self.batch.cut_short = next.is_string().then_some(true);
        }
        for (list, index, entry) in entries {
            let read = match from {
                ImportSource::Mem0 => self.mem0(entry),
                ImportSource::Mcp => self.mcp(entry),
                ImportSource::Claude if entry.get("chat_messages").is_none() => self.claude_memory(entry),
                _ => self.conversation(entry, from).await,
            };
            read.map_err(|error| placed(error, list, index))?;
        }
        Ok(())
    }

    /// Checks a memory, and adds it to the batch.
    pub fn push(&mut self, mut memory: MemoryRecord) -> Result<()> {
        if let Some(from) = self.from {
            let name = json::to_string(&from).replace('"', "");
            memory
                .metadata
                .get_or_insert_default()
                .0
                .insert(MemoryRecord::IMPORTED_FROM.to_owned(), name.into());
        }
        own::check_memory(&mut memory)?;
        // A dry run writes nothing in which a later batch could find its repeats.
        if self.is_dry && !self.is_new(&["text", memory.subject.as_deref().unwrap_or(""), &memory.text]) {
            self.repeats += 1;
            // Said again after a request to forget, it stays.
            let mut earlier = self.cursor.held.iter_mut().chain(&mut self.batch.memories);
            if memory.session_id.is_some()
                && let Some(first) = earlier.rfind(|it| it.text == memory.text)
            {
                first.at = first.at.max(memory.at);
            }
        } else {
            self.batch.memories.push(memory);
        }
        Ok(())
    }

    /// Whether this is the first time that the file has these parts together.
    pub fn is_new(&mut self, parts: &[&str]) -> bool {
        self.cursor.seen.insert(Digest::of(parts))
    }

    /// Has the host mask and veto what was kept, once for the whole stretch.
    async fn apply_hooks(&mut self) -> Result<()> {
        let Batch { memories, forget_requests, .. } = &mut self.batch;
        write::mask_messages(self.op, forget_requests.iter_mut().collect()).await?;
        mask_memories(self.op, memories.iter_mut().collect()).await?;
        let mut vetoes = Vec::new();
        if self.op.has(Capability::Veto) && !memories.is_empty() {
            let candidate = |it: &MemoryRecord| Candidate {
                scope: Scope { session_id: it.session_id.clone(), ..self.scope.clone() },
                text: it.text.clone(),
                kind: it.kind,
                subject: it.subject.clone(),
            };
            vetoes = write::ask_veto(self.op, memories.iter().map(candidate).collect()).await?;
        }
        let mut vetoes = vetoes.into_iter();
        memories.retain(|memory| vetoes.next() != Some(true) && !memory.text.trim().is_empty());
        Ok(())
    }

    /// The error for a file that is plainly of another kind than `from` says.
    fn wrong_kind(&self, text: &str) -> Option<Error> {
        let text = without_lead(text);
        let sign =
            SIGNS.iter().filter_map(|&(sign, kind)| Some((text.find(sign)?, kind))).min_by_key(|it| it.0);
        let kind = match text.chars().next() {
            Some(_) if opens_as_json(text) => sign.map(|(_, kind)| kind),
            Some(_) if sign.is_none() => Some(Some(ImportSource::Markdown)),
            _ => None,
        };
        let hint = match kind {
            Some(kind) if kind == self.from => return None,
            Some(Some(source)) => format!("It looks like a file for `from: {}`.", json::to_string(&source)),
            Some(None) => "It looks like Carryover's own export, which takes no `from`.".to_owned(),
            None if self.from.is_some() => return None,
            None => return Some(own::no_export()),
        };
        let mut error = match self.from {
            Some(_) => {
                Error::new(ErrorCode::UnsupportedFormat, "`data` is not the kind of file that `from` names.")
            }
            None => own::no_export(),
        };
        error.0.hint = hint;
        Some(error)
    }
}

/// Markdown may open with a bracket too: a link, a date, a checkbox or a template's `{{name}}`.
fn opens_as_json(text: &str) -> bool {
    let packed: String = text.chars().filter(|c| !c.is_whitespace()).take(3).collect();
    let object = packed.strip_prefix('[').unwrap_or(&packed);
    matches!(object, "" | "]") || object.strip_prefix('{').is_some_and(|rest| !rest.starts_with(['{', '%']))
}

fn without_lead(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_start()
}

fn placed(error: Error, list: &str, index: Option<usize>) -> Error {
    index.into_iter().fold(error, |error, index| error.in_item(list, index))
}
