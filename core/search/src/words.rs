//! Splits text into words, in any script.

use std::cell::RefCell;

use carryover_text::fold;

use super::flags::*;
use super::lexicon::{Lexicon, Word, pair};
use super::runs::{Run, next_run};
use super::sentences::{is_question, sentence_end};
use super::unspaced::{is_unspaced, push_fragments};

/// How many spellings are remembered. A few thousand make up nearly all of any text.
const RECENT_WORDS: usize = 16_384;
const CURLY_APOSTROPHE: &[u8] = "’".as_bytes();

thread_local! {
    static READER: RefCell<Reader> = RefCell::new(Reader {
        lexicon: Lexicon::build(),
        recent: vec![Default::default(); RECENT_WORDS],
    });
}

/// Every word of `text` in order, stop words included.
pub(super) fn words(text: &str) -> Vec<Word> {
    READER.with_borrow_mut(|reader| reader.text(text))
}

/// The words of each sentence.
pub(super) fn by_sentence(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.chunk_by(|_, next| !next.is(OPENS))
}

/// Every flag that any of `words` has.
pub(super) fn flags_of(words: &[Word]) -> Flags {
    words.iter().fold(0, |flags, word| flags | word.flags)
}

/// Whether `words` read as a turn of talk, which leans on its neighbours, rather than as a fact that stands alone.
pub(super) fn is_talk(words: &[Word], flags: Flags) -> bool {
    let opening = words.iter().take(2).any(|word| word.is(REFERS_BACK) || word.is(COURTESY) && word.is(STOP));
    let praise = matches!(words, [first, second, ..] if first.is(COURTESY) && second.is(COURTESY | NAME));
    opening || praise || flags & (LISTENER | ASKED) != 0
}

struct Reader {
    lexicon: Lexicon,
    /// By the hash of a spelling, the word that it was read as. It saves time and changes no result.
    recent: Vec<(u64, Word)>,
}

impl Reader {
    fn text(&mut self, text: &str) -> Vec<Word> {
        let mut words = Vec::with_capacity(text.len().min(4096) / 4 + 1);
        let (mut sentence_start, mut at) = (0, 0);
        loop {
            let (passed, Run { start, end, spelling }) = self.pass_familiar(text, at, &mut words);
            let gap = text.get(passed..start).unwrap_or_default();
            if let Some(asked) = ending(gap, start == end) {
                close_sentence(words.get_mut(sentence_start..).unwrap_or_default(), asked);
                sentence_start = words.len();
            }
            if start == end {
                return words;
            }
            at = end;
            if end - start <= 2
                && matches!(gap.as_bytes(), b"'" | CURLY_APOSTROPHE)
                && words.len() > sentence_start
            {
                // The end of a contraction is no word, and "won't" has nothing to do with "won".
                if let (Some(word), Some(b"t" | b"T")) = (words.last_mut(), text.as_bytes().get(start..end)) {
                    *word = Word::new(0, STOP | NEGATION);
                }
                continue;
            }
            let first = words.len();
            self.add(text.get(start..end).unwrap_or_default(), spelling, &mut words);
            if !matches!(gap.as_bytes(), [] | [.., b' ']) && first > sentence_start {
                join_identifier(&mut words, first, gap);
            }
        }
    }

    /// Adds the words of a run. Two spellings may share a slot, so the one that has to leave gets the slot beside it.
    fn add(&mut self, run: &str, spelling: u64, words: &mut Vec<Word>) {
        let slot = slot_of(spelling);
        let Ok([own, beside]) = self.recent.get_disjoint_mut([slot, slot ^ 1]) else { return };
        match (*own, *beside) {
            ((known, word), _) | (_, (known, word)) if known == spelling => return words.push(word),
            _ => {}
        }
        let first = words.len();
        push_run(&self.lexicon, run, words);
        if let Some(&[word]) = words.get(first..) {
            let earlier = std::mem::replace(own, (spelling, word));
            if earlier.0 != 0 {
                *beside = earlier;
            }
        }
    }

