//! Splits text into sentences and words, in any script.

use super::{
    fold::{is_dropped, push_folded},
    lexicon::{LEXICON, Lexicon, Word, pair},
    traits::*,
    unspaced::{is_unspaced, push_fragments},
    vocabulary::PLACES,
};

/// Every word of `text` in order, stop words included.
pub(super) fn words(text: &str) -> Vec<Word> {
    let words = Vec::with_capacity(text.len() / 4);
    let mut reader = Reader { lexicon: &LEXICON, words, folded: String::with_capacity(32) };
    sentences(text).for_each(|sentence| reader.sentence(sentence));
    reader.words
}

/// The words of each sentence.
pub(super) fn by_sentence(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.chunk_by(|_, next| !next.is(OPENS))
}

/// Every trait that any of `words` has.
pub(super) fn traits_of(words: &[Word]) -> Traits {
    words.iter().fold(0, |traits, word| traits | word.traits)
}

/// Sentences and lines, trimmed, each with its closing punctuation.
pub(super) fn sentences(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (sentence, rest) = text.split_at_checked(sentence_end(text))?;
        text = rest;
        (!sentence.is_empty()).then(|| sentence.trim())
    })
    .filter(|sentence| !sentence.is_empty())
}

fn sentence_end(text: &str) -> usize {
    let mut previous = 0;
    for (at, &byte) in text.as_bytes().iter().enumerate() {
        // The last bytes of "。", "！", "？", "؟" and "।" are tested first, to keep this loop short.
        let ends = match byte {
            b'\n' => true,
            b' ' => matches!(previous, b'.' | b'!' | b'?'),
            0x81 | 0x82 | 0x9f | 0xa4 => {
                text.get(..=at).is_some_and(|head| head.ends_with(['。', '！', '？', '؟', '।']))
            }
            _ => false,
        };
        if ends {
            return at + 1;
        }
        previous = byte;
    }
    text.len()
}

/// Whether `words` read as a turn of talk, which leans on its neighbours, rather than as a fact that stands alone.
pub(super) fn is_talk(words: &[Word]) -> bool {
    let opening = words.iter().take(2).any(|word| word.is(REFERS_BACK) || word.is(COURTESY) && word.is(STOP));
    let praise = matches!(words, [first, second, ..] if first.is(COURTESY) && second.is(COURTESY | NAME));
    opening || praise || traits_of(words) & (LISTENER | ASKED) != 0
}

pub(super) fn is_question(sentence: &str) -> bool {
    sentence.trim_end_matches('!').ends_with(['?', '？', '؟'])
}

struct Reader {
    lexicon: &'static Lexicon,
    words: Vec<Word>,
    folded: String,
}

impl Reader {
    fn sentence(&mut self, sentence: &str) {
        let first = self.words.len();
        let mut rest = sentence;
        loop {
            let (gap, tail) = split_while(rest, false);
            let (run, tail) = split_while(tail, true);
            if run.is_empty() {
                break;
            }
            self.run(if self.words.len() > first { gap } else { "" }, run);
            rest = tail;
        }
        let asked = if is_question(sentence) { ASKED } else { 0 };
        let mut previous = None;
        for word in self.words.iter_mut().skip(first) {
            word.traits |= asked | if previous.is_none() { OPENS } else { 0 };
            if let Some(previous) =
                previous.replace(*word).filter(|_| word.is(CAPITAL) && !word.is(STOP | VAGUE | TIME))
            {
                word.traits |= NAME;
                if previous.is(LINK) && previous.is_one_of("in to from en nach em в") {
                    word.topics = [PLACES, word.topics[0]];
                }
            }
        }
    }

    /// Reads unbroken letters and digits, which `gap` parts from the word before.
    fn run(&mut self, gap: &str, run: &str) {
        let previous = self.words.last().copied().unwrap_or_default();
        if matches!(gap, "'" | "’") && run.len() <= 2 {
            // The end of a contraction is no word, and "won't" has nothing to do with "won".
            if let Some(word) = self.words.last_mut().filter(|_| run.eq_ignore_ascii_case("t")) {
                *word = Word::new(0, STOP | NEGATION);
            }
            return;
        }
        let word = self.word(run, 0);
        let joined =
            matches!(gap, "_" | "." | "/" | "\\" | "::") && !(word.is(NUMBER) && previous.is(NUMBER));
        if joined || gap == "-" && word.is(NUMBER) && previous.is(CAPITAL) {
            self.words
                .insert(self.words.len().saturating_sub(1), Word::new(pair(previous.term, word.term), CODE));
        }
        if word.is(CODE) {
            self.humps(run);
        }
    }

    fn word(&mut self, run: &str, mut traits: Traits) -> Word {
        self.folded.clear();
        if run.is_ascii() {
            self.folded.push_str(run);
            self.folded.make_ascii_lowercase();
        } else {
            run.chars().for_each(|c| push_folded(&mut self.folded, c));
        }
        if run.starts_with(char::is_uppercase) {
            traits |= CAPITAL;
        }
        if run.as_bytes().windows(2).any(is_hump) {
            traits |= CODE;
        }
        let mut rest = self.folded.as_str();
        while let Some(unspaced) = rest.chars().next().map(is_unspaced) {
            let end = if rest.is_ascii() { None } else { rest.find(|c| is_unspaced(c) != unspaced) };
            let (part, tail) = end.and_then(|end| rest.split_at_checked(end)).unwrap_or((rest, ""));
            if unspaced {
                push_fragments(self.lexicon, part, &mut self.words);
            } else {
                let mut word = self.lexicon.read(part);
                word.traits |= traits;
                if let Some(value) = number(part) {
                    word.traits |= NUMBER;
                    word.value = value;
                }
                self.words.push(word);
            }
            rest = tail;
        }
        self.words.last().copied().unwrap_or_default()
    }

    /// Adds the parts of an identifier such as `getUserName`.
    fn humps(&mut self, run: &str) {
        let mut start = 0;
        let humps = run.as_bytes().windows(2).zip(1..).filter(|(letters, _)| is_hump(letters));
        for end in humps.map(|(_, at)| at).chain([run.len()]) {
            self.word(run.get(start..end).unwrap_or_default(), 0);
            start = end;
        }
    }
}

fn is_hump(letters: &[u8]) -> bool {
    matches!(letters, [b'a'..=b'z', b'A'..=b'Z'] | [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9'])
}

/// The value of "2023" or "8th".
fn number(word: &str) -> Option<u16> {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let (digits, suffix) = word.split_at_checked(digits).filter(|_| (1..=4).contains(&digits))?;
    matches!(suffix, "" | "st" | "nd" | "rd" | "th")
        .then(|| digits.bytes().fold(0, |value, digit| value * 10 + u16::from(digit - b'0')))
}

/// Splits after the leading characters that are, or are not, part of a word.
fn split_while(text: &str, in_word: bool) -> (&str, &str) {
    let ascii =
        text.bytes().take_while(|byte| byte.is_ascii() && byte.is_ascii_alphanumeric() == in_word).count();
    let mut end = ascii;
    if text.as_bytes().get(ascii).is_some_and(|byte| !byte.is_ascii()) {
        let rest = text.get(ascii..).unwrap_or_default();
        end += rest.find(|c: char| (c.is_alphanumeric() || is_dropped(c)) != in_word).unwrap_or(rest.len());
    }
    text.split_at_checked(end).unwrap_or((text, ""))
}
