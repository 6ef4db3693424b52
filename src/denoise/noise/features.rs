//! What the estimator sees of each 16x16 macroblock of a picture.
//!
//! Noise fills every frequency, direction and block of a macroblock alike, and is nearly Gaussian. Edges, text and
//! texture are sparse in one of these ways, and their colour follows their brightness.

use std::array::from_fn;

use wide::bytemuck::cast;
use wide::f32x4;

use super::floor::{BLANK, Floor};
use super::quiet;
use super::spectrum::{self, BANDS, Bands, CHROMA, LUMA, Spectrum};
use crate::denoise::dct::{self, Block, SIDE, SIZE};
use crate::denoise::passes::chroma::shading;
use crate::denoise::passes::odds::{greater, largest, lesser, rough_log, smallest};
use crate::linalg::Matrix;
use crate::picture::channels::{Channels, to_rgb};
use crate::picture::plane::Area;
use crate::picture::scales::{SCALES, halve};

/// The side of a macroblock, which is four blocks at full size and one at half size.
pub const MACROBLOCK: i32 = 2 * SIDE as i32;
/// How far a macroblock's block at quarter size, which is centred on it, reaches beyond it.
pub const FEATURE_REACH: i32 = MACROBLOCK / 2;

/// The features of a macroblock come in four groups. These are the sizes of each, in their order.
///
/// Energies of the macroblock, and the rings of the picture's floor, enter as logarithms over the macroblock's own level.
const ENERGIES: usize = 88 + SCALES * 2 * BANDS;
/// The logarithms of the macroblock's coefficients over the floor's, which are 0 where it holds nothing but the floor.
const AGAINST_FLOOR: usize = 12;
/// Its level, colour, clipping and moments.
const APPEARANCE: usize = 36;
/// How far from round the floor is, which is the same for every macroblock.
const FLOOR_SHAPE: usize = 12;
pub const FEATURES: usize = ENERGIES + AGAINST_FLOOR + APPEARANCE + FLOOR_SHAPE;

/// Added to single squares before their logarithm, since rounding can make one zero in the noisiest picture.
pub(super) const ROUNDING: f32 = 1e-6;

/// The macroblocks of one window.
pub struct Features {
    /// In macroblocks of the whole picture.
    pub area: Area,
    /// A row for each macroblock, in reading order.
    pub rows: Matrix,
    /// The logarithm of each macroblock's energy at middling frequencies, to which its features are relative.
    pub levels: Vec<f32>,
    pub brightness: Vec<f32>,
}

impl Features {
    /// Of every macroblock that touches the planes, whose corner is that of a macroblock.
    pub fn new(noisy: &Channels, limits: [f32; 2], floor: &Floor) -> Self {
        let precisions: [[Block; 2]; SCALES] = from_fn(|scale| {
            from_fn(|kind| floor.variances(scale, kind).map(|variance| 1.0 / (variance + BLANK)))
        });
        let rings = floor.rings();
        let floor_shape = floor_shape(floor);
        let half = noisy.map(halve);
        let scales = [noisy, &half, &half.map(halve)];
        let area = noisy.luma.area.coarsened(MACROBLOCK);
        let mut rows = Vec::new();
        let mut levels = Vec::new();
        let mut brightness = Vec::new();
        rows.reserve(area.width() * area.height() * FEATURES);
        for (x, y) in area.places() {
            let pixels: [_; 4] = from_fn(|at| {
                block_pixels(
                    scales[0],
                    MACROBLOCK * x + 8 * (at as i32 % 2),
                    MACROBLOCK * y + 8 * (at as i32 / 2),
                )
            });
            let coarse =
                [block_pixels(scales[1], 8 * x, 8 * y), block_pixels(scales[2], 4 * x - 2, 4 * y - 2)];
            let macroblock = Macroblock {
                blocks: pixels.each_ref().map(|pixels| Spectral::new(pixels, &precisions[0])),
                coarse: [0, 1].map(|at| Spectral::new(&coarse[at], &precisions[at + 1])),
                spatial: pixels.each_ref().map(|pixels| Spatial::new(pixels, limits)),
                quiet: quiet::energies(pixels.each_ref().map(|[luma, ..]| luma)),
            };
            let level = macroblock.append_energies(&mut rows, &rings);
            macroblock.append_against_floor(&mut rows);
            macroblock.append_appearance(&mut rows, level, noisy.chroma.is_some());
            rows.extend(floor_shape);
            levels.push(level);
            brightness.push(macroblock.mean(|block| block.colour[0]));
        }
        Self { area, rows: Matrix::new(levels.len(), FEATURES, rows), levels, brightness }
    }
}

