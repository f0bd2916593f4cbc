//! Writes the table behind `fold`. Normalising at run time would take 60 kB more of gzipped wasm.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

/// `length` characters from `first`, which fold to `target`, `target + step` and so on. Target 0 drops them.
#[derive(Clone, Copy)]
struct Run {
    first: u32,
    length: u32,
    target: u32,
    step: u32,
}

pub fn tables() -> String {
    let mut runs: Vec<Run> = Vec::new();
    let mut expansions = String::new();
    for c in ('\u{80}'..='\u{ffff}').filter(|&c| !is_too_rare(c)) {
        let folded: Vec<char> = fold(c).chars().collect();
        match *folded.as_slice() {
            [] => extend(&mut runs, c.into(), 0),
            [same] if same == c => {}
            [target] => extend(&mut runs, c.into(), target.into()),
            _ => expansions.extend([' ', c].iter().chain(&folded)),
        }
    }
    let run = |Run { first, length, target, step }: &Run| {
        format!("Run {{ first: {first}, length: {length}, target: {target}, step: {step} }},")
    };
    let runs: String = runs.iter().map(run).collect();
    format!("static RUNS: &[Run] = &[{runs}];\nconst EXPANSIONS: &str = {expansions:?};\n") + &accent_tables()
}

/// The marks that folding takes off each character, up to the end of the kana.
fn accent_tables() -> String {
    let mut accents = vec![String::new()];
    let mut place = |marks: String| {
        accents.iter().position(|known| *known == marks).unwrap_or_else(|| {
            accents.push(marks);
            accents.len() - 1
        })
    };
    let places: Vec<usize> = ('\0'..'\u{3100}').map(|c| place(marks(c))).collect();
    format!("static ACCENTS: &[&str] = &{accents:?};\nstatic ACCENT_OF: &[u8] = &{places:?};\n")
}

fn marks(c: char) -> String {
    let mut parts: Vec<char> = c.nfd().collect();
    if is_too_rare(c) || parts == [c] {
        parts.clear();
    }
    parts.retain(|&part| canonical_combining_class(part) != 0);
    // Unicode does not take a stroke for a mark, but it tells words apart as one does.
    if c.nfd().any(|part| "øØłŁđĐðÐħĦ".contains(part)) {
        parts.push('\u{338}');
    }
    parts.into_iter().collect()
}

fn extend(runs: &mut Vec<Run>, first: u32, target: u32) {
    if let Some(run) = runs.last_mut().filter(|run| run.first + run.length == first) {
        if run.length == 1 && target == run.target + 1 && run.target != 0 {
            run.step = 1;
        }
        if target == run.target + run.length * run.step {
            run.length += 1;
            return;
        }
    }
    runs.push(Run { first, length: 1, target, step: 0 });
}

/// Hangul is composed by arithmetic instead. The rest would cost kilobytes and is seldom typed: Coptic, phonetic and
/// historic letters, compatibility ideographs and Arabic presentation forms.
fn is_too_rare(c: char) -> bool {
    matches!(c, '\u{1d00}'..='\u{1dbf}' | '\u{2100}'..='\u{2125}' | '\u{212c}'..='\u{2bff}' | '\u{2c60}'..='\u{2fff}' | '\u{3130}'..='\u{faff}' | '\u{fb50}'..='\u{fdff}')
        || matches!(c, '\u{fe30}'..='\u{fefe}' | '\u{ffa0}'..)
}

fn fold(c: char) -> String {
    let invisible = matches!(c, '\u{ad}' | '\u{640}' | '\u{200c}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
        || matches!(c, '\u{fe00}'..='\u{fe0f}');
    if invisible {
        return String::new();
    }
    // Symbols such as "…" and "½" stay as they are; only their full-width forms are narrowed.
    let compatible = c.is_alphabetic() || c >= '\u{ff00}';
    let parts: String = if compatible { c.nfkd().collect() } else { c.nfd().collect() };
    let mut folded = String::new();
    for part in parts.to_lowercase().nfd().filter(|&part| canonical_combining_class(part) == 0) {
        match plain_spelling(part) {
            Some(spelling) => folded.push_str(spelling),
            None if part == ' ' => {}
            None => folded.push(part),
        }
    }
    folded
}

/// Letters that Unicode does not decompose, as people type them without the key.
fn plain_spelling(c: char) -> Option<&'static str> {
    Some(match c {
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'þ' => "th",
        'ø' => "o",
        'ł' => "l",
        'đ' | 'ð' => "d",
        'ħ' => "h",
        'ı' => "i",
        'ς' => "σ",
        'ى' | 'ی' => "ي",
        'ک' => "ك",
        _ => return None,
    })
}
