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
const STUDENT_EPOCHS: usize = 26;
/// The share of an example's features that are hidden, so that no single one is relied on.
const DROPOUT: f32 = 0.27;
/// How much of the student's target is the teachers' opinion, and not the label.
const DISTILLATION: f32 = 0.7;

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

/// Teachers with exact weights for every recurring feature choose the student's features, and then help to train it.
fn train(lines: &[Line]) -> Vec<u8> {
    let rng = &mut Rng::with_seed(SEED);
    let lessons = Lessons::new(lines);
    let recurring = selection::recurring(lines);

    let roomy = selection::vocabulary(recurring.clone(), recurring.len() / 2);
    let teachers =
        [(); TEACHERS].map(|()| fit(Network::new(roomy.clone(), rng), &lessons, TEACHER_EPOCHS, &[], rng));

    let [first, ..] = &teachers;
    let mut student = Network::new(selection::most_useful(&recurring, &teachers), rng);
    (student.hidden, student.output, student.rounded) = (first.hidden.clone(), first.output.clone(), true);
    for (feature, _) in recurring {
        if let (Some(row), Some(&weights)) = (find(&student.vocabulary, feature), first.row(feature)) {
            student.rows[row] = Row::new(weights);
        }
    }
    export::weights(fit(student, &lessons, STUDENT_EPOCHS, &teachers, rng))
}

fn fit(
    mut network: Network,
    lessons: &Lessons,
    epochs: usize,
    teachers: &[Network],
    rng: &mut Rng,
) -> Network {
    let mut order: Vec<&Line> = (0..epochs).flat_map(|_| lessons.lines).collect();
    order.chunks_mut(lessons.lines.len()).for_each(|epoch| rng.shuffle(epoch));
    for (step, line) in order.iter().enumerate() {
        let (text, mut target) = lessons.draw(line, rng);
        let mut features = features(&text);
        if !teachers.is_empty() {
            consult(teachers, &features, &mut target);
        }
        features.retain(|_| rng.f32() >= DROPOUT);
        if !features.is_empty() {
            network.learn(&features, &target, 1.0 - step as f32 / order.len() as f32);
        }
    }
    network
}

/// Moves `target` towards the teachers' opinion.
fn consult(teachers: &[Network], features: &[u32], target: &mut Scores) {
    let mut opinion = [0.0; OUTPUTS];
    for teacher in teachers {
        add(&mut opinion, 1.0 / teachers.len() as f32, &teacher.scores(features));
    }
    for head in HEADS {
        let weight: f32 = target[head.clone()].iter().sum();
        softmax(&mut opinion[head.clone()]);
        head.for_each(|label| target[label] += DISTILLATION * (weight * opinion[label] - target[label]));
    }
}

fn features(text: &str) -> Vec<u32> {
    let mut features = Vec::new();
    internals::features(text, |feature| features.push(feature));
    features
}
