//! Where sentences end.

use carryover_text::is_word_char;

/// Sentences and lines, trimmed, each with its closing punctuation.
pub(super) fn sentences(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (sentence, rest) = text.split_at_checked(sentence_end(text).unwrap_or(text.len()))?;
        text = rest;
        (!sentence.is_empty()).then(|| sentence.trim())
    })
    .filter(|sentence| !sentence.is_empty())
}

/// Where the first sentence of `text` ends, if it does. The dot in "notes.txt" ends nothing.
pub(super) fn sentence_end(text: &str) -> Option<usize> {
    let mut previous = ' ';
    let mut ends = |c| {
        let after_stop = matches!(std::mem::replace(&mut previous, c), '.' | '!' | '?');
        after_stop && c == ' ' || matches!(c, '\n' | '。' | '！' | '？' | '؟' | '।')
    };
    text.char_indices().find(|&(_, c)| ends(c)).map(|(at, c)| at + c.len_utf8())
}

/// Whether the punctuation at the end of `text` has a question mark.
pub(super) fn is_question(text: &str) -> bool {
    text.chars().rev().take(4).take_while(|&c| !is_word_char(c)).any(|c| matches!(c, '?' | '？' | '؟'))
}
