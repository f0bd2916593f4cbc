//! What is known about a word before any memory is seen.

use std::{collections::HashMap, sync::LazyLock};

use rustc_hash::FxBuildHasher;

use super::{fold, stem::stem};

/// A word's identity: the 64-bit hash of its stem. No spelling is kept, so the index holds no text.
pub(super) type Term = u64;

/// The only map type in this module, since each one costs code. It is never iterated.
pub(super) type TermMap = HashMap<Term, u32, FxBuildHasher>;

/// Too common to search for.
pub(super) const STOP: u32 = 1;
/// The speaker refers to themselves.
pub(super) const FIRST_PERSON: u32 = 1 << 1;

const STOP_WORDS: &str = "a about after again all also am an and any are as at be because been before being but by can \
    could did do does doing for from had has have he hello her hey hi him his how if in into is it its just no not of ok \
    okay on or please she should so some than thank thanks that the their them then there these they this those to too \
    us very was were what when where which who why will with would yes you your";

static TRAITS: LazyLock<TermMap> = LazyLock::new(|| {
    let mut traits = TermMap::default();
    for (words, flags) in [(STOP_WORDS, STOP), ("i me my mine we our", STOP | FIRST_PERSON)] {
        for word in fold(words).split(' ') {
            *traits.entry(hash(word.as_bytes())).or_default() |= flags;
        }
    }
    traits
});

/// The term and the traits of a folded word.
pub(super) fn look_up(word: &str) -> (Term, u32) {
    (hash(stem(word)), TRAITS.get(&hash(word.as_bytes())).copied().unwrap_or(0))
}

/// FNV-1a.
pub(super) fn hash(bytes: &[u8]) -> Term {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// The term for two things together.
pub(super) fn pair(first: Term, second: Term) -> Term {
    (first.rotate_left(23) ^ second).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
