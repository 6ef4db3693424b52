//! [`Model`] wraps a prior so that it takes and returns pixels, and can be trained, saved and loaded.

use std::f64::consts::LN_2;
use std::ops::RangeInclusive;

use super::dead_leaves::DeadLeaves;
use super::gmm::Gmm;
use super::karklin_lewicki::KarklinLewicki;
use super::pca::{self, PcaLaplace};
use super::scale_mixture::{Layout, ScaleMixture};
use super::sparse_coding::SparseCoding;
use super::white::White;
use super::{Annealing, Ica, Kind, MiniBatchEm, Mixture, Prior, REGULARISER, Source};
use crate::linalg::Matrix;
use crate::model_file::{ModelError, ModelFile, Provenance};
use crate::patches::Basis;
use crate::random;

/// The sides that a patch may have.
pub const SIDES: RangeInclusive<usize> = 2..=32;

/// Pixels are nominally in [0, 1]. Far larger ones would overflow the densities.
const LARGEST_PIXEL: f32 = 1e4;

/// The number of components in the paper's GMM, and of patches in its mini-batches.
const GMM_COMPONENTS: usize = 200;
const GMM_BATCH: usize = 20_000;

/// Why some numbers cannot be scored or denoised.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PatchError {
    /// The values end partway through a patch.
    #[error("{length} values are not a whole number of {side}x{side} patches.")]
    Length {
        /// The number of values.
        length: usize,
        /// The side of a patch.
        side: usize,
    },
    /// A value is NaN or far outside [0, 1].
    #[error("Value {index} of the patches is {value}. Pixels are finite numbers, on a scale of 0 to 1.")]
    Pixel {
        /// Its place among the values.
        index: usize,
        /// The value itself.
        value: f32,
    },
    /// The noise level is out of range.
    #[error("sigma is {0}. It must be from 0 to 255.")]
    Sigma(f32),
    /// A result is not finite.
    #[error("The model's parameters are too extreme: the result overflows. Download or train it again.")]
    Overflow,
}

/// Parameters that are each in range can still overflow together, so results are checked before they are returned.
pub fn check_finite<Number: Copy + Into<f64>>(results: &[Number]) -> Result<(), PatchError> {
    results.iter().all(|&value| value.into().is_finite()).then_some(()).ok_or(PatchError::Overflow)
}

/// One of the ten priors over grey patches of one size.
pub struct Model {
    kind: Kind,
    basis: Basis,
    prior: Box<dyn Prior>,
}

impl Model {
    /// A GMM, from a mixture over the coefficients of `basis`.
    pub fn from_mixture(basis: Basis, mixture: Mixture) -> Self {
        assert_eq!(mixture.dimension(), basis.dimension());
        Self { kind: Kind::Gmm, basis, prior: Box::new(Gmm::new(mixture)) }
    }

    /// Trains a prior with the paper's settings, taking one step for each item of `steps`.
    ///
    /// The iterator can show progress. A prior that is fitted in one go leaves it unused.
    pub fn train(kind: Kind, mut source: Source, steps: impl ExactSizeIterator) -> Self {
        let patches = &mut source;
        let prior: Box<dyn Prior> = match kind {
            Kind::White => Box::new(White::train(patches)),
            Kind::PcaGaussian => Box::new(pca::train_gaussian(patches)),
            Kind::PcaLaplace => Box::new(PcaLaplace::train(patches)),
            Kind::Ica => Box::new(Ica::train(patches, steps)),
            Kind::SparseCoding => Box::new(SparseCoding::train(patches, steps)),
            Kind::Gsm => Box::new(ScaleMixture::train(patches, Layout::GSM, steps)),
            Kind::Mogsm => Box::new(ScaleMixture::train(patches, Layout::MOGSM, steps)),
            Kind::KarklinLewicki => Box::new(KarklinLewicki::train(patches, steps)),
            Kind::Gmm => return Self::train_gmm(source, GMM_COMPONENTS, GMM_BATCH, steps),
            Kind::DeadLeaves => Box::new(DeadLeaves::train(patches, steps)),
        };
        Self { kind, basis: source.basis, prior }
    }

    /// Trains a GMM by one step of [`MiniBatchEm`] for each item of `steps`.
    pub fn train_gmm(mut source: Source, components: usize, batch: usize, steps: impl Iterator) -> Self {
        let mut em = MiniBatchEm::new(&source.draw(batch), components, REGULARISER);
        for _ in steps {
            em.step(&source.draw(batch));
        }
        Self::from_mixture(source.basis, em.mixture().clone().sorted_by_weight())
    }

