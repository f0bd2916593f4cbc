//! A page's rows, laid end to end. Making a string of each key and value is a good part of loading a scope.

use crate::store::Page;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PackedRows {
    /// Each row's version, key length and value length, or -1 for null.
    pub sizes: Vec<f64>,
    /// Each row's key, and then its value.
    pub bytes: Vec<u8>,
}

pub struct RowRef<'a> {
    pub version: u64,
    pub key: &'a str,
    pub value: Option<&'a str>,
}

impl Page {
    /// Its rows, in whichever form they came.
    pub fn all_rows(&self) -> Vec<RowRef<'_>> {
        let rows = self.rows.iter().map(|row| RowRef {
            version: row.version,
            key: &row.key,
            value: row.value.as_deref(),
        });
        let (mut rows, mut bytes) = (rows.collect::<Vec<_>>(), self.packed.bytes.as_slice());
        // Bytes that are not text become a value that is then found damaged.
        let mut take =
            |size: f64| bytes.split_off(..size as usize).and_then(|it| str::from_utf8(it).ok()).unwrap_or("");
        for &[version, key, value] in self.packed.sizes.as_chunks().0 {
            rows.push(RowRef {
                version: version as u64,
                key: take(key),
                value: (value >= 0.0).then(|| take(value)),
            });
        }
        rows
    }
}
