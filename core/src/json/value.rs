//! JSON of a shape that is not ours, such as a caller's messages.

use std::fmt;
use std::ops::Index;

use super::{Fill, Scanner, ToJson, Writer, from_json};
use crate::Result;

/// Any JSON. It is written back with its keys in order and its numbers as they were.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "unknown", rename = "Json"))]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(RawJson),
    String(String),
    Array(Vec<Value>),
    Object(Map),
}

/// The text of a JSON value, which is passed through as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct RawJson(String);

impl Default for RawJson {
    fn default() -> Self {
        Self::of(&())
    }
}

/// An object's fields. They are few and read once, so a list serves. Of two with one key, the later counts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map(Vec<(String, Value)>);

impl Value {
    pub fn of(value: &dyn ToJson) -> Self {
        super::parse(&super::to_string(value)).unwrap_or_default()
    }

    pub(crate) fn read(scanner: &mut Scanner) -> Result<Self> {
        Ok(match scanner.peek() {
            b'"' => Self::String(scanner.string()?.into_owned()),
            b't' | b'f' => Self::Bool(scanner.boolean()?),
            b'n' => scanner.null().map(|()| Self::Null)?,
            b'[' => {
                let mut items = Vec::new();
                items.fill(scanner)?;
                Self::Array(items)
            }
            b'{' => {
                let mut fields = Vec::new();
                scanner.open(b'{')?;
                while scanner.has_field()? {
                    fields.push((scanner.field.as_ref().to_owned(), Self::read(scanner)?));
                }
                Self::Object(Map(fields))
            }
            _ => Self::Number(RawJson(scanner.number()?.to_owned())),
        })
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.as_object_mut()?.get_mut(key)
    }

    /// Leaves null in its place.
    pub fn take(&mut self) -> Self {
        std::mem::take(self)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Number(number) = self { number.0.parse().ok() } else { None }
    }

    pub fn as_u64(&self) -> Option<u64> {
        self.as_i64()?.try_into().ok()
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(super::scan::to_float(&number.0)) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&Vec<Self>> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_array_mut(&mut self) -> Option<&mut Vec<Self>> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&Map> {
        if let Self::Object(fields) = self { Some(fields) } else { None }
    }

    pub fn as_object_mut(&mut self) -> Option<&mut Map> {
        if let Self::Object(fields) = self { Some(fields) } else { None }
    }
}

impl RawJson {
    pub fn of(value: &dyn ToJson) -> Self {
        Self(super::to_string(value))
    }

    pub fn get(&self) -> &str {
        &self.0
    }
}

impl Map {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.0.iter_mut().rfind(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// Replaces a field where it is, or adds it at the end.
    pub fn insert(&mut self, key: String, value: Value) {
        match self.get_mut(&key) {
            Some(old) => *old = value,
            None => self.0.push((key, value)),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.0.extract_if(.., |(name, _)| name == key).last().map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value> {
        self.0.iter().map(|(_, value)| value)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&String, &mut Value)> {
        self.0.iter_mut().map(|(key, value)| (&*key, value))
    }
}

impl From<Vec<(String, Value)>> for Map {
    fn from(fields: Vec<(String, Value)>) -> Self {
        Self(fields)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

/// Null for a field that is not there.
impl Index<&str> for Value {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&Self::Null)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&super::to_string(self))
    }
}

impl ToJson for Value {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Null => ().write(out),
            Self::Bool(value) => value.write(out),
            Self::Number(number) => number.write(out),
            Self::String(text) => text.write(out),
            Self::Array(items) => items.write(out),
            Self::Object(fields) => out.entries(&mut fields.iter().map(|(key, value)| (&**key, value as _))),
        }
    }
}

impl ToJson for RawJson {
    fn write(&self, out: &mut Writer) {
        out.raw(&self.0);
    }
}

from_json! {
    Value: |scanner| Self::read(scanner)?;
    RawJson: |scanner| Self(scanner.skip()?.to_owned());
}
