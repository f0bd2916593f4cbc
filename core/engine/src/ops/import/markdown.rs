//! Reads a page of notes. Each list item, table row, paragraph and block of code is one note.
//!
//! A note is shown without the page around it, so it starts with the headings and items that it stood under:
//! "Allergies: kiwi".

use carryover_model::api::MemoryKind;
use carryover_model::{Error, Result};
use carryover_policy::is_profile_note;
use carryover_text::{Timestamp, head};

use super::reader::Reader;

/// A longer note is divided between sentences, so that one fact does not cost a block its whole paragraph.
const NOTE_BYTES: usize = 500;
const LABEL_BYTES: usize = 120;
/// Headings have the depths 1 to 6. A line in bold ranks below them, then a paragraph, and then items by
/// their indent.
const BOLD_DEPTH: usize = 7;
const BLOCK_DEPTH: usize = 8;
const ITEM_DEPTH: usize = 9;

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

    pub(super) fn markdown(&mut self, page: &str, at: Option<Timestamp>) -> Result<()> {
        let blocks = blocks(page);
        let has_title = blocks.iter().filter(|block| block.depth == 1).count() == 1;
        // The blocks that the current one stands under, with their labels and dates.
        let mut above: Vec<(usize, &str, Option<Timestamp>)> = Vec::new();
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
    fn dated<'t>(&self, text: &'t str, is_heading: bool) -> (Option<Timestamp>, &'t str) {
        let bracketed = text.strip_prefix('[').and_then(|text| text.split_once(']'));
        let (mark, rest) = bracketed.unwrap_or((if is_heading { text } else { "" }, ""));
        match mark.parse::<Timestamp>() {
            Ok(at) if at <= self.apart.now() => (Some(at), rest.trim_start_matches([' ', '-', '–', ':'])),
            _ => (None, text),
        }
    }

    fn notes(&mut self, labels: &[&str], mut text: &str, is_code: bool, at: Option<Timestamp>) -> Result<()> {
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
    let page =
        page.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    let mut lines = without_front_matter(page.trim_start()).lines();
    let (mut blocks, mut columns) = (Vec::<Block>::new(), String::new());
    // Whether the last block's text may go on in this line.
    let mut is_open = false;
    while let Some(whole) = lines.next() {
        let line = whole.trim_start_matches(|c: char| c.is_whitespace() || c == '>').trim_end();
        let (was_open, indent) = (std::mem::take(&mut is_open), indent_of(whole));
        if !line.starts_with('|') {
            columns.clear();
        }
        let mut add = |depth, text: &str, is_code| blocks.push(Block { depth, text: plain(text), is_code });
        if let Some(fence) = fence_of(line) {
            let code: Vec<_> = lines
                .by_ref()
                .take_while(|it| !it.trim_start().starts_with(fence))
                .map(str::trim_end)
                .collect();
            add(ITEM_DEPTH + indent, &code.join("\n"), true);
        } else if line.starts_with("<!--") {
            if !line.contains("-->") {
                lines.find(|it| it.contains("-->"));
            }
        } else if !line.chars().any(char::is_alphanumeric) {
            // A rule, which may stand under the head of a table or under a heading.
            match (blocks.last_mut(), line.chars().next()) {
                (Some(last), Some('|')) if line.contains('-') => columns = std::mem::take(&mut last.text),
                (Some(last), Some('=')) if was_open => last.depth = 1,
                (Some(last), Some('-')) if was_open && last.depth == BLOCK_DEPTH => last.depth = 2,
                _ => {}
            }
        } else if let Some((depth, title)) = heading(line) {
            add(depth, title, false);
        } else if line.starts_with('|') {
            add(ITEM_DEPTH, &table_row(&columns, line), false);
        } else {
            is_open = true;
            match (list_item(line), blocks.last_mut()) {
                (None, Some(last)) if was_open && goes_on(&last.text, line, indent) => {
                    last.text.extend([" ", line])
                }
                (item, _) => blocks.push(Block {
                    depth: indent + if item.is_some() { ITEM_DEPTH } else { BLOCK_DEPTH },
                    text: plain(item.unwrap_or(line)),
                    is_code: false,
                }),
            }
        }
    }
    blocks
}

fn indent_of(line: &str) -> usize {
    line.bytes().take_while(u8::is_ascii_whitespace).map(|byte| if byte == b'\t' { 4 } else { 1 }).sum()
}

/// Without the bold of a label at its start. Elsewhere two stars may be part of a path.
fn plain(text: &str) -> String {
    text.trim().replacen("**", "", if text.trim().starts_with("**") { 2 } else { 0 })
}

fn fence_of(line: &str) -> Option<&'static str> {
    ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence) && line.matches(fence).count() == 1)
}

fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    if title.starts_with(char::is_whitespace) {
        return Some(((line.len() - title.len()).min(BOLD_DEPTH - 1), title));
    }
    let bold = line.strip_prefix("**")?.trim_end_matches(':').strip_suffix("**")?;
    (!bold.contains("**") && !bold.ends_with(['.', '!'])).then_some((BOLD_DEPTH, bold))
}

/// Each cell after the name of its column: "Job: Tests | Command: make test".
fn table_row(columns: &str, line: &str) -> String {
    let mut names = columns.split('|');
    let named = |cell: &str| match names.next().map(str::trim) {
        None | Some("") => plain(cell),
        Some(name) => [name, ": ", &plain(cell)].concat(),
    };
    line.trim_matches('|').split('|').map(named).collect::<Vec<_>>().join(" | ")
}

/// People write one fact to a line with no bullets, and also wrap their paragraphs.
fn goes_on(before: &str, line: &str, indent: usize) -> bool {
    const WRAPPED_BYTES: usize = 60;
    let is_mid_sentence =
        !before.ends_with(['.', '!', '?', ':', '。']) || line.starts_with(char::is_lowercase);
    indent > 0 || (before.len() >= WRAPPED_BYTES && is_mid_sentence)
}

fn list_item(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_number.len() < line.len() { &['.', ')'] } else { &['-', '*', '+', '•'] };
    after_number.strip_prefix(marks)?.strip_prefix(char::is_whitespace)
}

fn without_front_matter(page: &str) -> &str {
    let parts = page.strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    let is_fields = |head: &str| head.split_whitespace().next().is_some_and(|key| key.ends_with(':'));
    parts.filter(|(head, _)| is_fields(head)).map_or(page, |(_, body)| body)
}
