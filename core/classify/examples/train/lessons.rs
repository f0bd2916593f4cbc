//! Turns the training lines into examples that differ each time, so that the model cannot learn them by heart.

use std::collections::BTreeMap;
use std::ops::Range;

use carryover_classify::internals::{ACT, FACET, KIND, NEED, OUTPUTS, WORTH};
use carryover_classify::{Act, Facet, Kind, Label, Worth};
use fastrand::Rng;

use crate::corpus::{Labels, Line};
use crate::network::Scores;

pub const HEADS: [Range<usize>; 5] = [WORTH, FACET, ACT, KIND, NEED];

const TASK_TALK: Labels = Labels::Statement(Worth::Task, Facet::Other, Act::None);

/// The chances for a line.
const GIBBERISH: f32 = 0.04;
const JOIN: f32 = 0.1;
/// The chances for a word.
const REPLACE: f32 = 0.05;
const OMIT: f32 = 0.03;
const MISTYPE: f32 = 0.04;

pub struct Lessons<'a> {
    pub lines: &'a [Line],
    languages: BTreeMap<&'a str, Language<'a>>,
}

#[derive(Default)]
struct Language<'a> {
    words: Vec<&'a str>,
    task_talk: Vec<&'a str>,
    facts: Vec<&'a str>,
}

impl<'a> Lessons<'a> {
    pub fn new(lines: &'a [Line]) -> Self {
        let mut languages = BTreeMap::<_, Language>::new();
        for line in lines {
            let language = languages.entry(line.language()).or_default();
            language.words.extend(words(&line.text));
            match line.labels {
                TASK_TALK => language.task_talk.push(&line.text),
                Labels::Statement(_, _, Act::None) => language.facts.push(&line.text),
                _ => {}
            }
        }
        Self { lines, languages }
    }

    /// A text made from `line`, with the probabilities that it should get.
    pub fn draw(&self, line: &Line, rng: &mut Rng) -> (String, Scores) {
        if rng.f32() < GIBBERISH {
            return (self.gibberish(&line.text, rng), doubt());
        }
        let language = &self.languages[line.language()];
        let mut text = language.garble(&line.text, rng);
        if let Labels::Statement(_, _, act) = line.labels
            && rng.f32() < JOIN
            && let Some(other) = language.companion(act, rng)
        {
            text = if rng.bool() { format!("{text}, {other}") } else { format!("{other}, {text}") };
        }
        (text, target(line.labels))
    }

    /// Stands for an unknown language: mostly non-words, among words that some known language happens to share.
    fn gibberish(&self, pattern: &str, rng: &mut Rng) -> String {
        let shared = rng.f32() * 0.4;
        let mut text = String::new();
        for word in words(pattern) {
            if rng.f32() < shared {
                text.extend([pick(&words(&pick(self.lines, rng).text), rng), " "]);
            } else {
                text.extend(word.chars().map(|c| scramble(c, rng)));
            }
        }
        text
    }
}

impl Language<'_> {
    fn garble(&self, text: &str, rng: &mut Rng) -> String {
        let mut garbled = String::new();
        for word in words(text) {
            match rng.f32() {
                roll if roll < REPLACE => {
                    garbled += pick(&self.words, rng).trim_end();
                    garbled.extend(word.ends_with(' ').then_some(' '));
                }
                roll if roll < REPLACE + OMIT => {}
                roll if roll < REPLACE + OMIT + MISTYPE => garbled += &mistype(word, rng),
                _ => garbled += word,
            }
        }
        garbled
    }

    /// A line that would not change the labels of one with this act.
    fn companion(&self, act: Act, rng: &mut Rng) -> Option<&str> {
        let withholds = matches!(act, Act::Forget | Act::Private);
        let lines = if withholds && rng.bool() { &self.facts } else { &self.task_talk };
        (!lines.is_empty()).then(|| *pick(lines, rng))
    }
}

fn target(labels: Labels) -> Scores {
    let mut target = [0.0; OUTPUTS];
    let mut state = |worth: Worth, facet: Facet, act: Act, weight| {
        target[WORTH][worth.index()] = weight;
        target[FACET][facet.index()] = weight;
        target[ACT][act.index()] = weight;
    };
    match labels {
        Labels::Statement(worth, facet, act) => state(worth, facet, act, 1.0),
        Labels::Request(kind, facet) => {
            // A personal request may tell of the user in passing. The others are more task talk to learn from.
            if kind != Kind::Personal {
                state(Worth::Task, Facet::Other, Act::None, 0.5);
            }
            target[KIND][kind.index()] = 1.0;
            target[NEED][facet.index()] = 0.5;
        }
    }
    target
}

/// What cannot be read may be anything, but must not set off an act.
fn doubt() -> Scores {
    let mut target = [0.0; OUTPUTS];
    for head in [WORTH, FACET, KIND, NEED] {
        target[head.clone()].fill(1.0 / head.len() as f32);
    }
    target[ACT][Act::None.index()] = 1.0;
    target
}

/// Each with the space after it. In Chinese, Japanese and Korean, a character stands for a word.
fn words(text: &str) -> Vec<&str> {
    text.split_inclusive(|c| c == ' ' || c >= '\u{2e80}').collect()
}

fn mistype(word: &str, rng: &mut Rng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    if letters.len() > 3 {
        let at = rng.u32(..letters.len() as u32 - 2) as usize;
        if rng.bool() {
            letters.swap(at, at + 1);
        } else {
            letters.remove(at + 1);
        }
    }
    letters.into_iter().collect()
}

/// Another letter of the same script, such that the word can still be pronounced.
fn scramble(c: char, rng: &mut Rng) -> char {
    match c {
        'a' | 'e' | 'i' | 'o' | 'u' => char::from(*pick(b"aeiou", rng)),
        _ if c.is_ascii_alphabetic() => char::from(*pick(b"bcdfghjkklmnnprrssttvwz", rng)),
        _ if c.is_alphabetic() => char::from_u32(u32::from(c) + rng.u32(..12)).unwrap_or(c),
        _ => c,
    }
}

fn pick<'a, T>(items: &'a [T], rng: &mut Rng) -> &'a T {
    &items[rng.u32(..items.len() as u32) as usize]
}
