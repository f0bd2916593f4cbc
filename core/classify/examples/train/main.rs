//! Rebuilds `src/weights.bin` from `data`. With `--validate`, it leaves a tenth of the lines out, and prints its
//! mistakes and figures on those.

#![expect(
    clippy::indexing_slicing,
    clippy::string_slice,
    reason = "the trainer is not shipped, and its arithmetic reads best with indices"
)]

#[path = "../common/corpus.rs"]
mod corpus;
mod export;
mod lessons;
mod network;
#[path = "../common/report.rs"]
mod report;
mod selection;
mod templates;

use std::error::Error;
use std::{env, fs};

use carryover_classify::internals::{self, Model, OUTPUTS, find, softmax};
use fastrand::Rng;

use corpus::{Labels, Line};
use lessons::{HEADS, Lessons};
use network::{Network, Row, Scores, add};
use report::Outcomes;

const SEED: u64 = 1;
const TEACHERS: usize = 4;
const TEACHER_EPOCHS: usize = 8;
const STUDENT_EPOCHS: usize = 40;
/// The share of an example's features that are hidden, so that no single one is relied on.
const TEACHER_DROPOUT: f32 = 0.27;
const STUDENT_DROPOUT: f32 = 0.1;
/// The teachers' scores are divided by this, so that their second thoughts count too.
const SOFTENING: f32 = 1.4;

fn main() -> Result<(), Box<dyn Error>> {
    let validates = match env::args().nth(1).as_deref() {
        None => false,
        Some("--validate") => true,
        Some(_) => return Err("the only option is --validate".into()),
    };
    let mut rng = Rng::with_seed(SEED);
    let (unseen, mut seen): (Vec<_>, Vec<_>) = corpus::read(&["data/statements", "data/requests"])?
        .into_iter()
        .partition(|_| validates && rng.u32(..10) == 0);
    let filled = templates::fill(&seen, &mut rng)?;
    let questions = corpus::read(&["data/questions"])?;
    // There are few questions, and they alone teach their head.
    seen.extend(filled.into_iter().chain([questions.clone(), questions].concat()));
    let weights = train(&seen);
    fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/weights.bin"), &weights)?;
    if validates {
        let model = Model::new(&weights).ok_or("the weights do not fit the model")?;
        unseen.iter().for_each(|line| print_if_wrong(&model, line));
        print!("{}", Outcomes::new(&model, unseen));
    }
    Ok(())
}

fn print_if_wrong(model: &Model, line: &Line) {
    if let Labels::Statement(worth, _, act) = line.labels {
        let read = model.statement(&line.text);
        if read.worth.of(worth) < 0.2 || read.act.of(act) < 0.4 {
            println!(
                "{worth:?} {act:?}, read as {:.2?} {:.2?}: {}",
                read.worth.best(),
                read.act.best(),
                line.text
            );
        }
    }
}

/// Teachers with exact weights for every recurring feature learn the labels. They then choose the student's features,
/// and it learns to answer as they do.
fn train(lines: &[Line]) -> Vec<u8> {
    let rng = &mut Rng::with_seed(SEED);
    let lessons = Lessons::new(lines);
    let recurring = selection::recurring(lines);

    let roomy = selection::vocabulary(recurring.clone(), recurring.len() / 2);
    let teachers = [(); TEACHERS].map(|()| {
        fit(Network::new(roomy.clone(), rng), lines, TEACHER_EPOCHS, rng, |line, rng| {
            let (text, target) = lessons.draw(line, rng);
            (some_features(&text, TEACHER_DROPOUT, rng), target)
        })
    });

    let [first, ..] = &teachers;
    let mut student = Network::new(selection::most_useful(&recurring, &teachers), rng);
    (student.hidden, student.output, student.rounded) = (first.hidden.clone(), first.output.clone(), true);
    for (feature, _) in recurring {
        if let (Some(row), Some(&weights)) = (find(&student.vocabulary, feature), first.row(feature)) {
            student.rows[row] = Row::new(weights);
        }
    }
    export::weights(fit(student, lines, STUDENT_EPOCHS, rng, |line, rng| {
        let (text, target) = lessons.draw(line, rng);
        // The teachers know the lines by heart. What else they know shows only on texts that are new to them.
        let text = if rng.bool() { lessons.splice(&text, line, rng) } else { text };
        let features = some_features(&text, STUDENT_DROPOUT, rng);
        let target = opinion(&teachers, &features, &target);
        (features, target)
    }))
}

/// `example` makes of a line the features to show, and the probabilities that they should get.
fn fit(
    mut network: Network,
    lines: &[Line],
    epochs: usize,
    rng: &mut Rng,
    example: impl Fn(&Line, &mut Rng) -> (Vec<u32>, Scores),
) -> Network {
    let mut order: Vec<&Line> = (0..epochs).flat_map(|_| lines).collect();
    order.chunks_mut(lines.len()).for_each(|epoch| rng.shuffle(epoch));
    for (step, line) in order.iter().enumerate() {
        let (features, target) = example(line, rng);
        if !features.is_empty() {
            network.learn(&features, &target, 1.0 - step as f32 / order.len() as f32);
        }
    }
    network
}

/// The teachers' probabilities, with the weight that `target` gives to each head.
fn opinion(teachers: &[Network], features: &[u32], target: &Scores) -> Scores {
    let mut opinion = [0.0; OUTPUTS];
    for teacher in teachers {
        add(&mut opinion, 1.0 / SOFTENING / teachers.len() as f32, &teacher.scores(features));
    }
    for head in HEADS {
        let weight: f32 = target[head.clone()].iter().sum();
        softmax(&mut opinion[head.clone()]);
        opinion[head].iter_mut().for_each(|chance| *chance *= weight);
    }
    opinion
}

fn some_features(text: &str, dropout: f32, rng: &mut Rng) -> Vec<u32> {
    features(text).into_iter().filter(|_| rng.f32() >= dropout).collect()
}

fn features(text: &str) -> Vec<u32> {
    let mut features = Vec::new();
    internals::features(text, |feature| features.push(feature));
    features
}
