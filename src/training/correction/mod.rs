//! Learning the correction, by descent on the logarithm of the squared error that the mixture leaves.

mod crop;
mod example;
mod orientation;

use super::Simulator;
use super::descent::{Plan, Task};
use crate::denoise::denoiser::{TRAINED_WITH, fingerprint};
use crate::denoise::passes::correction::network::{LAST_LAYER, network, outline};
use crate::denoise::passes::correction::{KIND, SPECIALITY};
use crate::denoise::{BUNDLED, NoiseEstimator, PhotoPrior, Speciality};
use crate::linalg::Matrix;
use crate::model_file::{ModelError, ModelFile, Provenance};
use crate::network::{Outline, Tape};
use crate::random::{Generator, choose};
use crop::Crop;
use example::{Example, Kind};

/// The kinds of example from which a correction learns.
fn mix(speciality: Speciality) -> Vec<Share> {
    let share = |name, kind, share| Share { name, kind, share };
    let white = |planes| {
        vec![
            share("photos", Kind::WhitePhoto { planes }, 0.86),
            share("clipped scenes", Kind::WhiteScene { planes }, 0.14),
        ]
    };
    match speciality {
        Speciality::Grey => white(1),
        Speciality::Colour => white(3),
        Speciality::General => vec![
            share("JPEG", Kind::Jpeg, 0.22),
            share("camera", Kind::Camera, 0.15),
            share("real", Kind::Real, 0.16),
            share("any", Kind::Any, 0.47),
        ],
    }
}

struct Share {
    name: &'static str,
    kind: Kind,
    share: f32,
}

/// What the last network of the best quality learns: the errors of a prior and an estimator.
pub struct CorrectionTask {
    prior: PhotoPrior,
    estimator: NoiseEstimator,
    trained_with: String,
    speciality: Speciality,
    mix: Vec<Share>,
}

impl CorrectionTask {
    /// The models default to the bundled ones.
    pub fn new(
        prior: Option<ModelFile>,
        estimator: Option<ModelFile>,
        speciality: Speciality,
    ) -> Result<Self, ModelError> {
        let prior = prior.map_or_else(|| ModelFile::from_bytes(BUNDLED[0]), Ok)?;
        let estimator = estimator.map_or_else(|| ModelFile::from_bytes(BUNDLED[1]), Ok)?;
        Ok(Self {
            prior: PhotoPrior::from_file(&prior)?,
            estimator: NoiseEstimator::from_file(&estimator)?,
            trained_with: fingerprint(&prior, &estimator),
            speciality,
            mix: mix(speciality),
        })
    }
}

impl Task for CorrectionTask {
    type Example = Example;
    /// Most of an error is chance, so a pixel that was used more than about four times would be learned by heart.
    const PLAN: Plan =
        Plan { batch: 12, fresh: 0.72, pool: 1600, rate: 1.8e-3, gradient_clip: 4.0, held_out: 96 };

    fn kinds(&self) -> Vec<&'static str> {
        self.mix.iter().map(|share| share.name).collect()
    }

    fn outline(&self) -> Outline {
        outline()
    }

    /// The last layer starts at zero, which is no correction.
    fn initial_gain(&self, layer: &str) -> f32 {
        if layer == LAST_LAYER { 0.0 } else { 0.7 }
    }

    fn choose_kind(&self, generator: &mut Generator) -> usize {
        choose(&self.mix.iter().map(|share| share.share).collect::<Vec<_>>(), generator)
    }

    fn draw(&self, simulator: &Simulator, kind: usize, generator: &mut Generator) -> Example {
        Example::draw(simulator, self.mix[kind].kind, &self.prior, &self.estimator, generator)
    }

    fn loss(&self, tape: &mut Tape, example: &Example, generator: &mut Generator) -> (f32, Matrix) {
        let (crop, inputs) = Crop::new(example, generator);
        network(tape, inputs, crop::WIDTH as usize);
        crop.loss(tape.output())
    }

    fn empty_file(&self, provenance: &Provenance) -> ModelFile {
        let mut file = ModelFile::new(KIND, provenance);
        file.set(TRAINED_WITH, &self.trained_with);
        file.set(SPECIALITY, self.speciality);
        file
    }
}
