//! The energy of sampled patches in each band, at every scale: the raw material of the estimate.

use std::ops::Range;

use super::spectrum::{BAND, BANDS, CHROMA, LUMA};
use crate::Image;
use crate::denoise::channels::Channels;
use crate::denoise::dct::{self, Block, SIZE};
use crate::denoise::levels::tone;
use crate::denoise::overlap::{Lattice, PATCH_REACH};
use crate::denoise::plane::Area;
use crate::denoise::scales::{SCALES, halve};

/// The equal ranges of brightness that are estimated apart.
pub const RANGES: usize = 8;

/// Patches fall on every phase of a JPEG's grid, and overlap more where there are fewer.
const LATTICES: [Lattice; SCALES] =
    [Lattice { period: 73, shift: 27 }, Lattice { period: 37, shift: 6 }, Lattice { period: 17, shift: 4 }];

/// Above this brightness a faint patch is a blown highlight, in which JPEG or one channel leaves a trace.
const BLOWN: f32 = 0.97;
/// The contrast of white noise of two 8-bit steps.
const CLEARLY_NOISY: f32 = SIZE as f32 * 4.0 / (255.0 * 255.0);
const MIDTONES: Range<f32> = 0.03..0.85;

#[derive(Clone, Copy)]
pub struct Sample {
    pub brightness: f32,
    /// The mean square of the coefficients in each band, of luma and of chroma. NaN if a pixel is hidden.
    pub energies: [[f32; BANDS]; 2],
    /// The sum of squares of all the coefficients but the DC.
    pub contrast: f32,
}

impl Sample {
    pub fn range(&self) -> usize {
        tone(self.brightness, RANGES)
    }

    /// Clipped, painted and hidden patches say nothing about the noise elsewhere.
    pub fn is_telling(&self) -> bool {
        self.contrast > 1e-9 && self.brightness < BLOWN || self.contrast > CLEARLY_NOISY
    }

    /// Whether it is far enough from black and white for the tone curve to have left its noise alone.
    pub fn is_midtone(&self) -> bool {
        MIDTONES.contains(&self.brightness)
    }
}

/// The samples of all the windows, for each scale. Their places depend only on the windows' sizes.
pub fn measure(windows: &[Image]) -> [Vec<Sample>; SCALES] {
    let mut samples = [const { Vec::new() }; SCALES];
    for window in windows {
        let mut channels = Channels::split(window, window.bounds().into());
        for (scale, samples) in samples.iter_mut().enumerate() {
            samples.extend(corners(channels.luma.area, scale).map(|(x, y)| sample(&channels, x, y)));
            channels = channels.map(halve);
        }
    }
    samples
}

/// The top left corners of the sampled patches, which lie wholly inside `area`.
pub fn corners(area: Area, scale: usize) -> impl Iterator<Item = (i32, i32)> {
    // A patch that touches this smaller area cannot reach out of the whole.
    LATTICES[scale].corners(area.grown(-PATCH_REACH))
}

fn sample(channels: &Channels, x: i32, y: i32) -> Sample {
    let mut luma = dct::of_patch(&channels.luma, x, y);
    let brightness = dct::take_mean(&mut luma);
    let mut squares: [Block; 2] = [dct::ZERO; 2];
    squares[LUMA] = dct::product(&luma, &luma);
    if let Some(planes) = &channels.chroma {
        let [first, second] = planes.each_ref().map(|plane| dct::of_patch(plane, x, y));
        squares[CHROMA] = std::array::from_fn(|at| (first[at] * first[at] + second[at] * second[at]) * 0.5);
    }
    let sums = squares.each_ref().map(|squares| band_sums(dct::values(squares)));
    let counts = band_sums(&[1.0; SIZE]);
    Sample {
        brightness,
        energies: sums.map(|sums| std::array::from_fn(|band| sums[band] / counts[band])),
        contrast: sums.as_flattened().iter().sum(),
    }
}

/// Sums over each band, without the DC.
#[inline(always)]
pub fn band_sums(values: &[f32; SIZE]) -> [f32; BANDS] {
    let mut sums = [0.0; BANDS];
    for at in 1..SIZE {
        sums[BAND[at]] += values[at];
    }
    sums
}

/// The mean energies of some samples; zero if there are none.
pub fn mean_energies<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> [[f32; BANDS]; 2] {
    let (mut sums, mut count) = ([[0.0; BANDS]; 2], 0.0_f32);
    for sample in samples {
        crate::linalg::add_scaled(sums.as_flattened_mut(), 1.0, sample.energies.as_flattened());
        count += 1.0;
    }
    sums.map(|sums| sums.map(|sum| sum / count.max(1.0)))
}
