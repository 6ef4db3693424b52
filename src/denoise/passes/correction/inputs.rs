//! What the correction sees of every 2x2 pixels, which are one position of its half-size map: their detail and
//! what was removed from them, both in units of the noise, and what that noise is like.

use wide::bytemuck::cast;
use wide::f32x4;

use super::network::OUTPUTS;
use crate::denoise::noise::field::Grid;
use crate::denoise::noise::spectrum::{self, BANDS, CHROMA, LUMA};
use crate::denoise::passes::Input;
use crate::denoise::passes::contrast::LEAST_NOISE;
use crate::linalg::{Matrix, add_scaled};
use crate::picture::channels::Channels;
use crate::picture::plane::{Area, Plane};
use crate::picture::scales::{SCALES, halve};

/// For each of 3 channels, 4 pixels of detail and 4 of removed noise.
pub const PIXEL_INPUTS: usize = 24;
/// Those, and then 5 traits of the noise, the brightness, and the side of a JPEG's block, across and down.
pub const INPUTS: usize = PIXEL_INPUTS + 8;

/// The noise in one 8x8 block.
struct Noise {
    /// One over the standard deviation of luma, and of chroma.
    precisions: [f32; 2],
    /// How strong, how fine and how blotchy luma's noise is; how strong and how coarse chroma's is.
    traits: [f32; 5],
    /// The share of luma's noise that is compression.
    compression: f32,
}

impl Noise {
    fn new(input: Input, x: i32, y: i32) -> Self {
        let fine = [LUMA, CHROMA].map(|kind| input.noise(kind, 8 * x, 8 * y) + LEAST_NOISE);
        let [luma, chroma] = fine.map(spectrum::mean);
        // From the coarsest spectrum of the macroblock that this block is in.
        let blotches = [LUMA, CHROMA].map(|kind| {
            let coarsest = input.field.of_patch(SCALES - 1, kind, 4 * (x >> 1) - 2, 4 * (y >> 1) - 2);
            coarsest.to_array()[1] * 4_f32.powi(SCALES as i32 - 1) + LEAST_NOISE
        });
        let of_chroma = if input.noisy.chroma.is_some() {
            [chroma / luma, blotches[CHROMA] / chroma]
        } else {
            [0.0, 1.0]
        };
        // Luma's strength is set against a typical sigma of 8.
        let ratios = [
            luma / 1e-3,
            fine[LUMA].to_array()[BANDS - 2] / luma,
            blotches[LUMA] / luma,
            of_chroma[0],
            of_chroma[1],
        ];
        let compression = input.field.compression.as_ref().map(|compression| compression.spectrum[0][LUMA]);
        Self {
            precisions: [luma, chroma].map(|variance| variance.sqrt().recip()),
            traits: ratios.map(|ratio| (0.25 * libm::logf(ratio)).clamp(-2.0, 2.0)),
            compression: compression.map_or(0.0, |bands| spectrum::mean(bands) / luma),
        }
    }

    /// The inputs after those of the pixels, for the position (x, y) in this block.
    #[inline]
    fn inputs(&self, x: i32, y: i32, brightness: f32) -> [f32; INPUTS - PIXEL_INPUTS] {
        let side = |place: i32| if place & 2 == 0 { self.compression } else { -self.compression };
        let [a, b, c, d, e] = self.traits;
        [a, b, c, d, e, (2.0 * brightness - 1.0).clamp(-1.0, 1.0), side(x), side(y)]
    }
}

/// A picture as the correction sees it, over some positions.
pub struct View {
    channels: Vec<Channel>,
    blocks: Grid<Noise>,
    /// The root mean square of the luma and of the chroma that were removed around each position.
    units: [Plane; 2],
}

struct Channel {
    filtered: Plane,
    removed: Plane,
    /// Of the filtered pixels around each position.
    means: Plane,
}

