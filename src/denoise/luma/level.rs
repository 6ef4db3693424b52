//! The mixture under one noise spectrum: everything that does not depend on the patch.
//!
//! The noise is taken to be independent along a component's eigenvectors, with the variance that its
//! spectrum gives each. That is exact for white noise, and needs no factorisation for any other.

use wide::bytemuck::cast;
use wide::f32x4;

use super::LumaMixture;
use crate::denoise::dct::{self, Block, SIZE};
use crate::denoise::diagonals::Diagonals;
use crate::denoise::odds::cost;

/// A family plus noise, in the family's eigenvectors.
pub(super) struct NoisyFamily {
    pub precision: Block,
    /// The share of each coordinate that is noise: one less the Wiener gain.
    pub noise_share: Block,
    pub cost: f32,
    /// The share of the noise's variance that is left as doubt about the patch.
    pub doubt: f32,
}

pub struct Level {
    pub(super) families: Vec<NoisyFamily>,
    /// The families reduced to their diagonals in the cosine basis, which is enough for a shortlist.
    pub(super) diagonals: Diagonals,
    pub(super) diagonal_costs: Vec<f32x4>,
}

impl Level {
    /// `noise` is the variance of each cosine coefficient, and is positive.
    pub fn new(mixture: &LumaMixture, noise: &[f32; SIZE]) -> Self {
        let total_noise: f32 = noise.iter().sum();
        let families = mixture.families.iter().zip(&mixture.bases).map(|(family, basis)| {
            let mut along = dct::ZERO;
            for (squares, &variance) in basis.squares.iter().zip(noise) {
                along.iter_mut().zip(squares).for_each(|(along, &squares)| *along += squares * variance);
            }
            let signal: Block = cast(family.eigenvalues);
            let precision = dct::precision(&signal, &along);
            let noise_share = dct::product(&along, &precision);
            let doubt = (dct::inner(&noise_share, &signal) + noise[0]) / total_noise;
            NoisyFamily { precision, noise_share, cost: cost(family.weight, &precision), doubt }
        });

        let precisions: Vec<Block> =
            mixture.bases.iter().map(|basis| dct::precision(&basis.diagonal, &cast(*noise))).collect();
        let mut costs: Vec<f32> = mixture
            .families
            .iter()
            .zip(&precisions)
            .map(|(family, precision)| cost(family.weight, precision))
            .collect();
        // The fillers of the last set are never chosen.
        costs.resize(costs.len().next_multiple_of(16), 1e30);
        let diagonal_costs = costs.as_chunks().0.iter().copied().map(f32x4::from_array).collect();
        Self { families: families.collect(), diagonals: Diagonals::new(&precisions), diagonal_costs }
    }
}
