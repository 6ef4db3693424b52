//! Which components explain a patch: the E-step, and nearly all of a mixture's running time.
//!
//! Most components are hopeless for a given patch, and show it within a few rows of the triangular
//! solve. So patches of like contrast are tiled together, the components nearest to that contrast go
//! first, and the rest are abandoned once they cannot come within `NEGLIGIBLE` of the best.

use std::f64::consts::TAU;

use super::Mixture;
use crate::linalg::{Cholesky, Matrix, TILE, Tile, ascending_order, dot};
use crate::parallel;

/// A component this many nats behind the best has a responsibility under 1e-6, and is left out.
pub const NEGLIGIBLE: f32 = 14.0;

/// Patches that go through each component together, while it is in the cache.
const CHUNK: usize = 8 * TILE;

/// One patch's density under a mixture, and the posterior over its components.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Posterior<Component = usize> {
    /// `log p(x)`, in nats.
    pub log_density: f64,
    /// `(k, p(k | x))` from the most probable down, without the negligible ones.
    pub responsibilities: Vec<(Component, f32)>,
}

impl<Component> Posterior<Component> {
    /// From `(k, log p(k, x))`, whose largest is `best`.
    pub(in crate::priors) fn new(mut scores: Vec<(Component, f32)>, best: f32) -> Self {
        scores.retain(|(_, score)| best - score < NEGLIGIBLE);
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        scores.iter_mut().for_each(|(_, score)| *score = (*score - best).exp());
        let total: f32 = scores.iter().map(|(_, odds)| odds).sum();
        scores.iter_mut().for_each(|(_, odds)| *odds /= total);
        Self { log_density: f64::from(best) + f64::from(total).ln(), responsibilities: scores }
    }
}

impl Posterior {
    /// The component with the largest responsibility, or 0 if the density overflowed.
    pub fn most_probable(&self) -> usize {
        self.responsibilities.first().map_or(0, |&(component, _)| component)
    }
}

/// What the search needs to know of each component.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Search {
    /// `log p(k, x)` at `x = 0`, which no patch exceeds.
    peaks: Vec<f32>,
    /// One over the mixture's variance along each axis. Contrast is `Σ precision × x²`.
    precisions: Vec<f32>,
    /// The logarithm of each component's mean contrast.
    levels: Vec<f32>,
}

impl Search {
    pub(super) fn new(weights: &[f32], factors: &[Cholesky]) -> Self {
        let count = factors.len();
        let dimension = factors[0].size();
        let peak = |(&weight, factor): (&f32, &Cholesky)| {
            (f64::from(weight).ln() - 0.5 * (factor.log_determinant() + dimension as f64 * TAU.ln())) as f32
        };
        let variances = Matrix::from_fn(count, dimension, |k, i| dot(factors[k].row(i), factors[k].row(i)));
        let precisions =
            Matrix::new(1, count, weights.to_vec()).times(&variances).map(f32::recip).into_data();
        let levels = variances.iter_rows().map(|variances| dot(variances, &precisions).ln()).collect();
        Self { peaks: weights.iter().zip(factors).map(peak).collect(), precisions, levels }
    }
}

/// A tile of patches, and the components still in the running for any of them.
struct Comparison {
    patches: Tile,
    /// The largest `log p(k, x)` of each patch so far.
    best: [f32; TILE],
    /// Each remaining component, with its `log p(k, x)` for each patch.
    scores: Vec<(usize, [f32; TILE])>,
}

impl Mixture {
    /// The posterior of each row. It does not depend on the other rows.
    pub fn posteriors(&self, patches: &Matrix) -> Vec<Posterior> {
        assert_eq!(patches.columns(), self.dimension());
        let contrasts = parallel::map_chunks(patches.rows(), CHUNK, |rows| {
            let contrast = |row| {
                let squares = patches.row(row).iter().zip(&self.search.precisions);
                (squares.map(|(x, precision)| x * x * precision).sum::<f32>(), row)
            };
            rows.map(contrast).collect::<Vec<_>>()
        });
        let mut order = contrasts.concat();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let chunks =
            parallel::map_chunks(order.len(), CHUNK, |range| self.search_chunk(patches, &order[range]));
        let mut posteriors = vec![Posterior::default(); order.len()];
        for (&(_, row), posterior) in order.iter().zip(chunks.into_iter().flatten()) {
            posteriors[row] = posterior;
        }
        posteriors
    }

    /// The posteriors of some `(contrast, row)`, which are sorted by contrast.
    fn search_chunk(&self, patches: &Matrix, chunk: &[(f32, usize)]) -> Vec<Posterior> {
        let level = chunk[chunk.len() / 2].0.max(f32::MIN_POSITIVE).ln();
        let gaps: Vec<_> = self.search.levels.iter().map(|other| (other - level).abs()).collect();

        let comparison = |rows: &[(f32, usize)]| {
            let patches = Tile::new(self.dimension(), rows.iter().map(|&(_, row)| patches.row(row)));
            // An empty SIMD lane gets an unbeatable score, so that it never keeps a component from being abandoned.
            let best = std::array::from_fn(|lane| if lane < rows.len() { f32::MIN } else { f32::MAX });
            Comparison { patches, best, scores: Vec::new() }
        };
        let mut comparisons: Vec<_> = chunk.chunks(TILE).map(comparison).collect();
        let mut scratch = Tile::empty(self.dimension());
        for k in ascending_order(&gaps) {
            let peak = self.search.peaks[k];
            for Comparison { patches, best, scores } in &mut comparisons {
                let limits = best.map(|best| 2.0 * (peak - best + NEGLIGIBLE));
                let distances = self.factors[k].whiten_tile(patches, &mut scratch, &limits);
                // Unlike `any`, a fold has no early exit, and so can be vectorised.
                let within_limits = distances.iter().zip(&limits).map(|(distance, limit)| distance <= limit);
                if within_limits.fold(false, |any, within| any | within) {
                    let score = distances.map(|distance| peak - 0.5 * distance);
                    best.iter_mut().zip(score).for_each(|(best, score)| *best = best.max(score));
                    scores.push((k, score));
                }
            }
        }

        let mut posteriors = Vec::with_capacity(chunk.len());
        for Comparison { patches, best, scores } in comparisons {
            for (lane, &best) in best.iter().enumerate().take(patches.count()) {
                let scores = scores.iter().map(|(k, score)| (*k, score[lane]));
                let close = scores.filter(|(_, score)| best - score < NEGLIGIBLE);
                posteriors.push(Posterior::new(close.collect(), best));
            }
        }
        posteriors
    }
}
