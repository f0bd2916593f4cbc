//! Reads the driver's replies.

use carryover_core::storage::Row;
use carryover_core::{Failure, Reply, json};

/// A page's rows may come beside its JSON, since escaping them again took a third of the time to load a scope.
/// `bytes` then has each key and value, and `sizes` each row's version, key length and value length, or -1 for null.
pub fn parse(text: &str, sizes: &[f64], mut bytes: &[u8]) -> Reply {
    let mut reply = json::parse(text).unwrap_or_else(|error| {
        let message = ["its answer has the wrong shape. ", &error.message].concat();
        Reply::Failed(Failure { message, code: None })
    });
    // Bytes that are not text become a value that the core finds damaged.
    let mut take = |size: f64| {
        bytes.split_off(..size as usize).and_then(|it| str::from_utf8(it).ok()).unwrap_or("").to_owned()
    };
    if let Reply::Read(page) = &mut reply {
        for &[version, key, value] in sizes.as_chunks().0 {
            page.rows.push(Row {
                key: take(key),
                version: version as u64,
                value: (value >= 0.0).then(|| take(value)),
            });
        }
    }
    reply
}
