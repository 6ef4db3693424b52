//! The posterior mean of each chroma patch, guided by the denoised luma.

use wide::bytemuck::cast_ref;
use wide::f32x4;

use super::mixture::{COMPONENTS, Lanes, Level};
use crate::denoise::dct::{self, Block, SIZE};
use crate::denoise::odds::{NEGLIGIBLE, odds, smallest};
use crate::denoise::overlap::{Lattice, Overlap, PATCH_REACH};
use crate::denoise::plane::{Area, Plane};

/// Denoises `area` of both chroma planes. `level` gives the tables for a given mean brightness.
pub fn filter<'a>(
    level: impl Fn(f32) -> &'a Level,
    lattice: Lattice,
    noisy: [&Plane; 2],
    luma: &Plane,
    area: Area,
) -> [Plane; 2] {
    let luma = luma.over(area.grown(PATCH_REACH));
    let noisy = noisy.map(|plane| plane.over(luma.area));
    let mut overlap = Overlap::new(luma.area);
    for (x, y) in lattice.corners(area) {
        let mut guide = dct::of_patch(&luma, x, y);
        let brightness = dct::take_mean(&mut guide);
        let level = level(brightness);
        let mut patches = noisy.each_ref().map(|plane| dct::of_patch(plane, x, y));
        let means = patches.each_mut().map(dct::take_mean);
        let guide_energy = level.weigh(&guide, &guide);
        let [first, second] = [0, 1].map(|channel| {
            Posterior::new(
                level,
                &patches[channel],
                &guide,
                &guide_energy,
                shading(means[channel], brightness),
            )
        });
        let (first_noise, first_doubt) = first.noise_in(level, &patches[0], &guide, &second);
        let (second_noise, second_doubt) = second.noise_in(level, &patches[1], &guide, &first);
        overlap.add(x, y, [&first_noise, &second_noise], 1.0 / (first_doubt + second_doubt).sqrt());
    }
    overlap.subtract_from(noisy.each_ref(), area)
}

/// The slope of chroma against luma on a surface of one colour under varying light.
pub fn shading(chroma: f32, luma: f32) -> f32 {
    chroma / (luma.abs() + 0.05)
}

impl Level {
    /// The inner product of two patches under each component's precision.
    #[inline]
    pub fn weigh(&self, left: &Block, right: &Block) -> Lanes {
        let products: Block = std::array::from_fn(|index| left[index] * right[index]);
        let mut sums = [f32x4::ZERO; COMPONENTS / 4];
        for at in 1..SIZE {
            let product = f32x4::splat(dct::values(&products)[at]);
            for (sum, &precision) in sums.iter_mut().zip(&self.precisions[at]) {
                *sum += product * precision;
            }
        }
        sums
    }
}

/// What each component makes of one patch.
pub struct Posterior {
    /// -2 log probability, up to a constant.
    pub costs: Lanes,
    pub slopes: Lanes,
    pub slope_variances: Lanes,
}

impl Posterior {
    /// Integrates the slope out, by the Sherman-Morrison formula.
    #[inline]
    pub fn new(level: &Level, patch: &Block, guide: &Block, guide_energy: &Lanes, shading: f32) -> Self {
        let (energy, agreement) = (level.weigh(patch, patch), level.weigh(patch, guide));
        let mut posterior = Self { costs: energy, slopes: energy, slope_variances: energy };
        for lane in 0..COMPONENTS / 4 {
            let prior_mean = level.shading[lane] * shading;
            let evidence = agreement[lane] - prior_mean * guide_energy[lane];
            let narrowing = 1.0 + level.slope_variance[lane] * guide_energy[lane];
            let variance = level.slope_variance[lane] / narrowing;
            let distance =
                energy[lane] - prior_mean * (agreement[lane] + evidence) - variance * evidence * evidence;
            posterior.costs[lane] = distance + narrowing.ln() + level.cost[lane];
            posterior.slopes[lane] = prior_mean + variance * evidence;
            posterior.slope_variances[lane] = variance;
        }
        posterior
    }

    /// The expected noise in the patch, and the doubt that remains about it.
    #[inline]
    fn noise_in(&self, level: &Level, patch: &Block, guide: &Block, other: &Self) -> (Block, f32) {
        // Where one chroma plane is busy the other tends to be, so each has a say in the other's component.
        let costs: Lanes = std::array::from_fn(|lane| self.costs[lane] * 0.8 + other.costs[lane] * 0.2);
        let least = smallest(costs.into_iter().fold(costs[0], f32x4::fast_min));
        let shares = costs.map(|cost| odds(cost, least));
        let [shares, slopes, doubts]: [&[f32; COMPONENTS]; 3] =
            [&shares, &self.slopes, &level.doubt].map(cast_ref);

        let (mut noise, mut total, mut doubt) = (dct::ZERO, 0.0, 0.0);
        for component in 0..COMPONENTS {
            let share = shares[component];
            if share > NEGLIGIBLE {
                let slope = share * slopes[component];
                for (index, noise) in noise.iter_mut().enumerate() {
                    *noise +=
                        level.noise_shares[component][index] * (patch[index] * share - guide[index] * slope);
                }
                total += share;
                doubt += share * doubts[component];
            }
        }
        (noise.map(|noise| noise * (1.0 / total)), doubt / total)
    }
}