    /// Opens the bytes of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        Self::from_file(&ModelFile::from_bytes(bytes)?)
    }

    /// Builds the prior that a model file describes, after checking its parameters.
    pub fn from_file(file: &ModelFile) -> Result<Self, ModelError> {
        let (kind, basis) = kind_and_basis(file)?;
        let dimension = basis.dimension();
        let prior: Box<dyn Prior> = match kind {
            Kind::White => Box::new(White::load(file, &basis)?),
            Kind::PcaGaussian | Kind::Gmm => Box::new(Gmm::new(Mixture::load(file, dimension)?)),
            Kind::PcaLaplace => Box::new(PcaLaplace::load(file, dimension)?),
            Kind::Ica => Box::new(Ica::load(file, dimension)?),
            Kind::SparseCoding => Box::new(SparseCoding::load(file, dimension)?),
            Kind::Gsm | Kind::Mogsm => Box::new(ScaleMixture::load(file, dimension)?),
            Kind::KarklinLewicki => Box::new(KarklinLewicki::load(file, dimension)?),
            Kind::DeadLeaves => Box::new(DeadLeaves::load(file, &basis)?),
        };
        Ok(Self { kind, basis, prior })
    }

    /// The [components](Prior::components) of the prior in a file, if it has any. It builds no `dyn Prior`,
    /// which would link the code of all ten priors into the denoiser's wasm.
    pub fn components_in(file: &ModelFile) -> Result<Option<(Basis, Mixture)>, ModelError> {
        let (kind, basis) = kind_and_basis(file)?;
        let mixture = match kind {
            Kind::White => White::load(file, &basis)?.components().cloned(),
            Kind::PcaGaussian | Kind::Gmm => Some(Mixture::load(file, basis.dimension())?),
            Kind::Gsm | Kind::Mogsm => ScaleMixture::load(file, basis.dimension())?.components().cloned(),
            Kind::DeadLeaves => DeadLeaves::load(file, &basis)?.components().cloned(),
            Kind::PcaLaplace | Kind::Ica | Kind::SparseCoding | Kind::KarklinLewicki => None,
        };
        Ok(mixture.map(|mixture| (basis, mixture)))
    }

    /// The model file, with a record of where the model came from.
    pub fn to_file(&self, provenance: &Provenance) -> ModelFile {
        let mut file = ModelFile::new(self.kind.name(), provenance);
        file.set("side", self.side());
        self.prior.store(&mut file);
        file
    }

    /// Which of the ten priors this is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The side of a patch, in pixels.
    pub fn side(&self) -> usize {
        self.basis.side()
    }

    /// The coordinates in which [`prior`](Self::prior) works.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// The density itself, over coefficients rather than pixels.
    pub fn prior(&self) -> &dyn Prior {
        &*self.prior
    }

    /// Checks pixels from outside, one patch after another, and puts each patch in a row.
    pub fn patches(&self, pixels: &[f32]) -> Result<Matrix, PatchError> {
        let length = pixels.len();
        let side = self.side();
        if !length.is_multiple_of(side * side) {
            return Err(PatchError::Length { length, side });
        }
        match pixels.iter().position(|pixel| pixel.is_nan() || pixel.abs() > LARGEST_PIXEL) {
            Some(index) => Err(PatchError::Pixel { index, value: pixels[index] }),
            None => Ok(Matrix::stack(side * side, [pixels])),
        }
    }

    /// The log likelihood of each patch without its mean, in bits for each of the `side² - 1` dimensions.
    pub fn log_likelihood(&self, patches: &Matrix, annealing: Annealing) -> Vec<f64> {
        let nats = self.prior.log_density(&self.basis.project(patches), annealing);
        nats.into_iter().map(|nats| bits_per_pixel(nats, self.basis.dimension())).collect()
    }

    /// Removes white noise of standard deviation `sigma`, on the 0-255 scale. Each patch keeps its mean.
    pub fn denoise(&self, patches: &Matrix, sigma: f32) -> Result<Matrix, PatchError> {
        if !(0.0..=255.0).contains(&sigma) {
            return Err(PatchError::Sigma(sigma));
        }
        let noisy = self.basis.project(patches);
        let noise = noisy.minus(&self.prior.denoise(&noisy, sigma / 255.0));
        let clean = patches.minus(&self.basis.to_pixels(&noise));
        check_finite(clean.data()).and(Ok(clean))
    }

    /// Patches drawn from the prior. Their means are zero.
    pub fn sample(&self, count: usize, seed: u64) -> Matrix {
        self.basis.to_pixels(&self.prior.sample(count, &mut random::seeded(seed)))
    }

    /// The Gaussians of [`Prior::components`] as a GMM of their own. For dead leaves that is a gallery of edges.
    pub fn gallery(&self) -> Option<Self> {
        Some(Self::from_mixture(self.basis.clone(), self.prior.components()?.clone()))
    }

    /// [`Prior::filters`], as pixels.
    pub fn filters(&self, count: usize) -> Matrix {
        self.basis.to_pixels(&self.prior.filters(count))
    }
}

fn kind_and_basis(file: &ModelFile) -> Result<(Kind, Basis), ModelError> {
    let kind = file.kind().parse().map_err(|()| ModelError::WrongKind {
        found: file.kind().into(),
        expected: "a prior over grey patches, such as \"gmm\",".into(),
    })?;
    let side = file.get("side")?;
    ModelError::unless(SIDES.contains(&side), "its patch side is out of range")?;
    Ok((kind, Basis::new(side)))
}

/// Converts the log density of a whole patch to the paper's unit: bits for each of its dimensions.
pub fn bits_per_pixel(nats: f64, dimension: usize) -> f64 {
    nats / (LN_2 * dimension as f64)
}