/// For luma at each scale and for chroma at full size, three logarithms of the floor's shape: its geometric mean,
/// its mean in the coefficients of horizontal lines, and the same for vertical lines.
fn floor_shape(floor: &Floor) -> [f32; FLOOR_SHAPE] {
    let describe = |(scale, kind)| {
        let shape = floor.shape(scale, kind);
        let [vertical, horizontal] = straight_sums(&shape).map(|sum| libm::logf(sum / 6.0));
        [-2.0 * libm::logf(geometric_mean(&shape, 0.0)), horizontal, vertical]
    };
    cast([(0, LUMA), (1, LUMA), (2, LUMA), (0, CHROMA)].map(describe))
}

/// The sums over the six highest frequencies of patterns that vary only across, and only down.
#[inline(always)]
fn straight_sums(values: &Block) -> [f32; 2] {
    let values = dct::values(values);
    [[4, 8, 12, 36, 40, 44], [1, 2, 3, 17, 18, 19]].map(|indices| indices.iter().map(|&at| values[at]).sum())
}

/// Luma and both chroma planes, which are zero for a grey picture.
fn block_pixels(channels: &Channels, x: i32, y: i32) -> [Block; 3] {
    let mut pixels = [dct::ZERO; 3];
    pixels.iter_mut().zip(channels.planes()).for_each(|(pixels, plane)| *pixels = dct::pixels(plane, x, y));
    pixels
}

/// One block, seen by its cosine coefficients.
struct Spectral {
    colour: [f32; 3],
    bands: [Bands; 2],
    /// The geometric mean of luma's squares, which is far below their mean where they are sparse.
    typical: f32,
    /// Luma's energy in patterns that vary only across, and only down.
    straight: [f32; 2],
    /// The first chroma plane's energy less the second's, and what luma explains of each.
    imbalance: f32,
    explained: [f32; 2],
    /// The chroma energy that luma would bring with it on a textured surface of this colour, and what is left
    /// of the real chroma without that. Noise does not take on the colour of what it lies on.
    shaded: f32,
    unshaded: f32,
    /// The mean of luma's and of chroma's squares over the floor's variances, and luma's geometric mean.
    against_floor: [f32; 2],
    typical_against_floor: f32,
}

impl Spectral {
    #[inline(always)]
    fn new(pixels: &[Block; 3], floor_precisions: &[Block; 2]) -> Self {
        let mut planes = [dct::forward(&pixels[0]), dct::forward(&pixels[1]), dct::forward(&pixels[2])];
        let colour = planes.each_mut().map(dct::take_mean);
        let [luma, warmth, tint] = &planes;
        let squares = dct::product(luma, luma);
        let chroma_squares = from_fn(|at| 0.5 * (warmth[at] * warmth[at] + tint[at] * tint[at]));
        let energies = planes.each_ref().map(|plane| dct::inner(plane, plane));
        let covariances = [warmth, tint].map(|plane| dct::inner(plane, luma));
        let slopes = [1, 2].map(|plane| shading(colour[plane], colour[0]));
        let shaded = (slopes[0] * slopes[0] + slopes[1] * slopes[1]) * energies[0];
        let unshaded = energies[1] + energies[2] + shaded
            - 2.0 * (slopes[0] * covariances[0] + slopes[1] * covariances[1]);
        let whitened = dct::product(&squares, &floor_precisions[LUMA]);
        let per_coefficient = 1.0 / SIZE as f32;
        Self {
            colour,
            bands: [spectrum::band_means(&squares), spectrum::band_means(&chroma_squares)],
            typical: geometric_mean(&squares, ROUNDING),
            straight: straight_sums(&squares),
            imbalance: (energies[1] - energies[2]) * per_coefficient,
            explained: covariances
                .map(|covariance| covariance * covariance * per_coefficient / (energies[0] + BLANK)),
            shaded: 0.5 * shaded * per_coefficient,
            unshaded: 0.5 * greater(unshaded, 0.0) * per_coefficient,
            against_floor: [
                whitened.iter().sum::<f32x4>().reduce_add(),
                dct::inner(&chroma_squares, &floor_precisions[CHROMA]),
            ]
            .map(|sum| sum * per_coefficient),
            typical_against_floor: geometric_mean(&whitened, 0.01),
        }
    }
}

