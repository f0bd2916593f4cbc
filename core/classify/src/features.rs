//! A text as a bag of hashed features: its tokens, runs of them, and pieces of its words.

use crate::fold::fold;

/// No more characters are read. What a message is for shows near its start.
const LIMIT: usize = 400;

/// The token before the first and after the last, so that pairs tell how a text opens and closes.
const EDGE: u32 = 1;

/// Keeps the same tokens apart when they form different features.
#[derive(Clone, Copy)]
enum Shape {
    Token = 1,
    Pair,
    Skip,
    Triple,
    Piece,
}

/// Calls `emit` with the hash of each feature of `text`.
pub fn features(text: &str, emit: impl FnMut(u32)) {
    let mut reader = Reader { emit, tokens: [EDGE, 0, 0], word: None };
    let mut previous = ' ';
    for c in text.trim_ascii_start().chars().take(LIMIT).filter_map(fold) {
        match c {
            // A number is one digit, and "!!!" is "!".
            _ if c == previous && c.is_ascii() && !c.is_ascii_alphabetic() => {}
            // A full stop says more about the typist than about the sentence.
            '\0'..=' ' | '-' | '.' => reader.end_word(),
            _ if is_spaced_letter(c) => reader.letter(c),
            _ => {
                reader.end_word();
                reader.token(c.into());
            }
        }
        previous = c;
    }
    reader.end_word();
    reader.run(Shape::Pair, [reader.tokens[0], EDGE]);
}

/// Any other character is a token of its own, which gives Chinese, Japanese and Korean their character n-grams.
fn is_spaced_letter(c: char) -> bool {
    matches!(c, 'a'..='z' | '0' | '\u{180}'..='\u{dff}' | '\u{1e00}'..='\u{1fff}')
}

struct Reader<F> {
    emit: F,
    /// The last tokens, newest first.
    tokens: [u32; 3],
    word: Option<Word>,
}

/// The word being read.
struct Word {
    hash: u32,
    /// The last letters, newest first.
    letters: [u32; 3],
}

impl<F: FnMut(u32)> Reader<F> {
    fn letter(&mut self, c: char) {
        let Word { hash, letters } = self.word.take().unwrap_or(Word { hash: 0, letters: [EDGE, 0, 0] });
        self.pieces(letters, c.into());
        self.word = Some(Word { hash: mix(hash, c.into()), letters: [c.into(), letters[0], letters[1]] });
    }

    fn end_word(&mut self) {
        if let Some(word) = self.word.take() {
            self.pieces(word.letters, EDGE);
            self.token(word.hash);
        }
    }

    fn pieces(&mut self, [c, b, a]: [u32; 3], next: u32) {
        if a != 0 {
            self.run(Shape::Piece, [a, b, c, next]);
        }
    }

    fn token(&mut self, token: u32) {
        let [c, b, a] = self.tokens;
        self.run(Shape::Token, [token]);
        self.run(Shape::Pair, [c, token]);
        if b != 0 {
            self.run(Shape::Triple, [b, c, token]);
            self.run(Shape::Skip, [b, token]);
        }
        if a != 0 {
            self.run(Shape::Skip, [a, token]);
        }
        self.tokens = [token, c, b];
    }

    fn run<const N: usize>(&mut self, shape: Shape, parts: [u32; N]) {
        (self.emit)(parts.into_iter().fold(mix(0, shape as u32), mix));
    }
}

fn mix(hash: u32, value: u32) -> u32 {
    let product = (hash ^ value).wrapping_mul(0x9e37_79b1);
    product ^ product >> 15
}
