//! Light stemming. A stem only has to be the same for a word's forms; it need not be a word.

/// Endings that make one word from another, longest first, each with the letters that must remain.
const DERIVATIONS: [(&[u8], usize); 16] = [
    (b"ation", 4),
    (b"ment", 4),
    (b"ness", 3),
    (b"ship", 5),
    (b"ful", 3),
    (b"ion", 5),
    (b"ity", 4),
    (b"ive", 5),
    (b"ist", 4),
    (b"ate", 4),
    (b"ous", 4),
    (b"at", 5),
    (b"al", 5),
    (b"ic", 5),
    (b"er", 4),
    (b"iv", 5),
];

/// The stem of a folded word, which is always a part of it.
pub(super) fn stem(word: &str) -> &[u8] {
    if word.is_ascii() { english(word.as_bytes()) } else { other(word).as_bytes() }
}

fn english(word: &[u8]) -> &[u8] {
    if word.len() < 4 || word.iter().any(u8::is_ascii_digit) {
        return word;
    }
    let mut stem = match word {
        [.., b's' | b'u' | b'i', b's'] => word,
        [rest @ .., b's'] => rest,
        _ => word,
    };
    stem = without(stem, b"ly", 5).unwrap_or(stem);
    let inflected =
        without(stem, b"ing", 3).or_else(|| without(stem, b"ed", 3).filter(|_| !stem.ends_with(b"eed")));
    if let Some(base) = inflected.filter(|base| base.iter().any(|&letter| is_vowel(letter))) {
        stem = base;
    }
    for _ in 0..2 {
        stem = DERIVATIONS.iter().find_map(|&(ending, keep)| without(stem, ending, keep)).unwrap_or(stem);
    }
    stem = without(stem, b"e", 3).unwrap_or(stem);
    stem = without(stem, b"y", 3).or_else(|| without(stem, b"i", 3)).unwrap_or(stem);
    match stem {
        [_, _, .., a, b] if a == b && !is_vowel(*a) => stem.split_last().map_or(stem, |(_, rest)| rest),
        _ => stem,
    }
}

fn without<'a>(word: &'a [u8], ending: &[u8], keep: usize) -> Option<&'a [u8]> {
    word.strip_suffix(ending).filter(|rest| rest.len() >= keep)
}

fn is_vowel(letter: u8) -> bool {
    matches!(letter, b'a' | b'e' | b'i' | b'o' | b'u' | b'y')
}

/// Most other languages inflect at the end, so a word's first letters stand for it.
fn other(word: &str) -> &str {
    let word = word.strip_prefix("ال").filter(|rest| rest.len() >= 6).unwrap_or(word);
    let word = word.char_indices().nth(6).and_then(|(end, _)| word.get(..end)).unwrap_or(word);
    let trimmed = word.trim_end_matches(|c| "аеиоуыьэюяіαεηιοσυωةي".contains(c));
    if trimmed.len() >= 6 { trimmed } else { word }
}
