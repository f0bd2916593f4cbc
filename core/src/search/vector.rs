//! Embeddings as signed bytes. Products are summed as integers, so every host gets the same cosine.

/// Past this, a sum of products could overflow.
const MAX_DIMENSIONS: usize = 1 << 16;

/// An embedding's direction, at one byte a dimension.
#[derive(Clone, PartialEq, Debug)]
pub struct Vector {
    values: Box<[i8]>,
    inverse_norm: f32,
}

impl Vector {
    /// `None` when `values` is empty, all zero, not finite or longer than 65,536.
    pub fn quantize(values: &[f32]) -> Option<Vector> {
        if !values.iter().all(|value| value.is_finite()) {
            return None;
        }
        let largest = values.iter().fold(0.0, |largest, value| value.abs().max(largest));
        Self::new(
            values.iter().map(|value| (value / largest * 127.0 + 0.5f32.copysign(*value)) as i8).collect(),
        )
    }

    /// One byte for each dimension.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.values.iter().map(|value| value.cast_unsigned()).collect()
    }

    /// Reads what [`Vector::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Vector> {
        Self::new(bytes.iter().map(|byte| byte.cast_signed().max(-127)).collect())
    }

    /// How many values the embedding had.
    pub fn dimensions(&self) -> usize {
        self.values.len()
    }

    /// From -1 to 1; 0 when the dimensions differ.
    pub fn cosine(&self, other: &Vector) -> f32 {
        if self.dimensions() != other.dimensions() {
            return 0.0;
        }
        dot(&self.values, &other.values) as f32 * (self.inverse_norm * other.inverse_norm)
    }

    fn new(values: Box<[i8]>) -> Option<Vector> {
        let square = if values.len() <= MAX_DIMENSIONS { dot(&values, &values) } else { 0 };
        (square > 0).then(|| Vector { values, inverse_norm: 1.0 / (square as f32).sqrt() })
    }
}

fn dot(a: &[i8], b: &[i8]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}
