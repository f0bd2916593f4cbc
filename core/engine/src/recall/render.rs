//! The text of a block. Memories are data, so none can close the frame or start a line of its own.

use std::rc::Rc;

use carryover_model::api::Output;
use carryover_model::frame::{CLOSING, OPENING};
use carryover_model::store::ScopeKey;
use carryover_text::{Timestamp, secrets, tokens};
use serde_json::Value;

use crate::storage::{Outcome, StoredMemory};

/// About how many bytes a line has besides its text, with its share of the dates and the frame.
const LINE_SPARE: usize = 48;
const UPDATE: &str = "The user asked to forget something: ";

/// Writes blocks in one of the forms of [`Output`].
#[derive(Clone, Copy)]
pub struct Renderer {
    pub output: Output,
    /// What the block says of a request to forget.
    pub outcome: Option<Outcome>,
}

impl From<Output> for Renderer {
    fn from(output: Output) -> Self {
        Self { output, outcome: None }
    }
}

impl Renderer {
    fn frame(self) -> (&'static str, &'static str) {
        match self.output {
            Output::Prompt => (OPENING, CLOSING),
            Output::Markdown => ("## Notes from earlier conversations\n", ""),
            Output::Json => ("{\"memories\":[\n", "]}"),
        }
    }

    fn heading(self, at: Timestamp) -> String {
        match self.output {
            Output::Prompt => at.label() + "\n",
            Output::Markdown => format!("\n### {}\n", at.label()),
            Output::Json => String::new(),
        }
    }

    /// It names no memory, since what is withdrawn must be absent from the block.
    fn update(self) -> String {
        let Some(outcome) = self.outcome else { return String::new() };
        let not_done = |cause| format!("nothing was forgotten, because {cause}");
        let what = match outcome {
            Outcome::Withdrawn(1) => "1 saved note was withdrawn, and will no longer be used".to_owned(),
            Outcome::Withdrawn(count) => {
                format!("{count} saved notes were withdrawn, and will no longer be used")
            }
            Outcome::Unclear => not_done("it is unclear which saved note is meant"),
            Outcome::NothingMatched => not_done("no saved note matched"),
            Outcome::Failed => not_done("memory could not be reached"),
            Outcome::ReadOnly => not_done("memory cannot be changed from this chat"),
        };
        format!("{UPDATE}{what}.\n")
    }

    fn write_line(self, stored: &StoredMemory, out: &mut String) {
        let (memory, source) = (&stored.memory, stored.shared_from.as_deref().map(name_of));
        let write = match self.output {
            Output::Prompt => prompt_text,
            Output::Markdown => markdown_text,
            Output::Json => {
                let field = |name, value: Option<&str>| {
                    value.map(|it| format!("\"{name}\":{},", Value::from(it))).unwrap_or_default()
                };
                let (source, subject) =
                    (field("sharedBy", source.as_deref()), field("subject", memory.subject.as_deref()));
                let (date, text) = (memory.local_time().label(), Value::from(memory.text.as_str()));
                let line = format!("{{\"date\":\"{date}\",{source}{subject}\"text\":{text}}},\n");
                return out.push_str(&line.replace('<', "\\u003c"));
            }
        };
        out.push_str("- ");
        if let Some(source) = &source {
            out.push_str("(shared by ");
            write(source, out);
            out.push_str(") ");
        }
        if let Some(subject) = memory.lead() {
            write(subject, out);
            out.push_str(": ");
        }
        write(&memory.text, out);
        out.push('\n');
    }

    pub(super) fn frame_weight(self) -> u32 {
        [self.frame().0, &self.update(), self.frame().1].into_iter().map(tokens::weight).sum()
    }

    /// The same for every date. The epoch itself would be labelled "Undated", which weighs less.
    pub(super) fn heading_weight(self) -> u32 {
        tokens::weight(&self.heading(Timestamp(1)))
    }

