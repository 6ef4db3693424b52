//! Gaussian noise that a file has cut off at black or white. It is weaker there, and no longer averages to
//! zero, so that denoising alone would lift the shadows and dull the highlights.
//!
//! Distances are from the limit, in standard deviations of the noise before it was clipped.

use std::sync::LazyLock;

use super::range::Range;
use crate::Image;

/// From this distance clipping makes no difference.
pub const UNAFFECTED: f32 = 3.5;
const STEPS: usize = 448;

/// What clipping does to the pixels of one true value.
#[derive(Clone, Copy)]
struct Tail {
    clipped_share: f32,
    /// Of their mean, away from the limit.
    shift: f32,
    lost_variance: f32,
}

impl Tail {
    fn new(distance: f32) -> Self {
        let density = libm::expf(-0.5 * distance * distance) / std::f32::consts::TAU.sqrt();
        let clipped_share = 0.5 * libm::erfcf(distance * std::f32::consts::FRAC_1_SQRT_2);
        let shift = density - distance * clipped_share;
        let lost_variance = distance * density + (1.0 - distance * distance) * clipped_share + shift * shift;
        Self { clipped_share, shift, lost_variance }
    }

    /// For pixels that average to this distance. Below the least possible, the true value is the limit.
    fn of_mean(distance: f32) -> Self {
        static TABLE: LazyLock<Vec<Tail>> = LazyLock::new(|| {
            let means = (0..STEPS).map(|step| (step as f32 + 0.5) * UNAFFECTED / STEPS as f32);
            let solve = |mean: f32| (0..30).fold(mean, |truth, _| (mean - Tail::new(truth).shift).max(0.0));
            means.map(|mean| Tail::new(solve(mean))).collect()
        });
        let none = Self { clipped_share: 0.0, shift: 0.0, lost_variance: 0.0 };
        TABLE.get((distance * (STEPS as f32 / UNAFFECTED)) as usize).copied().unwrap_or(none)
    }
}

/// How much further from a limit than their true value lie pixels that average to `room` from it.
pub fn shift(room: f32, deviation: f32) -> f32 {
    (deviation * Tail::of_mean(room / deviation).shift).min(room.max(0.0))
}

/// The share of the noise's variance that is left in pixels that average to `mean`.
pub fn variance_share(mean: f32, deviation: f32, [black, white]: [f32; 2]) -> f32 {
    [mean - black, white - mean]
        .map(|room| 1.0 - Tail::of_mean(room / deviation).lost_variance)
        .iter()
        .product()
}

/// Whether these stored pixels lie at their limits about as often as clipped noise would have them do.
pub fn explains(windows: &[Image], deviation: f32, range: &Range) -> bool {
    let [black, white] = range.stored_limits();
    let is_clipped = |value: &&f32| (**value - black).min(white - **value) < 1e-4 * range.span;
    let mut expected = 0.0;
    let mut found = 0_usize;
    for window in windows {
        for run in window.data.chunks_exact(8 * window.channels).step_by(3) {
            for channel in 0..window.channels {
                let values = run.iter().skip(channel).step_by(window.channels);
                let mean = values.clone().sum::<f32>() / 8.0;
                if !mean.is_nan() {
                    let shares = [mean - black, white - mean]
                        .map(|room| Tail::of_mean(room / deviation).clipped_share);
                    expected += 8.0 * f64::from(shares[0] + shares[1]);
                    found += values.filter(is_clipped).count();
                }
            }
        }
    }
    // The darkest and the brightest pixel lie at the limits in any picture.
    deviation > 0.0 && found > 8 && found as f64 > 0.5 * expected
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal, seeded};

    #[test]
    fn matches_simulated_pixels() {
        let generator = &mut seeded(1);
        for (value, deviation) in [(0.02, 0.1), (0.5, 0.3), (0.9, 0.3), (0.4, 0.01)] {
            let pixels: Vec<f32> =
                (0..100_000).map(|_| (value + deviation * normal(generator)).clamp(0.0, 1.0)).collect();
            let mean = (pixels.iter().map(|&pixel| f64::from(pixel)).sum::<f64>() / 1e5) as f32;
            let variance = pixels.iter().map(|pixel| (pixel - mean).powi(2)).sum::<f32>() / 1e5;
            let restored = mean - shift(mean, deviation) + shift(1.0 - mean, deviation);
            assert!((restored - value).abs() < 0.02 * deviation);
            let expected = deviation * deviation * variance_share(mean, deviation, [0.0, 1.0]);
            assert!((expected / variance - 1.0).abs() < 0.03);
        }
    }
}
