//! Writes a network as the bytes that `Model` reads.

use carryover_classify::internals::WIDTH;

use crate::lessons::HEADS;
use crate::network::{Layer, Network, Row, STEP};

/// Each head's scores are divided by its temperature, since the network is too sure of lines that it has not seen.
const TEMPERATURES: [f32; 6] = [1.4, 1.3, 1.2, 1.0, 1.0, 1.3];

pub fn weights(mut network: Network) -> Vec<u8> {
    for weight in network.hidden.weights[..WIDTH].as_flattened_mut() {
        *weight *= STEP;
    }
    for scores in network.output.weights.iter_mut().chain([&mut network.output.biases]) {
        for (head, temperature) in HEADS.into_iter().zip(TEMPERATURES) {
            scores[head].iter_mut().for_each(|score| *score /= temperature);
        }
    }
    let rows = network.rows.iter().flat_map(row).collect();
    [network.vocabulary.concat(), rows, layer(&network.hidden), layer(&network.output)].concat()
}

fn row(row: &Row) -> [u8; 4] {
    row.levels().iter().rfold(0, |bits, level| bits << 2 | (level + 1.0) as u32).to_le_bytes()
}

fn layer<const IN: usize, const OUT: usize>(layer: &Layer<IN, OUT>) -> Vec<u8> {
    let weights = || layer.biases.iter().chain(layer.weights.as_flattened());
    let scale = weights().fold(0.0, |most, weight| weight.abs().max(most)) / f32::from(i8::MAX);
    let bytes = weights().map(|weight| ((weight / scale).round() as i8).cast_unsigned());
    scale.to_le_bytes().into_iter().chain(bytes).collect()
}
