//! Learning from images: whitening, then the filters, then the components and their control.

mod components;
mod groups;
mod lasso;
mod sparse_coding;
mod supply;
mod thin;
mod variances;

use std::sync::Arc;

use self::components::GeneralisedEm;
use self::sparse_coding::SparseCoding;
use self::supply::PatchSupply;
pub use self::thin::{ThinSettings, train_thin};
use self::variances::DiagonalEm;
use super::{Advantage, Csm, CsmError, Filters, History, Model, SIDE, Whitener, log_likelihood};
use crate::linalg::Matrix;
use crate::random::{Generator, seeded, stream};
use crate::{Image, parallel, patches};

/// `σ`, for stimuli whose mean contrast is 1.
const NOISE_VARIANCE: f32 = 0.25;
/// The steps that learn variances alone, before those that learn correlations too.
const DIAGONAL_STEPS: usize = 40;
/// Importance draws for each likelihood in the learning curve, and in the final comparison.
const CURVE_DRAWS: usize = 8;
const COMPARISON_DRAWS: usize = 32;

/// The sizes of a model and of its training. Every count must be at least 1.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The number of filters, and of principal components kept: fewer than 576.
    pub cells: usize,
    /// The number of broad components.
    pub components: usize,
    /// Rounds of sparse coding.
    pub rounds: usize,
    /// Steps of generalised EM.
    pub steps: usize,
    /// The fresh patches in each step. Other stages scale with it.
    pub batch: usize,
    /// The seed of the starting values and of the patches.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { cells: 256, components: 10, rounds: 500, steps: 500, batch: 256, seed: 1 }
    }
}

/// A step that has just finished, out of so many in its stage.
#[derive(Clone, Debug)]
pub struct Progress {
    /// The stage's name.
    pub stage: &'static str,
    /// The step's number, from 1. It is 0 before the first.
    pub step: usize,
    /// The number of steps in the stage.
    pub steps: usize,
    /// Its figures, in words.
    pub summary: String,
}

/// Learns a model from grey images of intensity, and scores it on `held_out`.
///
/// Panics unless both sets have an image and every image holds a patch.
pub fn train(
    training: Vec<Image>,
    held_out: Vec<Image>,
    settings: Settings,
    mut report: impl FnMut(Progress),
) -> Result<Csm, CsmError> {
    let generator = &mut seeded(settings.seed);
    let (training, held_out) = (supply::logarithms(training), supply::logarithms(held_out));
    let whitener =
        Whitener::fit(patches::draw(&training, SIDE, 256 * settings.batch, generator), settings.cells)?;
    let training = PatchSupply::new(training, &whitener, generator)?;
    let held_out = PatchSupply::new(held_out, &whitener, generator)?;
    // The learning curve is measured on a few patches, and the finished model on many.
    let watched = held_out.stimuli(settings.batch.div_ceil(8), generator);
    let compared = held_out.stimuli(4 * settings.batch, generator);

    let mut coding = SparseCoding::new(settings.cells, generator);
    for step in 1..=settings.rounds {
        let batch = training.coefficients(16 * settings.batch, generator);
        let summary = format!("cost {:.2}", coding.step(batch, (step - 1) as f32 / settings.rounds as f32));
        report(Progress { stage: "Filters", step, steps: settings.rounds, summary });
    }
    let filters = Arc::new(Filters::new(coding.filters().times(&whitener.axes), NOISE_VARIANCE));

    let mut history = History { interval: 1, diagonal_steps: DIAGONAL_STEPS, ..History::default() };
    let score = |model: &Model| mean(&likelihoods(model, &watched, CURVE_DRAWS, settings.seed));
    let model = learn_components(&filters, &training, settings, generator, |step, steps, model| {
        let likelihood = score(model);
        let distance = model.component_distance();
        history.likelihood.push(likelihood);
        history.distance.push(distance);
        let summary = format!("held-out likelihood {likelihood:.2} nats, component distance {distance:.3}");
        report(Progress { stage: "Components", step, steps, summary });
    });
    // One component has a tenth of the parameters, and its start is already close to its best.
    let single = Settings { components: 1, steps: settings.steps.div_ceil(4), ..settings };
    let control = learn_components(&filters, &training, single, generator, |step, steps, _| {
        report(Progress { stage: "Control", step, steps, summary: String::new() });
    });

    history.control_likelihood = score(&control);
    let [ours, theirs] =
        [&model, &control].map(|model| likelihoods(model, &compared, COMPARISON_DRAWS, settings.seed));
    history.advantage = Advantage::between(&ours, &theirs);
    Ok(Csm { model, control, whitener, history })
}

/// `watch` sees the step's number, the number of steps and the model, at the start and after each step.
fn learn_components(
    filters: &Arc<Filters>,
    training: &PatchSupply,
    settings: Settings,
    generator: &mut Generator,
    mut watch: impl FnMut(usize, usize, &Model),
) -> Model {
    let steps = DIAGONAL_STEPS + settings.steps;
    let stimuli = training.stimuli(100 * settings.batch, generator);
    let mut diagonal = DiagonalEm::new(filters, &stimuli, settings.components, generator);
    for step in 0..DIAGONAL_STEPS {
        watch(step, steps, &components::model(filters, &diagonal.roots()));
        diagonal.step();
    }
    let mut em = GeneralisedEm::new(filters, diagonal.roots(), None);
    watch(DIAGONAL_STEPS, steps, em.model());
    for step in 0..settings.steps {
        em.step(&training.stimuli(settings.batch, generator), step as f32 / settings.steps as f32, generator);
        watch(DIAGONAL_STEPS + step + 1, steps, em.model());
    }
    em.model().clone()
}

/// Every model gets the same random numbers, so that the differences between them are precise.
fn likelihoods(model: &Model, stimuli: &Matrix, draws: usize, seed: u64) -> Vec<f32> {
    parallel::map(stimuli.rows(), |row| {
        let estimate = log_likelihood(model, stimuli.row(row), draws, &mut stream(seed, 1 + row as u64));
        estimate.expect("whitened patches are valid stimuli") as f32
    })
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}
