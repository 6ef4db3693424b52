//! The two models, and the steps of a job that need them.

use std::sync::{Arc, Mutex, PoisonError};

use super::channels::Channels;
use super::pipeline::Pipeline;
use super::recipe::Recipe;
use super::settings::check_range;
use super::{
    Error, NoiseEstimator, NoiseModel, PhotoPrior, Quality, Settings, Tile, hidden, prior, survey, tiles,
};
use crate::model_file::ModelFile;
use crate::priors::Model;
use crate::{Image, parallel};

/// Beyond this, squares of pixels over the least noise would overflow.
const LARGEST_PIXEL: f32 = 1000.0;

/// What a pipeline's tables depend on: the noise, the settings and whether there is colour.
type Job = (NoiseModel, Settings, bool);

/// The photo prior and the noise estimator, ready to denoise.
pub struct Denoiser {
    prior: PhotoPrior,
    estimator: NoiseEstimator,
    /// Kept from one tile to the next.
    latest: Mutex<Option<(Job, Arc<Pipeline>)>>,
}

impl Denoiser {
    /// Opens the bytes of `photo.safetensors` and `noise.safetensors`.
    pub fn new(prior: &[u8], estimator: &[u8]) -> Result<Self, Error> {
        Ok(Self {
            prior: PhotoPrior::from_file(&ModelFile::from_bytes(prior)?)?,
            estimator: NoiseEstimator::from_file(&ModelFile::from_bytes(estimator)?)?,
            latest: Mutex::default(),
        })
    }

    /// The denoiser with the models that are built into the program.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn bundled() -> Self {
        let prior = include_bytes!("../../www/models/photo.safetensors");
        Self::new(prior, include_bytes!("../../www/models/noise.safetensors"))
            .expect("the bundled models are sound")
    }

    /// Swaps in another photo prior, or a grey 8x8 mixture for luma alone. The mixture's mirror
    /// images are added to it.
    pub fn with_model(self, model: &[u8]) -> Result<Self, Error> {
        let file = ModelFile::from_bytes(model)?;
        let prior = match file.kind() {
            prior::KIND => PhotoPrior::from_file(&file)?,
            _ => self.prior.with_luma(&Model::from_file(&file)?).ok_or(Error::UnsuitableModel)?,
        };
        Ok(Self { prior, estimator: self.estimator, latest: Mutex::default() })
    }

    /// The whole job, for an image that is already in memory as floats.
    pub fn denoise(&self, image: &Image, sigma: Option<f32>, settings: &Settings) -> Result<Image, Error> {
        let windows: Vec<Image> =
            survey(image.width, image.height).into_iter().map(|rect| image.crop(rect)).collect();
        let noise = self.estimate(&windows, sigma)?;
        let tiles = tiles(image.width, image.height, settings.quality, None);
        let pieces = parallel::map(tiles.len(), |at| {
            self.denoise_tile(&image.crop(tiles[at].source), tiles[at], &noise, settings)
        });
        let mut clean = image.clone();
        for (tile, piece) in tiles.iter().zip(pieces) {
            clean.paste(tile.target, &piece?);
        }
        Ok(clean)
    }

    /// The noise in the windows of [`survey`]. With `sigma` (0-255) the noise is taken to be white.
    pub fn estimate(&self, windows: &[Image], sigma: Option<f32>) -> Result<NoiseModel, Error> {
        let Some(sigma) = sigma else {
            windows.iter().try_for_each(check_pixels)?;
            return Ok(self.estimator.estimate(windows));
        };
        check_range("sigma", sigma, 255.0)?;
        Ok(NoiseModel::white(sigma, windows.first().map_or(1, |window| window.channels), windows))
    }

    /// The clean pixels of `tile.target`, from `source`, which holds those of `tile.source`.
    pub fn denoise_tile(
        &self,
        source: &Image,
        tile: Tile,
        noise: &NoiseModel,
        settings: &Settings,
    ) -> Result<Image, Error> {
        settings.check()?;
        check_pixels(source)?;
        let filled = hidden::filled(source);
        let source = filled.as_ref().unwrap_or(source);
        if settings.strength == 0.0 || noise.is_none() {
            return Ok(source.crop(tile.target_in_source()));
        }

        let (noisy, target) = (Channels::split(source, tile.source.into()), tile.target.into());
        let pipeline = self.pipeline((noise.clone(), *settings, source.channels == 3));
        let mut clean = pipeline.clean(&self.prior, &noisy, target);
        if settings.grain > 0.0 {
            clean.luma =
                clean.luma.zip(&noisy.luma, target, |clean, noisy| clean + settings.grain * (noisy - clean));
        }
        let mut clean = clean.join();
        if let Some(clipping) = noise.clipping(settings.strength.min(1.0) * (1.0 - settings.grain)) {
            clean.data.iter_mut().for_each(|value| *value = clipping.true_value(*value));
        }
        Ok(clean)
    }

    /// The fewest 16-bit products that the kernel computes for a pixel of a colour photo at `Fast`.
    pub fn products_per_pixel(&self) -> f32 {
        let recipes = Recipe::for_scales(Quality::Fast, true);
        let at_scale = |(scale, recipe): (usize, &Recipe)| {
            recipe.products_per_pixel(self.prior.luma.families.len()) / (1 << (2 * scale)) as f32
        };
        recipes.iter().enumerate().map(at_scale).sum()
    }

    fn pipeline(&self, job: Job) -> Arc<Pipeline> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(known, _)| *known != job);
        let (_, pipeline) = latest.get_or_insert_with(|| {
            let pipeline = Pipeline::new(&job.0, &job.1, job.2);
            (job, Arc::new(pipeline))
        });
        Arc::clone(pipeline)
    }
}

fn check_pixels(image: &Image) -> Result<(), Error> {
    let is_too_large = |value: &&f32| value.abs() > LARGEST_PIXEL;
    // Counting vectorises, and searching does not.
    if image.data.iter().filter(is_too_large).count() == 0 {
        return Ok(());
    }
    image.data.iter().find(is_too_large).map_or(Ok(()), |&value| Err(Error::PixelOutOfRange(value)))
}
