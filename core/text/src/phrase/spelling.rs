//! The one spelling in which phrases are compared, and where its words end.

use crate::fold::{is_dropped, marks, push_folded};
use crate::is_word_char;

/// Spells `text` in lower case, with its accents apart and in order, one style of quote and dash, and a space only
/// where it parts two words. Accents stay, as they can be all that tells two words apart.
///
/// `visit` gets the offsets, in the spelling and in `text`, at which each character starts with its marks.
pub fn spell(text: &str, mut visit: impl FnMut(usize, usize)) -> String {
    let mut spelling = String::with_capacity(text.len());
    let (mut after_word, mut after_space) = (false, false);
    let mut accents: Vec<char> = Vec::new();
    for (at, c) in text.char_indices() {
        if c.is_whitespace() || c == '\u{200b}' {
            after_space = true;
            continue;
        }
        // The vowel and the last consonant of a Korean syllable join what came before, as marks do.
        let joins = !c.is_ascii() && (is_dropped(c) || matches!(c, '\u{1161}'..='\u{11c2}'));
        let c = plain(c);
        if !joins {
            push_accents(&mut spelling, &mut accents);
            let is_word = script(c) == Some(Script::Spaced);
            if after_word && after_space && is_word {
                spelling.push(' ');
            }
            (after_word, after_space) = (is_word, false);
            visit(spelling.len(), at);
        }
        match c {
            '…' => spelling.push_str("..."),
            _ => push_folded(&mut spelling, c),
        }
        if !c.is_ascii() {
            accents.extend(marks(c));
        }
    }
    push_accents(&mut spelling, &mut accents);
    spelling
}

fn push_accents(spelling: &mut String, accents: &mut Vec<char>) {
    // The small form of the Turkish "İ" is a plain "i".
    accents.retain(|&accent| accent != '\u{307}' || !spelling.ends_with('i'));
    accents.sort_unstable();
    spelling.extend(accents.drain(..));
}

fn plain(c: char) -> char {
    match c {
        _ if is_quote(c) => '\'',
        '‐'..='―' | '−' => '-',
        '。' => '.',
        '、' => ',',
        _ => c,
    }
}

pub fn is_quote(c: char) -> bool {
    matches!(c, '\'' | '"' | '`' | '´' | 'ʼ' | '‘'..='‟' | '′' | '«' | '»' | '‹' | '›' | '「'..='』' | '＇' | '＂')
}

/// A quotation mark, or one of Markdown's marks of emphasis.
pub fn is_markup(c: char) -> bool {
    is_quote(c) || matches!(c, '*' | '_' | '~')
}

pub fn is_stop(c: char) -> bool {
    matches!(
        c,
        '.' | '!'
            | '?'
            | '…'
            | '。'
            | '．'
            | '！'
            | '？'
            | '।'
            | '॥'
            | '؟'
            | '۔'
            | '։'
            | '።'
            | '။'
            | '។'
    )
}

#[derive(Clone, Copy, PartialEq)]
pub enum Script {
    /// Any that puts spaces between its words, and digits.
    Spaced,
    Han,
    Hiragana,
    Katakana,
    /// Thai, Lao, Tibetan, Burmese and Khmer.
    SouthEastAsian,
}

/// The script of a character that can be part of a word.
pub fn script(c: char) -> Option<Script> {
    is_word_char(c).then_some(match c {
        '\u{e00}'..'\u{10a0}' | '\u{1780}'..'\u{1800}' => Script::SouthEastAsian,
        '\u{3040}'..'\u{30a0}' => Script::Hiragana,
        '\u{30a0}'..'\u{3100}' | '\u{ff66}'..'\u{ffa0}' => Script::Katakana,
        '々' | '\u{3400}'..'\u{a000}' | '\u{f900}'..'\u{fb00}' | '\u{20000}'.. => Script::Han,
        _ => Script::Spaced,
    })
}
