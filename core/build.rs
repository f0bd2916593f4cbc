//! Writes the tables behind `search::fold` and `letters`, so that no Unicode crate is needed at run time.

use std::error::Error;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::{env, fs};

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

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("fold_tables.rs"), fold_tables())?;
    fs::write(folder.join("case_table.rs"), case_table())?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

/// Latin, Greek, Cyrillic and Armenian, with Vietnamese and the full-width forms.
const CASED: [RangeInclusive<char>; 4] =
    ['\u{c0}'..='\u{1b0}', '\u{386}'..='\u{586}', '\u{1e00}'..='\u{1eff}', '\u{ff21}'..='\u{ff5a}'];

fn case_table() -> String {
    let mut runs: Vec<(u32, u32, u32)> = Vec::new();
    for capital in CASED.into_iter().flatten() {
        let Some(small) = capital.to_lowercase().next().filter(|&small| small != capital) else { continue };
        let pair = (u32::from(capital), u32::from(small));
        let follows = |&mut (capital, small, length): &mut (u32, u32, u32)| {
            let offset = length * if small == capital + 1 { 2 } else { 1 };
            pair == (capital + offset, small + offset)
        };
        match runs.pop_if(follows) {
            Some((capital, small, length)) => runs.push((capital, small, length + 1)),
            None => runs.push((pair.0, pair.1, 1)),
        }
    }
    let run = |(capital, small, length): &_| {
        format!("Run {{ capital: {capital}, small: {small}, length: {length} }},")
    };
    let (runs, ranges): (String, _) =
        (runs.iter().map(run).collect(), CASED.map(|range| format!("{range:?}")));
    format!(
        "static RUNS: &[Run] = &[{runs}];\nfn has_case(c: char) -> bool {{ matches!(c, {}) }}\n",
        ranges.join(" | ")
    )
}

fn fold_tables() -> String {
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
    // Columns compress better than rows, and as characters small numbers take one byte.
    let column =
        |numbers: &mut dyn Iterator<Item = u32>| numbers.filter_map(char::from_u32).collect::<String>();
    let mut previous = 0;
    let gaps = column(&mut runs.iter().map(|run| run.first - std::mem::replace(&mut previous, run.first)));
    let shapes = column(&mut runs.iter().map(|run| run.length << 1 | run.step));
    let targets = column(&mut runs.iter().map(|run| run.target));
    assert!([&gaps, &shapes, &targets].iter().all(|column| column.chars().count() == runs.len()));
    format!(
        "const GAPS: &str = {gaps:?};\nconst SHAPES: &str = {shapes:?};\n\
         const TARGETS: &str = {targets:?};\nconst EXPANSIONS: &str = {expansions:?};\n"
    )
}

fn extend(runs: &mut Vec<Run>, first: u32, target: u32) {
    if let Some(run) = runs.last_mut().filter(|run| run.first + run.length == first && run.length < 127) {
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
