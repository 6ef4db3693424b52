//! Measuring white noise directly. Where it is strong this is more exact than the network,
//! and undoing its clipping needs that.

use wide::bytemuck::cast;

use super::clipping::Clipping;
use super::samples::band_sums;
use crate::Image;
use crate::denoise::dct::{self, SIDE, SIZE};
use crate::denoise::overlap::{Lattice, PATCH_REACH};
use crate::denoise::plane::Area;

/// Below the first sigma fine texture inflates the measurement; from the second it is trusted alone.
const TRUSTED: (f32, f32) = (20.0, 40.0);
const LATTICE: Lattice = Lattice { period: 149, shift: 44 };

/// One channel of one patch.
struct Patch {
    mean: f32,
    /// The mean squares of its lower frequencies, and of its highest.
    low: f32,
    high: f32,
}

/// Improves an estimate of sigma (0-255), given that the noise is white.
pub fn refine(estimate: f32, windows: &[Image]) -> f32 {
    let trust = ((estimate - TRUSTED.0) / (TRUSTED.1 - TRUSTED.0)).clamp(0.0, 1.0);
    if trust == 0.0 {
        return estimate;
    }
    let clipped = Clipping::new(estimate / 255.0).explains(windows);
    let variances = |sigma: f32| {
        let clipping = clipped.then(|| Clipping::new(sigma / 255.0));
        move |mean: f32| clipping.as_ref().map_or((sigma / 255.0).powi(2), |clipping| clipping.variance(mean))
    };

    // Choosing by the low frequencies finds flat patches without favouring weak noise in the high ones.
    let (mut patches, variance) = (patches(windows), variances(estimate));
    patches.sort_by_cached_key(|patch| (patch.low / variance(patch.mean)).to_bits());
    let flat = &patches[..patches.len() / 2];
    if flat.is_empty() {
        return estimate;
    }
    let found: f32 = flat.iter().map(|patch| patch.high).sum();
    let measured = (0..6).fold(estimate, |sigma, _| {
        let expected: f32 = flat.iter().map(|patch| patch.mean).map(variances(sigma)).sum();
        (sigma * (found / expected).sqrt()).min(255.0)
    });
    estimate + trust * (measured - estimate)
}

fn patches(windows: &[Image]) -> Vec<Patch> {
    let counts = band_sums(&[1.0; SIZE]);
    let mut patches = Vec::new();
    for window in windows.iter().filter(|window| window.width.min(window.height) >= SIDE) {
        for (x, y) in LATTICE.corners(Area::from(window.bounds()).grown(-PATCH_REACH)) {
            for channel in 0..window.channels {
                let pixel = |at: usize| {
                    ((y as usize + at / SIDE) * window.width + x as usize + at % SIDE) * window.channels
                };
                let mut coefficients = dct::forward(&cast::<[f32; SIZE], _>(std::array::from_fn(|at| {
                    window.data[pixel(at) + channel]
                })));
                let mean = dct::take_mean(&mut coefficients);
                let sums = band_sums(dct::values(&dct::product(&coefficients, &coefficients)));
                let mean_square = |bands: std::ops::Range<usize>| {
                    sums[bands.clone()].iter().sum::<f32>() / counts[bands].iter().sum::<f32>()
                };
                patches.push(Patch { mean, low: mean_square(0..4), high: mean_square(4..6) });
            }
        }
    }
    // Leaves out hidden and painted patches.
    patches.retain(|patch| patch.high > 1e-9);
    patches
}
