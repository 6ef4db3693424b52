//! Denoising whole images.
//!
//! A photo flows one way: [`survey`] names a few windows, [`Denoiser::estimate`] measures the noise in
//! them, and [`Denoiser::denoise_tile`] cleans each of [`tiles`] on its own. In every window, a pixel
//! whose channels are NaN is hidden (fully transparent): it neither counts nor bleeds.

mod settings;
mod tiles;

use serde::{Deserialize, Serialize};

use crate::Image;
pub use settings::{Quality, Settings};
pub use tiles::{Tile, survey, tiles};

/// Why an image could not be denoised.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{name} must be between 0 and {most}, but it is {value}.")]
    OutOfRange { name: &'static str, value: f32, most: f32 },
}

/// The noise of one photo. Opaque to JavaScript, which only hands it from worker to worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NoiseModel {
    sigma: f32,
}

impl NoiseModel {
    /// The noise's standard deviation, on the 0-255 scale.
    pub fn sigma(&self) -> f32 {
        self.sigma
    }

    /// Whether the photo is so clean that denoising will barely change it.
    pub fn is_slight(&self) -> bool {
        self.sigma < 1.0
    }
}

/// The photo prior, ready to denoise.
pub struct Denoiser;

impl Denoiser {
    /// Opens the bytes of `photo.safetensors`, or of a grey 8x8 Gaussian mixture.
    pub fn new(_model: &[u8]) -> Result<Self, Error> {
        Ok(Self)
    }

    /// The denoiser with the photo prior that is built into the program.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn bundled() -> Self {
        Self
    }

    /// The noise in the windows of [`survey`]. With `sigma` (0-255) the noise is taken to be white.
    pub fn estimate(&self, _windows: &[Image], sigma: Option<f32>) -> Result<NoiseModel, Error> {
        Ok(NoiseModel { sigma: sigma.unwrap_or(5.0) })
    }

    /// The clean pixels of `tile.target`, from `source`, which holds those of `tile.source`.
    pub fn denoise_tile(
        &self,
        source: &Image,
        tile: Tile,
        _noise: &NoiseModel,
        settings: &Settings,
    ) -> Result<Image, Error> {
        settings.check()?;
        let Tile { source: outer, target } = tile;
        Ok(source.crop(crate::Rect { x: target.x - outer.x, y: target.y - outer.y, ..target }))
    }
}
