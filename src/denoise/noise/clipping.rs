//! White noise that a file has cut off at black and white. It is weaker there, and no longer averages
//! to zero, so that denoising alone would lift the shadows and dull the highlights.

use crate::Image;

const STEPS: usize = 512;

/// The mean, variance and clipped share of a pixel, for true values from 0 to 1.
pub struct Clipping {
    means: Vec<f32>,
    variances: Vec<f32>,
    clipped_shares: Vec<f32>,
}

impl Clipping {
    /// `deviation` is that of the noise before it was clipped, on the scale of the pixels.
    pub fn new(deviation: f32) -> Self {
        let mut clipping = Self { means: Vec::new(), variances: Vec::new(), clipped_shares: Vec::new() };
        for step in 0..=STEPS {
            let value = step as f32 / STEPS as f32;
            let [below, above] = [value, 1.0 - value].map(|room| Tail::beyond(room / deviation.max(1e-6)));
            let shift = below.mean_excess - above.mean_excess;
            clipping.means.push(value + deviation * shift);
            clipping
                .variances
                .push(deviation * deviation * (1.0 - below.lost_square - above.lost_square - shift * shift));
            clipping.clipped_shares.push(below.share + above.share);
        }
        clipping
    }

    /// What the noisy pixels of a true value average to.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn mean(&self, value: f32) -> f32 {
        let place = value.clamp(0.0, 1.0) * STEPS as f32;
        let below = (place as usize).min(STEPS - 1);
        self.means[below] + (place - below as f32) * (self.means[below + 1] - self.means[below])
    }

    /// The true value whose noisy pixels average to `mean`.
    pub fn true_value(&self, mean: f32) -> f32 {
        let above = self.step_of(mean).max(1);
        let (low, high) = (self.means[above - 1], self.means[above]);
        (((above - 1) as f32 + (mean - low) / (high - low)) / STEPS as f32).clamp(0.0, 1.0)
    }

    /// The variance of noisy pixels that average to `mean`.
    pub fn variance(&self, mean: f32) -> f32 {
        self.variances[self.step_of(mean)]
    }

    /// Whether these pixels are cut off about as often as this noise would have them be.
    pub fn explains(&self, windows: &[Image]) -> bool {
        let (mut expected, mut found) = (0.0, 0_usize);
        for window in windows {
            if window.data.iter().any(|value| *value < 0.0 || *value > 1.0) {
                return false;
            }
            for run in window.data.chunks_exact(8 * window.channels).step_by(3) {
                for channel in 0..window.channels {
                    let values = run.iter().skip(channel).step_by(window.channels);
                    let mean = values.clone().sum::<f32>() / 8.0;
                    if !mean.is_nan() {
                        expected += 8.0 * f64::from(self.clipped_shares[self.step_of(mean)]);
                        found += values.filter(|value| **value == 0.0 || **value == 1.0).count();
                    }
                }
            }
        }
        found as f64 > 0.5 * expected
    }

    fn step_of(&self, mean: f32) -> usize {
        self.means.partition_point(|&other| other < mean).min(STEPS)
    }
}

/// What cutting a standard normal variable off at a limit removes.
struct Tail {
    share: f32,
    mean_excess: f32,
    lost_square: f32,
}

impl Tail {
    fn beyond(limit: f32) -> Self {
        let density = (-0.5 * limit * limit).exp() / std::f32::consts::TAU.sqrt();
        // Abramowitz and Stegun 26.2.17, good to 1e-7.
        let t = 1.0 / (1.0 + 0.231_641_9 * limit);
        let share = density
            * t
            * (0.319_381_53 + t * (-0.356_563_78 + t * (1.781_477_9 + t * (-1.821_256 + t * 1.330_274_4))));
        Self {
            share,
            mean_excess: density - limit * share,
            lost_square: limit * density + (1.0 - limit * limit) * share,
        }
    }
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
            let clipping = Clipping::new(deviation);
            assert!((clipping.true_value(mean) - value).abs() < 0.015 * deviation);
            assert!((clipping.mean(value) - mean).abs() < 0.015 * deviation);
            assert!((clipping.variance(mean) / variance - 1.0).abs() < 0.03);
        }
    }
}