impl View {
    pub fn new(input: Input, filtered: &Channels, positions: Area) -> Self {
        let pixels = positions.grown(1).doubled();
        let mut units = [(); 2].map(|()| Plane::zeros(positions));
        let mut channels = Vec::new();
        for (noisy, filtered) in input.noisy.planes().zip(filtered.planes()) {
            let filtered = filtered.over(pixels);
            let removed = noisy.over(pixels).zip(&filtered, pixels, |noisy, filtered| noisy - filtered);
            let energies = local_means(&removed.zip(&removed, pixels, |a, b| a * b));
            let kind = kind_of(channels.len());
            add_scaled(&mut units[kind].data, if kind == LUMA { 1.0 } else { 0.5 }, &energies.data);
            channels.push(Channel { means: local_means(&filtered), filtered, removed });
        }
        units.iter_mut().flat_map(|unit| &mut unit.data).for_each(|unit| *unit = unit.sqrt());
        Self {
            channels,
            blocks: Grid::from_fn(positions.coarsened(4), |x, y| Noise::new(input, x, y)),
            units,
        }
    }

    /// The network's inputs, with a row for each of the `positions`.
    pub fn inputs(&self, positions: Area) -> Matrix {
        let mut inputs = Matrix::zeros(positions.width() * positions.height(), INPUTS);
        let lines = inputs.data_mut().as_chunks_mut::<INPUTS>().0.chunks_exact_mut(positions.width());
        for (y, line) in (positions.top..).zip(lines) {
            for (channel, Channel { filtered, removed, means }) in self.channels.iter().enumerate() {
                let [upper, lower, upper_removed, lower_removed] =
                    [(filtered, 0), (filtered, 1), (removed, 0), (removed, 1)]
                        .map(|(plane, down)| plane.row(2 * y + down, positions.doubled()).as_chunks::<2>().0);
                for (at, (row, &mean)) in line.iter_mut().zip(means.row(y, positions)).enumerate() {
                    let x = positions.left + at as i32;
                    let noise = self.blocks.at(x >> 2, y >> 2);
                    let detail = cast::<_, f32x4>([upper[at], lower[at]]) - mean;
                    let removed = cast::<_, f32x4>([upper_removed[at], lower_removed[at]]);
                    let precision = noise.precisions[kind_of(channel)];
                    let eights = row.as_chunks_mut::<8>().0;
                    eights[channel] = cast([soften(detail * precision), soften(removed * precision)]);
                    if channel == 0 {
                        eights[PIXEL_INPUTS / 8] = noise.inputs(x, y, mean);
                    }
                }
            }
        }
        inputs
    }

    /// The unit of the output that corrects a pixel.
    #[inline]
    pub fn unit(&self, x: i32, y: i32, channel: usize) -> f32 {
        let units = &self.units[kind_of(channel)];
        units.data[units.offset(x >> 1, y >> 1)]
    }
}

/// Where the output that corrects a pixel lies among those of all the `positions`.
#[inline]
pub fn output_for(positions: Area, x: i32, y: i32, channel: usize) -> usize {
    positions.offset(x >> 1, y >> 1) * OUTPUTS + 4 * channel + (2 * (y & 1) + (x & 1)) as usize
}

fn kind_of(channel: usize) -> usize {
    if channel == 0 { LUMA } else { CHROMA }
}

/// The mean of the 3x3 positions around each position that has so many.
fn local_means(pixels: &Plane) -> Plane {
    let half = halve(pixels);
    Plane::from_rows(half.area.grown(-1), |y, data| {
        let [above, level, below] = [y - 1, y, y + 1].map(|y| half.row(y, half.area).array_windows());
        let sum = |[a, b, c]: &[f32; 3]| a + b + c;
        data.extend(above.zip(level).zip(below).map(|((a, b), c)| (sum(a) + sum(b) + sum(c)) / 9.0));
    })
}

/// Nearly linear for anything as faint as noise, and never beyond ±6, so that no edge is out of range.
#[inline]
fn soften(value: f32x4) -> f32x4 {
    value / (1.0 + value.abs() / 6.0)
}
