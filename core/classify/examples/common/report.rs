//! The figures of a model on labelled lines.

use std::fmt;

use carryover_classify::internals::Model;
use carryover_classify::{Act, Facet, Kind, Request, Statement, Worth};

use crate::corpus::{Labels, Line};

/// The thresholds of the figures.
const DROP: f32 = 0.8;
const PROFILE: f32 = 0.6;
const ACT: f32 = 0.6;
const GATE: f32 = 0.25;

const PROFILE_FACETS: [Facet; 5] = [Facet::Name, Facet::Allergy, Facet::Health, Facet::Diet, Facet::Replies];

/// What the model made of each line.
#[derive(Default)]
pub struct Outcomes {
    statements: Vec<Said>,
    requests: Vec<Asked>,
}

struct Said {
    english: bool,
    lookalike: bool,
    worth: Worth,
    facet: Facet,
    act: Act,
    read: Statement,
}

struct Asked {
    english: bool,
    kind: Kind,
    facet: Facet,
    read: Request,
}

/// How many lines of some sort passed a check.
pub struct Figure {
    pub name: String,
    pub hits: usize,
    pub lines: usize,
}

impl Figure {
    pub fn percent(&self) -> f32 {
        100.0 * self.hits as f32 / self.lines as f32
    }
}

impl Outcomes {
    pub fn new(model: &Model, lines: Vec<Line>) -> Self {
        let mut outcomes = Self::default();
        for line in lines {
            let (english, lookalike) = (line.language() == "en", line.file.ends_with("-lookalikes"));
            match line.labels {
                Labels::Statement(worth, facet, act) => {
                    let read = model.statement(&line.text);
                    outcomes.statements.push(Said { english, lookalike, worth, facet, act, read });
                }
                Labels::Question(..) => {}
                Labels::Request(kind, facet) => {
                    outcomes.requests.push(Asked { english, kind, facet, read: model.request(&line.text) });
                }
            }
        }
        outcomes
    }

    /// For English, or for all the other languages together.
    pub fn figures(&self, english: bool) -> Vec<Figure> {
        let mut statements = Tally::new(self.statements.iter().filter(|said| said.english == english));
        worth_and_facet(&mut statements);
        acts(&mut statements);
        let mut requests = Tally::new(self.requests.iter().filter(|asked| asked.english == english));
        kinds(&mut requests);
        statements.figures.into_iter().chain(requests.figures).collect()
    }
}

impl fmt::Display for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "| Figure | English | Other languages |\n| --- | --: | --: |")?;
        let cell = |figure: &Figure| match figure.lines {
            0 => "no lines".to_owned(),
            lines => format!("{:.1}% of {lines}", figure.percent()),
        };
        for (english, other) in self.figures(true).iter().zip(&self.figures(false)) {
            writeln!(f, "| {} | {} | {} |", english.name, cell(english), cell(other))?;
        }
        Ok(())
    }
}

fn worth_and_facet(tally: &mut Tally<Said>) {
    let lasting = |said: &Said| said.worth == Worth::Lasting;
    let task_talk = |said: &Said| said.worth == Worth::Task && said.act == Act::None;
    let dropped = |said: &Said| said.read.worth.of(Worth::Task) >= DROP;
    tally.count("Worth is right", |_| true, |said| said.read.worth.best().0 == said.worth);
    tally.count("Lasting lines kept", lasting, |said| !dropped(said));
    tally.count("Task talk dropped", task_talk, dropped);
    tally.count("Facet of a lasting line is right", lasting, |said| said.read.facet.best().0 == said.facet);

    let belongs = |said: &Said| lasting(said) && PROFILE_FACETS.contains(&said.facet);
    let enters = |said: &Said| {
        let (facet, chance) = said.read.facet.best();
        PROFILE_FACETS.contains(&facet) && chance >= PROFILE && said.read.worth.of(Worth::Lasting) >= PROFILE
    };
    tally.count("Profile lines found", belongs, enters);
    tally.count("Lines taken for the profile that belong there", enters, belongs);
}

fn acts(tally: &mut Tally<Said>) {
    let withholds = |said: &Said| matches!(said.act, Act::Forget | Act::Private);
    let lookalike = |said: &Said| said.lookalike && !withholds(said);
    let ordinary = |said: &Said| said.worth == Worth::Lasting && !said.lookalike;
    let forgets = |said: &Said| said.read.asks_to_forget();
    let honoured = |said: &Said| forgets(said) || said.read.asks_not_to_keep();
    tally.count("`forget` and `private` recognised as either", withholds, honoured);
    tally.count("`forget` recognised as itself", |said| said.act == Act::Forget, forgets);
    tally.count("Look-alikes taken for `forget`", lookalike, forgets);
    tally.count("Look-alikes taken for either", lookalike, honoured);
    tally.count("Lasting lines taken for either", ordinary, honoured);

    let taken = |said: &Said, act| said.read.act.of(act) >= ACT;
    let disowned = |said: &Said| taken(said, Act::Fiction) || taken(said, Act::Draft);
    tally.count("Lasting lines taken for `fiction` or `draft`", ordinary, disowned);
    for act in [Act::Correct, Act::Fiction, Act::Reality, Act::Draft, Act::Suppose] {
        tally.count(&format!("`{}` recognised", act.name()), |said| said.act == act, |said| taken(said, act));
    }
}

fn kinds(tally: &mut Tally<Asked>) {
    let personal = |asked: &Asked| matches!(asked.kind, Kind::Personal | Kind::AboutSelf);
    let passes =
        |asked: &Asked| asked.read.kind.of(Kind::Personal) + asked.read.kind.of(Kind::AboutSelf) >= GATE;
    tally.count("Kind of a request is right", |_| true, |asked| asked.read.kind.best().0 == asked.kind);
    tally.count("`personal` and `self` requests let through", personal, passes);
    tally.count("`chat` and `general` requests stopped", |asked| !personal(asked), |asked| !passes(asked));
    tally.count("Facet of a request is right", personal, |asked| asked.read.facet.best().0 == asked.facet);
}

struct Tally<'a, T> {
    lines: Vec<&'a T>,
    figures: Vec<Figure>,
}

impl<'a, T> Tally<'a, T> {
    fn new(lines: impl Iterator<Item = &'a T>) -> Self {
        Self { lines: lines.collect(), figures: Vec::new() }
    }

    fn count(&mut self, name: &str, among: impl Fn(&T) -> bool, hit: impl Fn(&T) -> bool) {
        let lines = self.lines.iter().filter(|line| among(line));
        let hits = lines.clone().filter(|line| hit(line)).count();
        self.figures.push(Figure { name: name.to_owned(), hits, lines: lines.count() });
    }
}
