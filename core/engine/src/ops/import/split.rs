//! Cuts JSON into pieces that can be parsed one at a time, however it was cut into stretches.

use carryover_model::{Error, Result, json};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// A value at the top of the file, an item of a list there, or a field of an object that was opened.
pub struct Piece<'a> {
    /// Empty outside an opened object.
    pub field: String,
    /// Its place in its list or among the file's values. Absent for a field that is no list.
    pub index: Option<usize>,
    pub json: &'a str,
}

/// Where the last stretch ended.
#[derive(Default, Serialize, Deserialize)]
pub struct Position {
    is_in_object: bool,
    /// The field whose list is open.
    list: Option<String>,
    index: usize,
    lines: usize,
}

impl Position {
    /// Whether everything that was opened has been closed.
    pub fn is_at_top(&self) -> bool {
        !self.is_in_object && self.list.is_none()
    }

    /// Takes the next whole piece off `rest`. With `opens_objects`, an object at the top is given field by field.
    pub fn next<'a>(&mut self, rest: &mut &'a str, opens_objects: bool) -> Result<Option<Piece<'a>>> {
        loop {
            self.advance(rest, rest.trim_start_matches([' ', '\t', '\r', '\n', ',', '\u{feff}']));
            let mut chars = rest.chars();
            match (chars.next(), &self.list, self.is_in_object) {
                (None, ..) => return Ok(None),
                (Some(']'), Some(_), _) => self.list = None,
                (Some('}'), None, true) => self.is_in_object = false,
                (Some('['), None, false) => (self.list, self.index) = (Some(String::new()), 0),
                (Some('{'), None, false) if opens_objects => self.is_in_object = true,
                (_, None, true) => {
                    let Some((key, after)) = self.value(rest)? else { return Ok(None) };
                    let after = match after.trim_start().strip_prefix(':') {
                        Some(after) if key.starts_with('"') => after.trim_start(),
                        _ if after.trim_start().is_empty() => return Ok(None),
                        _ => return Err(self.malformed(1)),
                    };
                    let field = json::parse(key)?;
                    if !after.starts_with('[') {
                        let Some((json, after)) = self.value(after)? else { return Ok(None) };
                        self.advance(rest, after);
                        return Ok(Some(Piece { field, index: None, json }));
                    }
                    (self.list, self.index, chars) = (Some(field), 0, after.chars());
                    chars.next();
                }
                _ => {
                    let Some((json, after)) = self.value(rest)? else { return Ok(None) };
                    self.advance(rest, after);
                    let (field, index) = (self.list.clone().unwrap_or_default(), Some(self.index));
                    self.index += 1;
                    return Ok(Some(Piece { field, index, json }));
                }
            }
            self.advance(rest, chars.as_str());
        }
    }

    /// The value that `text` starts with and what follows it, unless the text ends first.
    fn value<'a>(&self, text: &'a str) -> Result<Option<(&'a str, &'a str)>> {
        match <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(text)) {
            Ok(value) => Ok(text.split_at_checked(value.get().len())),
            Err(error) if error.is_eof() => Ok(None),
            Err(error) => Err(self.malformed(error.line())),
        }
    }

    fn advance<'a>(&mut self, rest: &mut &'a str, to: &'a str) {
        self.lines += rest.bytes().take(rest.len() - to.len()).filter(|&byte| byte == b'\n').count();
        *rest = to;
    }

    /// `line` counts from the start of the piece.
    fn malformed(&self, line: usize) -> Error {
        Error::invalid(&format!("The JSON is malformed at line {}.", self.lines + line))
    }
}
