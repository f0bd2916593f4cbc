//! One spelling for every case, accent and normalisation form of a word.

include!(concat!(env!("OUT_DIR"), "/fold_tables.rs"));

/// Lower case, without accents or other combining marks. Every normalisation form gives the same result.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    text.chars().for_each(|c| push_folded(&mut folded, c));
    folded
}

pub(crate) fn push_folded(folded: &mut String, c: char) {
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
pub fn is_dropped(c: char) -> bool {
    mapped(c) == Some(0)
}

/// The combining marks that folding takes off `c`, which may itself be one.
pub(crate) fn marks(c: char) -> impl Iterator<Item = char> {
    let place = ACCENT_OF.get(c as usize).copied().unwrap_or(0);
    let accents = ACCENTS.get(usize::from(place)).copied().unwrap_or_default();
    let is_invisible = matches!(c, '\u{ad}' | '\u{640}' | '\u{200c}'..='\u{2060}' | '\u{fe00}'..);
    accents.chars().chain((place == 0 && !is_invisible && is_dropped(c)).then_some(c))
}

/// `length` characters from `first`, which fold to `target`, `target + step` and so on. Target 0 drops them.
struct Run {
    first: u16,
    length: u16,
    target: u16,
    step: u16,
}

fn mapped(c: char) -> Option<u32> {
    let code = u16::try_from(c).ok()?;
    let run = RUNS.get(RUNS.partition_point(|run| run.first <= code).checked_sub(1)?)?;
    (code - run.first < run.length).then(|| (run.target + (code - run.first) * run.step).into())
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
