//! A memory's vector, as its row has it.

use std::cell::RefCell;

use macro_rules_attribute::apply;

use super::base64;
use crate::json::{ToJson, Writer, from_json};
use crate::search::Vector;
use crate::{Digest, Stored};

#[apply(Stored!)]
pub struct Embedding {
    pub model: Digest,
    pub vector: StoredVector,
}

/// In a row, base64, which is empty for a text in which the model found nothing. A cached memory gives its vector up
/// to the index, and `Memories::restore_vector` gives it back.
#[derive(Clone, Default)]
pub struct StoredVector(pub RefCell<Option<Vector>>);

impl ToJson for StoredVector {
    fn write(&self, out: &mut Writer) {
        out.string(&base64::encode(&self.0.borrow().as_ref().map(Vector::to_bytes).unwrap_or_default()));
    }
}

from_json! {
    StoredVector: |scanner| Self(base64::decode(&scanner.string()?).and_then(|it| Vector::from_bytes(&it)).into());
}
