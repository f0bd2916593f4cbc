//! Reads and writes JSON, with errors that name the field at fault.

mod objects;

use std::borrow::Cow;

use objects::Objects;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::error::Category;
use serde_path_to_error::Segment;

use crate::{Error, Result, limits};

/// Reads JSON text. A lone surrogate becomes U+FFFD, and `5.0` may stand for `5`.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut value = None;
    read(text, &mut |reader| T::deserialize(Objects(reader)).map(|read| value = Some(read)))?;
    value.ok_or_else(|| Error::invalid("The JSON is empty."))
}

type Reader<'a> = serde_json::Deserializer<serde_json::de::StrRead<'a>>;

/// Has `take` read the whole text, and again if the text can be mended.
fn read(text: &str, take: &mut dyn FnMut(&mut Reader) -> serde_json::Result<()>) -> Result<()> {
    let mut text = Cow::Borrowed(text);
    loop {
        let mut reader = Reader::from_str(&text);
        let Err(error) = take(&mut reader).and_then(|()| reader.end()) else { return Ok(()) };
        text = mended(&text, &error).ok_or_else(|| explain(&text, &error))?.into();
    }
}

/// Reads what a caller sent, within the limit on its size.
pub fn parse_input<T: DeserializeOwned>(text: &str) -> Result<T> {
    limits::at_most("request", text.len(), limits::REQUEST_BYTES, "bytes")?;
    parse(text)
}

/// Reads a value that is already parsed, with the same rules and errors as [`parse`].
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T> {
    parse(&to_string(value))
}

/// Writes compact JSON. Only a map whose keys are not strings could fail, and the core has none.
pub fn to_string(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// The text without what JavaScript and Python write and serde_json refuses, if that may be the fault.
fn mended(text: &str, error: &serde_json::Error) -> Option<String> {
    let mended = if error.to_string().starts_with("invalid type: floating point") {
        to_string(&with_whole_numbers(serde_json::from_str(text).ok()?))
    } else {
        without_lone_surrogates(text)
    };
    (mended != text).then_some(mended)
}

fn with_whole_numbers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_whole_numbers).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, it)| (key, with_whole_numbers(it))).collect(),
        _ => match value.as_f64() {
            Some(float) if value.is_f64() && float == float as i64 as f64 => (float as i64).into(),
            _ => value,
        },
    }
}

fn without_lone_surrogates(text: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), text);
    while let Some(at) = rest.find('\\') {
        let (plain, escape) = rest.split_at(at);
        let length = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => 6,
            _ => escape.ceil_char_boundary(2),
        };
        let (escape, later) = escape.split_at(length);
        mended.extend([plain, if length == 6 { "\u{fffd}" } else { escape }]);
        rest = later;
    }
    mended + rest
}

/// Puts serde's complaint in a caller's terms, without quoting the caller's data.
fn explain(text: &str, error: &serde_json::Error) -> Error {
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = lines.map(str::len).sum::<usize>() + error.column();
    let complaint = error.to_string();
    let complaint = complaint.rsplit_once(" at line ").map_or(complaint.as_str(), |(words, _)| words);
    let named = |opening| Some(carryover_text::head(complaint.strip_prefix(opening)?.split('`').next()?, 60));
    let message = match error.classify() {
        Category::Eof => return Error::invalid("The JSON is cut short."),
        Category::Data => complaint,
        _ if complaint.starts_with("recursion") => {
            return Error::invalid("The JSON is nested more than 128 deep.");
        }
        _ => return Error::invalid(&format!("The JSON is malformed at byte {}.", at.saturating_sub(1))),
    };
    let path = path_at(text, at);
    let key = |segment: &Segment| if let Segment::Map { key } = segment { Some(key.clone()) } else { None };
    let error = Error::invalid(&if let Some(field) = named("unknown field `") {
        format!("`{field}` is not a known field.")
    } else if let Some(field) = named("missing field `") {
        format!("`{field}` is missing.")
    } else if let Some(field) = named("duplicate field `") {
        format!("Bad `{field}`: it is given twice.")
    } else {
        let field = path.iter().rev().find_map(key).map_or("input".to_owned(), |key| format!("`{key}`"));
        format!("Bad {field}: expected {}.", expected(message))
    });
    let item = path.array_windows().find_map(|pair| match pair {
        [list, Segment::Seq { index }] => Some((key(list)?, *index)),
        _ => None,
    });
    item.into_iter().fold(error, |error, (list, index)| error.in_item(&list, index))
}