/// Of the values, each with `least` added.
#[inline(always)]
pub(super) fn geometric_mean(squares: &[f32x4], least: f32) -> f32 {
    let logs: f32x4 = squares.iter().map(|&squares| rough_log(squares + least)).sum();
    libm::expf(logs.reduce_add() / (4 * squares.len()) as f32)
}

/// One block, seen by its pixels. Between the strokes of small text, only these can see the paper.
struct Spatial {
    /// Of the steps from one line of luma to the next.
    typical_step: f32,
    /// The shares of those steps that are none at all, and of the values at each limit.
    still: f32,
    clipped: [f32; 2],
    /// The second to fourth moments of luma, and of what is left of a pixel less its two neighbours.
    moments: [[f32; 3]; 2],
    extremes: [f32; 2],
}

impl Spatial {
    fn new([luma, warmth, tint]: &[Block; 3], [black, white]: [f32; 2]) -> Self {
        let mean = luma.iter().sum::<f32x4>().reduce_add() / SIZE as f32;
        let steps: [f32x4; 14] = from_fn(|at| (luma[at + 2] - luma[at]) * (luma[at + 2] - luma[at]));
        let count = |is_true: f32x4| is_true & f32x4::ONE;
        let still: f32x4 = steps.iter().map(|step| count(step.simd_lt(f32x4::splat(BLANK)))).sum();

        let [black, white] = [black + 1e-4, white - 1e-4].map(f32x4::splat);
        let mut clipped = [f32x4::ZERO; 2];
        let mut extremes = [luma[0]; 2];
        for at in 0..luma.len() {
            for channel in to_rgb([luma[at], warmth[at], tint[at]]) {
                clipped =
                    [clipped[0] + count(channel.simd_lt(black)), clipped[1] + count(channel.simd_gt(white))];
            }
            extremes = [extremes[0].fast_min(luma[at]), extremes[1].fast_max(luma[at])];
        }
        Self {
            typical_step: geometric_mean(&steps, ROUNDING),
            still: still.reduce_add() / 56.0,
            clipped: clipped.map(|count| count.reduce_add() / (3 * SIZE) as f32),
            moments: [
                moments::<16>(|at| luma[at] - mean),
                moments::<12>(|at| luma[at + 2] - 0.5 * (luma[at] + luma[at + 4])),
            ],
            extremes: [smallest(extremes[0]), largest(extremes[1])],
        }
    }
}

#[inline(always)]
fn moments<const VECTORS: usize>(values: impl Fn(usize) -> f32x4) -> [f32; 3] {
    let mut sums = [f32x4::ZERO; 3];
    for value in (0..VECTORS).map(values) {
        let square = value * value;
        sums = [sums[0] + square, sums[1] + square * value, sums[2] + square * square];
    }
    sums.map(|sum| sum.reduce_add() / (4 * VECTORS) as f32)
}

fn fold([a, b, c, d]: [f32; 4], combine: impl Fn(f32, f32) -> f32) -> f32 {
    combine(combine(a, b), combine(c, d))
}

struct Macroblock {
    blocks: [Spectral; 4],
    spatial: [Spatial; 4],
    /// At half and at quarter size.
    coarse: [Spectral; 2],
    quiet: [f32; 8],
}

impl Macroblock {
    fn mean(&self, value: impl Fn(&Spectral) -> f32) -> f32 {
        0.25 * self.blocks.iter().map(value).sum::<f32>()
    }

