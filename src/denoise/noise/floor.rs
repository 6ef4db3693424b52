//! The noise floor: the variance of the noise in each cosine coefficient, measured by expectation-maximisation.
//!
//! A patch is y = x + n, where x comes from the luma mixture and n has independent coefficients with the
//! variances s. Each round finds the components' responsibilities r under the precisions q = 1 / (d + s), where
//! d is a component's diagonal, and then multiplies s by Σ r (q y)² / Σ r q. That needs no training, and finds
//! noise of any direction or grain. It also takes an even texture for noise, which is for the estimator to judge.

use std::array::from_fn;

use serde::{Deserialize, Serialize};
use wide::bytemuck::cast;
use wide::f32x4;

use super::smooth::without_smooth_parts;
use super::spectrum::{self, BAND, Bands, CHROMA, LUMA, Spectrum};
use crate::denoise::dct::{self, Block, SIDE, SIZE};
use crate::denoise::passes::luma::{LumaMixture, Ranking};
use crate::denoise::passes::odds::{odds, smallest};
use crate::denoise::passes::overlap::{Lattice, PATCH_REACH};
use crate::kernel::at_full_width;
use crate::picture::channels::Channels;
use crate::picture::plane::Plane;
use crate::picture::scales::{SCALES, halve};

/// At each scale about this many patches are measured, or fewer if they would overlap too much.
const PATCHES: [usize; SCALES] = [600, 300, 150];
const DENSEST_PERIOD: usize = 29;
/// With fewer patches than this, the floor of a coarser scale follows from the finer one.
const FEWEST_PATCHES: usize = 8;

const ROUNDS: usize = 5;
/// The first guess is the mean square of this share of the patches, from the quietest up.
const QUIET_SHARE: f32 = 0.3;
/// One round changes a variance by at most this factor.
const LARGEST_CHANGE: f32 = 3.0;
/// Components with worse odds than this against the likeliest are left out of a round.
const NEGLIGIBLE: f32 = 0.1;

/// The mixture has no components that could tell detail from fainter noise, so patches are scaled up to this.
const FAINTEST: f32 = (2.0 / 255.0) * (2.0 / 255.0);
/// A mean square below this is no noise at all: a thirtieth of an 8-bit step, squared.
pub const BLANK: f32 = 1.7e-8;
/// No coefficient's variance falls below this share of their mean.
const LEAST_SHARE: f32 = 1e-3;
/// Shading passes for noise at the coarser scales, so they may exceed what the finer one implies by only this.
const COARSE_ALLOWANCE: f32 = 1.3;

/// In the standard range, by scale and then [`LUMA`] or [`CHROMA`]. Each has a variance for every coefficient.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Floor(Vec<f32>);

impl Floor {
    /// Hidden pixels are NaN. Blank patches are left out, and so is this share of the quietest of the rest,
    /// since a few patches that were smoothed or clipped would pull the whole floor down to them.
    pub fn measure(mixture: &LumaMixture, windows: &[Channels], trimmed: f32) -> Self {
        let noisy_parts = without_smooth_parts(windows);
        let windows = noisy_parts.as_deref().unwrap_or(windows);
        let mut variances = [[dct::ZERO; 2]; SCALES];
        let mut halved: Vec<Channels> = Vec::new();
        for scale in 0..SCALES {
            if scale > 0 {
                halved = if scale == 1 { windows } else { &halved }
                    .iter()
                    .map(|window| window.map(halve))
                    .collect();
            }
            let windows = if scale == 0 { windows } else { &halved };
            let luma: Vec<&Plane> = windows.iter().map(|window| &window.luma).collect();
            let chroma: Vec<&Plane> =
                windows.iter().flat_map(|window| window.chroma.iter().flatten()).collect();
            for (kind, planes) in [(LUMA, luma), (CHROMA, chroma)] {
                let squares = sorted_squares(&planes, PATCHES[scale]);
                let squares = &squares[(trimmed * squares.len() as f32) as usize..];
                variances[scale][kind] =
                    match scale.checked_sub(1).map(|finer| implied(&variances[finer][kind])) {
                        None => fit(mixture, squares),
                        Some(implied) if squares.len() < FEWEST_PATCHES => implied,
                        Some(implied) => {
                            let measured = fit(mixture, squares);
                            from_fn(|at| measured[at].fast_min(implied[at] * COARSE_ALLOWANCE))
                        }
                    };
            }
        }
        Self(wide::bytemuck::cast_slice(&variances).to_vec())
    }

    pub fn variances(&self, scale: usize, kind: usize) -> Block {
        cast(self.0.as_chunks::<SIZE>().0[2 * scale + kind])
    }

    /// The mean variance in each ring.
    pub fn rings(&self) -> Spectrum {
        from_fn(|scale| from_fn(|kind| spectrum::band_means(&self.variances(scale, kind))))
    }

