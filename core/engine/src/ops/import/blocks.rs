//! Cuts a page of Markdown into headings, paragraphs, list items, table rows and code.

use carryover_text::{head, secrets};

/// Headings have the depths 1 to 6. A line in bold ranks below them, then one in italics, a paragraph, and items
/// by their indent.
pub const BOLD_DEPTH: usize = 7;
const ITALIC_DEPTH: usize = 8;
pub const BLOCK_DEPTH: usize = 9;
const ITEM_DEPTH: usize = 10;
pub const TITLE_WORDS: usize = 4;
pub const COLONS: [char; 2] = [':', '：'];

pub struct Block {
    pub depth: usize,
    pub text: String,
    pub is_code: bool,
    /// It opens with a label in bold, as in "**Job:** nurse".
    pub is_labelled: bool,
}

impl Block {
    fn new(depth: usize, text: &str, is_code: bool) -> Self {
        Self {
            depth,
            text: plain(text),
            is_code,
            is_labelled: depth == BLOCK_DEPTH && text.starts_with("**"),
        }
    }
}

pub fn blocks(page: &str) -> Vec<Block> {
    let page =
        page.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    // A cut may part a secret from the words that show it to be one.
    let page = secrets::mask(&page);
    let mut lines = front_matter(page.trim_start()).1.lines();
    let (mut blocks, mut columns) = (Vec::<Block>::new(), String::new());
    // Whether the last block's text may go on in this line.
    let mut is_open = false;
    // Whether the last line was an item with no bullet, as in "Allergies:\nkiwi\nnuts".
    let mut is_listing = false;
    while let Some(whole) = lines.next() {
        let mut line = whole.trim_start_matches(|c: char| c.is_whitespace() || c == '>').trim_end();
        if line.starts_with("<!--") {
            let after = [line].into_iter().chain(&mut lines).find_map(|it| it.split_once("-->"));
            line = after.map_or("", |(_, after)| after.trim());
        }
        let (was_open, indent) = (std::mem::take(&mut is_open), indent_of(whole));
        if !line.starts_with('|') {
            columns.clear();
        }
        let mut add = |depth, text: &str, is_code| blocks.push(Block::new(depth, text, is_code));
        if let Some(fence) = fence_of(line) {
            let code: Vec<_> = lines
                .by_ref()
                .take_while(|it| !it.trim_start().starts_with(fence))
                .map(str::trim_end)
                .collect();
            add(ITEM_DEPTH + indent, &code.join("\n"), true);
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
                (item, last) => {
                    let is_led = last.is_some_and(|it| it.depth == BLOCK_DEPTH && it.text.ends_with(COLONS));
                    is_listing =
                        item.is_none() && !line.ends_with(COLONS) && (is_led || (was_open && is_listing));
                    let depth = indent + if item.is_some() || is_listing { ITEM_DEPTH } else { BLOCK_DEPTH };
                    blocks.push(Block::new(depth, item.unwrap_or(line), false));
                }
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
    let (mark, depth) = if line.starts_with("**") { ("**", BOLD_DEPTH) } else { ("*", ITALIC_DEPTH) };
    let title = line.strip_prefix(mark)?.trim_end_matches(':').strip_suffix(mark)?;
    let is_title = !title.contains(mark) && !title.starts_with(' ') && !title.ends_with(['.', '!']);
    // A longer line in italics is a remark, and not about what follows.
    (is_title && (depth == BOLD_DEPTH || title.split(' ').count() <= TITLE_WORDS)).then_some((depth, title))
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
    const FIELD_BYTES: usize = 30;
    let opens_field = line.ends_with(COLONS) || head(line, FIELD_BYTES).contains(": ");
    let is_mid_sentence = !(before.ends_with(['.', '!', '?', ':', '。']) || opens_field)
        || line.starts_with(char::is_lowercase);
    indent > 0 || (before.len() >= WRAPPED_BYTES && is_mid_sentence)
}

fn list_item(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_number.len() < line.len() { &['.', ')'] } else { &['-', '*', '+', '•'] };
    after_number.strip_prefix(marks)?.strip_prefix(char::is_whitespace)
}

/// A page's fields, and the rest of it.
pub fn front_matter(page: &str) -> (&str, &str) {
    let parts = page.strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    let is_fields = |head: &str| head.split_whitespace().next().is_some_and(|key| key.ends_with(':'));
    parts.filter(|(head, _)| is_fields(head)).unwrap_or(("", page))
}
