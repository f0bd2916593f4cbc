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

fn dot_scalar(a: &[i8], b: &[i8]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
use dot_scalar as dot;

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
fn dot(a: &[i8], b: &[i8]) -> i32 {
    use core::arch::wasm32::*;

    #[inline(always)]
    fn products(a: &[i8; 16], b: &[i8; 16]) -> v128 {
        // The compiler makes this one load, which needs no `unsafe`.
        #[inline(always)]
        fn load(&[a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]: &[i8; 16]) -> v128 {
            i8x16(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
        }
        let (a, b) = (load(a), load(b));
        // No value is -128, so two products fit in 16 bits.
        i32x4_extadd_pairwise_i16x8(i16x8_add(i16x8_extmul_low_i8x16(a, b), i16x8_extmul_high_i8x16(a, b)))
    }

    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<64>(), b.as_chunks::<64>());
    let mut sums = i32x4_splat(0);
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        if let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (a.as_chunks().0, b.as_chunks().0) {
            let (low, high) = (
                i32x4_add(products(a0, b0), products(a1, b1)),
                i32x4_add(products(a2, b2), products(a3, b3)),
            );
            sums = i32x4_add(sums, i32x4_add(low, high));
        }
    }
    i32x4_extract_lane::<0>(sums)
        + i32x4_extract_lane::<1>(sums)
        + i32x4_extract_lane::<2>(sums)
        + i32x4_extract_lane::<3>(sums)
        + dot_scalar(a_rest, b_rest)
}
