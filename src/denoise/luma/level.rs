//! The mixture under one noise spectrum: everything that does not depend on the patch.
//!
//! The noise is taken to be independent along a component's eigenvectors, with the variance that its
//! spectrum gives each. That is exact for white noise, and needs no factorisation for any other.

use wide::bytemuck::cast;
use wide::f32x4;

use super::LumaMixture;
use super::kernel::Panel;
use crate::denoise::dct::{self, Block, SIZE};
use crate::linalg::dot;

/// A family plus noise, in the family's eigenvectors.
pub(super) struct NoisyFamily {
    pub precision: Block,
    /// The share of each coordinate that is noise: one less the Wiener gain.
    pub noise_share: Block,
    /// -2 log(weight) + log det(covariance).
    pub cost: f32,
    /// The share of the noise's variance that is left as doubt about the patch.
    pub doubt: f32,
}

/// Sixteen families, reduced to their diagonals in the cosine basis, to draw up a shortlist.
pub(super) struct Ranking {
    /// Precisions, over the typical ones and over `scale`, so that they suit 16 bits.
    pub precision: Panel<32>,
    pub scale: [f32x4; 4],
    pub cost: [f32x4; 4],
}

pub struct Level {
    pub(super) families: Vec<NoisyFamily>,
    pub(super) rankings: Vec<Ranking>,
    /// One over each coefficient's typical variance.
    pub(super) typical_precision: Block,
}

impl Level {
    /// `noise` is the variance of each cosine coefficient, and is positive.
    pub fn new(mixture: &LumaMixture, noise: &[f32; SIZE]) -> Self {
        let count = mixture.families.len();
        let total_noise: f32 = noise.iter().sum();
        let families = mixture.families.iter().enumerate().map(|(index, family)| {
            let mut along: [f32; SIZE] =
                std::array::from_fn(|rank| dot(mixture.squares.row(index * SIZE + rank), noise));
            along[SIZE - 1] = noise[0];
            let (signal, along): (Block, Block) = (cast(family.eigenvalues), cast(along));
            let precision: Block = std::array::from_fn(|at| 1.0 / (signal[at] + along[at]));
            let noise_share = std::array::from_fn(|at| along[at] * precision[at]);
            let doubt = (dct::inner(&noise_share, &signal) + noise[0]) / total_noise;
            NoisyFamily { precision, noise_share, cost: cost(family.weight, &precision), doubt }
        });

        let precisions: Vec<[f32; SIZE]> = mixture
            .diagonals
            .iter_rows()
            .map(|signal| std::array::from_fn(|at| 1.0 / (signal[at] + noise[at])))
            .collect();
        let typical: [f32; SIZE] = std::array::from_fn(|at| {
            let mean_root =
                precisions.iter().map(|precision| precision[at].sqrt().sqrt()).sum::<f32>() / count as f32;
            mean_root.powi(4)
        });
        let rankings = (0..count).step_by(16).map(|first| {
            let family = |row: usize| (first + row).min(count - 1);
            let relative =
                |row: usize, at: usize| if at == 0 { 0.0 } else { precisions[family(row)][at] / typical[at] };
            let scale: [f32; 16] =
                std::array::from_fn(|row| (0..SIZE).map(|at| relative(row, at)).fold(0.0, f32::max));
            let costs: [f32; 16] = std::array::from_fn(|row| match mixture.families.get(first + row) {
                Some(family) => cost(family.weight, &cast(precisions[first + row])),
                None => 1e30,
            });
            Ranking {
                precision: Panel::new(|row, at| relative(row, at) / scale[row]),
                scale: cast(scale),
                cost: cast(costs),
            }
        });
        Self { families: families.collect(), rankings: rankings.collect(), typical_precision: cast(typical) }
    }
}

fn cost(weight: f32, precision: &Block) -> f32 {
    -2.0 * weight.ln() - precision.iter().map(|precision| precision.ln()).sum::<f32x4>().reduce_add()
}