    /// Each coefficient's variance over the mean of its ring. It is 1 for noise that has no direction.
    pub fn shape(&self, scale: usize, kind: usize) -> Block {
        let variances = self.variances(scale, kind);
        let means = spectrum::per_coefficient(spectrum::band_means(&variances));
        from_fn(|at| (variances[at] + BLANK) / (means[at] + BLANK))
    }

    /// The shape as far as it describes the noise that was `found`, or `None` if that makes it flat. A ring in
    /// which the floor is much higher holds texture, and one in which it is much lower was measured elsewhere.
    pub fn shape_of(&self, scale: usize, kind: usize, found: Bands) -> Option<Block> {
        /// The natural logarithms of the floor over the noise, between which trust rises from 0 to 1 and falls again.
        const TRUSTED: [f32; 4] = [-2.0, -1.2, 0.7, 1.2];
        /// Chance moves the logarithm of a measured variance by about this much.
        const CHANCE: f32 = 0.2;
        /// A shape whose mean square distance from 1 is less than this makes no difference.
        const FLAT: f32 = 0.25;

        let ratios = ((self.rings()[scale][kind] + BLANK) / (found + BLANK)).to_array().map(libm::logf);
        let [a, b, c, d] = TRUSTED;
        let trust = ratios.map(|ratio| ((ratio - a) / (b - a)).min((d - ratio) / (d - c)).clamp(0.0, 1.0));
        let measured = self.shape(scale, kind);
        let shape: Block = cast::<[f32; SIZE], _>(from_fn(|at| {
            let log = libm::logf(dct::values(&measured)[at]);
            1.0 + trust[BAND[at]] * (libm::expf(log - log.clamp(-CHANCE, CHANCE)) - 1.0)
        }));
        let means = spectrum::per_coefficient(spectrum::band_means(&shape));
        let shape: Block = from_fn(|at| shape[at] / means[at]);
        // Each ring counts by its share of the noise.
        let distances = spectrum::band_means(&shape.map(|shape| (shape - 1.0) * (shape - 1.0)));
        (spectrum::mean(distances * found) > FLAT * spectrum::mean(found)).then_some(shape)
    }
}

/// The top left corners of about `wanted` patches inside each plane's area, out of `pixels` in all.
pub fn sample_lattice(pixels: usize, wanted: usize) -> Lattice {
    // An odd period meets every phase of a JPEG's grid, and the golden section spreads the patches evenly.
    let period = (pixels / wanted).max(DENSEST_PERIOD) | 1;
    Lattice { period: period as i32, shift: (0.382 * period as f32) as i32 }
}

/// The squared coefficients of patches that are neither hidden nor blank, from the quietest to the busiest.
fn sorted_squares(planes: &[&Plane], wanted: usize) -> Vec<Block> {
    let lattice = sample_lattice(planes.iter().map(|plane| plane.data.len()).sum(), wanted);
    let mut squares = Vec::new();
    for plane in planes {
        for (x, y) in lattice.corners(plane.area.grown(-PATCH_REACH)) {
            let mut patch = dct::of_patch(plane, x, y);
            dct::take_mean(&mut patch);
            squares.push(dct::product(&patch, &patch));
        }
    }
    let energies = squares.iter().map(|squares| squares.iter().sum::<f32x4>().reduce_add());
    quietest_first(energies).into_iter().map(|index| squares[index]).collect()
}

/// The numbers of the patches with these energies, without those that are hidden (NaN) or blank.
pub fn quietest_first(energies: impl Iterator<Item = f32>) -> Vec<usize> {
    // Positive floats sort as their bits do.
    let visible = energies.zip(0_u64..).filter(|&(energy, _)| energy > BLANK * SIZE as f32);
    let mut keys: Vec<u64> =
        visible.map(|(energy, index)| u64::from(energy.to_bits()) << 32 | index).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize).collect()
}

/// The variances that make these patches likeliest.
fn fit(mixture: &LumaMixture, squares: &[Block]) -> Block {
    let quiet = &squares[..(QUIET_SHARE * squares.len() as f32).ceil() as usize];
    if quiet.is_empty() {
        return dct::ZERO;
    }
    let start: Block =
        from_fn(|at| quiet.iter().map(|squares| squares[at]).sum::<f32x4>() / quiet.len() as f32);
    let level = spectrum::mean(spectrum::band_means(&start));
    let gain = (FAINTEST / level).max(1.0);
    let least = f32x4::splat(LEAST_SHARE * gain * level);

    let mut variances = start.map(|variances| (variances * gain).fast_max(least));
    for _ in 0..ROUNDS {
        let mut seen = dct::ZERO;
        let mut expected = [f32x4::splat(f32::MIN_POSITIVE); SIZE / 4];
        for (family, (count, sums)) in responsibilities(mixture, &variances, squares, gain).iter().enumerate()
        {
            let precision = dct::precision(mixture.diagonal(family), &variances);
            for at in 0..seen.len() {
                seen[at] += precision[at] * precision[at] * sums[at];
                expected[at] += precision[at] * *count;
            }
        }
        let [lowest, highest] = [LARGEST_CHANGE.recip(), LARGEST_CHANGE].map(f32x4::splat);
        let change = |at: usize| (seen[at] * gain / expected[at]).fast_max(lowest).fast_min(highest);
        variances = from_fn(|at| (variances[at] * change(at)).fast_max(least));
    }
    let mut variances: [f32; SIZE] = cast(dct::scaled(&variances, gain.recip()));
    // A patch's mean is never measured, so it takes the variance of the two lowest frequencies.
    variances[0] = spectrum::band_means(&cast(variances)).to_array()[0];
    cast(variances)
}

