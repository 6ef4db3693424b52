//! The three models, and the steps of a job that need them.

use std::sync::{Arc, Mutex, PoisonError};

use super::channels::Channels;
use super::correction::cells::Tones;
use super::correction::{CORRECTION_REACH, Correction};
use super::pipeline::Pipeline;
use super::plane::Area;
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

/// The photo prior, the noise estimator and the correction, ready to denoise.
pub struct Denoiser {
    prior: PhotoPrior,
    estimator: NoiseEstimator,
    correction: Correction,
    /// Kept from one tile to the next.
    latest: Mutex<Option<(Job, Arc<Pipeline>)>>,
}

impl Denoiser {
    /// Opens the bytes of `photo.safetensors`, `noise.safetensors` and `correction.safetensors`.
    pub fn new(prior: &[u8], estimator: &[u8], correction: &[u8]) -> Result<Self, Error> {
        Ok(Self {
            prior: PhotoPrior::from_file(&ModelFile::from_bytes(prior)?)?,
            estimator: NoiseEstimator::from_file(&ModelFile::from_bytes(estimator)?)?,
            correction: Correction::from_file(&ModelFile::from_bytes(correction)?)?,
            latest: Mutex::default(),
        })
    }

    /// The denoiser with the models that are built into the program.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn bundled() -> Self {
        let prior = include_bytes!("../../www/models/photo.safetensors");
        let estimator = include_bytes!("../../www/models/noise.safetensors");
        Self::new(prior, estimator, include_bytes!("../../www/models/correction.safetensors"))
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
        Ok(Self { prior, latest: Mutex::default(), ..self })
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

        let (noisy, target): (_, Area) = (Channels::split(source, tile.source.into()), tile.target.into());
        let pipeline = self.pipeline((noise.clone(), *settings, source.channels == 3));
        let mut clean = match settings.quality {
            Quality::Fast => pipeline.clean(&self.prior, &noisy, target),
            Quality::Best => {
                let around = target.grown(CORRECTION_REACH).within(noisy.luma.area);
                let filtered = pipeline.clean(&self.prior, &noisy, around);
                self.correction.apply(&Tones::new(noise, settings), &noisy, &filtered, target)
            }
        };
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

    /// What `Best` makes of an image before its correction.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn uncorrected(&self, image: &Image, noise: &NoiseModel) -> Image {
        let (settings, area) =
            (Settings { quality: Quality::Best, ..Settings::default() }, image.bounds().into());
        let pipeline = Pipeline::new(noise, &settings, image.channels == 3);
        pipeline.clean(&self.prior, &Channels::split(image, area), area).join()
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
