//! The posterior mean of one patch under the mixture.
//!
//! A patch is ranked against every family's diagonal, scored exactly against a shortlist, and
//! Wiener-filtered by each member in proportion to its responsibility. Nothing is allocated per patch.

use wide::bytemuck::{cast, cast_ref, cast_slice_mut};
use wide::{f32x4, i32x4};

use super::mixture::{BandShares, Basis, band_shares, mirror};
use super::noisy::{NoisyFamily, Ranking};
use super::{LumaMixture, diagonal};
use crate::denoise::dct::{self, Block};
use crate::denoise::noise::spectrum::{self, Bands};
use crate::denoise::passes::odds::{NEGLIGIBLE, odds, smallest};
use crate::kernel::{Kernel, UNIT, pack};

/// A family on the shortlist.
#[derive(Clone, Default)]
pub struct Candidate {
    pub family: usize,
    /// -2 log probability under the family's diagonal.
    pub diagonal_cost: f32,
    noisy: NoisyFamily,
    /// The patch along the eigenvectors, for each mirror image.
    coordinates: [[f32x4; 4]; 16],
    /// -2 log probability of each mirror image, and then its odds against the likeliest.
    pub scores: f32x4,
}

pub struct PatchFilter<'a> {
    mixture: &'a LumaMixture,
    shape: Option<&'a Block>,
    /// Of each family, if the noise has a shape.
    band_shares: Vec<BandShares>,
    costs: Vec<[f32x4; 4]>,
    pub candidates: Vec<Candidate>,
}

impl<'a> PatchFilter<'a> {
    pub fn new(mixture: &'a LumaMixture, shortlist: usize, shape: Option<&'a Block>) -> Self {
        let shaped =
            |shape| mixture.families.iter().map(|family| band_shares(&family.eigenvectors, shape)).collect();
        let count = mixture.families.len();
        let costs = vec![[f32x4::ZERO; 4]; count.div_ceil(16)];
        Self {
            mixture,
            shape,
            band_shares: shape.map_or(Vec::new(), shaped),
            costs,
            candidates: vec![Candidate::default(); shortlist.min(count)],
        }
    }

    /// Fills the shortlist for a patch without DC, with each member's odds against the likeliest.
    #[cfg(feature = "train")]
    pub fn weigh(&mut self, kernel: Kernel, patch: &Block, noise: Bands, ranking: &Ranking) {
        self.shortlist(kernel, patch, ranking);
        self.score(kernel, patch, noise);
    }

    /// Finds the odds of the shortlist's members. Returns the size of one step of the integers that stood for the patch.
    #[inline(always)]
    fn score(&mut self, kernel: Kernel, patch: &Block, noise: Bands) -> f32 {
        let [a, b, c, d, e, f, ..] = noise.to_array();
        let noise = [a, b, c, d, e, f].map(f32x4::splat);

        let step = dct::inner(patch, patch).sqrt().max(1e-10) / UNIT;
        let per_step = 1.0 / step;
        let packed = pack(|index| patch[index] * per_step);
        let mut least = f32x4::splat(f32::MAX);
        for candidate in &mut self.candidates {
            let basis = &self.mixture.bases[candidate.family];
            candidate.noisy.set(
                basis,
                self.band_shares.get(candidate.family).unwrap_or(&basis.band_shares),
                &noise,
            );
            let distances =
                project(kernel, basis, &packed, &candidate.noisy.precision, &mut candidate.coordinates);
            candidate.scores = distances * (step / UNIT).powi(2) + candidate.noisy.cost;
            least = least.fast_min(candidate.scores);
        }

        let least = smallest(least);
        for candidate in &mut self.candidates {
            candidate.scores = odds(candidate.scores, least);
        }
        step
    }

    /// The expected noise in a patch without DC, and the posterior variance as a share of the noise's.
    #[inline(always)]
    pub fn noise_in(
        &mut self,
        kernel: Kernel,
        patch: &Block,
        noise: Bands,
        ranking: &Ranking,
    ) -> (Block, f32) {
        self.shortlist(kernel, patch, ranking);
        if let Some(found) = diagonal::noise_in(self.mixture, &self.candidates, patch, noise, self.shape) {
            return found;
        }
        let step = self.score(kernel, patch, noise);
        let total: f32 = self
            .candidates
            .iter()
            .map(|candidate| candidate.scores.reduce_add())
            .filter(|&share| share > NEGLIGIBLE)
            .sum();

        let mut sums = [[i32x4::ZERO; 4]; 4];
        let mut variance = 0.0;
        for candidate in &self.candidates {
            let share = candidate.scores.reduce_add();
            if share > NEGLIGIBLE {
                let basis = &self.mixture.bases[candidate.family];
                add_noise(kernel, &mut sums, basis, candidate, candidate.scores * (1.0 / (total * UNIT)));
                variance += share * dct::inner(&candidate.noisy.noise_share, &basis.eigenvalues);
            }
        }
        let mut coefficients = dct::ZERO;
        for (coefficient, sum) in coefficients.iter_mut().zip(sums.as_flattened()) {
            *coefficient = sum.round_float() * (step / UNIT);
        }
        (coefficients, spectrum::share_with_mean(variance / total, noise))
    }

