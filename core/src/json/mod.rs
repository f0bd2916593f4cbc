//! JSON, written to be small in wasm.
//!
//! serde generates a parser and a writer for each type, and with `serde_json` those were over a quarter of the
//! binary. Here a type only lists its fields, as trait objects, and a few plain functions do the work. The tests
//! hold them to `serde_json`'s results.

mod literal;
mod members;
mod read;
mod scan;
#[cfg(test)]
mod tests;
mod value;
mod write;

pub(crate) use carryover_derive::{FromJson, ToJson};
pub use literal::{Fields, Items};
pub(crate) use members::Members;
pub use read::{Fill, FromJson};
pub(crate) use read::{With, from_json};
pub use scan::Scanner;
pub use value::{Map, RawJson, Value};
pub use write::{ToJson, Writer};

#[doc(inline)]
pub use crate::__json as json;
use crate::{Result, limits};

/// Reads JSON text, naming the field at fault if it cannot. A lone surrogate becomes U+FFFD.
pub fn parse<T: FromJson>(text: &str) -> Result<T> {
    let mut value = T::blank();
    fill(text, &mut value).map(|()| value)
}

/// Reads what a caller sent, within the limit on its size.
pub fn parse_input<T: FromJson>(text: &str) -> Result<T> {
    limits::at_most("request", text.len(), limits::REQUEST_BYTES, "bytes")?;
    parse(text)
}

/// Reads a value that is already parsed.
pub fn from_value<T: FromJson>(value: &Value) -> Result<T> {
    parse(&to_string(value))
}

/// Writes compact JSON. Floats are written to six decimal places.
pub fn to_string(value: &dyn ToJson) -> String {
    let mut writer = Writer::default();
    value.write(&mut writer);
    writer.0
}

/// Reads JSON text into a blank.
pub(crate) fn fill(text: &str, blank: &mut dyn Fill) -> Result<()> {
    let mut scanner = Scanner::new(text);
    blank.fill(&mut scanner).map_err(|error| scanner.locate(error))?;
    scanner.end()
}
