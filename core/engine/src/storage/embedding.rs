//! A memory's vector, as its row has it.

use std::cell::RefCell;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use carryover_search::Vector;
use carryover_text::Digest;
use macro_rules_attribute::apply;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Stored;

#[apply(Stored!)]
pub struct Embedding {
    pub model: Digest,
    pub vector: StoredVector,
}

/// In a row, base64, which is empty for a text in which the model found nothing. A cached memory gives its vector up
/// to the index, and `Memories::restore_vector` gives it back.
#[derive(Clone, Default)]
pub struct StoredVector(pub RefCell<Option<Vector>>);

impl Serialize for StoredVector {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = self.0.borrow().as_ref().map(Vector::to_bytes).unwrap_or_default();
        serializer.serialize_str(&BASE64_STANDARD_NO_PAD.encode(bytes))
    }
}

impl<'de> Deserialize<'de> for StoredVector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD_NO_PAD.decode(String::deserialize(deserializer)?);
        Ok(Self(bytes.ok().and_then(|bytes| Vector::from_bytes(&bytes)).into()))
    }
}
