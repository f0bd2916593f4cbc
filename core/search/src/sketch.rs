//! A memory's meaning by the word table, at three bits a dimension. That moves a cosine by about 0.02.

use carryover_meaning::{DIMENSIONS, Vector};

/// Two dimensions to a digit, so a segment holds it as it is.
pub(super) type Sketch = [u8; DIMENSIONS / 2];

/// The width of one of the eight levels, in the units of a [`Vector`]. It suits a normal spread of values.
const STEP: i16 = 7;
/// What the product of a vector and its own sketch comes to, typically.
const SELF_PRODUCT: f32 = 127.0 * 127.0 / STEP as f32 * 0.965;
/// The digit for two levels of zero. Its low three bits are clear, so each level can be read with one operation.
const ZERO: u8 = b'0';

pub(super) fn sketch(vector: &Vector) -> Sketch {
    let level = |value: i8| (i16::from(value).div_euclid(STEP) + 4).clamp(0, 7) as u8;
    let mut sketch = [0; _];
    for (digit, &[low, high]) in sketch.iter_mut().zip(vector.as_bytes().as_chunks().0) {
        *digit = ZERO + level(low) + 8 * level(high);
    }
    sketch
}

/// A meaning laid out once, to be compared with many sketches. Sums are integers, so every host gets the same bits.
pub(super) struct Probe {
    /// For every 16 digits, the factors of the even digits' low and high levels, and then of the odd digits'.
    factors: [[[i16; 8]; 4]; DIMENSIONS / 32],
    /// What the product would be with a vector of zeros.
    origin: f32,
}

impl Probe {
    pub fn new(values: &[i8; DIMENSIONS]) -> Probe {
        let mut factors = [[[0; _]; _]; _];
        for (block, values) in factors.iter_mut().zip(values.as_chunks::<32>().0) {
            for (field, lanes) in block.iter_mut().enumerate() {
                for (lane, &value) in lanes.iter_mut().zip(values.iter().skip(field).step_by(4)) {
                    *lane = value.into();
                }
            }
        }
        // Zero lies between the fourth level and the fifth.
        let [below, above] = [3, 4].map(|level| product(&factors, &[ZERO + 9 * level; _]));
        let middle = f32::from(STEP - 1) / 2.0 / f32::from(STEP);
        Probe { factors, origin: above as f32 - middle * (above - below) as f32 }
    }

    /// For comparing one memory with others.
    pub fn of_sketch(sketch: &Sketch) -> Probe {
        let value = |level: u8| ((i16::from(level & 7) - 4) * STEP + STEP / 2) as i8;
        let mut values = [0; DIMENSIONS];
        for (pair, &digit) in values.as_chunks_mut().0.iter_mut().zip(sketch) {
            *pair = [value(digit), value(digit.wrapping_sub(ZERO) >> 3)];
        }
        Probe::new(&values)
    }

    #[inline(always)]
    pub fn cosine(&self, sketch: &Sketch) -> f32 {
        (product(&self.factors, sketch) as f32 - self.origin) * (1.0 / SELF_PRODUCT)
    }
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
fn product(factors: &[[[i16; 8]; 4]; DIMENSIONS / 32], sketch: &Sketch) -> i32 {
    let mut sum = 0;
    for ([a, b, c, d], digits) in factors.iter().zip(sketch.as_chunks::<16>().0) {
        for ((((a, b), c), d), &[even, odd]) in a.iter().zip(b).zip(c).zip(d).zip(digits.as_chunks().0) {
            let times = |factor: &i16, level: u8| i32::from(*factor) * i32::from(level);
            sum += times(a, even & 7) + times(b, even >> 3) + times(c, odd & 7) + times(d, odd >> 3);
        }
    }
    sum
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn product(factors: &[[[i16; 8]; 4]; DIMENSIONS / 32], sketch: &Sketch) -> i32 {
    use core::arch::wasm32::*;

    #[inline(always)]
    #[expect(unsafe_code, reason = "the safe constructors compile to a load for every lane")]
    fn load<T>(sixteen_bytes: &T) -> v128 {
        const { assert!(size_of::<T>() == 16) };
        // SAFETY: the value is as long as the load, which needs no alignment.
        unsafe { v128_load(std::ptr::from_ref(sixteen_bytes).cast()) }
    }

    let mut sums = i32x4_splat(0);
    for ([a, b, c, d], digits) in factors.iter().zip(sketch.as_chunks::<16>().0) {
        let (even, odd) = (v128_and(load(digits), u16x8_splat(255)), u16x8_shr(load(digits), 8));
        let both = |digits, low, high| {
            let lows = i32x4_dot_i16x8(v128_and(digits, u16x8_splat(7)), load(low));
            i32x4_add(lows, i32x4_dot_i16x8(u16x8_shr(digits, 3), load(high)))
        };
        sums = i32x4_add(sums, i32x4_add(both(even, a, b), both(odd, c, d)));
    }
    i32x4_extract_lane::<0>(sums)
        + i32x4_extract_lane::<1>(sums)
        + i32x4_extract_lane::<2>(sums)
        + i32x4_extract_lane::<3>(sums)
}

#[test]
fn a_sketch_keeps_the_cosine() {
    let table = carryover_meaning::Table::new(carryover_meaning::ENGLISH).unwrap();
    let texts = [
        "Do I have a dog?",
        "Our beagle is six.",
        "I'm a paralegal.",
        "We rent a flat",
        "tea",
        "I left my job",
    ];
    let vectors = texts.map(|text| table.vector(text).unwrap());
    for (a, b) in vectors.iter().flat_map(|a| vectors.iter().map(move |b| (a, b))) {
        assert!((Probe::new(a.as_bytes()).cosine(&sketch(b)) - a.cosine(b)).abs() < 0.06);
        assert!((Probe::of_sketch(&sketch(a)).cosine(&sketch(b)) - a.cosine(b)).abs() < 0.1);
    }
}
