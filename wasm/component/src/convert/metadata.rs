use carryover_core::api::Metadata;
use carryover_core::{Error, Result};
use serde_json::{Number, Value};

use super::{IntoCore, IntoWit};
use crate::wit::memories::{self as wit, Scalar};

impl IntoWit<wit::Metadata> for Metadata {
    fn into_wit(self) -> wit::Metadata {
        let scalar = |value| match value {
            Value::Bool(it) => Scalar::Boolean(it),
            Value::String(it) => Scalar::Text(it),
            other => other.as_f64().map_or(Scalar::Null, Scalar::Number),
        };
        self.0.into_iter().map(|(key, value)| (key, scalar(value))).collect()
    }
}

impl IntoCore<Metadata> for wit::Metadata {
    fn into_core(self) -> Result<Metadata> {
        let entry = |(key, scalar)| {
            let value = match scalar {
                Scalar::Boolean(it) => Value::Bool(it),
                // Other hosts write a whole number as `5`, and a filter would not take `5.0` for that.
                Scalar::Number(it) if it == it as i64 as f64 => Value::from(it as i64),
                Scalar::Number(it) => Number::from_f64(it).map(Value::Number).ok_or_else(|| {
                    Error::invalid(&format!("The metadata `{key}` is not a finite number."))
                })?,
                Scalar::Text(it) => Value::String(it),
                Scalar::Null => Value::Null,
            };
            Ok((key, value))
        };
        self.into_iter().map(entry).collect::<Result<_>>().map(Metadata)
    }
}
