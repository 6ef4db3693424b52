//! Learning the noise estimator from simulated pictures, whose noise is known.

mod example;
mod loss;

use super::descent::{Plan, Task};
use super::simulator::{SHARES, Simulator};
use crate::denoise::noise::estimator::{Context, KIND, LAST_LAYERS, network, outline};
use crate::denoise::{BUNDLED, PhotoPrior};
use crate::linalg::Matrix;
use crate::model_file::{ModelError, ModelFile, Provenance};
use crate::network::{Outline, Tape};
use crate::random::{Generator, choose};
use example::Example;

/// What the network that finds a picture's noise learns.
pub struct EstimatorTask(PhotoPrior);

impl EstimatorTask {
    /// The floor is measured with this photo prior, by default the bundled one.
    pub fn new(prior: Option<ModelFile>) -> Result<Self, ModelError> {
        PhotoPrior::from_file(&prior.map_or_else(|| ModelFile::from_bytes(BUNDLED[0]), Ok)?).map(Self)
    }
}

impl Task for EstimatorTask {
    type Example = Example;
    /// The floor tells one picture from another, so a picture that was used often would be learned by heart.
    const PLAN: Plan =
        Plan { batch: 24, fresh: 10.0, pool: 6000, rate: 1.5e-3, gradient_clip: 6.0, held_out: 64 };

    fn kinds(&self) -> Vec<&'static str> {
        vec!["clean", "white", "photons", "random", "lossy", "raw", "smoothed", "finished", "real"]
    }

    fn outline(&self) -> Outline {
        outline()
    }

    /// The network starts by taking a block's noise to be about all of its energy.
    fn initial_gain(&self, layer: &str) -> f32 {
        if LAST_LAYERS.contains(&layer) { 0.02 } else { 0.7 }
    }

    fn choose_kind(&self, generator: &mut Generator) -> usize {
        choose(&SHARES.map(|(_, share)| share), generator)
    }

    fn draw(&self, simulator: &Simulator, kind: usize, generator: &mut Generator) -> Example {
        Example::draw(simulator, SHARES[kind].0, &self.0.luma, generator)
    }

    fn loss(&self, tape: &mut Tape, example: &Example, _: &mut Generator) -> (f32, Matrix) {
        let weights = vec![1.0; example.features.levels.len()];
        network(tape, std::slice::from_ref(&example.features), &Context::Survey(&weights));
        loss::gradient(example, tape.output())
    }

    fn empty_file(&self, provenance: &Provenance) -> ModelFile {
        ModelFile::new(KIND, provenance)
    }
}
