//! Denoising whole images.
//!
//! A photo flows one way: [`survey`] names a few windows, [`Denoiser::estimate`] sums up the noise in
//! them, and [`Denoiser::denoise_tile`] cleans each of [`Denoiser::tiles`] on its own. In every window, a
//! pixel whose channels are NaN is hidden (fully transparent): it neither counts nor bleeds.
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

pub(crate) mod dct;
pub(crate) mod denoiser;
mod filtering;
mod hidden;
mod impulses;
pub(crate) mod noise;
pub(crate) mod passes;
pub(crate) mod prior;
pub(crate) mod restoring;
pub(crate) mod schedule;
pub(crate) mod settings;
mod tiles;

pub use denoiser::Denoiser;
pub(crate) use noise::NoiseEstimator;
pub use noise::NoiseModel;
pub use passes::correction::Speciality;
pub(crate) use prior::PhotoPrior;
pub use settings::{Quality, Settings};
pub use tiles::{Tile, survey};

use crate::model_file::ModelError;

/// The files of the photo prior, the noise estimator and the corrections.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) const BUNDLED: [&[u8]; 5] = [
    include_bytes!("../../www/models/photo.safetensors"),
    include_bytes!("../../www/models/noise.safetensors"),
    include_bytes!("../../www/models/correction-grey.safetensors"),
    include_bytes!("../../www/models/correction-colour.safetensors"),
    include_bytes!("../../www/models/correction-general.safetensors"),
];

/// Why an image could not be denoised.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting is outside its range.
    #[error("{name} must be between 0 and {most}, but it is {value}.")]
    OutOfRange {
        /// Of the setting.
        name: &'static str,
        /// What was given.
        value: f32,
        /// The top of its range, which starts at 0.
        most: f32,
    },
    /// A pixel has this value, which is far outside 0 to 1.
    #[error("A pixel is {0}. Pixels must lie roughly between 0 and 1, and may not go beyond ±1000.")]
    PixelOutOfRange(f32),
    /// A model file cannot be read.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A user's own model is of a kind or size that cannot denoise.
    #[error(
        "This model cannot denoise photos. Use a photo prior, or a mixture of at most {} Gaussians on 8x8 patches.",
        passes::luma::LumaMixture::MOST_FAMILIES
    )]
    UnsuitableModel,
    /// The correction was trained with other models.
    #[error(
        "The denoiser's models do not belong together: its correction was trained with another photo prior \
         or noise estimator. Reload the page, or train the correction again."
    )]
    MismatchedModels,
    /// The best quality was asked for before [`Denoiser::add_correction`].
    #[error("The best quality needs the correction, which has not been added to this denoiser.")]
    NoCorrection,
    /// The area to measure is too small.
    #[error(
        "The area to measure must hold at least 16x16 pixels that are not transparent. Choose a larger one."
    )]
    UnmeasurableArea,
    /// The area to measure is pure black or white.
    #[error(
        "This area is blown out to white or black, so it cannot show the noise. Choose a plain area of a middle tone."
    )]
    ClippedArea,
}