    /// Fills the shortlist with the families whose diagonals explain the patch best.
    #[inline(always)]
    fn shortlist(&mut self, kernel: Kernel, patch: &Block, ranking: &Ranking) {
        let sets =
            self.mixture.plausible_sets(dct::inner(patch, patch)).max(self.candidates.len().div_ceil(16));
        let costs = &mut self.costs[..sets];
        ranking.costs(kernel, patch, patch, costs);

        // A cost carries its family's number in its low bits, so that a plain minimum finds both.
        const NUMBER: i32 = LumaMixture::MOST_FAMILIES as i32 - 1;
        let mut numbers = i32x4::from_array([0, 1, 2, 3]);
        for cost in costs.as_flattened_mut() {
            *cost = cast(cast::<_, i32x4>(*cost) & i32x4::splat(!NUMBER) | numbers);
            numbers += i32x4::splat(4);
        }
        for candidate in &mut self.candidates {
            let mut least = [f32x4::splat(f32::MAX); 4];
            for costs in &*costs {
                least.iter_mut().zip(costs).for_each(|(least, &cost)| *least = least.fast_min(cost));
            }
            let least = smallest(least[0].fast_min(least[1]).fast_min(least[2].fast_min(least[3])));
            candidate.family = ((least.to_bits() as i32 & NUMBER) as usize).min(self.mixture.bases.len() - 1);
            candidate.diagonal_cost = least;
            cast_slice_mut(costs)[candidate.family] = f32::MAX;
        }
    }
}

/// Fills in the coordinates of each mirror image, and returns its squared Mahalanobis distance.
#[inline(always)]
fn project(
    kernel: Kernel,
    basis: &Basis,
    patch: &[i32; 32],
    precision: &Block,
    coordinates: &mut [[f32x4; 4]; 16],
) -> f32x4 {
    let classes: &[[i32; 8]; 4] = cast_ref(patch);
    for (class, (panels, pairs)) in basis.analysis.iter().zip(classes).enumerate() {
        for (panel, coordinates) in panels.iter().zip(coordinates.as_chunks_mut::<4>().0) {
            for (sum, coordinates) in panel.times(kernel, pairs).into_iter().zip(coordinates) {
                coordinates[class] = sum.round_float();
            }
        }
    }
    let mut distances = [f32x4::ZERO; 4];
    for (coordinates, &precision) in coordinates.iter_mut().zip(precision) {
        *coordinates = mirror(*coordinates);
        for (distance, &coordinate) in distances.iter_mut().zip(&*coordinates) {
            *distance += coordinate * coordinate * precision;
        }
    }
    let [a, b, c, d] = f32x4::transpose(distances);
    a + b + c + d
}

/// Adds the noise that a family's members find, in proportion to their responsibilities.
#[inline(always)]
fn add_noise(
    kernel: Kernel,
    noise: &mut [[i32x4; 4]; 4],
    basis: &Basis,
    candidate: &Candidate,
    responsibilities: f32x4,
) {
    let [a, b, c, d] = responsibilities.to_array().map(f32x4::splat);
    let mut classes = [dct::ZERO; 4];
    for (index, (coordinates, &share)) in
        candidate.coordinates.iter().zip(&candidate.noisy.noise_share).enumerate()
    {
        let parts = mirror([coordinates[0] * a, coordinates[1] * b, coordinates[2] * c, coordinates[3] * d]);
        for (class, part) in classes.iter_mut().zip(parts) {
            class[index] = part * share;
        }
    }
    for ((noise, panel), class) in noise.iter_mut().zip(&basis.synthesis).zip(&classes) {
        for (noise, sum) in noise.iter_mut().zip(panel.times(kernel, &pack(|index| class[index]))) {
            *noise += sum;
        }
    }
}
