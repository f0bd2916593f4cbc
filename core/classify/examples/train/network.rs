//! The model in floating point, with its gradients.

use std::array;

use carryover_classify::internals::{Bucket, HIDDEN, INPUTS, OUTPUTS, WAYS, WIDTH, find, inputs, softmax};
use fastrand::Rng;

use crate::lessons::HEADS;

const ROW_RATE: f32 = 0.25;
const LAYER_RATE: f32 = 0.004;
/// What a stored weight of 1 is worth in a row.
pub const STEP: f32 = 1.1;
/// A smaller weight is stored as 0. Most are, so that the rows compress well.
const LEAST: f32 = 0.95;

pub type Scores = [f32; OUTPUTS];

pub struct Network {
    pub vocabulary: Vec<Bucket>,
    pub rows: Vec<Row>,
    pub hidden: Layer<INPUTS, HIDDEN>,
    pub output: Layer<HIDDEN, OUTPUTS>,
    /// Whether rows are rounded as the weights file will round them. Gradients ignore the rounding.
    pub rounded: bool,
}

impl Network {
    pub fn new(vocabulary: Vec<Bucket>, rng: &mut Rng) -> Self {
        let rows = vec![Row::new([0.0; WIDTH]); vocabulary.len() * WAYS];
        Self { vocabulary, rows, hidden: Layer::new(0.4, rng), output: Layer::new(0.2, rng), rounded: false }
    }

    pub fn row(&self, feature: u32) -> Option<&[f32; WIDTH]> {
        find(&self.vocabulary, feature).map(|row| &self.rows[row].weights)
    }

    pub fn scores(&self, features: &[u32]) -> Scores {
        let inputs = self.inputs(&self.known(features), features.len());
        self.output.apply(&self.units(&inputs))
    }

    /// One step down the cross-entropy. A head's weight in the loss is the sum of its part of `target`.
    pub fn learn(&mut self, features: &[u32], target: &Scores, rate: f32) {
        let known = self.known(features);
        let inputs = self.inputs(&known, features.len());
        let units = self.units(&inputs);

        let mut errors = self.output.apply(&units);
        for head in HEADS {
            let weight: f32 = target[head.clone()].iter().sum();
            softmax(&mut errors[head.clone()]);
            head.for_each(|label| errors[label] = errors[label] * weight - target[label]);
        }
        let errors = self.output.learn(&units, &errors, rate * LAYER_RATE);
        // A unit that is off passes no error on.
        let errors = array::from_fn(|unit| if units[unit] > 0.0 { errors[unit] } else { 0.0 });
        let errors = self.hidden.learn(&inputs, &errors, rate * LAYER_RATE);
        let errors = array::from_fn(|column| errors[column] / (features.len() as f32).sqrt());
        for row in known {
            self.rows[row].learn(&errors, rate * ROW_RATE);
        }
    }

    fn known(&self, features: &[u32]) -> Vec<usize> {
        features.iter().filter_map(|&feature| find(&self.vocabulary, feature)).collect()
    }

    fn inputs(&self, known: &[usize], total: usize) -> [f32; INPUTS] {
        let mut sums = [0.0; WIDTH];
        for row in known.iter().map(|&row| &self.rows[row]) {
            if self.rounded {
                add(&mut sums, STEP, &row.levels());
            } else {
                add(&mut sums, 1.0, &row.weights);
            }
        }
        inputs(sums, known.len(), total)
    }

    fn units(&self, inputs: &[f32; INPUTS]) -> [f32; HIDDEN] {
        self.hidden.apply(inputs).map(|unit| unit.max(0.0))
    }
}

#[derive(Clone, Copy)]
pub struct Row {
    pub weights: [f32; WIDTH],
    /// AdaGrad's sum of squared gradients, which lets rare features learn as much as common ones.
    squares: f32,
}

impl Row {
    pub fn new(weights: [f32; WIDTH]) -> Self {
        Self { weights, squares: 0.1 }
    }

    /// Each weight as -1, 0 or 1 steps.
    pub fn levels(&self) -> [f32; WIDTH] {
        self.weights.map(|weight| f32::from(weight > LEAST) - f32::from(weight < -LEAST))
    }

    fn learn(&mut self, errors: &[f32; WIDTH], rate: f32) {
        self.squares += dot(errors, errors) / WIDTH as f32;
        add(&mut self.weights, -rate / self.squares.sqrt(), errors);
    }
}

#[derive(Clone)]
pub struct Layer<const IN: usize, const OUT: usize> {
    pub biases: [f32; OUT],
    pub weights: [[f32; OUT]; IN],
}

impl<const IN: usize, const OUT: usize> Layer<IN, OUT> {
    fn new(spread: f32, rng: &mut Rng) -> Self {
        let mut random = || array::from_fn(|_| (rng.f32() * 2.0 - 1.0) * spread);
        Self { biases: random(), weights: array::from_fn(|_| random()) }
    }

    fn apply(&self, inputs: &[f32; IN]) -> [f32; OUT] {
        let mut outputs = self.biases;
        for (&input, weights) in inputs.iter().zip(&self.weights).filter(|(input, _)| **input != 0.0) {
            add(&mut outputs, input, weights);
        }
        outputs
    }

    /// Gives the errors of the inputs.
    fn learn(&mut self, inputs: &[f32; IN], errors: &[f32; OUT], rate: f32) -> [f32; IN] {
        add(&mut self.biases, -rate, errors);
        array::from_fn(|unit| {
            let error = dot(errors, &self.weights[unit]);
            add(&mut self.weights[unit], -rate * inputs[unit], errors);
            error
        })
    }
}

pub fn add<const N: usize>(sums: &mut [f32; N], factor: f32, values: &[f32; N]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
