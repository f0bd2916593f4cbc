//! Splits text into words, as `table/words.py` did when the table was fitted. Change both together.

use core::str::Chars;

const LONGEST: usize = 24;
const SHORTEST_STEM: usize = 3;
/// U+00E0 to U+00FF without their accents, and U+00C0 to U+00DF likewise. A space marks what is not such a letter.
const UNACCENTED: &[u8; 32] = b"aaaaaa ceeeeiiii nooooo  uuuuy  ";
const CLITICS: [&[u8]; 6] = [b"s", b"m", b"d", b"ll", b"re", b"ve"];
/// An ending, and what the base has in its place. The first that gives a known word wins.
#[rustfmt::skip]
const ENDINGS: [(&[u8], &[u8]); 21] = [
    (b"s", b""), (b"es", b""), (b"ies", b"y"),
    (b"ed", b"e"), (b"ed", b""), (b"ied", b"y"),
    (b"ing", b"e"), (b"ing", b""),
    (b"ly", b""), (b"ily", b"y"),
    (b"er", b"e"), (b"er", b""), (b"ier", b"y"),
    (b"est", b"e"), (b"est", b""), (b"iest", b"y"),
    (b"ise", b"ize"), (b"ised", b"ize"), (b"ising", b"ize"), (b"isation", b"ization"), (b"our", b"or"),
];

/// A word in lower case, without accents or apostrophes.
#[derive(Default)]
pub struct Word {
    letters: [u8; LONGEST],
    /// It goes on counting past `LONGEST`.
    length: usize,
    /// How many letters have no ASCII form.
    others: usize,
}

impl Word {
    /// `None` when no table could hold the word.
    pub fn spelling(&self) -> Option<&[u8]> {
        self.letters.get(..self.length).filter(|_| self.others == 0)
    }

    /// How many words it counts as, if it has no spelling. Chinese has a word in about two letters, and no spaces.
    pub fn unspelled_words(&self) -> usize {
        self.others.div_ceil(2).max(1)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.letters, [b'0'..=b'9', ..])
    }

    /// Looks up each word that this one may be a form of, until one is found.
    pub fn find_base<T>(&self, find: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
        let spelling = self.spelling()?;
        ENDINGS.iter().find_map(|&(ending, replacement)| {
            let stem = spelling.strip_suffix(ending).filter(|stem| stem.len() >= SHORTEST_STEM)?;
            let (mut base, length) = (self.letters, stem.len() + replacement.len());
            base.get_mut(stem.len()..length)?.copy_from_slice(replacement);
            find(base.get(..length)?).or_else(|| {
                // As in "jogged" and "jogging".
                let (last, rest) = stem.split_last()?;
                (replacement.is_empty() && ending.len() > 1 && rest.last() == Some(last))
                    .then(|| find(rest))?
            })
        })
    }

    #[inline(always)]
    fn push(&mut self, letter: u8) {
        if let Some(slot) = self.letters.get_mut(self.length) {
            *slot = letter;
        }
        self.length += 1;
    }

    fn is_empty(&self) -> bool {
        self.length + self.others == 0
    }

    fn finish(mut self, apostrophe: Option<usize>) -> Word {
        if self.is_number() {
            // Only its length says what a number counts: "47" is an age and "2010" a year.
            let front = self.letters.iter().take(apostrophe.unwrap_or(LONGEST).min(4));
            let digits = front.take_while(|letter| letter.is_ascii_digit()).count();
            return Word { letters: [b'0'; LONGEST], length: digits, others: 0 };
        }
        if let Some(at) = apostrophe
            && self.letters.get(at..self.length).is_some_and(|tail| CLITICS.contains(&tail))
        {
            self.length = at;
        }
        self
    }
}

pub struct Words<'a>(Chars<'a>);

impl Words<'_> {
    pub fn new(text: &str) -> Words<'_> {
        Words(text.chars())
    }
}

impl Iterator for Words<'_> {
    type Item = Word;

    fn next(&mut self) -> Option<Word> {
        let (mut word, mut apostrophe) = (Word::default(), None);
        for letter in &mut self.0 {
            match letter {
                'a'..='z' | 'A'..='Z' | '0'..='9' => word.push((letter as u8).to_ascii_lowercase()),
                '\'' | '’' if !word.is_empty() => apostrophe = Some(word.length),
                '+' if matches!(word.spelling(), Some(b"c" | b"c+")) => word.push(b'+'),
                '#' if matches!(word.spelling(), Some(b"c" | b"f")) => word.push(b'#'),
                '\u{300}'..='\u{36f}' => {}
                _ if is_separator(letter) && word.is_empty() => {}
                _ if is_separator(letter) => break,
                _ => match UNACCENTED.get(letter as usize % 32) {
                    Some(&plain) if letter <= 'ÿ' && plain != b' ' => word.push(plain),
                    _ => word.others += 1,
                },
            }
        }
        (!word.is_empty()).then(|| word.finish(apostrophe))
    }
}

/// Spaces, punctuation, symbols and emoji. Whole blocks are named, since Unicode's tables differ between compilers.
fn is_separator(letter: char) -> bool {
    matches!(letter, '\0'..='¿' | '×' | '÷')
        || matches!(letter, '\u{2000}'..='\u{303f}' | '\u{fe00}'..='\u{ff20}' | '\u{1f000}'..='\u{1faff}')
}
