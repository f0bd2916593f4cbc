//! Reads a page of notes. Each list item, table row, paragraph and block of code is one note.
//!
//! A note is shown without the page around it, so it starts with the headings and items that it stood under:
//! "Allergies: kiwi".

use carryover_model::api::MemoryKind;
use carryover_model::{Error, Result};
use carryover_policy::is_profile_note;
use carryover_text::head;
use carryover_text::time::LocalTime;

use super::reader::Reader;

/// A longer note is divided between sentences, so that one fact does not cost a block its whole paragraph.
const NOTE_BYTES: usize = 500;
const LABEL_BYTES: usize = 120;
/// Headings have the depths 1 to 6. A line in bold ranks below them, and then come blocks by their indent.
const BOLD_DEPTH: usize = 7;
const BLOCK_DEPTH: usize = 8;

struct Block {
    depth: usize,
    text: String,
    is_code: bool,
}

impl Reader<'_> {
    pub(super) fn markdown_file(&mut self, page: &str) -> Result<&'static str> {
        if page.contains("# Memory") && page.contains("\n  - Id: ") {
            return Err(Error::invalid(
                "`data` is the Markdown view of an export. Only the JSON can be imported.",
            ));
        }
        self.markdown(page, None).map(|()| "")
    }

    pub(super) fn markdown(&mut self, page: &str, at: Option<LocalTime>) -> Result<()> {
        let blocks = blocks(page);
        let has_title = blocks.iter().filter(|block| block.depth == 1).count() == 1;
        // The blocks that the current one stands under, with their labels and dates.
        let mut above: Vec<(usize, &str, Option<LocalTime>)> = Vec::new();
        for (place, Block { depth, text, is_code }) in blocks.iter().enumerate() {
            above.retain(|(other, ..)| other < depth);
            let (date, text) = self.dated(text, *depth < BLOCK_DEPTH);
            let at = date.or(above.last().map_or(at, |&(.., at)| at));
            let leads_on =
                text.ends_with(':') && blocks.get(place + 1).is_some_and(|next| next.depth > *depth);
            if *depth >= BLOCK_DEPTH && !leads_on {
                let labels: Vec<_> = above.iter().map(|it| it.1).filter(|label| !label.is_empty()).collect();
                self.notes(&labels, text, *is_code, at)?;
            }
            let is_title = has_title && *depth == 1 && place == 0;
            let is_label = !is_title && text.len() <= LABEL_BYTES;
            // A paragraph is about the list after it only if it says so with a colon.
            if *depth != BLOCK_DEPTH || leads_on {
                above.push((*depth, if is_label { text.trim_end_matches([':', '.']) } else { "" }, at));
            }
        }
        Ok(())
    }

    /// Takes off the date that is a whole heading, or that opens a note in brackets. A date to come is no such mark.
    fn dated<'t>(&self, text: &'t str, is_heading: bool) -> (Option<LocalTime>, &'t str) {
        let bracketed = text.strip_prefix('[').and_then(|text| text.split_once(']'));
        let (mark, rest) = bracketed.unwrap_or((if is_heading { text } else { "" }, ""));
        match mark.parse::<LocalTime>() {
            Ok(at) if at.instant <= self.apart.now() => {
                (Some(at), rest.trim_start_matches([' ', '-', '–', ':']))
            }
            _ => (None, text),
        }
    }

    fn notes(&mut self, labels: &[&str], mut text: &str, is_code: bool, at: Option<LocalTime>) -> Result<()> {
        while text.chars().any(char::is_alphanumeric) {
            let (note, rest) =
                text.split_at(if is_code { head(text, 16 * NOTE_BYTES).len() } else { end_of_note(text) });
            let mut memory = self.note(&[labels, &[note.trim()]].concat().join(": "), at);
            if !labels.is_empty() && is_profile_note(note) {
                memory.kind = MemoryKind::Profile;
            }
            self.push(memory)?;
            text = rest;
        }
        Ok(())
    }
}

