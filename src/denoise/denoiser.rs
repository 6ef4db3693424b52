//! The models, and the steps of a job that need them.

use super::noise::Method;
use super::passes::correction::{self, Correction, Speciality};
use super::passes::{self, Passes};
use super::restoring::{self, Refinement};
use super::schedule::{self, Kind};
use super::settings::check_range;
use super::{Error, NoiseEstimator, NoiseModel, PhotoPrior, Quality, Settings, Tile, prior, survey, tiles};
use crate::model_file::ModelFile;
use crate::priors::Model;
use crate::{Image, Rect, parallel};

/// The documented limit, far inside the range in which squares and sums of pixels are finite.
const LARGEST_PIXEL: f32 = 1000.0;

/// The entry in the correction's file that names the prior and the estimator whose errors it learned.
pub(crate) const TRAINED_WITH: &str = "trained_with";

/// The value of that entry.
pub(crate) fn fingerprint(prior: &ModelFile, estimator: &ModelFile) -> String {
    format!("photo {}, noise {}", prior.checksum(), estimator.checksum())
}

/// The photo prior and the noise estimator, ready to denoise, and for the best quality the correction.
pub struct Denoiser {
    /// The estimator was trained on the floor that this one measures, so a user's own never replaces it there.
    pub(super) prior: PhotoPrior,
    own_prior: Option<PhotoPrior>,
    pub(super) estimator: NoiseEstimator,
    fingerprint: String,
    /// By [`Speciality`].
    corrections: [Option<Correction>; 3],
}

impl Denoiser {
    /// Opens the bytes of `photo.safetensors` and `noise.safetensors`.
    pub fn new(prior: &[u8], estimator: &[u8]) -> Result<Self, Error> {
        let (prior, estimator) = (ModelFile::from_bytes(prior)?, ModelFile::from_bytes(estimator)?);
        Ok(Self {
            prior: PhotoPrior::from_file(&prior)?,
            estimator: NoiseEstimator::from_file(&estimator)?,
            fingerprint: fingerprint(&prior, &estimator),
            corrections: Default::default(),
            own_prior: None,
        })
    }

    /// Opens the bytes of a `correction-*.safetensors`, which must have been trained with the other two models.
    /// The best quality needs the one that [`NoiseModel::speciality`] names.
    pub fn add_correction(&mut self, correction: &[u8]) -> Result<(), Error> {
        let file = ModelFile::from_bytes(correction)?;
        let correction = Correction::from_file(&file)?;
        if file.get::<String>(TRAINED_WITH)? != self.fingerprint {
            return Err(Error::MismatchedModels);
        }
        let index = correction.speciality as usize;
        self.corrections[index] = Some(correction);
        Ok(())
    }

