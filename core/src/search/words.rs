//! Splits text into words, in any script.

use super::{
    fold::{is_dropped, push_folded},
    lexicon::{Term, hash, look_up, pair},
};

#[derive(Clone, Copy)]
pub(super) struct Word {
    pub term: Term,
    pub traits: u32,
}

pub(super) fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut folded = String::new();
    for run in text.split(|c: char| !c.is_alphanumeric() && !is_dropped(c)) {
        folded.clear();
        run.chars().for_each(|c| push_folded(&mut folded, c));
        for part in folded.split(is_unspaced).filter(|part| !part.is_empty()) {
            let (term, traits) = look_up(part);
            words.push(Word { term, traits });
        }
        let mut previous = None;
        for c in folded.matches(is_unspaced) {
            let term = hash(c.as_bytes());
            words.push(Word { term: previous.map_or(term, |previous| pair(previous, term)), traits: 0 });
            previous = Some(term);
        }
    }
    words
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}')
}
