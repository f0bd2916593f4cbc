//! The core's only way to and from JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;
pub use serde_json::{Map, Value, json};

use crate::Result;

/// Reads JSON text, naming the field at fault if it cannot.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    crate::api::parse(text)
}

/// Reads a value that is already parsed.
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    parse(&to_string(&value))
}

/// Writes compact JSON.
pub fn to_string<T: Serialize + ?Sized>(value: &T) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