/// The end of the last whole sentence that fits a note, or else of the last word.
fn end_of_note(text: &str) -> usize {
    let room = head(text, NOTE_BYTES);
    let after = |mark: &str| room.rfind(mark).map(|at| at + mark.len());
    let sentence = [". ", "! ", "? ", "。"].into_iter().filter_map(after).max();
    if room.len() == text.len() { text.len() } else { sentence.or_else(|| after(" ")).unwrap_or(room.len()) }
}

fn blocks(page: &str) -> Vec<Block> {
    let page = page.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = without_front_matter(page.trim_start()).lines();
    let mut blocks: Vec<Block> = Vec::new();
    // Whether the last block's text may go on in this line.
    let mut is_open = false;
    while let Some(whole) = lines.next() {
        let line = whole.trim_start_matches(|c: char| c.is_whitespace() || c == '>').trim_end();
        let indent: usize = whole
            .chars()
            .map_while(|c| [' ', '\t'].contains(&c).then_some(1 + 3 * usize::from(c == '\t')))
            .sum();
        let (was_open, hashes) =
            (std::mem::take(&mut is_open), line.len() - line.trim_start_matches('#').len());
        let bold = line.strip_prefix("**").and_then(|it| it.trim_end_matches(':').strip_suffix("**"));
        let (depth, text) = if let Some(fence) =
            ["```", "~~~"].into_iter().find(|it| line.starts_with(it) && line.matches(it).count() == 1)
        {
            let code: Vec<_> = lines.by_ref().take_while(|it| !it.trim_start().starts_with(fence)).collect();
            blocks.push(Block { depth: BLOCK_DEPTH + 1 + indent, text: code.join("\n"), is_code: true });
            continue;
        } else if line.starts_with("<!--") {
            if !line.contains("-->") {
                lines.find(|it| it.contains("-->"));
            }
            continue;
        } else if !line.chars().any(char::is_alphanumeric) {
            match (blocks.last_mut(), line.chars().next()) {
                // The line under a table's head, or under a heading.
                (Some(last), Some('|')) if line.contains('-') => {
                    last.depth = BLOCK_DEPTH;
                    last.text.push(':');
                }
                (Some(last), Some(mark @ ('=' | '-'))) if was_open && last.depth == BLOCK_DEPTH => {
                    last.depth = if mark == '=' { 1 } else { 2 };
                }
                _ => {}
            }
            continue;
        } else if let Some(title) =
            line.trim_start_matches('#').strip_prefix(char::is_whitespace).filter(|_| hashes > 0)
        {
            (hashes.min(BOLD_DEPTH - 1), title.trim_matches('*'))
        } else if let Some(title) = bold.filter(|it| !it.contains("**") && !it.ends_with(['.', '!'])) {
            (BOLD_DEPTH, title)
        } else if line.starts_with('|') {
            (BLOCK_DEPTH + 1, line.trim_matches('|'))
        } else if let Some(item) = list_item(line) {
            is_open = true;
            (BLOCK_DEPTH + 1 + indent, item)
        } else if let Some(last) =
            blocks.last_mut().filter(|last| was_open && goes_on(&last.text, line, indent))
        {
            last.text.extend([" ", line]);
            is_open = true;
            continue;
        } else {
            is_open = true;
            (BLOCK_DEPTH + indent, line)
        };
        blocks.push(Block { depth, text: text.trim().to_owned(), is_code: false });
    }
    blocks
}

/// People write one fact to a line with no bullets, and also wrap their paragraphs.
fn goes_on(before: &str, line: &str, indent: usize) -> bool {
    const WRAPPED_BYTES: usize = 60;
    let is_unfinished = before.len() >= WRAPPED_BYTES && !before.ends_with(['.', '!', '?', ':', '。']);
    indent > 0 || is_unfinished || line.starts_with(char::is_lowercase) && before.len() >= WRAPPED_BYTES
}

fn list_item(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_number.len() < line.len() { &['.', ')'] } else { &['-', '*', '+', '•'] };
    after_number.strip_prefix(marks)?.strip_prefix(char::is_whitespace)
}

fn without_front_matter(page: &str) -> &str {
    let parts = page.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---"));
    let is_fields = |head: &str| head.split([' ', '\n']).next().is_some_and(|key| key.ends_with(':'));
    parts.filter(|(head, _)| is_fields(head)).map_or(page, |(_, body)| body)
}