    /// Returns the macroblock's level.
    fn append_energies(&self, row: &mut Vec<f32>, floor: &Spectrum) -> f32 {
        let start = row.len();
        let means = [LUMA, CHROMA]
            .map(|kind| 0.25 * self.blocks.iter().map(|block| block.bands[kind]).sum::<Bands>());
        let least_luma =
            self.blocks.iter().fold(Bands::splat(f32::MAX), |least, block| least.fast_min(block.bands[LUMA]));
        for bands in [means, self.coarse[0].bands, self.coarse[1].bands]
            .as_flattened()
            .iter()
            .chain([&least_luma])
            .chain(floor.as_flattened())
        {
            row.extend(&bands.to_array()[..BANDS]);
        }
        for (block, spatial) in self.blocks.iter().zip(&self.spatial) {
            let [luma, chroma] = block.bands.map(Bands::to_array);
            row.extend([0, 2, 4].map(|band| 0.5 * (luma[band] + luma[band + 1])));
            row.extend([0.5 * (chroma[0] + chroma[1]), 0.5 * (chroma[2] + chroma[3])]);
            row.extend([block.typical, spatial.typical_step]);
        }
        row.extend([0, 1].map(|way| self.mean(|block| block.straight[way]) / 6.0));
        row.extend([0, 1].map(|plane| self.mean(|block| block.explained[plane])));
        row.extend(self.coarse.each_ref().map(|block| block.typical));
        row.extend(self.quiet);
        row.extend([self.mean(|block| block.shaded), self.mean(|block| block.unshaded)]);
        row.extend([self.coarse[0].shaded, self.coarse[0].unshaded]);

        let middling = means[LUMA].to_array();
        let level = libm::logf(0.4 * middling[2] + 0.6 * middling[3] + BLANK);
        for energies in row[start..].as_chunks_mut::<4>().0 {
            *energies = (((f32x4::from_array(*energies) + BLANK).ln() - level) * 0.5).to_array();
        }
        level
    }

    fn append_against_floor(&self, row: &mut Vec<f32>) {
        let [half, quarter] = &self.coarse;
        let ratios: [f32x4; AGAINST_FLOOR / 4] = cast([
            self.blocks.each_ref().map(|block| block.against_floor[LUMA]),
            [
                self.mean(|block| block.against_floor[CHROMA]),
                self.mean(|block| block.typical_against_floor),
                half.typical_against_floor,
                quarter.typical_against_floor,
            ],
            cast([half.against_floor, quarter.against_floor]),
        ]);
        // Beyond these bounds a macroblock is plainly blank or plainly busy.
        let [least, most] = [1e-3, 1e4].map(f32x4::splat);
        row.extend(ratios.iter().flat_map(|&ratios| ((ratios + least).fast_min(most).ln() * 0.5).to_array()));
    }

    fn append_appearance(&self, row: &mut Vec<f32>, level: f32, is_colour: bool) {
        row.push(0.4 * level + 3.0);
        let colour: [f32; 3] = from_fn(|plane| self.mean(|block| block.colour[plane]));
        let tone = |value: f32| value.clamp(-0.5, 2.0);
        // Noise changes fastest with brightness near black.
        let darkness = |value: f32| libm::logf(greater(value, 0.0) + 0.02);
        row.extend([4.0 * tone(colour[0]) - 2.0, darkness(colour[0]) + 1.0, f32::from(is_colour)]);
        row.extend(to_rgb(colour).map(|value| 4.0 * (value - colour[0]).clamp(-1.0, 1.0)));
        for (block, spatial) in self.blocks.iter().zip(&self.spatial) {
            let brightness = block.colour[0];
            row.extend([
                6.0 * (tone(brightness) - tone(colour[0])),
                2.0 * (darkness(brightness) - darkness(colour[0])),
            ]);
            row.push(3.0 * (spatial.clipped[0] + spatial.clipped[1]));
            row.push(3.0 * spatial.still);
        }
        let mean = |value: &dyn Fn(&Spatial) -> f32| 0.25 * self.spatial.iter().map(value).sum::<f32>();
        row.extend([0, 1].map(|end| 3.0 * mean(&|block| block.clipped[end]).sqrt()));
        row.push(4.0 * tone(fold(self.spatial.each_ref().map(|block| block.extremes[0]), lesser)) - 1.0);
        row.push(4.0 * tone(fold(self.spatial.each_ref().map(|block| block.extremes[1]), greater)) - 3.0);
        for kind in 0..2 {
            // Each block's own shape, so that one edge does not drown the other three blocks.
            let shapes = self.spatial.each_ref().map(|block| {
                let [second, third, fourth] = block.moments[kind];
                let variance = second + BLANK;
                [third / (variance * variance.sqrt()), (fourth / (variance * variance)).sqrt()]
            });
            let [skews, tails] = [0, 1].map(|moment| shapes.map(|shape| shape[moment]));
            let mean = |values| 0.25 * fold(values, |a, b| a + b);
            row.extend([
                mean(skews),
                2.0 * mean(tails) - 3.4,
                fold(tails, greater) - 2.0,
                2.0 * fold(tails, lesser) - 3.0,
            ]);
        }
        let chroma = self.mean(|block| spectrum::mean(block.bands[CHROMA]));
        row.push(self.mean(|block| block.imbalance) / (chroma + BLANK));
    }
}
