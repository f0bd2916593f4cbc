//! JSON for serde, written to be small in wasm.
//!
//! `serde_json` is generic throughout, and brings tables for exact floats. With the core's many types, that was a
//! quarter of the whole binary. Here the work is in a few plain functions, and each type adds only a thin shell.
//! The tests hold it to `serde_json`'s results.
//!
//! JSON has no bytes, so serde's bytes stand for JSON text that is to pass through untouched.

mod de;
mod scan;
mod ser;
#[cfg(test)]
mod tests;
mod value;

use serde::Serialize;
use serde::de::DeserializeOwned;
pub use value::{Map, RawJson, Value};

#[doc(inline)]
pub use crate::__json as json;
use crate::{Result, limits};

/// Reads JSON text, naming the field at fault if it cannot. A lone surrogate becomes U+FFFD.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut scanner = scan::Scanner::new(text);
    let parsed = T::deserialize(&mut scanner);
    parsed.and_then(|value| scanner.end().map(|()| value)).map_err(|fault| scanner.explain(fault))
}

/// Reads what a caller sent, within the limit on its size.
pub fn parse_input<T: DeserializeOwned>(text: &str) -> Result<T> {
    limits::at_most("request", text.len(), limits::REQUEST_BYTES, "bytes")?;
    parse(text)
}

/// Reads a value that is already parsed.
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    parse(&to_string(&value))
}

/// Writes compact JSON. Floats are written to six decimal places.
pub fn to_string<T: Serialize + ?Sized>(value: &T) -> String {
    let mut writer = ser::Writer::default();
    let Ok(()) = value.serialize(&mut writer);
    writer.0
}

/// Builds a [`Value`] from JSON in which any serializable expression may stand for a value.
#[macro_export]
#[doc(hidden)]
macro_rules! __json {
    (null) => { $crate::json::Value::Null };
    ([$($items:tt)*]) => { $crate::json::Value::Array($crate::__json!(@items [] [] $($items)*)) };
    ({$($fields:tt)*}) => { $crate::json::Value::Object($crate::json::Map::from($crate::__json!(@fields [] $($fields)*))) };

    // Each gathers tokens up to the next comma.
    (@items [$($done:expr,)*] []) => { vec![$($done),*] };
    (@items [$($done:expr,)*] [$($item:tt)+] $(, $($rest:tt)*)?) => {
        $crate::__json!(@items [$($done,)* $crate::__json!($($item)+),] [] $($($rest)*)?)
    };
    (@items $done:tt [$($item:tt)*] $next:tt $($rest:tt)*) => { $crate::__json!(@items $done [$($item)* $next] $($rest)*) };
    (@fields [$($done:expr,)*]) => { vec![$($done),*] };
    (@fields $done:tt $key:tt : $($rest:tt)+) => { $crate::__json!(@field $done $key [] $($rest)+) };
    (@field [$($done:expr,)*] $key:tt [$($value:tt)+] $(, $($rest:tt)*)?) => {
        $crate::__json!(@fields [$($done,)* (String::from($key), $crate::__json!($($value)+)),] $($($rest)*)?)
    };
    (@field $done:tt $key:tt [$($value:tt)*] $next:tt $($rest:tt)*) => {
        $crate::__json!(@field $done $key [$($value)* $next] $($rest)*)
    };

    ($value:expr) => { $crate::json::Value::of(&$value) };
}
