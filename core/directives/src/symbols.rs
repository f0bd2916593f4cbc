//! Reads a tool call as a sequence of symbols: words, flags and punctuation marks.

use std::borrow::Cow;
use std::collections::VecDeque;

use carryover_text::is_word_char;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How much is read from each end of a long text. Commands come first and errors last.
const EDGE_BYTES: usize = 8_000;
/// How much is read of the arguments, of the output and of the entities.
const PART_BYTES: usize = 128_000;

/// A tool call, before or after it ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Action {
    /// The tool's name.
    #[serde(default)]
    pub tool: String,
    /// Its arguments. The values are matched, and the keys are not.
    #[cfg_attr(feature = "ts", ts(optional, type = "unknown"))]
    pub args: Option<Value>,
    /// What it returned, or the text of its error.
    #[cfg_attr(feature = "ts", ts(optional, type = "unknown"))]
    pub output: Option<Value>,
}

#[derive(Clone, Copy)]
pub(super) struct Symbol {
    pub hash: u64,
    /// Whether it is a word that starts with a hyphen.
    pub is_flag: bool,
    /// Symbols of one shell command share this number.
    pub command: usize,
}

/// What a call touches, in the form that triggers are matched against.
#[derive(Default)]
pub struct Symbols {
    pub(super) sequence: Vec<Symbol>,
    command: usize,
}

impl Symbols {
    /// Reads a call and any symbols that the caller names. The work is bounded whatever their size.
    pub fn of(action: Option<&Action>, entities: &[String]) -> Symbols {
        let mut symbols = Symbols::default();
        if let Some(action) = action {
            symbols.read_field(&action.tool);
            // MCP hosts prefix a tool's name with its server's, as in `mcp__github__create_issue`.
            if let Some(name) = action.tool.split("__").skip(1).last() {
                symbols.read_field(name);
            }
            action.args.iter().chain(&action.output).for_each(|value| symbols.read_value(value));
        }
        let mut read = 0;
        for entity in entities {
            read += symbols.read_field(entity);
            if read > PART_BYTES {
                break;
            }
        }
        symbols
    }

    /// Whether there is nothing to match.
    pub fn is_empty(&self) -> bool {
        self.sequence.is_empty()
    }

    /// Reads breadth first, so that a bulky nested value cannot hide a top-level path or command.
    fn read_value(&mut self, root: &Value) {
        let mut queue = VecDeque::from([(root, "")]);
        let mut read = 0;
        while let Some((value, program)) = queue.pop_front().filter(|_| read <= PART_BYTES) {
            read += 1;
            let room = PART_BYTES.saturating_sub(queue.len());
            match value {
                Value::Object(fields) => {
                    let mut before = "";
                    for field in fields.values().take(room) {
                        if matches!(field, Value::Array(_) | Value::Object(_)) {
                            queue.push_back((field, before));
                        } else if read <= PART_BYTES {
                            read += self.read_field(&scalar(field).unwrap_or_default());
                        }
                        before = field.as_str().unwrap_or_default();
                    }
                }
                // A list may be the words of a command, as in `{ command: "git", args: ["push"] }`.
                Value::Array(items) => {
                    read += self.read_text(program);
                    for item in items.iter().take(room) {
                        match scalar(item) {
                            Some(_) if read > PART_BYTES => break,
                            Some(word) => read += self.read_text(&word),
                            None => queue.push_back((item, "")),
                        }
                    }
                    self.end_field();
                }
                _ => read += self.read_field(&scalar(value).unwrap_or_default()),
            }
        }
    }

    fn read_field(&mut self, text: &str) -> usize {
        let read = self.read_text(text);
        self.end_field();
        read
    }

    /// Reads a text, or both ends of a long one, and returns what that counts against the bound.
    fn read_text(&mut self, text: &str) -> usize {
        let (head, tail) = edges(text);
        self.split(head);
        if !tail.is_empty() {
            self.end_field();
            self.split(tail);
        }
        text.len().min(2 * EDGE_BYTES) + 1
    }

    /// Adds a symbol that no trigger has, so that no match spans two fields.
    fn end_field(&mut self) {
        if self.sequence.last().is_some_and(|last| last.hash != 0) {
            self.command += 1;
            self.push(0, false);
        }
    }

    /// Appends the symbols of `text`. Case, spacing, quotes, colour codes and a slash's direction are lost.
    pub(super) fn split(&mut self, text: &str) {
        let mut chars = text.chars().peekable();
        let mut before = ' ';
        while let Some(mut c) = chars.next() {
            let next = chars.peek().copied().unwrap_or(' ');
            // `.env` is a name of its own, while `process.env` and `*.env` are three symbols.
            let opens_name = c == '.' && !is_word(before) && !matches!(before, '*' | '.' | ')' | ']');
            if is_word(c) || (opens_name && is_word(next)) {
                let is_flag = c == '-' && is_word(next);
                let mut hash = hash_char(HASH_SEED, c);
                while let Some(more) = chars.next_if(|&more| is_word(more)) {
                    hash = hash_char(hash, more);
                    c = more;
                }
                self.push(hash, is_flag);
            } else if c == '\u{1b}' && next == '[' {
                chars.find(char::is_ascii_alphabetic);
                c = ' ';
            } else if c == '\\' && matches!(next, '\r' | '\n') {
                chars.find(|&end| end == '\n');
                c = ' ';
            } else if opens_name && is_slash(next) {
                c = chars.next().unwrap_or(next);
            } else {
                self.command += usize::from(matches!(c, '\n' | ';' | '&' | '|'));
                let is_silent = c.is_whitespace() || "\"'`‘’“”\u{feff}".contains(c);
                if !(is_silent || (is_slash(c) && is_slash(before))) {
                    self.push(hash_char(HASH_SEED, if is_slash(c) { '/' } else { c }), false);
                }
            }
            before = c;
        }
    }

    fn push(&mut self, hash: u64, is_flag: bool) {
        self.sequence.push(Symbol { hash, is_flag, command: self.command });
    }
}

fn scalar(value: &Value) -> Option<Cow<'_, str>> {
    if let Value::Number(number) = value {
        Some(number.to_string().into())
    } else {
        value.as_str().map(Cow::from)
    }
}

/// The two ends of a long text without the words that the cuts went through, or a short text and nothing.
fn edges(text: &str) -> (&str, &str) {
    if text.len() <= 2 * EDGE_BYTES {
        return (text, "");
    }
    let head = text.get(..text.floor_char_boundary(EDGE_BYTES)).unwrap_or_default();
    let tail = text.get(text.floor_char_boundary(text.len() - EDGE_BYTES)..).unwrap_or_default();
    (head.trim_end_matches(is_word), tail.trim_start_matches(is_word))
}

/// Scripts that are written without spaces have no words to find, so each character is a symbol.
fn is_word(c: char) -> bool {
    let is_unspaced = matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..);
    c == '_' || c == '-' || (!is_unspaced && is_word_char(c))
}

fn is_slash(c: char) -> bool {
    c == '/' || c == '\\'
}

pub(super) const HASH_SEED: u64 = 0xcbf2_9ce4_8422_2325;

/// Folds one more value into a 64-bit hash that depends on order.
pub(super) fn chain(hash: u64, next: u64) -> u64 {
    let mixed = (hash.rotate_left(23) ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 32)
}

fn hash_char(hash: u64, c: char) -> u64 {
    chain(hash, c.to_lowercase().next().unwrap_or(c).into())
}
