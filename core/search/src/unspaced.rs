//! Words in scripts that do not mark where one ends. With no dictionary, overlapping fragments stand for them.

use super::flags::{FRAGMENT, STOP, VAGUE};
use super::lexicon::{Lexicon, Word};

/// The longest stop word in these scripts, in characters.
const LONGEST_STOP_WORD: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Script {
    /// One character can be a word.
    Han,
    /// Mostly grammar.
    Hiragana,
    Katakana,
    /// Spaced, but particles and endings are joined to the word.
    Hangul,
    /// Thai, Lao, Burmese and Khmer: alphabets, where two letters say little.
    Alphabet,
}

fn script(c: char) -> Option<Script> {
    Some(match c {
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => Script::Alphabet,
        '\u{3041}'..='\u{309f}' => Script::Hiragana,
        '\u{30a0}'..='\u{30ff}' => Script::Katakana,
        '\u{3005}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' => {
            Script::Han
        }
        '\u{ac00}'..='\u{d7a3}' => Script::Hangul,
        _ => return None,
    })
}

pub(super) fn is_unspaced(c: char) -> bool {
    !c.is_ascii() && script(c).is_some()
}

/// Adds the fragments of `text`, which is folded and wholly unspaced.
pub(super) fn push_fragments(lexicon: &Lexicon, text: &str, words: &mut Vec<Word>) {
    // Where the last two characters began, as far as a fragment may reach back.
    let mut starts: [Option<usize>; 2] = [None; 2];
    let mut previous = None;
    let mut at = 0;
    while let Some((rest, c)) = text.get(at..).and_then(|rest| Some((rest, rest.chars().next()?))) {
        let script = script(c);
        if let Some((length, word)) = stop_word(lexicon, rest).filter(|(length, _)| {
            // A Korean stop word is a whole word: its syllables also begin and end others.
            script != Some(Script::Hangul) || *length == text.len()
        }) {
            words.push(word);
            (at, previous) = (at + length, None);
            continue;
        }
        if script != previous {
            starts = [None; 2];
        }
        let end = at + c.len_utf8();
        let mut push = |start: Option<usize>, flags| {
            if let Some(fragment) = start.and_then(|start| text.get(start..end)) {
                let mut word = lexicon.read(fragment);
                word.flags |= flags;
                words.push(word);
            }
        };
        let [one_back, two_back] = starts;
        match script {
            _ if c.len_utf8() == text.len() && script != Some(Script::Hiragana) => push(Some(at), 0),
            Some(Script::Han) => [Some(at), one_back].into_iter().for_each(|start| push(start, FRAGMENT)),
            Some(Script::Hangul) if two_back.is_none() => push(one_back.or(Some(at)), FRAGMENT),
            Some(Script::Katakana) => push(one_back, FRAGMENT),
            _ => push(one_back, FRAGMENT | VAGUE),
        }
        if matches!(script, Some(Script::Alphabet | Script::Hiragana)) {
            push(two_back, FRAGMENT);
        }
        (at, previous, starts) = (end, script, [Some(at), one_back]);
    }
}

/// The longest stop word that `text` starts with, and its length in bytes.
fn stop_word(lexicon: &Lexicon, text: &str) -> Option<(usize, Word)> {
    let ends = text.char_indices().take(LONGEST_STOP_WORD).map(|(at, c)| at + c.len_utf8());
    ends.filter_map(|end| Some((end, lexicon.spelled(text.get(..end)?).filter(|word| word.is(STOP))?))).last()
}
