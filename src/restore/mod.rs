//! Filling in hidden pixels and undoing a known blur, with the denoiser's prior.
//!
//! A [`Restorer`] does the whole job on a picture in memory. To repair a photo while denoising it tile by tile, cut a
//! [`Mask`] of [`Stroke`]s into [`Piece`]s, and apply each one's [`Fill`] to the tiles' sources.
//!
//! ```
//! use patchprior::Image;
//! use patchprior::denoise::Quality;
//! use patchprior::restore::{Options, Restorer};
//!
//! // Stripes, with a bar hidden across them.
//! let data: Vec<f32> = (0..48 * 48).map(|at| if at % 16 < 8 { 0.2 } else { 0.8 }).collect();
//! let hidden: Vec<u8> = (0..48 * 48).map(|at| u8::from((22..26).contains(&(at / 48)))).collect();
//! let image = Image { data, width: 48, height: 48, channels: 1 };
//!
//! let options = Options { hidden: Some(&hidden), sigma: Some(0.0), ..Options::default() };
//! let restored = Restorer::bundled(Quality::Best).restore(image.clone(), &options)?;
//! assert!(restored.data.iter().zip(&image.data).all(|(ours, truth)| (ours - truth).abs() < 0.1));
//! # Ok::<(), patchprior::restore::Error>(())
//! ```

mod agreement;
mod blur;
mod conjugate_gradients;
mod denoising;
mod distance;
mod fourier;
mod gaussian;
mod grain;
mod highlights;
mod inpainting;
mod mask;
mod noise;
mod observation;
mod piece;
mod repair;
mod restoration;
mod rim;
mod sampling;
mod scene;
mod splitting;
mod start;
mod stroke;

use std::sync::Arc;

use serde::Deserialize;

use crate::denoise::{self, Denoiser, Quality, Speciality};
use crate::{Image, Quantisation};
pub use blur::Blur;
pub use mask::{GUESS_NOTICE, Mask};
pub use piece::Piece;
pub use repair::Fill;
pub use restoration::Restoration;
pub use stroke::Stroke;

/// The pixels in the largest picture that is restored as one scene: with a blur, a seed or a Gaussian prior.
/// Every pass needs all of it in memory, several times over. A mask alone has no limit.
pub const MOST_PIXELS: usize = 2048 * 2048;
/// The same with the scene's border, which is most of a long, thin picture. Any kernel fits around 2048x2048.
const MOST_BORDERED_PIXELS: usize = MOST_PIXELS / 4 * 5;

/// What is believed about pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "RestorePrior"))]
pub enum Prior {
    /// Pixels have nothing to do with one another.
    White,
    /// One Gaussian over the whole picture, whose power falls as the square of the frequency.
    Gaussian,
    /// The denoiser's mixture over patches.
    #[default]
    Mixture,
}

/// What happened to a picture, and what is wanted of it.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// One for each pixel. Where it is not 0, the pixel's value is ignored.
    pub hidden: Option<&'a [u8]>,
    /// What a point of light became.
    pub blur: Option<&'a Blur>,
    /// The white noise in the seen pixels, on the 0-255 scale. Left out, it is estimated. At 0 and with no
    /// blur, exactly the hidden pixels change, and their fill gets no grain.
    pub sigma: Option<f32>,
    /// How coarsely the picture was stored, if that was as a JPEG. Deblurring allows for that error.
    pub quantisation: Option<Quantisation>,
    /// What is believed about pictures.
    pub prior: Prior,
    /// Asks for one plausible answer, drawn at random, in place of the best estimate. The draw is exact for
    /// the two Gaussian priors, and approximate for the mixture.
    pub seed: Option<u64>,
}

/// The denoiser's models, ready to restore.
pub struct Restorer {
    denoiser: Arc<Denoiser>,
    quality: Quality,
}

impl Restorer {
    /// For the best quality, the denoiser must have the general correction, and the one
    /// [for white noise](Speciality::for_white_noise) in the pictures that it will be given.
    pub fn new(denoiser: Denoiser, quality: Quality) -> Self {
        Self { denoiser: Arc::new(denoiser), quality }
    }

    /// With the models that are built into the program.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn bundled(quality: Quality) -> Self {
        Self::new(Denoiser::bundled(), quality)
    }

    /// Checks the job, for a caller who will make its passes.
    pub fn start(&self, image: Image, options: &Options) -> Result<Restoration, Error> {
        if self.quality == Quality::Best {
            self.denoiser.correction(Speciality::General)?;
            self.denoiser.correction(Speciality::for_white_noise(image.channels))?;
        }
        Restoration::new(self.denoiser.clone(), self.quality, image, options)
    }

    /// The whole job.
    pub fn restore(&self, image: Image, options: &Options) -> Result<Image, Error> {
        Ok(self.start(image, options)?.finish())
    }
}

/// Refuses a picture that is too large to restore as one scene. See [`MOST_PIXELS`].
pub fn check_size(width: usize, height: usize, blur: Option<&Blur>) -> Result<(), Error> {
    let border = 2 * blur.map_or(0, Blur::reach) as usize + observation::GAP;
    if width.saturating_mul(height) > MOST_PIXELS {
        Err(Error::TooLarge { width, height })
    } else if (width + border).saturating_mul(height + border) > MOST_BORDERED_PIXELS {
        Err(Error::TooLong { width, height, border })
    } else {
        Ok(())
    }
}

/// Why a picture could not be restored.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and its fields mean")]
pub enum Error {
    #[error(
        "The picture is {width}x{height}, but with a blur, a seed or a Gaussian prior the limit is {MOST_PIXELS} \
         pixels, or 2048x2048. Crop it to the part that needs it."
    )]
    TooLarge { width: usize, height: usize },
    #[error(
        "The picture is {width}x{height}, and its border adds {border} pixels each way. That is over the limit of \
         {MOST_BORDERED_PIXELS} pixels with the border. Crop it to the part that needs it."
    )]
    TooLong { width: usize, height: usize, border: usize },
    #[error("A stroke's width must be above 0 and at most 1000 pixels, but it is {0}.")]
    StrokeWidth(f32),
    #[error("A stroke needs at least one point, and each coordinate must be a number of pixels within ±1e9.")]
    StrokePoints,
    #[error("Every pixel is hidden, so there is nothing to restore the picture from.")]
    AllHidden,
    #[error("hidden has {length} entries, but it needs one for each pixel of the {width}x{height} picture.")]
    MaskLength { width: usize, height: usize, length: usize },
    #[error("The blur's kernel is empty: it has no weight that is not zero.")]
    EmptyKernel,
    #[error(
        "The blur's kernel is {width}x{height}. Both sides must be odd, so that it has a centre, and at most {}.",
        Blur::LONGEST_SIDE
    )]
    KernelSides { width: usize, height: usize },
    #[error("The blur's kernel is said to be {width}x{height}, but its data has {length} values.")]
    KernelLength { width: usize, height: usize, length: usize },
    #[error("The blur's kernel has a weight of {0}. Its weights are shares of the light, and sum to 1.")]
    KernelWeight(f32),
    #[error("The blur's kernel sums to {0}. Divide it by that, so that it sums to 1.")]
    KernelSum(f32),
    #[error(transparent)]
    Denoising(#[from] denoise::Error),
}
