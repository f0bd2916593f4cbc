//! Probabilities, computed with the same bits on every host.

use std::marker::PhantomData;

use crate::Label;

/// The probability of each of the `N` values of `L`. They sum to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distribution<L, const N: usize> {
    probabilities: [f32; N],
    label: PhantomData<L>,
}

impl<L: Label, const N: usize> Distribution<L, N> {
    const FIRST: L = *L::ALL.first().expect("a label has values");

    pub(crate) fn from_scores(mut scores: [f32; N]) -> Self {
        const { assert!(L::ALL.len() == N) };
        softmax(&mut scores);
        Self { probabilities: scores, label: PhantomData }
    }

    /// The probability of `label`.
    pub fn of(&self, label: L) -> f32 {
        self.probabilities.get(label.index()).copied().unwrap_or(0.0)
    }

    /// The likeliest label, with its probability.
    pub fn best(&self) -> (L, f32) {
        let labelled = L::ALL.iter().copied().zip(self.probabilities);
        labelled.fold((Self::FIRST, 0.0), |best, next| if next.1 > best.1 { next } else { best })
    }
}

/// Turns scores into probabilities.
pub fn softmax(scores: &mut [f32]) {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for score in scores.iter_mut() {
        *score = exp(*score - top);
        total += *score;
    }
    for score in scores {
        *score /= total;
    }
}

/// For `x <= 0`, as `exp(x / 32)` to the 32nd power. The standard library's last bits differ between hosts.
fn exp(x: f32) -> f32 {
    let x = x.max(-30.0) / 32.0;
    let root = 1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x / 24.0)));
    (0..5).fold(root, |power, _| power * power)
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_is_close_to_the_real_one() {
        for x in (0..1000).map(|step| step as f32 / -10.0) {
            assert!((super::exp(x) - x.exp()).abs() < 1e-5, "{x}");
        }
    }
}
