use macro_rules_attribute::apply;
use serde_json::{Map, Value};

use crate::{Error, Result, Wire, limits};

/// The app's own labels on a memory: strings, numbers, booleans and nulls by name. The model never sees them.
#[apply(Wire!)]
#[derive(Default)]
#[serde(transparent)]
pub struct Metadata(
    #[cfg_attr(feature = "ts", ts(type = "Record<string, string | number | boolean | null>"))]
    #[cfg_attr(feature = "openapi", schemars(extend("additionalProperties" = { "type": ["string", "number", "boolean", "null"] })))]
    pub Map<String, Value>,
);

impl Metadata {
    /// Checks the limits. `field` is its name in the request.
    pub fn check(&self, field: &str) -> Result<()> {
        limits::at_most(field, self.0.len(), limits::METADATA_KEYS, "keys")?;
        for (key, value) in &self.0 {
            limits::text(&format!("{field} key"), key, limits::METADATA_KEY_CHARS)?;
            let field = format!("{field}.{key}");
            limits::short_enough(&field, value.as_str().unwrap_or(""), limits::METADATA_VALUE_CHARS)?;
        }
        self.check_flat(field)
    }

    /// Checks only the values' types, for metadata that masking may have lengthened.
    pub fn check_flat(&self, field: &str) -> Result<()> {
        let Some((key, _)) = self.0.iter().find(|(_, it)| it.is_array() || it.is_object()) else {
            return Ok(());
        };
        Err(Error::invalid(&format!("`{field}.{key}` must be a string, a number, a boolean or null.")))
    }

    /// Whether `metadata` has each of these values. A key that it lacks counts as null.
    pub fn is_met_by(&self, metadata: Option<&Self>) -> bool {
        self.0.iter().all(|(key, wanted)| {
            let value = metadata.and_then(|it| it.0.get(key)).unwrap_or(&Value::Null);
            // Python writes 1.0 where JavaScript writes 1.
            value == wanted || (value.is_f64() || wanted.is_f64()) && value.as_f64() == wanted.as_f64()
        })
    }

    /// With the keys of `older` that it lacks, as far as there is room for them.
    pub fn over(mut self, older: Option<Self>) -> Self {
        for (key, value) in older.into_iter().flat_map(|it| it.0) {
            if self.0.len() < limits::METADATA_KEYS {
                self.0.entry(key).or_insert(value);
            }
        }
        self
    }

    pub fn strings_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.0
            .values_mut()
            .filter_map(|value| if let Value::String(text) = value { Some(text) } else { None })
    }
}
