//! Turns the training lines into examples that differ each time, so that the model cannot learn them by heart.

use std::collections::BTreeMap;
use std::ops::Range;

use carryover_classify::internals::{ABOUT, ACT, FACET, KIND, NEED, OUTPUTS, WORTH};
use carryover_classify::{Act, Class, Facet, Kind, Label, Worth};
use fastrand::Rng;

use crate::corpus::{Labels, Line};
use crate::network::Scores;

pub const HEADS: [Range<usize>; 6] = [WORTH, FACET, ACT, KIND, NEED, ABOUT];

const TASK_TALK: Labels = Labels::Statement(Worth::Task, Facet::Other, Act::None);

/// The chances for a line.
const GIBBERISH: f32 = 0.04;
const SALAD: f32 = 0.08;
const JOIN: f32 = 0.06;
/// The chances for a word.
const REPLACE: f32 = 0.05;
const OMIT: f32 = 0.03;
const MISTYPE: f32 = 0.04;

pub struct Lessons<'a> {
    lines: &'a [Line],
    files: BTreeMap<&'a str, Vec<&'a str>>,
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
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for line in lines {
            files.entry(line.file.as_str()).or_default().push(line.text.as_str());
            let language = languages.entry(line.language()).or_default();
            language.words.extend(words(&line.text));
            match line.labels {
                TASK_TALK => language.task_talk.push(&line.text),
                Labels::Statement(_, _, Act::None) => language.facts.push(&line.text),
                _ => {}
            }
        }
        Self { lines, files, languages }
    }

    /// A text made from `line`, with the probabilities that it should get.
    pub fn draw(&self, line: &Line, rng: &mut Rng) -> (String, Scores) {
        if rng.f32() < GIBBERISH {
            return (self.gibberish(&line.text, rng), doubt(&line.text));
        }
        let language = &self.languages[line.language()];
        if rng.f32() < SALAD {
            return (language.salad(rng), idle());
        }
        let mut text = language.garble(&line.text, rng);
        if let Labels::Statement(_, _, act) = line.labels
            && rng.f32() < JOIN
            && let Some(other) = language.companion(act, rng)
        {
            text = if rng.bool() { format!("{text}, {other}") } else { format!("{other}, {text}") };
        }
        (text, target(line))
    }

    /// The start of `text`, and then the end of another line from the file of `line`.
    pub fn splice(&self, text: &str, line: &Line, rng: &mut Rng) -> String {
        let other = *pick(&self.files[line.file.as_str()], rng);
        let (start, end) = (words(text), words(other));
        let [until, from] = [&start, &end].map(|words| rng.u32(..=words.len() as u32) as usize);
        [&start[..until], &[" "], &end[from..]].concat().concat()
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

    /// Scraps of several lines that ask for nothing. Most sentences are like none of the lines, and are no act.
    fn salad(&self, rng: &mut Rng) -> String {
        let mut text = String::new();
        for _ in 0..rng.u32(3..8) {
            let lines = if self.facts.is_empty() || rng.bool() { &self.task_talk } else { &self.facts };
            let line = words(lines[rng.u32(..lines.len() as u32) as usize]);
            let scrap = line.iter().skip(rng.u32(..line.len() as u32) as usize).take(3);
            text.extend(scrap.copied().chain([" "]));
        }
        text
    }

    /// A line that would not change the labels of one with this act.
    fn companion(&self, act: Act, rng: &mut Rng) -> Option<&str> {
        let withholds = matches!(act, Act::Forget | Act::Private);
        let lines = if withholds && rng.bool() { &self.facts } else { &self.task_talk };
        (!lines.is_empty()).then(|| *pick(lines, rng))
    }
}

fn target(line: &Line) -> Scores {
    let mut target = [0.0; OUTPUTS];
    let mut state = |worth: Worth, facet: Facet, act: Act, weight| {
        // Losing a fact costs more than keeping some task talk.
        target[WORTH][worth.index()] = if worth == Worth::Task { weight * 0.8 } else { weight * 1.2 };
        // All task talk has one facet, which would drown the others.
        target[FACET][facet.index()] = if worth == Worth::Task { weight / 4.0 } else { weight * 1.5 };
        target[ACT][act.index()] = weight;
    };
    match line.labels {
        Labels::Statement(worth, facet, act) => state(worth, facet, act, 1.0),
        Labels::Request(kind, facet) => {
            // A personal request may tell of the user in passing. The others are more task talk to learn from.
            if kind != Kind::Personal || !is_personal(&line.text) {
                state(Worth::Task, Facet::Other, Act::None, 0.5);
            }
            target[ACT][Act::None.index()] = 0.5;
            // Statements outnumber requests, and would take most of the rows' few weights for themselves.
            target[KIND][kind.index()] = 2.0;
            target[NEED][facet.index()] = 1.0;
        }
        Labels::Question(about, facet) => {
            target[ABOUT][about.index()] = 1.0;
            target[NEED][facet.index()] = 1.0;
        }
    }
    target
}

fn is_personal(text: &str) -> bool {
    let mut classes = carryover_classify::words(text).into_iter().filter_map(|word| word.class);
    classes.any(|class| {
        matches!(class, Class::I | Class::My | Class::We | Class::Kin | Class::Pet | Class::Soon)
    })
}

/// What cannot be read may be anything, but must not set off an act. A bare question is task talk in any language.
fn doubt(pattern: &str) -> Scores {
    let mut target = [0.0; OUTPUTS];
    for head in [WORTH, FACET, KIND, NEED, ABOUT] {
        target[head.clone()].fill(1.0 / head.len() as f32);
    }
    if pattern.ends_with('?') && !pattern.contains([',', '.']) {
        target[WORTH].fill(0.0);
        target[WORTH][Worth::Task.index()] = 1.0;
    }
    target[ACT][Act::None.index()] = 1.0;
    target
}

/// No act, and no part of life in particular. Its worth is left open.
fn idle() -> Scores {
    let mut target = [0.0; OUTPUTS];
    target[ACT][Act::None.index()] = 1.0;
    target[FACET][Facet::Other.index()] = 0.2;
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

pub fn pick<'a, T>(items: &'a [T], rng: &mut Rng) -> &'a T {
    &items[rng.u32(..items.len() as u32) as usize]
}
