//! Light stemming. A stem only has to be the same for a word's forms; it need not be a word.

/// Endings that make one word from another, each with the number of letters that must remain.
const DERIVATIONS: [(&[u8], usize); 15] = [
    (b"ation", 4),
    (b"ment", 4),
    (b"ness", 3),
    (b"ship", 5),
    (b"ful", 3),
    (b"ion", 5),
    (b"ity", 5),
    (b"ive", 5),
    (b"ist", 5),
    (b"ate", 4),
    (b"ous", 5),
    (b"at", 5),
    (b"al", 5),
    (b"ic", 5),
    (b"er", 5),
];

/// The stem of a folded word: a part of it, and an ending to put back.
pub(super) fn stem(word: &str) -> (&[u8], &'static [u8]) {
    if word.is_ascii() { english(word.as_bytes()) } else { (other(word).as_bytes(), b"") }
}

fn english(word: &[u8]) -> (&[u8], &'static [u8]) {
    let mut stem = match word {
        [.., b's' | b'u' | b'i', b's'] => word,
        _ => without(word, b"s", 3).unwrap_or(word),
    };
    stem = without(stem, b"ly", 5).unwrap_or(stem);
    let base =
        without(stem, b"ing", 2).or_else(|| without(stem, b"ed", 2).filter(|base| !base.ends_with(b"e")));
    if let Some(base) = base.filter(|base| base.iter().any(is_vowel)) {
        if is_short(base) {
            return (base, b"e");
        }
        stem = base;
    }
    for _ in 0..2 {
        let mut derived = DERIVATIONS.iter().filter(|(ending, _)| ending.last() == stem.last());
        let Some(root) = derived.find_map(|&(ending, keep)| without(stem, ending, keep)) else {
            break;
        };
        stem = root;
    }
    // A short word keeps its "e", so that "care" meets "caring" but not "car".
    stem = without(stem, b"e", 3).filter(|rest| !is_short(rest)).unwrap_or(stem);
    match stem {
        [rest @ .., b'y' | b'i'] if rest.len() >= 6 => (rest, b""),
        [rest @ .., b'y'] => (rest, b"i"),
        [rest @ .., last] if rest.len() >= 3 && rest.last() == Some(last) && last.is_ascii_alphabetic() => {
            (rest, b"")
        }
        _ => (stem, b""),
    }
}

fn without<'a>(word: &'a [u8], ending: &[u8], keep: usize) -> Option<&'a [u8]> {
    let (rest, tail) = word.split_at_checked(word.len().checked_sub(ending.len())?)?;
    // From the end, where nearly every comparison fails at once.
    (rest.len() >= keep && tail.iter().rev().zip(ending.iter().rev()).all(|(a, b)| a == b)).then_some(rest)
}

fn is_vowel(letter: &u8) -> bool {
    matches!(letter, b'a' | b'e' | b'i' | b'o' | b'u' | b'y')
}

/// One syllable that ends in a single vowel and a single consonant, as "hop" and "us" do.
fn is_short(stem: &[u8]) -> bool {
    matches!(stem, [onset @ .., vowel, last]
        if is_vowel(vowel) && !is_vowel(last) && !matches!(last, b'w' | b'x') && !onset.iter().any(is_vowel))
}

/// Most other languages inflect at the end, so a word's first letters stand for it.
fn other(word: &str) -> &str {
    let is_long = |part: &&str| part.chars().nth(2).is_some();
    let word = word.strip_prefix("ال").filter(is_long).unwrap_or(word);
    let word = word.char_indices().nth(6).and_then(|(end, _)| word.get(..end)).unwrap_or(word);
    let bare = word.trim_end_matches(|c| "аеиоуыьэюяіαεηιοσυωةيािीेों".contains(c));
    Some(bare).filter(is_long).unwrap_or(word)
}
