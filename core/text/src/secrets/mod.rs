//! Finds credentials in free text and replaces them with [`MASK`].

mod answers;
mod codes;
mod commands;
mod keys;
mod labels;
mod links;
mod names;
mod nearby;
mod numbers;
mod pem;
mod phrases;
mod postcodes;
mod scan;
mod shape;
#[cfg(test)]
mod tests;
mod urls;
mod values;

use std::borrow::Cow;
use std::ops::Range;

use crate::{head, tail};

/// What stands in the place of a secret.
pub const MASK: &str = "[secret]";

/// Returns the secrets of one kind, in order.
type Finder = fn(&str) -> Vec<Range<usize>>;

/// Wider secrets come first, so that a key inside one does not split it.
const FINDERS: [Finder; 9] = [
    |text| each(text, pem::find),
    |text| each(text, urls::find),
    |text| each(text, keys::find_prefixed),
    |text| each(text, numbers::find),
    |text| each(text, labels::find),
    |text| each(text, commands::find),
    |text| each(text, keys::find_random),
    nearby::find_all,
    codes::find_all,
];

/// A mask can uncover a secret that was glued to the one it replaced, so masking repeats until nothing
/// changes. Only text built for the purpose needs this many rounds, and it is masked whole.
const MAX_ROUNDS: usize = 8;

/// Replaces each secret in `text` with [`MASK`], in linear time. Masking the result changes nothing.
pub fn mask(text: &str) -> Cow<'_, str> {
    mask_with(text, &|_| Vec::new())
}

/// Masks a value that `key` names. Under a key such as `docId`, looking random does not make it a secret.
pub fn mask_value<'a>(key: &str, value: &'a str) -> Cow<'a, str> {
    let thing = ["Id", "_id", "-id"].iter().find_map(|ending| key.strip_suffix(ending));
    // Vault's `secret_id` is a password.
    let names_id = key == "id" || thing.is_some_and(|thing| labels::labels(thing, 0).next().is_none());
    let is_only_random =
        keys::find_random(value, 0) == Some(0..value.len()) && keys::find_prefixed(value, 0).is_none();
    if names_id && is_only_random { Cow::Borrowed(value) } else { mask(value) }
}

/// Masks what `answer` gives for a secret that the end of `question` asks for: "What is your PIN?", "4821".
/// If it asks for none, `answer` is not read. Masking the result changes nothing.
pub fn mask_answer<'a>(question: &str, answer: &'a str) -> Cow<'a, str> {
    match answers::Question::ending(question) {
        Some(question) => mask_with(answer, &|answer| question.find_all(answer)),
        None => Cow::Borrowed(answer),
    }
}

fn mask_with<'a>(text: &'a str, find_more: &dyn Fn(&str) -> Vec<Range<usize>>) -> Cow<'a, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_ROUNDS {
        let mut changed = false;
        for find in FINDERS.iter().map(|find| find as &dyn Fn(&str) -> _).chain([find_more]) {
            if let Some(masked) = replace_all(&text, find(&text)) {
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

/// How far beyond a cut to read, so that a secret which it divides is seen whole. An 8,192-bit RSA key fits.
const MARGIN: usize = 8192;

/// The outer part of a margin may hold half a secret. It is never kept, however much masking shortens the rest.
const FRINGE: usize = 512;

/// Masks `text` and keeps at most `bytes` of each end, with a line break between them. The middle is never read.
pub fn mask_ends(text: &str, bytes: usize) -> Cow<'_, str> {
    let reach = bytes.saturating_add(MARGIN);
    if text.len() / 2 <= reach {
        let masked = mask(text);
        let fits = masked.len() <= bytes.saturating_mul(2);
        return if fits { masked } else { [head(&masked, bytes), tail(&masked, bytes)].join("\n").into() };
    }
    let (first, last) = (mask(head(text, reach)), mask(tail(text, reach)));
    let kept = |masked: &str| bytes.min(masked.len().saturating_sub(FRINGE));
    [head(&first, kept(&first)), tail(pem::after_headless_key(&last), kept(&last))].join("\n").into()
}

/// Calls `find`, which returns the first secret at or after an offset, until there is none.
fn each(text: &str, find: fn(&str, usize) -> Option<Range<usize>>) -> Vec<Range<usize>> {
    std::iter::successors(find(text, 0), |last| find(text, last.end)).collect()
}

/// Returns `None` when there is nothing to replace.
fn replace_all(text: &str, secrets: Vec<Range<usize>>) -> Option<String> {
    let mut masked = String::new();
    let mut copied = 0;
    for secret in secrets {
        masked.push_str(scan::between(text, copied, secret.start));
        masked.push_str(MASK);
        copied = secret.end;
    }
    (copied > 0).then(|| masked + scan::after(text, copied))
}
