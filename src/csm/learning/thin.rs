//! Learning many thin components and one broad one, on the whitening and the filters of a finished model.

use super::components::GeneralisedEm;
use super::groups::GroupCoding;
use super::supply::{self, PatchSupply};
use super::{COMPARISON_DRAWS, Progress, likelihoods, mean};
use crate::Image;
use crate::csm::model::BACKGROUND;
use crate::csm::{Advantage, Csm, CsmError, Gamma, History, Model, Thin};
use crate::linalg::{Eigen, Matrix};
use crate::random::seeded;

/// The prior of each thin strength.
const STRENGTH: Gamma = Gamma { shape: 0.15, scale: 0.2 };

/// The sizes of the thin components and of their training. Every count must be at least 1.
#[derive(Clone, Copy, Debug)]
pub struct ThinSettings {
    /// The number of thin components.
    pub components: usize,
    /// The rows of each `U_k`: at most the number of cells.
    pub rank: usize,
    /// Rounds of the group lasso.
    pub rounds: usize,
    /// Steps of generalised EM.
    pub steps: usize,
    /// The fresh patches in each step. Other stages scale with it.
    pub batch: usize,
    /// The seed of the starting values and of the patches.
    pub seed: u64,
}

/// A model with the filters and the control of `base`. Both are scored on the same patches of `held_out`.
///
/// Panics unless both sets have an image and every image holds a patch.
pub fn train_thin(
    base: &Csm,
    training: Vec<Image>,
    held_out: Vec<Image>,
    settings: ThinSettings,
    mut report: impl FnMut(Progress),
) -> Result<Csm, CsmError> {
    let ThinSettings { components, rank, rounds, steps, batch, seed } = settings;
    let generator = &mut seeded(!seed);
    let whitener = &base.whitener;
    let training = PatchSupply::new(supply::logarithms(training), whitener, generator)?;
    let held_out = PatchSupply::new(supply::logarithms(held_out), whitener, generator)?;
    let watched = held_out.stimuli(batch.div_ceil(8), generator);
    let compared = held_out.stimuli(2 * batch, generator);

    let mut coding = GroupCoding::new(components, rank, whitener.axes.rows(), generator);
    for step in 1..=rounds {
        let cost =
            coding.step(training.coefficients(8 * batch, generator), (step - 1) as f32 / rounds as f32);
        report(Progress { stage: "Groups", step, steps: rounds, summary: format!("cost {cost:.2}") });
    }

    let mut em = first_guess(base, &coding.roots(), rank);
    let score = |model: &Model, stimuli: &Matrix| likelihoods(model, stimuli, COMPARISON_DRAWS, seed);
    let mut history = History { interval: steps, ..History::default() };
    for step in 0..=steps {
        let mut summary = String::new();
        if step > 0 {
            em.step(&training.stimuli(batch, generator), (step - 1) as f32 / steps as f32, generator);
        }
        if step % steps == 0 {
            let likelihood = mean(&score(em.model(), &watched));
            history.likelihood.push(likelihood);
            history.distance.push(em.model().component_distance());
            summary = format!("held-out likelihood {likelihood:.2} nats");
        }
        report(Progress { stage: "Thin components", step, steps, summary });
    }

    let control = score(&base.control, &compared);
    history.control_likelihood = mean(&score(&base.control, &watched));
    history.advantage = Advantage::between(&score(em.model(), &compared), &control);
    history.base_advantage = Some(Advantage::between(&score(&base.model, &compared), &control));
    Ok(Csm { model: em.model().clone(), history, ..base.clone() })
}

/// The control as the broad component, and the groups sized to supply the rest of its variance.
fn first_guess(base: &Csm, groups: &Matrix, rank: usize) -> GeneralisedEm {
    let filters = &base.model.filters;
    let control = &base.control.components[0].covariance;
    let roots = groups.times(&base.whitener.axes).times(filters.analysis.transposed());
    let wanted = (1.0 - BACKGROUND.mean()) * control.trace();
    let gain = (wanted / (STRENGTH.mean() * roots.sum_of_squares())).sqrt();
    let thin = Thin::new(roots.map(|entry| gain * entry), rank, STRENGTH);
    let broad = Eigen::new(&control.to_matrix()).map(|variance| variance.max(0.0).sqrt());
    GeneralisedEm::new(filters, vec![broad], Some(thin))
}
