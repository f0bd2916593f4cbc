//! One spelling for every case, accent and normalisation form of a word.

use std::sync::OnceLock;

use crate::lean::Listed;

include!(concat!(env!("OUT_DIR"), "/fold_tables.rs"));

/// Lower case, without accents or other combining marks. Every normalisation form gives the same result.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    text.chars().for_each(|c| push_folded(&mut folded, c));
    folded
}

fn push_folded(folded: &mut String, c: char) {
    if c.is_ascii() {
        folded.push(c.to_ascii_lowercase());
    } else if let Some(target) = mapped(c) {
        folded.extend(char::from_u32(target).filter(|_| target != 0));
    } else if let Some(expansion) = expanded(c) {
        folded.push_str(expansion);
    } else if let Some(syllable) = folded.chars().next_back().and_then(|last| compose_hangul(last, c)) {
        folded.pop();
        folded.push(syllable);
    } else {
        folded.push(c);
    }
}

/// Whether folding drops `c`, as it does an accent or a soft hyphen.
pub(super) fn is_dropped(c: char) -> bool {
    mapped(c) == Some(0)
}

fn mapped(c: char) -> Option<u32> {
    let (code, runs) = (u32::from(c), runs());
    let &[first, shape, target] =
        runs.get(runs.partition_point(|&[first, ..]| first <= code).checked_sub(1)?)?;
    (code - first < shape >> 1).then_some(target + (code - first) * (shape & 1))
}

/// Each run's first code, twice its length plus its step, and its first target.
fn runs() -> &'static [[u32; 3]] {
    static RUNS: OnceLock<Vec<[u32; 3]>> = OnceLock::new();
    RUNS.get_or_init(|| {
        let (mut first, mut shapes, mut targets) = (0, SHAPES.chars(), TARGETS.chars());
        let run = |gap| {
            first += u32::from(gap);
            [first, shapes.next().map_or(0, u32::from), targets.next().map_or(0, u32::from)]
        };
        GAPS.chars().map(run).list()
    })
}

/// The few letters that fold to several, such as "ß" and "ﬁ".
fn expanded(c: char) -> Option<&'static str> {
    if matches!(c, '\u{400}'..='\u{52f}' | '\u{2000}'..='\u{faff}') {
        return None;
    }
    EXPANSIONS.split(' ').find_map(|entry| entry.strip_prefix(c))
}

/// Joins a vowel to a leading consonant, or a final consonant to an open syllable.
fn compose_hangul(last: char, next: char) -> Option<char> {
    const SYLLABLES: u32 = 0xac00;
    match (u32::from(last), u32::from(next)) {
        (lead @ 0x1100..=0x1112, vowel @ 0x1161..=0x1175) => {
            char::from_u32(SYLLABLES + ((lead - 0x1100) * 21 + vowel - 0x1161) * 28)
        }
        (open @ SYLLABLES..=0xd7a3, tail @ 0x11a8..=0x11c2) if (open - SYLLABLES).is_multiple_of(28) => {
            char::from_u32(open + tail - 0x11a7)
        }
        _ => None,
    }
}