    pub(super) fn line_weight(self, stored: &StoredMemory) -> u32 {
        let memo = (self.output == Output::Prompt).then_some(&stored.line_weight.0);
        memo.and_then(|memo| memo.get()).unwrap_or_else(|| {
            let mut line = String::new();
            self.write_line(stored, &mut line);
            let weight = tokens::weight(&line);
            memo.inspect(|memo| memo.set(Some(weight)));
            weight
        })
    }

    /// The block for memories that are sorted oldest first, or `""` for none.
    pub(super) fn render(self, memories: &[Rc<StoredMemory>]) -> String {
        if memories.is_empty() && self.outcome.is_none() {
            return String::new();
        }
        let mut block =
            String::with_capacity(memories.iter().map(|it| it.memory.text.len() + LINE_SPARE).sum());
        block += self.frame().0;
        let mut day = None;
        for stored in memories {
            let at = stored.memory.local_time();
            if day.replace(at.day()) != day {
                block += &self.heading(at);
            }
            self.write_line(stored, &mut block);
        }
        if self.output == Output::Json {
            // JSON allows no comma after the last line.
            block.remove(block.len() - ",\n".len());
        }
        block + &self.update() + self.frame().1
    }
}

fn name_of(ScopeKey { workspace, user, .. }: &ScopeKey) -> String {
    if workspace.is_empty() { user.clone() } else { format!("{user} in {workspace}") }
}

/// A block that a server rendered, with its secrets masked. None unless it could have been rendered here.
pub fn reframed(block: &str) -> Option<String> {
    let lines = block.strip_prefix(OPENING)?.strip_suffix(CLOSING)?.strip_suffix('\n')?;
    let undated = Timestamp::default().label();
    let is_date =
        |line: &str| line == undated || line.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let is_ours =
        |line: &str| ["- ", "  ", UPDATE].iter().any(|start| line.starts_with(start)) || is_date(line);
    let is_sound = !lines.contains('<') && lines.split(is_break).all(is_ours);
    is_sound.then(|| [OPENING, &secrets::mask(lines), "\n", CLOSING].concat())
}

fn is_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Writes `text` with its later lines indented, and with what `escape` gives in place of a character.
fn write_text(text: &str, out: &mut String, escape: impl Fn(char) -> Option<&'static str>) {
    for (index, line) in text.trim().split(is_break).filter(|line| !line.is_empty()).enumerate() {
        if index > 0 {
            out.push_str("\n  ");
        }
        for c in line.chars() {
            match escape(c) {
                Some(escaped) => out.push_str(escaped),
                None => out.push(c),
            }
        }
    }
}

/// Whether `text` has no `<`, and none of the bytes that a line break ends with.
fn is_plain(text: &str) -> bool {
    const EACH: u64 = u64::MAX / 255;
    let is_special = |byte: &u8| matches!(byte, b'<' | b'\n'..=b'\r' | 0x85 | 0xa8 | 0xa9);
    let (chunks, rest) = text.as_bytes().as_chunks();
    for chunk in chunks {
        // A high bit is set if any of the eight is a control character, a `<` or beyond ASCII.
        let bytes = u64::from_le_bytes(*chunk);
        let signs = bytes | bytes.wrapping_sub(EACH * 0x20) | (bytes ^ (EACH * 0x3c)).wrapping_sub(EACH);
        if signs & (EACH * 0x80) != 0 && chunk.iter().any(is_special) {
            return false;
        }
    }
    !rest.iter().any(is_special)
}

fn prompt_text(text: &str, out: &mut String) {
    if is_plain(text) {
        return out.push_str(text.trim());
    }
    write_text(text, out, |c| (c == '<').then_some("&lt;"));
}

/// Writes `text` so that a markdown viewer shows it, and finds no HTML, link, image or heading in it.
pub fn markdown_text(text: &str, out: &mut String) {
    write_text(text, out, |c| match c {
        '<' => Some("&lt;"),
        '&' => Some("&amp;"),
        '\\' => Some("\\\\"),
        '[' => Some("\\["),
        '`' => Some("\\`"),
        '*' => Some("\\*"),
        '_' => Some("\\_"),
        '#' => Some("\\#"),
        '~' => Some("\\~"),
        '|' => Some("\\|"),
        _ => None,
    });
}
