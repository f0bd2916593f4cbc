//! The text of a block. Memories are data, so none can close the frame or start a line of its own.

use std::rc::Rc;

use carryover_model::api::{MemoryRecord, Output};
use carryover_model::frame::{CLOSING, OPENING};
use carryover_text::{Timestamp, secrets, tokens};
use serde_json::Value;

use crate::storage::StoredMemory;

/// About how many bytes a line has besides its text, with its share of the dates and the frame.
const LINE_SPARE: usize = 48;

/// Writes blocks in one of the forms of [`Output`].
#[derive(Clone, Copy)]
pub(super) struct Renderer(pub Output);

impl Renderer {
    fn frame(self) -> (&'static str, &'static str) {
        match self.0 {
            Output::Prompt => (OPENING, CLOSING),
            Output::Markdown => ("## Notes from earlier conversations\n", ""),
            Output::Json => ("{\"memories\":[\n", "]}"),
        }
    }

    fn heading(self, at: Timestamp) -> String {
        match self.0 {
            Output::Prompt => at.label() + "\n",
            Output::Markdown => format!("\n### {}\n", at.label()),
            Output::Json => String::new(),
        }
    }

    fn write_line(self, memory: &MemoryRecord, out: &mut String) {
        let write = match self.0 {
            Output::Prompt => prompt_text,
            Output::Markdown => markdown_text,
            Output::Json => {
                let subject = memory.subject.as_deref().map(|it| format!("\"subject\":{},", Value::from(it)));
                let (date, text) = (memory.at.label(), Value::from(memory.text.as_str()));
                let line =
                    format!("{{\"date\":\"{date}\",{}\"text\":{text}}},\n", subject.unwrap_or_default());
                return out.push_str(&line.replace('<', "\\u003c"));
            }
        };
        out.push_str("- ");
        if let Some(subject) = &memory.subject {
            write(subject, out);
            out.push_str(": ");
        }
        write(&memory.text, out);
        out.push('\n');
    }

    pub(super) fn frame_weight(self) -> u32 {
        tokens::weight(self.frame().0) + tokens::weight(self.frame().1)
    }

    /// The same for every date. The epoch itself would be labelled "Undated", which weighs less.
    pub(super) fn heading_weight(self) -> u32 {
        tokens::weight(&self.heading(Timestamp(1)))
    }

    pub(super) fn line_weight(self, stored: &StoredMemory) -> u32 {
        let memo = (self.0 == Output::Prompt).then_some(&stored.line_weight.0);
        memo.and_then(|memo| memo.get()).unwrap_or_else(|| {
            let mut line = String::new();
            self.write_line(&stored.memory, &mut line);
            let weight = tokens::weight(&line);
            memo.inspect(|memo| memo.set(Some(weight)));
            weight
        })
    }

    /// The block for memories that are sorted oldest first, or `""` for none.
    pub(super) fn render(self, memories: &[Rc<StoredMemory>]) -> String {
        if memories.is_empty() {
            return String::new();
        }
        let mut block =
            String::with_capacity(memories.iter().map(|it| it.memory.text.len() + LINE_SPARE).sum());
        block += self.frame().0;
        let mut day = None;
        for StoredMemory { memory, .. } in memories.iter().map(Rc::as_ref) {
            if day.replace(memory.at.day()) != day {
                block += &self.heading(memory.at);
            }
            self.write_line(memory, &mut block);
        }
        if self.0 == Output::Json {
            // JSON allows no comma after the last line.
            block.remove(block.len() - ",\n".len());
        }
        block + self.frame().1
    }
}

/// A block that a server rendered, with its secrets masked. None unless it could have been rendered here.
pub fn reframed(block: &str) -> Option<String> {
    let lines = block.strip_prefix(OPENING)?.strip_suffix(CLOSING)?.strip_suffix('\n')?;
    let undated = Timestamp::default().label();
    let is_date =
        |line: &str| line == undated || line.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let is_ours = |line: &str| line.starts_with("- ") || line.starts_with("  ") || is_date(line);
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
