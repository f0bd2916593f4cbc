//! Embeddings as signed bytes. Products are summed as integers, so every host gets the same cosine.

/// Past this, a sum of products could overflow.
const MAX_DIMENSIONS: usize = 1 << 16;

/// An embedding's direction, at one byte a dimension.
#[derive(Clone, PartialEq, Debug)]
pub struct Vector {
    pub(super) values: Box<[i8]>,
    pub(super) inverse_norm: f32,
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
        Self::new(bytes.iter().map(|byte| byte.cast_signed()).collect())
    }

    /// How many values the embedding had.
    pub fn dimensions(&self) -> usize {
        self.values.len()
    }

    /// From -1 to 1; 0 when the dimensions differ.
    pub fn cosine(&self, other: &Vector) -> f32 {
        if self.dimensions() == other.dimensions() {
            Probe::new(self).cosine(&other.values, other.inverse_norm)
        } else {
            0.0
        }
    }

    fn new(values: Vec<i8>) -> Option<Vector> {
        let squares = values.iter().map(|&value| i32::from(value).pow(2));
        let square: i32 = if values.len() <= MAX_DIMENSIONS { squares.sum() } else { 0 };
        (square > 0).then(|| Vector { values: values.into(), inverse_norm: 1.0 / (square as f32).sqrt() })
    }
}

/// A vector widened once, to be compared with many.
pub(super) struct Probe {
    values: Vec<i16>,
    inverse_norm: f32,
}

impl Probe {
    pub fn new(vector: &Vector) -> Probe {
        Probe {
            values: vector.values.iter().map(|&value| value.into()).collect(),
            inverse_norm: vector.inverse_norm,
        }
    }

    /// With the parts of a vector of the same size.
    #[inline(always)]
    pub fn cosine(&self, values: &[i8], inverse_norm: f32) -> f32 {
        dot(&self.values, values) as f32 * (self.inverse_norm * inverse_norm)
    }
}

fn dot_scalar(a: &[i16], b: &[i8]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
use dot_scalar as dot;

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn dot(a: &[i16], b: &[i8]) -> i32 {
    use core::arch::wasm32::*;

    /// The products of the eight pairs from `AT`, summed into four lanes.
    #[inline(always)]
    #[expect(unsafe_code, reason = "the safe constructors compile to a load for every lane")]
    fn products<const AT: usize>(a: &[i16; 64], b: &[i8; 64]) -> v128 {
        const { assert!(AT + 8 <= 64) };
        // SAFETY: both arrays have eight values from `AT`, and these loads need no alignment.
        unsafe {
            i32x4_dot_i16x8(v128_load(a.as_ptr().add(AT).cast()), i16x8_load_extend_i8x8(b.as_ptr().add(AT)))
        }
    }

    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks(), b.as_chunks());
    let mut sums = i32x4_splat(0);
    // Unrolled by hand, since the build favours size.
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        sums = i32x4_add(sums, i32x4_add(products::<0>(a, b), products::<8>(a, b)));
        sums = i32x4_add(sums, i32x4_add(products::<16>(a, b), products::<24>(a, b)));
        sums = i32x4_add(sums, i32x4_add(products::<32>(a, b), products::<40>(a, b)));
        sums = i32x4_add(sums, i32x4_add(products::<48>(a, b), products::<56>(a, b)));
    }
    i32x4_extract_lane::<0>(sums)
        + i32x4_extract_lane::<1>(sums)
        + i32x4_extract_lane::<2>(sums)
        + i32x4_extract_lane::<3>(sums)
        + if a_rest.is_empty() { 0 } else { dot_scalar(a_rest, b_rest) }
}