    /// Adds the recent words that each follow a space or a comma, which are most of any text, and gives where they end
    /// and the next run. As a function of its own, this loop keeps its state in registers.
    #[inline(never)]
    fn pass_familiar(&self, text: &str, mut at: usize, words: &mut Vec<Word>) -> (usize, Run) {
        let recent = self.recent.as_slice();
        loop {
            let Run { start, end, spelling } = next_run(text, at);
            let is_spaced = matches!(text.as_bytes().get(at..start), Some(b" " | b", "));
            match recent.get(slot_of(spelling)) {
                Some((known, word)) if is_spaced && *known == spelling => words.push(*word),
                _ => return (at, Run { start, end, spelling }),
            }
            at = end;
        }
    }
}

/// If the gap between two runs ends a sentence, whether that is a question. The commonest are known without a search.
fn ending(gap: &str, is_last: bool) -> Option<bool> {
    match (gap.as_bytes(), is_last) {
        (b"" | b" " | b", " | b"'", false) => None,
        (b". " | b"! ", _) | (b"." | b"!", true) => Some(false),
        _ => Some(is_question(gap.get(..sentence_end(gap).or(is_last.then_some(gap.len()))?)?)),
    }
}

#[inline(always)]
fn slot_of(spelling: u64) -> usize {
    (spelling >> 48) as usize % RECENT_WORDS
}

/// Adds the word that `run` spells, and for an identifier such as `getUserName` its parts as well.
fn push_run(lexicon: &Lexicon, run: &str, words: &mut Vec<Word>) {
    let mut start = 0;
    for (end, letters) in (1..).zip(run.as_bytes().windows(2)) {
        if matches!(letters, [b'a'..=b'z', b'A'..=b'Z'] | [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9']) {
            if start == 0 {
                push_word(lexicon, run, CODE, words);
            }
            push_word(lexicon, run.get(start..end).unwrap_or_default(), 0, words);
            start = end;
        }
    }
    let capital = if start == 0 && run.starts_with(char::is_uppercase) { CAPITAL } else { 0 };
    push_word(lexicon, run.get(start..).unwrap_or_default(), capital, words);
}

fn push_word(lexicon: &Lexicon, spelling: &str, flags: Flags, words: &mut Vec<Word>) {
    let folded = fold(spelling);
    let mut rest = folded.as_str();
    while let Some(unspaced) = rest.chars().next().map(is_unspaced) {
        let end = rest.find(|c| is_unspaced(c) != unspaced);
        let (part, tail) = end.and_then(|end| rest.split_at_checked(end)).unwrap_or((rest, ""));
        if unspaced {
            push_fragments(lexicon, part, words);
        } else {
            let word = lexicon.read(part);
            words.push(match number(part) {
                Some(value) => Word { flags: NUMBER, value, ..word },
                None => Word { flags: word.flags | flags, ..word },
            });
        }
        rest = tail;
    }
}

/// The value of "2023" or "8th".
fn number(word: &str) -> Option<u16> {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let (digits, suffix) = word.split_at_checked(digits).filter(|_| (1..=4).contains(&digits))?;
    matches!(suffix, "" | "st" | "nd" | "rd" | "th")
        .then(|| digits.bytes().fold(0, |value, digit| value * 10 + u16::from(digit - b'0')))
}

/// Adds a term for the word at `place` with the one before, when `gap` makes them one: `max_size`, `app.ts`, `PR-12`.
fn join_identifier(words: &mut Vec<Word>, place: usize, gap: &str) {
    let Some(&[left, right]) = words.get(place - 1..=place) else { return };
    let is_path = matches!(gap, "_" | "." | "/" | "\\" | "::") && !(left.is(NUMBER) && right.is(NUMBER));
    if is_path || gap == "-" && left.is(CAPITAL) && right.is(NUMBER) {
        words.insert(place, Word::new(pair(left.term, right.term), CODE));
    }
}

/// Adds the flags that depend on a word's place in its sentence.
fn close_sentence(sentence: &mut [Word], asked: bool) {
    let asked = if asked { ASKED } else { 0 };
    let Some((first, rest)) = sentence.split_first_mut() else { return };
    first.flags |= asked | OPENS;
    for word in rest {
        if word.flags & (CAPITAL | STOP | SELF) == CAPITAL | STOP && word.is_one_of("will may") {
            word.flags &= !STOP;
        }
        if word.flags & (CAPITAL | STOP | VAGUE | TIME) == CAPITAL {
            word.flags |= NAME;
        }
        word.flags |= asked;
    }
}
