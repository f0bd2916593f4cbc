//! Writes a network as the bytes that `Model` reads.

use carryover_classify::internals::WIDTH;

use crate::network::{Layer, Network, Row, STEP};

/// Undoes most of the teachers' softening. The rest stays, since they are too sure of lines that they have not seen.
const SHARPENING: f32 = 1.2;

pub fn weights(mut network: Network) -> Vec<u8> {
    for weight in network.hidden.weights[..WIDTH].as_flattened_mut() {
        *weight *= STEP;
    }
    for weight in network.output.weights.as_flattened_mut().iter_mut().chain(&mut network.output.biases) {
        *weight *= SHARPENING;
    }
    let rows = network.rows.iter().flat_map(row).collect();
    [network.vocabulary.concat(), rows, layer(&network.hidden), layer(&network.output)].concat()
}

fn row(row: &Row) -> [u8; 8] {
    row.levels().iter().rfold(0, |bits, level| bits << 2 | (level + 1.0) as u64).to_le_bytes()
}

fn layer<const IN: usize, const OUT: usize>(layer: &Layer<IN, OUT>) -> Vec<u8> {
    let weights = || layer.biases.iter().chain(layer.weights.as_flattened());
    let scale = weights().fold(0.0, |most, weight| weight.abs().max(most)) / f32::from(i8::MAX);
    let bytes = weights().map(|weight| ((weight / scale).round() as i8).cast_unsigned());
    scale.to_le_bytes().into_iter().chain(bytes).collect()
}
