//! Finds credentials in free text and replaces them with [`MASK`].

mod commands;
mod keys;
mod labels;
mod links;
mod numbers;
mod pem;
mod phrases;
mod scan;
#[cfg(test)]
mod tests;
mod urls;
mod values;

use std::borrow::Cow;
use std::ops::Range;

/// What stands in the place of a secret.
pub const MASK: &str = "[secret]";

/// Returns the first secret of one kind at or after an offset.
type Finder = fn(&str, usize) -> Option<Range<usize>>;

/// Wider secrets come first, so that a key inside one does not split it.
const FINDERS: [Finder; 7] = [
    pem::find,
    urls::find,
    keys::find_prefixed,
    numbers::find,
    labels::find,
    commands::find,
    keys::find_random,
];

/// A mask can uncover a secret that was glued to the one it replaced, so masking repeats until nothing
/// changes. Only text built for the purpose needs this many rounds, and it is masked whole.
const MAX_ROUNDS: usize = 8;

/// Replaces each secret in `text` with [`MASK`], in linear time. Masking the result changes nothing.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_ROUNDS {
        let mut changed = false;
        for find in FINDERS {
            if let Some(masked) = replace_all(&text, find) {
                text = Cow::Owned(masked);
                changed = true;
            }
        }
        if !changed {
            return text;
        }
    }
    Cow::Owned(MASK.to_owned())
}

/// Returns `None` when there is nothing to replace.
fn replace_all(text: &str, find: Finder) -> Option<String> {
    let mut masked = String::new();
    let mut copied = 0;
    while let Some(secret) = find(text, copied) {
        masked.push_str(scan::between(text, copied, secret.start));
        masked.push_str(MASK);
        copied = secret.end;
    }
    (copied > 0).then(|| masked + scan::after(text, copied))
}