    /// The denoiser with all the models that are built into the program.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn bundled() -> Self {
        let [prior, estimator, corrections @ ..] = super::BUNDLED;
        let mut denoiser = Self::new(prior, estimator).expect("the bundled models are sound");
        for correction in corrections {
            denoiser.add_correction(correction).expect("the bundled models belong together");
        }
        denoiser
    }

    /// Swaps in another photo prior, or a grey 8x8 mixture for luma alone. The mixture's mirror
    /// images are added to it. The noise is found as before, and at the best quality the correction still follows.
    pub fn with_model(self, model: &[u8]) -> Result<Self, Error> {
        let file = ModelFile::from_bytes(model)?;
        let prior = match file.kind() {
            prior::KIND => PhotoPrior::from_file(&file)?,
            _ => Model::components_in(&file)?
                .and_then(|(basis, mixture)| self.prior.with_luma(&basis, &mixture))
                .ok_or(Error::UnsuitableModel)?,
        };
        Ok(Self { own_prior: Some(prior), ..self })
    }

    /// The whole job, for an image that is already in memory as floats.
    pub fn denoise(&self, image: &Image, sigma: Option<f32>, settings: &Settings) -> Result<Image, Error> {
        let windows: Vec<Image> =
            survey(image.width, image.height).into_iter().map(|rect| image.crop(rect)).collect();
        self.remove(&self.estimate(&windows, sigma)?, image, settings)
    }

    /// As [`Self::denoise`], for noise that has been found already.
    pub fn remove(&self, noise: &NoiseModel, image: &Image, settings: &Settings) -> Result<Image, Error> {
        let tiles = self.tiles(image.bounds(), image.bounds(), settings.quality, None);
        let pieces = parallel::map(tiles.len(), |at| {
            self.denoise_tile(&image.crop(tiles[at].source), tiles[at], noise, settings)
        });
        let mut clean = image.clone();
        for (tile, piece) in tiles.iter().zip(pieces) {
            clean.paste(tile.target, &piece?);
        }
        Ok(clean)
    }

    /// The noise in the windows of [`survey`]. With `sigma` (0-255) the noise is taken to be white.
    pub fn estimate(&self, windows: &[Image], sigma: Option<f32>) -> Result<NoiseModel, Error> {
        sigma.map_or(Ok(()), |sigma| check_range("sigma", sigma, 255.0))?;
        self.find_noise(windows, sigma.map_or(Method::Estimate, Method::White))
    }

    /// As [`Self::estimate`], but the whole picture is taken to have the noise of `plain`, a part of it
    /// with no detail.
    pub fn measure(&self, windows: &[Image], plain: &Image) -> Result<NoiseModel, Error> {
        check_pixels(plain)?;
        self.find_noise(windows, Method::PlainArea(plain))
    }

    /// As [`Self::estimate`], but all of the picture's noise floor is taken for noise, even if it looks like texture.
    pub fn measure_whole(&self, windows: &[Image]) -> Result<NoiseModel, Error> {
        self.find_noise(windows, Method::Floor)
    }

    fn find_noise(&self, windows: &[Image], method: Method) -> Result<NoiseModel, Error> {
        windows.iter().try_for_each(check_pixels)?;
        NoiseModel::new(windows, method, &self.prior.luma, &self.estimator)
    }

    /// Tiles that cover the picture with these `bounds`. They end at the edges of `view`, so that it can be
    /// finished first with no work to spare. Their `side` changes the speed but never the picture.
    pub fn tiles(&self, bounds: Rect, view: Rect, quality: Quality, side: Option<usize>) -> Vec<Tile> {
        tiles::cut(bounds, view, self.reach(quality), side)
    }

    /// The furthest noisy pixel on which a clean one can depend at this quality, given the noise.
    pub(crate) fn reach(&self, quality: Quality) -> usize {
        let settings = Settings { quality, sharpen: 1.0, ..Settings::default() };
        let [grey, colour] = [false, true].map(|is_colour| {
            passes::reach(&schedule::denoising(
                &self.prior,
                None,
                Kind { is_colour, is_compressed: true },
                &settings,
            ))
        });
        (grey.max(colour) + if quality == Quality::Best { correction::reach() } else { 0 }) as usize
    }

    /// The passes of one round of [restoring](crate::restore).
    pub(crate) fn restoring_passes(&self, refinement: Refinement, is_colour: bool) -> Passes<'_> {
        let correction = self.correction(Speciality::for_white_noise(if is_colour { 3 } else { 1 })).ok();
        restoring::passes(self.filtering_prior(), correction, refinement, is_colour)
    }

    pub(super) fn filtering_prior(&self) -> &PhotoPrior {
        self.own_prior.as_ref().unwrap_or(&self.prior)
    }

    pub(crate) fn correction(&self, speciality: Speciality) -> Result<&Correction, Error> {
        self.corrections[speciality as usize].as_ref().ok_or(Error::NoCorrection)
    }
}

pub(crate) fn check_pixels(image: &Image) -> Result<(), Error> {
    let is_too_large = |value: &&f32| value.abs() > LARGEST_PIXEL;
    // Counting vectorises, and searching does not.
    if image.data.iter().filter(is_too_large).count() == 0 {
        return Ok(());
    }
    image.data.iter().find(is_too_large).map_or(Ok(()), |&value| Err(Error::PixelOutOfRange(value)))
}
