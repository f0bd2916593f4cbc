//! The network: the sum of a text's feature rows, one hidden layer, and a score for every label.

use std::ops::Range;

use crate::features::features;
use crate::vocabulary::{Bucket, WAYS, find};
use crate::{Distribution, Label, Question, Request, Statement};

/// The buckets of the vocabulary, which decide the size of the weights.
pub const BUCKETS: usize = 5632;
/// The weights in a feature's row. Each is -1, 0 or 1, and is stored plus one in two bits.
pub const WIDTH: usize = 32;
const ROW_BYTES: usize = WIDTH / 4;
/// The sum of the rows, and then the share of the features that have one.
pub const INPUTS: usize = WIDTH + 1;
/// The units of the hidden layer.
pub const HIDDEN: usize = 96;
/// The scores of all heads.
pub const OUTPUTS: usize = 45;

/// The scores of a statement's worth.
pub const WORTH: Range<usize> = 0..3;
/// The scores of a statement's facet.
pub const FACET: Range<usize> = 3..15;
/// The scores of a statement's act.
pub const ACT: Range<usize> = 15..27;
/// The scores of a request's kind.
pub const KIND: Range<usize> = 27..31;
/// The scores of the facet of a request or a question.
pub const NEED: Range<usize> = 31..43;
/// The scores of what a question is about.
pub const ABOUT: Range<usize> = 43..45;

/// The model with the committed weights.
pub static MODEL: Model = Model::new(include_bytes!("weights.bin")).expect("the weights fit the model");

/// A view of a weights file, which holds these fields in order.
pub struct Model<'a> {
    vocabulary: &'a [Bucket],
    rows: &'a [[u8; ROW_BYTES]],
    hidden: Layer<'a, HIDDEN>,
    output: Layer<'a, OUTPUTS>,
}

impl<'a> Model<'a> {
    /// Gives `None` if `bytes` has the wrong length.
    pub const fn new(bytes: &'a [u8]) -> Option<Self> {
        const ROWS: usize = BUCKETS * WAYS;
        if bytes.len()
            != ROWS * (1 + ROW_BYTES) + Layer::<HIDDEN>::size(INPUTS) + Layer::<OUTPUTS>::size(HIDDEN)
        {
            return None;
        }
        let (tags, bytes) = bytes.split_at(ROWS);
        let (rows, bytes) = bytes.split_at(ROWS * ROW_BYTES);
        let (hidden, output) = bytes.split_at(Layer::<HIDDEN>::size(INPUTS));
        let (Some(hidden), Some(output)) = (Layer::new(hidden), Layer::new(output)) else { return None };
        Some(Self { vocabulary: tags.as_chunks().0, rows: rows.as_chunks().0, hidden, output })
    }

    /// See [`crate::statement`].
    pub fn statement(&self, text: &str) -> Statement {
        let scores = self.scores(text);
        Statement { worth: head(&scores, WORTH), facet: head(&scores, FACET), act: head(&scores, ACT) }
    }

    /// See [`crate::request`].
    pub fn request(&self, text: &str) -> Request {
        let scores = self.scores(text);
        Request { kind: head(&scores, KIND), facet: head(&scores, NEED) }
    }

    /// See [`crate::question`].
    pub fn question(&self, text: &str) -> Question {
        let scores = self.scores(text);
        Question { about: head(&scores, ABOUT), facet: head(&scores, NEED) }
    }

    fn scores(&self, text: &str) -> [f32; OUTPUTS] {
        self.output.apply(&self.hidden.apply(&self.inputs(text)).map(|unit| unit.max(0.0)))
    }

    fn inputs(&self, text: &str) -> [f32; INPUTS] {
        let (mut sums, mut known, mut total) = ([0_i32; WIDTH], 0, 0);
        features(text, |feature| {
            total += 1;
            if let Some(&row) = find(self.vocabulary, feature).and_then(|row| self.rows.get(row)) {
                known += 1;
                for (column, sum) in sums.iter_mut().enumerate() {
                    *sum += (u64::from_le_bytes(row) >> (2 * column) & 3) as i32 - 1;
                }
            }
        });
        inputs(sums.map(|sum| sum as f32), known, total)
    }
}

/// Unknown features count in `total`, so that they weaken the evidence of the `known` ones.
pub fn inputs(sums: [f32; WIDTH], known: usize, total: usize) -> [f32; INPUTS] {
    let mut inputs = [known as f32 / total as f32; INPUTS];
    for (input, sum) in inputs.iter_mut().zip(sums) {
        *input = sum / (total as f32).sqrt();
    }
    inputs
}

fn head<L: Label, const N: usize>(scores: &[f32], range: Range<usize>) -> Distribution<L, N> {
    let scores = scores.get(range).and_then(|scores| scores.first_chunk());
    Distribution::from_scores(scores.copied().unwrap_or([0.0; N]))
}

/// A dense layer with `N` outputs: a scale, and then signed bytes for the biases and for each input.
struct Layer<'a, const N: usize> {
    scale: f32,
    weights: &'a [[u8; N]],
}

impl<'a, const N: usize> Layer<'a, N> {
    const fn size(inputs: usize) -> usize {
        size_of::<f32>() + (1 + inputs) * N
    }

    const fn new(bytes: &'a [u8]) -> Option<Self> {
        let Some((&scale, weights)) = bytes.split_first_chunk() else { return None };
        Some(Self { scale: f32::from_le_bytes(scale), weights: weights.as_chunks().0 })
    }

    fn apply(&self, inputs: &[f32]) -> [f32; N] {
        let mut outputs = [0.0; N];
        for (&input, weights) in
            [1.0].iter().chain(inputs).zip(self.weights).filter(|(input, _)| **input != 0.0)
        {
            for (output, &weight) in outputs.iter_mut().zip(weights) {
                *output += input * f32::from(weight.cast_signed());
            }
        }
        outputs.map(|output| output * self.scale)
    }
}
