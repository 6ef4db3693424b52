//! The priors' tables for each tone of one photo at one scale, each built when a patch first needs it.

use std::sync::OnceLock;

use super::dct::SIZE;
use super::noise::NoiseModel;
use super::noise::spectrum::BAND;

/// Keeps every covariance invertible, and lies far below the rounding of a 16-bit file.
pub const LEAST_VARIANCE: f32 = 1e-13;

pub struct Levels<T> {
    tones: Vec<([f32; SIZE], OnceLock<Box<T>>)>,
}

impl<T> Levels<T> {
    /// For the luma or chroma (`kind`) noise at `scale`, with its standard deviation times `strength`.
    pub fn new(noise: &NoiseModel, scale: usize, kind: usize, strength: f32) -> Self {
        let variances = noise.spectra.iter().map(|spectrum| {
            BAND.map(|band| (spectrum[scale][kind][band] * strength * strength).max(LEAST_VARIANCE))
        });
        Self { tones: variances.map(|variances| (variances, OnceLock::new())).collect() }
    }

    /// The table for a patch of this mean brightness. `build` makes one from each coefficient's variance.
    #[inline]
    pub fn at(&self, brightness: f32, build: impl FnOnce(&[f32; SIZE]) -> T) -> &T {
        let (variances, table) = &self.tones[tone(brightness, self.tones.len())];
        table.get_or_init(|| Box::new(build(variances)))
    }
}

/// Which of `count` equal ranges a brightness is in.
#[inline]
pub fn tone(brightness: f32, count: usize) -> usize {
    ((brightness * count as f32) as usize).min(count - 1)
}
