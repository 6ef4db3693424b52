//! A strong patch usually varies in one direction only.
//!
//! Its coherence is `(λ₁ - λ₂) / (λ₁ + λ₂)`, from the eigenvalues of the sum of `∇x ∇xᵀ` over the patch.

use super::moments::{Bins, mean, ratio};
use crate::linalg::{Matrix, descending_order};

const BINS: Bins = Bins { low: 0.0, high: 1.0, count: 10 };

/// The coherence of the quarter of the patches that has most contrast: 1 for a straight edge, 0 for no direction.
pub struct Edges {
    /// The centres of the bins of coherence.
    pub centres: Vec<f32>,
    /// The share of that quarter in each bin.
    pub shares: Vec<f32>,
    /// The mean coherence of that quarter.
    pub coherence: f32,
}

impl Edges {
    pub(super) fn new(patches: &Matrix, side: usize) -> Self {
        let strongest =
            descending_order(&patches.row_energies()).into_iter().take(patches.rows().div_ceil(4));
        let coherences: Vec<_> = strongest.map(|row| coherence(patches.row(row), side)).collect();
        Self {
            centres: BINS.centres(),
            shares: BINS.shares(&coherences),
            coherence: mean(coherences.into_iter().map(f64::from)) as f32,
        }
    }
}

fn coherence(patch: &[f32], side: usize) -> f32 {
    let (mut across_squared, mut down_squared, mut product) = (0.0, 0.0, 0.0);
    // Both differences are taken over one block of four pixels, so that they belong to the same point.
    for corner in (0..side * (side - 1)).filter(|corner| corner % side < side - 1) {
        let falling = f64::from(patch[corner + side + 1] - patch[corner]);
        let rising = f64::from(patch[corner + 1] - patch[corner + side]);
        let (across, down) = (falling + rising, falling - rising);
        across_squared += across * across;
        down_squared += down * down;
        product += across * down;
    }
    ratio((across_squared - down_squared).hypot(2.0 * product), across_squared + down_squared).min(1.0)
}
