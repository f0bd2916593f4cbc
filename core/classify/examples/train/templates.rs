//! Fills the templates of `data/templates`, whose form `data/README.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;

use carryover_classify::{Act, Facet, Worth};
use fastrand::Rng;

use crate::corpus::{self, Labels, Line};
use crate::lessons::pick;

/// How often a template is filled. Fillings that come out alike count once.
const FILLINGS: usize = 12;
/// English gets most of the use.
const ENGLISH_FILLINGS: usize = 30;

/// Lines made from every template, with `lines` as the source of facts and wishes.
pub fn fill(lines: &[Line], rng: &mut Rng) -> Result<Vec<Line>, Box<dyn Error>> {
    let mut filled = Vec::new();
    for path in corpus::files("data/templates")? {
        let file = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let source = fs::read_to_string(&path)?;
        let mut filler = Filler::new(lines.iter().filter(|line| line.language() == file));
        let mut heading = "";
        for template in source.lines().filter(|line| !line.is_empty()) {
            if let Some((name, choices)) = template.strip_prefix("= ").and_then(|slot| slot.split_once(": "))
            {
                filler.slots.insert(name, choices);
            } else if let Some(labels) = template.strip_prefix("# ") {
                heading = labels;
            } else {
                let mut seen = BTreeSet::new();
                for _ in 0..if file == "en" { ENGLISH_FILLINGS } else { FILLINGS } {
                    let text = filler.expand(template, rng)?;
                    let labels = if heading == "same" { filler.last_fact } else { corpus::parse(heading) };
                    let labels = labels.ok_or_else(|| format!("{file}: {template} has no labels"))?;
                    if seen.insert(text.clone()) {
                        filled.push(Line { text, labels, file: file.clone() });
                    }
                }
            }
        }
    }
    Ok(filled)
}

#[derive(Default)]
struct Filler<'a> {
    slots: BTreeMap<&'a str, &'a str>,
    facts: Vec<&'a Line>,
    wishes: Vec<&'a Line>,
    last_fact: Option<Labels>,
}

impl<'a> Filler<'a> {
    fn new(lines: impl Iterator<Item = &'a Line>) -> Self {
        let mut filler = Self::default();
        for line in lines {
            match line.labels {
                Labels::Statement(Worth::Lasting, Facet::Replies, Act::None) => filler.wishes.push(line),
                Labels::Statement(Worth::Lasting, _, Act::None) => filler.facts.push(line),
                _ => {}
            }
        }
        filler
    }

    fn expand(&mut self, template: &str, rng: &mut Rng) -> Result<String, String> {
        let Some((before, rest)) = template.split_once('{') else { return Ok(template.to_owned()) };
        let end = outermost(rest, '}').next().ok_or_else(|| format!("{template} lacks a brace"))?;
        let middle = match &rest[..end] {
            "wish" => pick(&self.wishes, rng).text.clone(),
            "fact" => {
                let fact = pick(&self.facts, rng);
                self.last_fact = Some(fact.labels);
                fact.text.clone()
            }
            name if !name.contains('|') => {
                let choices = *self.slots.get(name).ok_or_else(|| format!("{name} is no slot"))?;
                self.choose(choices, rng)?
            }
            choices => self.choose(choices, rng)?,
        };
        Ok([before, &middle, &self.expand(&rest[end + 1..], rng)?].concat())
    }

    fn choose(&mut self, choices: &str, rng: &mut Rng) -> Result<String, String> {
        let ends: Vec<usize> = outermost(choices, '|').chain([choices.len()]).collect();
        let index = rng.u32(..ends.len() as u32) as usize;
        let start = if index == 0 { 0 } else { ends[index - 1] + 1 };
        self.expand(&choices[start..ends[index]], rng)
    }
}

/// Where `mark` stands outside all braces.
fn outermost(text: &str, mark: char) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.char_indices().filter_map(move |(at, c)| {
        let found = c == mark && depth == 0;
        depth += i32::from(c == '{') - i32::from(c == '}');
        found.then_some(at)
    })
}
