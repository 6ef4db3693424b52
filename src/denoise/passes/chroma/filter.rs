//! The posterior mean of one chroma patch, guided by the denoised luma.

use wide::bytemuck::cast_ref;
use wide::f32x4;

use super::mixture::{COMPONENTS, Lanes, NO_LANES, NoisyMixture};
use crate::denoise::dct::{self, Block};
use crate::denoise::passes::odds::{NEGLIGIBLE, odds, rough_log, smallest};
use crate::kernel::Kernel;

/// The weight of the other chroma plane's evidence when a component is chosen. Where one is busy, both tend to be.
pub(super) const OTHER_PLANE_WEIGHT: f32 = 0.2;

/// The slope of chroma against luma on a surface of this mean chroma and brightness, under varying light.
pub fn shading(mean: f32, brightness: f32) -> f32 {
    mean / (brightness.abs() + 0.05)
}

/// The mixture, given one patch of luma. The slope is integrated out by the Sherman-Morrison formula.
pub struct Guide<'a> {
    mixture: &'a NoisyMixture,
    luma: &'a Block,
    /// Of the luma, under each component's precision.
    energies: Lanes,
    costs: Lanes,
    /// The posterior variance of the slope, which is the same whatever the chroma.
    pub slope_variances: Lanes,
}

/// What each component makes of one chroma patch.
pub struct Posterior {
    /// -2 log probability, up to a constant.
    pub costs: Lanes,
    pub slopes: Lanes,
}

impl<'a> Guide<'a> {
    #[inline(always)]
    pub fn new(kernel: Kernel, mixture: &'a NoisyMixture, luma: &'a Block) -> Self {
        let mut guide =
            Self { mixture, luma, energies: NO_LANES, costs: NO_LANES, slope_variances: NO_LANES };
        mixture.diagonals.weigh(kernel, luma, luma, guide.energies.as_chunks_mut().0);
        for lane in 0..NO_LANES.len() {
            let narrowing = 1.0 + mixture.slope_variance[lane] * guide.energies[lane];
            guide.slope_variances[lane] = mixture.slope_variance[lane] / narrowing;
            guide.costs[lane] = mixture.cost[lane] + rough_log(narrowing);
        }
        guide
    }

    #[inline(always)]
    pub fn posterior(&self, kernel: Kernel, patch: &Block, shading: f32) -> Posterior {
        let mut costs = NO_LANES;
        let mut slopes = NO_LANES;
        self.mixture.diagonals.weigh(kernel, patch, patch, costs.as_chunks_mut().0);
        self.mixture.diagonals.weigh(kernel, patch, self.luma, slopes.as_chunks_mut().0);
        let shading = f32x4::splat(shading);
        for lane in 0..NO_LANES.len() {
            let agreement = slopes[lane];
            let prior_mean = self.mixture.shading[lane] * shading;
            let evidence = agreement - prior_mean * self.energies[lane];
            let shift = self.slope_variances[lane] * evidence;
            costs[lane] += self.costs[lane] - prior_mean * (agreement + evidence) - shift * evidence;
            slopes[lane] = prior_mean + shift;
        }
        Posterior { costs, slopes }
    }

    /// Replaces the patches of both planes with their expected noise. Returns the sum of their posterior
    /// variances, each as a share of the noise's.
    #[inline(always)]
    pub fn keep_noise(&self, kernel: Kernel, [warmth, tint]: &mut [Block; 2], shadings: [f32; 2]) -> f32 {
        let (first, second) =
            (self.posterior(kernel, warmth, shadings[0]), self.posterior(kernel, tint, shadings[1]));
        self.keep_plane_noise(warmth, &first, &second) + self.keep_plane_noise(tint, &second, &first)
    }

    #[inline(always)]
    fn keep_plane_noise(&self, patch: &mut Block, own: &Posterior, other: &Posterior) -> f32 {
        let mut costs = NO_LANES;
        let mut least = f32x4::splat(f32::MAX);
        for (cost, (&own, &other)) in costs.iter_mut().zip(own.costs.iter().zip(&other.costs)) {
            *cost = own + (other - own) * OTHER_PLANE_WEIGHT;
            least = least.fast_min(*cost);
        }
        let least = smallest(least);
        let mut likely = 0;
        for (lane, costs) in costs.iter_mut().enumerate() {
            *costs = odds(*costs, least);
            likely |= costs.simd_gt(f32x4::splat(NEGLIGIBLE)).to_bitmask() << (4 * lane);
        }

        let (shares, slopes): (&[f32; COMPONENTS], &[f32; COMPONENTS]) =
            (cast_ref(&costs), cast_ref(&own.slopes));
        let mut noise = dct::ZERO;
        let mut total = 0.0;
        let mut variance = 0.0;
        while likely != 0 {
            let component = likely.trailing_zeros() as usize;
            likely &= likely - 1;
            let share = f32x4::splat(shares[component]);
            let slope = f32x4::splat(slopes[component]);
            let noise_shares = &self.mixture.noise_shares[component];
            for (at, noise) in noise.iter_mut().enumerate() {
                *noise += noise_shares[at] * share * (patch[at] - self.luma[at] * slope);
            }
            total += shares[component];
            variance += shares[component] * self.mixture.posterior_variances[component];
        }
        *patch = dct::scaled(&noise, 1.0 / total);
        variance / total
    }
}