/// For each family, the sum of its responsibilities for the patches, and of those times the squares.
fn responsibilities(mixture: &LumaMixture, noise: &Block, squares: &[Block], gain: f32) -> Vec<(f32, Block)> {
    let ranking = Ranking::new(mixture, noise);
    let mut costs = ranking.room_for_costs();
    let mut totals = vec![(0.0, dct::ZERO); mixture.families.len()];
    let mut likely = Vec::new();
    at_full_width(
        #[inline(always)]
        |kernel| {
            for squares in squares {
                ranking.costs(kernel, squares, &[f32x4::splat(gain); SIZE / 4], &mut costs);
                let costs = costs.as_flattened();
                let least = smallest(costs.iter().fold(costs[0], |least, &costs| least.fast_min(costs)));
                likely.clear();
                for (first, &costs) in (0..).step_by(4).zip(costs) {
                    let odds = odds(costs, least);
                    if odds.simd_gt(f32x4::splat(NEGLIGIBLE)).any() {
                        likely.extend((first..).zip(odds.to_array()).filter(|&(_, odds)| odds > NEGLIGIBLE));
                    }
                }
                let total: f32 = likely.iter().map(|&(_, odds)| odds).sum();
                for &(family, odds) in &likely {
                    let (count, sums): &mut (f32, Block) = &mut totals[family];
                    let share = odds / total;
                    *count += share;
                    sums.iter_mut().zip(squares).for_each(|(sums, &squares)| *sums += squares * share);
                }
            }
        },
    );
    totals
}

/// The most that the next coarser scale can hold, given this one's variances. Its frequencies are the lower
/// half of these, and averaging 2x2 pixels leaves a quarter of the variance.
fn implied(finer: &Block) -> Block {
    let mut table = [[0.0_f32; SIDE]; SIDE];
    for (at, &variance) in dct::values(finer).iter().enumerate() {
        let (down, across) = dct::frequency(at);
        table[down][across] = variance;
    }
    table[0][0] = table[0][1].max(table[1][0]);
    cast::<[f32; SIZE], _>(from_fn(|at| {
        let (down, across) = dct::frequency(at);
        let rows = [down / 2, down.div_ceil(2)]
            .map(|row| table[row][across / 2].max(table[row][across.div_ceil(2)]));
        // Lines keep half of their variance, since averaging along them does nothing.
        let is_line = (down == 0 && table[0][across.div_ceil(2)] > 2.0 * table[1][across.div_ceil(2)])
            || (across == 0 && table[down.div_ceil(2)][0] > 2.0 * table[down.div_ceil(2)][1]);
        rows[0].max(rows[1]) * if is_line { 0.5 } else { 0.25 }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::denoise::passes::testing::prior;
    use crate::picture::plane::Area;
    use crate::random::{normal, seeded};

    #[test]
    fn white_noise_and_banding_are_measured_beside_edges() {
        let (area, generator) = (Area::square(0, 0, 256), &mut seeded(1));
        let (white, banding) = (0.02_f32, 0.03_f32);
        let rows: Vec<f32> = (0..256).map(|_| banding * normal(generator)).collect();
        let disc = |x: i32, y: i32| 0.4 * f32::from((x % 50 - 25).pow(2) + (y % 45 - 20).pow(2) < 200);
        let data =
            area.places().map(|(x, y)| disc(x, y) + rows[y as usize] + white * normal(generator)).collect();
        let floor =
            Floor::measure(&prior().luma, &[Channels { luma: Plane { area, data }, chroma: None }], 0.0);

        // At the lowest frequencies every component has far more variance than this noise, which hides it.
        let variances = floor.variances(0, LUMA);
        for (at, measured) in dct::values(&variances).iter().enumerate().filter(|&(at, _)| BAND[at] > 1) {
            // The eight pixels of a row add up in the coefficients that are constant along it.
            let is_banded = dct::frequency(at).1 == 0;
            let expected = white.powi(2) + if is_banded { 8.0 * banding.powi(2) } else { 0.0 };
            assert!((0.65..1.4).contains(&(measured / expected)), "{:?}: {measured}", dct::frequency(at));
        }
    }
}
