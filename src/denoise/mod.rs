//! Denoising whole images.
//!
//! A photo flows one way: [`survey`] names a few windows, [`Denoiser::estimate`] measures the noise in
//! them, and [`Denoiser::denoise_tile`] cleans each of [`tiles`] on its own. In every window, a pixel
//! whose channels are NaN is hidden (fully transparent): it neither counts nor bleeds.
//!
//! ```
//! use patchprior::Image;
//! use patchprior::denoise::{Denoiser, Settings};
//! use patchprior::random::{normal, seeded};
//!
//! let generator = &mut seeded(1);
//! let data = (0..96 * 96).map(|_| 0.5 + 0.1 * normal(generator)).collect();
//! let noisy = Image { data, width: 96, height: 96, channels: 1 };
//!
//! let clean = Denoiser::bundled().denoise(&noisy, None, &Settings::default())?;
//! let error = |image: &Image| image.data.iter().map(|pixel| (pixel - 0.5).abs()).sum::<f32>();
//! assert!(error(&clean) < 0.1 * error(&noisy));
//! # Ok::<(), patchprior::denoise::Error>(())
//! ```

mod channels;
mod chroma;
mod correction;
mod dct;
mod denoiser;
mod diagonals;
mod groups;
mod hidden;
mod kernel;
mod layers;
mod levels;
mod luma;
mod noise;
mod odds;
mod overlap;
mod pipeline;
mod plane;
mod prior;
mod recipe;
mod scales;
mod settings;
mod tiles;
#[cfg(not(target_arch = "wasm32"))]
pub mod train;

pub use denoiser::Denoiser;
pub use noise::{NoiseEstimator, NoiseModel};
pub use prior::PhotoPrior;
pub use settings::{Quality, Settings};
pub use tiles::{Tile, survey, tiles, tiles_around};

use crate::model_file::ModelError;

/// Why an image could not be denoised.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{name} must be between 0 and {most}, but it is {value}.")]
    OutOfRange { name: &'static str, value: f32, most: f32 },
    #[error("A pixel is {0}. Pixels must lie roughly between 0 and 1, and may not go beyond ±1000.")]
    PixelOutOfRange(f32),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(
        "This model cannot denoise photos. Use a photo prior, or a mixture of at most {} Gaussians on 8x8 patches.",
        luma::LumaMixture::MOST_FAMILIES
    )]
    UnsuitableModel,
}
