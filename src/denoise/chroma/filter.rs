//! The posterior mean of each chroma patch, guided by the denoised luma.

use wide::bytemuck::cast_ref;
use wide::f32x4;

use super::mixture::{COMPONENTS, Lanes, Level};
use crate::denoise::dct::{self, Block};
use crate::denoise::odds::{NEGLIGIBLE, odds, rough_log, smallest};
use crate::denoise::overlap::{Lattice, Overlap, PATCH_REACH};
use crate::denoise::plane::{Area, Plane};

const NO_LANES: Lanes = [f32x4::ZERO; COMPONENTS / 4];

/// Where one chroma plane is busy the other tends to be, so each has this say in the other's component.
const SHARED_SAY: f32 = 0.2;

/// Denoises `area` of both chroma planes. `level` gives the tables for a given mean brightness.
pub fn filter<'a>(
    level: impl Fn(f32) -> &'a Level,
    lattice: Lattice,
    noisy: &[Plane; 2],
    luma: &Plane,
    area: Area,
) -> [Plane; 2] {
    let luma = luma.over(area.grown(PATCH_REACH));
    let noisy = noisy.each_ref().map(|plane| plane.over(luma.area));
    let mut overlap = Overlap::new(luma.area);
    for (x, y) in lattice.corners(area) {
        let mut luma = dct::of_patch(&luma, x, y);
        let brightness = dct::take_mean(&mut luma);
        let guide = Guide::new(level(brightness), &luma, brightness);
        let mut patches = [dct::of_patch(&noisy[0], x, y), dct::of_patch(&noisy[1], x, y)];
        let means = [dct::take_mean(&mut patches[0]), dct::take_mean(&mut patches[1])];
        let (first, second) =
            (guide.posterior(&patches[0], means[0]), guide.posterior(&patches[1], means[1]));
        let doubt = guide.keep_noise(&mut patches[0], &first, &second)
            + guide.keep_noise(&mut patches[1], &second, &first);
        overlap.add(x, y, &patches, 1.0 / doubt.sqrt());
    }
    overlap.subtract_from(noisy.each_ref(), area)
}

/// The mixture, given one patch of luma. The slope is integrated out by the Sherman-Morrison formula.
pub struct Guide<'a> {
    level: &'a Level,
    luma: &'a Block,
    brightness: f32,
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
    #[inline]
    pub fn new(level: &'a Level, luma: &'a Block, brightness: f32) -> Self {
        let mut guide =
            Self { level, luma, brightness, energies: NO_LANES, costs: NO_LANES, slope_variances: NO_LANES };
        level.diagonals.weigh(luma, luma, guide.energies.as_chunks_mut().0);
        for lane in 0..NO_LANES.len() {
            let narrowing = 1.0 + level.slope_variance[lane] * guide.energies[lane];
            guide.slope_variances[lane] = level.slope_variance[lane] / narrowing;
            guide.costs[lane] = level.cost[lane] + rough_log(narrowing);
        }
        guide
    }

    /// The slope of chroma against luma on a surface of this mean chroma under varying light.
    pub fn shading(&self, mean: f32) -> f32 {
        mean / (self.brightness.abs() + 0.05)
    }

    pub fn posterior(&self, patch: &Block, mean: f32) -> Posterior {
        let (mut costs, mut slopes) = (NO_LANES, NO_LANES);
        self.level.diagonals.weigh(patch, patch, costs.as_chunks_mut().0);
        self.level.diagonals.weigh(patch, self.luma, slopes.as_chunks_mut().0);
        let shading = f32x4::splat(self.shading(mean));
        for lane in 0..NO_LANES.len() {
            let (agreement, prior_mean) = (slopes[lane], self.level.shading[lane] * shading);
            let evidence = agreement - prior_mean * self.energies[lane];
            let shift = self.slope_variances[lane] * evidence;
            costs[lane] += self.costs[lane] - prior_mean * (agreement + evidence) - shift * evidence;
            slopes[lane] = prior_mean + shift;
        }
        Posterior { costs, slopes }
    }

    /// Replaces a patch with its expected noise, and returns the doubt that remains about it.
    fn keep_noise(&self, patch: &mut Block, own: &Posterior, other: &Posterior) -> f32 {
        let (mut costs, mut least) = (NO_LANES, f32x4::splat(f32::MAX));
        for (cost, (&own, &other)) in costs.iter_mut().zip(own.costs.iter().zip(&other.costs)) {
            *cost = own + (other - own) * SHARED_SAY;
            least = least.fast_min(*cost);
        }
        let (least, mut likely) = (smallest(least), 0);
        for (lane, costs) in costs.iter_mut().enumerate() {
            *costs = odds(*costs, least);
            likely |= costs.simd_gt(f32x4::splat(NEGLIGIBLE)).to_bitmask() << (4 * lane);
        }

        let (shares, slopes): (&[f32; COMPONENTS], &[f32; COMPONENTS]) =
            (cast_ref(&costs), cast_ref(&own.slopes));
        let (mut noise, mut total, mut doubt) = (dct::ZERO, 0.0, 0.0);
        while likely != 0 {
            let component = likely.trailing_zeros() as usize;
            likely &= likely - 1;
            let (share, slope) = (f32x4::splat(shares[component]), f32x4::splat(slopes[component]));
            for (at, noise) in noise.iter_mut().enumerate() {
                *noise +=
                    self.level.noise_shares[component][at] * share * (patch[at] - self.luma[at] * slope);
            }
            total += shares[component];
            doubt += shares[component] * self.level.doubts[component];
        }
        *patch = dct::scaled(&noise, 1.0 / total);
        doubt / total
    }
}