/// The path to the value in which a fault was found, `at` bytes in. A parser that meets junk there knows it, which
/// spares every successful read the cost of tracking its path.
fn path_at(text: &str, at: usize) -> Vec<Segment> {
    let read = carryover_text::head(text, at).trim_end_matches([',', '}', ']', ' ', '\n']);
    let before = read.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let junk = [before.strip_suffix('"').unwrap_or(before), "\0"].concat();
    let reading =
        serde_path_to_error::deserialize::<_, Value>(&mut serde_json::Deserializer::from_str(&junk));
    reading.err().iter().flat_map(|error| error.path().iter().cloned()).collect()
}

fn expected(complaint: &str) -> String {
    let wanted = complaint.rsplit_once("expected ").map_or(complaint, |(_, wanted)| wanted);
    match wanted {
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" => "a whole number from 0",
        "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a sequence" => "a list",
        "unit" => "null",
        _ if wanted == "a map" || wanted.starts_with("struct ") => "an object",
        _ if complaint.starts_with("unknown variant") => {
            return format!("one of {}", wanted.split('`').skip(1).step_by(2).collect::<Vec<_>>().join(", "));
        }
        _ => wanted,
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{RecallRequest, RememberRequest};

    #[test]
    fn reads_surrogates_and_whole_floats() {
        assert_eq!(
            parse::<String>(r#""\ud83d\ude00 \ud83d \ude00 \ud83d\u0041 \\ud83d""#).unwrap(),
            "😀 \u{fffd} \u{fffd} \u{fffd}A \\ud83d"
        );
        assert_eq!(parse::<Vec<u32>>("[5.0,6]").unwrap(), [5, 6]);
        assert!(parse::<u32>("5.5").is_err());
    }

    #[test]
    fn errors_name_the_field() {
        for (text, message) in [
            (r#"{"scope":{"userId":7},"query":""}"#, "Bad `userId`: expected a string."),
            (r#"{"scope":{"userId":[]},"query":""}"#, "Bad `userId`: expected a string."),
            (r#"{"scope":"secret"}"#, "Bad `scope`: expected an object."),
            (r#"{"scope":["ada"]}"#, "Bad `scope`: expected an object."),
            (r#"{"scope":{},"query":""}"#, "`userId` is missing."),
            (r#"{"scope":{"userId":"u","tenantID":"t"}}"#, "`tenantID` is not a known field."),
            (r#"{"limit":-1}"#, "Bad `limit`: expected a whole number from 0 to 4294967295."),
            (r#"{"retrievalProfile":"x"}"#, "Bad `retrievalProfile`: expected one of chat, coding."),
            (r#"{"scope":{"userId":"u"#, "The JSON is cut short."),
            (r#"{"query":"a" "limit":1}"#, "The JSON is malformed at byte 13."),
        ] {
            assert_eq!(parse::<RecallRequest>(text).unwrap_err().message, message);
        }
        let error =
            parse::<RememberRequest>(r#"{"memories":[{"text":"a"},{"text":"b","kind":"x"}]}"#).unwrap_err();
        assert_eq!(error.message, "Bad `kind`: expected one of fact, profile. It is in `memories[1]`.");
        let error = parse::<Value>(&"[".repeat(100_000)).unwrap_err();
        assert_eq!(error.message, "The JSON is nested more than 128 deep.");
    }
}
