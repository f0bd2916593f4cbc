//! A text as a bag of hashed features: its tokens, runs of them, pieces of its words, and its word classes.

use crate::fold::fold;
use crate::{Class, words};

/// No more characters are read. What a message is for shows near its start.
const LIMIT: usize = 400;

/// The token before the first and after the last, so that pairs tell how a text opens and closes.
const EDGE: u32 = 1;

/// Stands for the class of a word that has none.
const UNLISTED: u32 = 2;
/// The same for one that is capitalised within its sentence.
const NAME: u32 = 3;
const CLASS_ROWS: u32 = 4;

/// Keeps the same tokens apart when they form different features.
#[derive(Clone, Copy)]
enum Shape {
    Token = 1,
    Pair,
    Skip,
    Triple,
    Piece,
    Class,
    Classes,
    Adjacent,
}

/// Calls `emit` with the hash of each feature of `text`.
pub fn features(text: &str, emit: impl FnMut(u32)) {
    let mut reader = Reader { emit, tokens: [EDGE, 0, 0], word: None };
    let mut previous = ' ';
    let text = text.trim_ascii_start();
    let text = text.char_indices().nth(LIMIT).map_or(text, |(end, _)| text.split_at(end).0);
    for c in text.chars().filter_map(fold) {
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
    reader.classes(text);
}

/// Any other character is a token of its own, which gives Chinese, Japanese and Korean their character n-grams.
pub fn is_spaced_letter(c: char) -> bool {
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

    /// Each class by itself, after each of the last few classes, and between its neighbours.
    fn classes(&mut self, text: &str) {
        let (mut recent, mut neighbours) = ([EDGE, 0, 0, 0], [EDGE, 0]);
        for word in words(text) {
            let is_name =
                word.span.start > 0 && text.split_at(word.span.start).1.starts_with(char::is_uppercase);
            let class =
                word.class.map_or(if is_name { NAME } else { UNLISTED }, |class| NAME + 1 + class as u32);
            self.run(Shape::Adjacent, [neighbours[0], class]);
            self.run(Shape::Adjacent, [neighbours[1], neighbours[0], class]);
            neighbours = [class, neighbours[0]];
            if word.class.is_some_and(|class| class != Class::Filler) {
                // A row's weights are at most 1, so what should count for more gets more rows.
                (0..CLASS_ROWS).for_each(|row| self.run(Shape::Class, [class, row]));
                for earlier in recent.into_iter().filter(|&earlier| earlier != 0) {
                    self.run(Shape::Classes, [earlier, class]);
                }
                self.run(Shape::Classes, [recent[0], class, EDGE]);
                self.run(Shape::Classes, [recent[1], recent[0], class]);
                recent = [class, recent[0], recent[1], recent[2]];
            }
        }
        self.run(Shape::Adjacent, [neighbours[0], EDGE]);
        self.run(Shape::Adjacent, [neighbours[1], neighbours[0], EDGE]);
    }

    fn run<const N: usize>(&mut self, shape: Shape, parts: [u32; N]) {
        (self.emit)(parts.into_iter().fold(mix(0, shape as u32), mix));
    }
}

pub fn mix(hash: u32, value: u32) -> u32 {
    let product = (hash ^ value).wrapping_mul(0x9e37_79b1);
    product ^ product >> 15
}
