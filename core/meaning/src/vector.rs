use crate::lanes::dot;

/// How many values, and so how many bytes, a [`Vector`] has.
pub const DIMENSIONS: usize = 128;
/// The length that stands for 1. No value of a vector this long can overflow a byte.
const UNIT: i32 = 127;

/// The direction of a text's meaning. Only vectors from the same table can be compared.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Vector([i8; DIMENSIONS]);

impl Vector {
    /// From -1 to 1. Rounding moves it by about 0.005, so a vector's cosine with itself can be just under 1.
    #[inline]
    pub fn cosine(&self, other: &Vector) -> f32 {
        const SQUARE: i32 = UNIT * UNIT;
        dot(&self.0, &other.0).clamp(-SQUARE, SQUARE) as f32 / SQUARE as f32
    }

    /// One signed byte for each dimension.
    pub fn as_bytes(&self) -> &[i8; DIMENSIONS] {
        &self.0
    }

    /// Takes back what [`Vector::as_bytes`] gave. The length is not checked.
    pub fn from_bytes(bytes: [i8; DIMENSIONS]) -> Vector {
        Vector(bytes)
    }

    /// `None` when the sum is zero.
    pub(crate) fn along(sum: &[i32; DIMENSIONS]) -> Option<Vector> {
        let square: i64 = sum.iter().map(|&value| i64::from(value) * i64::from(value)).sum();
        let scale = (i64::from(UNIT) << 32).checked_div(square.checked_isqrt()?)?;
        let mut values = [0; DIMENSIONS];
        for (value, &sum) in values.iter_mut().zip(sum) {
            *value = ((i64::from(sum) * scale + (1 << 31)) >> 32) as i8;
        }
        Some(Vector(values))
    }
}
