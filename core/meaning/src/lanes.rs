//! The two inner loops. Native builds vectorise the plain ones, but the wasm build favours size and does not.

use crate::DIMENSIONS;

/// Signed bytes. A word's vector is the sum of three parts, which `add` weighs and adds to a text's.
pub type Part = [u8; DIMENSIONS];

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
pub use plain::{add, dot};
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub use simd::{add, dot};

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod plain {
    use super::{DIMENSIONS, Part};

    #[inline]
    pub fn dot(a: &[i8; DIMENSIONS], b: &[i8; DIMENSIONS]) -> i32 {
        // With SSE2, widening first is a third faster.
        let (a, b) = (a.map(i16::from), b.map(i16::from));
        a.iter().zip(&b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
    }

    pub fn add(sums: &mut [i32; DIMENSIONS], [a, b, c]: [&Part; 3], weight: u8) {
        for (((sum, a), b), c) in sums.iter_mut().zip(a).zip(b).zip(c) {
            let value = a.wrapping_add(*b).wrapping_add(*c).cast_signed();
            *sum += i32::from(i16::from(value) * i16::from(weight));
        }
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[expect(unsafe_code, reason = "the safe constructors compile to a load for every lane")]
mod simd {
    use super::{DIMENSIONS, Part};
    use core::arch::wasm32::*;

    #[inline]
    pub fn dot(a: &[i8; DIMENSIONS], b: &[i8; DIMENSIONS]) -> i32 {
        /// The products of the 32 pairs from `AT`, summed into four lanes.
        #[inline(always)]
        fn products<const AT: usize>(a: &[i8; DIMENSIONS], b: &[i8; DIMENSIONS]) -> v128 {
            const { assert!(AT + 32 <= DIMENSIONS) };
            // SAFETY: both arrays have 32 values from `AT`, and these loads need no alignment.
            let eight = |at| unsafe {
                i32x4_dot_i16x8(
                    i16x8_load_extend_i8x8(a.as_ptr().add(AT + at)),
                    i16x8_load_extend_i8x8(b.as_ptr().add(AT + at)),
                )
            };
            i32x4_add(i32x4_add(eight(0), eight(8)), i32x4_add(eight(16), eight(24)))
        }

        let sums = i32x4_add(
            i32x4_add(products::<0>(a, b), products::<32>(a, b)),
            i32x4_add(products::<64>(a, b), products::<96>(a, b)),
        );
        i32x4_extract_lane::<0>(sums)
            + i32x4_extract_lane::<1>(sums)
            + i32x4_extract_lane::<2>(sums)
            + i32x4_extract_lane::<3>(sums)
    }

    pub fn add(sums: &mut [i32; DIMENSIONS], parts: [&Part; 3], weight: u8) {
        let weight = i16x8_splat(weight.into());
        for at in (0..DIMENSIONS).step_by(16) {
            // SAFETY: every array has 16 values from `at`, and these loads and stores need no alignment.
            unsafe {
                let load = |part: &Part| v128_load(part.as_ptr().add(at).cast());
                let values = i8x16_add(i8x16_add(load(parts[0]), load(parts[1])), load(parts[2]));
                let low = i16x8_mul(i16x8_extend_low_i8x16(values), weight);
                let high = i16x8_mul(i16x8_extend_high_i8x16(values), weight);
                let sums = sums.as_mut_ptr().add(at).cast::<v128>();
                let add = |at, four| v128_store(sums.add(at), i32x4_add(v128_load(sums.add(at)), four));
                add(0, i32x4_extend_low_i16x8(low));
                add(1, i32x4_extend_high_i16x8(low));
                add(2, i32x4_extend_low_i16x8(high));
                add(3, i32x4_extend_high_i16x8(high));
            }
        }
    }
}
