//! The noise of one photo, by colour, frequency, scale and brightness.

use serde::{Deserialize, Serialize};

use super::clipping::Clipping;
use super::spectrum::{self, Spectrum};
use crate::Image;

/// The equal ranges of brightness that each have their own spectrum.
pub const TONES: usize = 16;

/// Below this standard deviation, on the 0-255 scale, noise is all but invisible.
const SLIGHT: f32 = 1.5;

/// Opaque to JavaScript, which only hands it from worker to worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoiseModel {
    /// One for each of the [`TONES`], or one for all.
    pub(in crate::denoise) spectra: Vec<Spectrum>,
    /// The standard deviation in one channel of a pixel, on the 0-255 scale.
    pub(super) sigma: f32,
    /// Whether this is white noise that was cut off at black and white.
    pub(super) clipped: bool,
}

impl NoiseModel {
    /// Noise of `sigma` in every pixel, and in each of its `channels` independently.
    pub(in crate::denoise) fn white(sigma: f32, channels: usize, windows: &[Image]) -> Self {
        let clipping = Clipping::new(sigma / 255.0);
        let clipped = clipping.explains(windows);
        let variances = match clipped {
            true => (0..TONES).map(|tone| clipping.variance((tone as f32 + 0.5) / TONES as f32)).collect(),
            false => vec![(sigma / 255.0).powi(2)],
        };
        let spectra = variances.iter().map(|variance| spectrum::white(variance / channels as f32)).collect();
        Self { spectra, sigma, clipped }
    }

    /// The noise's standard deviation, on the 0-255 scale.
    pub fn sigma(&self) -> f32 {
        self.sigma
    }

    /// Whether the photo is so clean that denoising will barely change it.
    pub fn is_slight(&self) -> bool {
        self.sigma < SLIGHT
    }

    pub(in crate::denoise) fn is_none(&self) -> bool {
        self.sigma == 0.0
    }

    /// How a share of the noise was clipped, if the noise was.
    pub(in crate::denoise) fn clipping(&self, share: f32) -> Option<Clipping> {
        self.clipped.then(|| Clipping::new(self.sigma / 255.0 * share))
    }
}
