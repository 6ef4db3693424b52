//! The order in time after a gapped line appears: the cells that it drives, then the component that expects the
//! whole line, then the cells in the gap (Lee and Nguyen 2001 recorded such a lag in monkeys).
//!
//! A trial starts a Gibbs chain on noise alone, and adds the line with no jump. Each trial has its own line and
//! noise. A group of cells is read as one: their potentials are weighted by how much of the line each one draws.

use serde::{Deserialize, Serialize};

use super::contour::with_hand_built_component;
use super::latency::{SWEEPS, TimeCourse, Trace, TrialEstimate};
use crate::csm::evidence::only_visible;
use crate::csm::stimuli::{TestLine, random_aim};
use crate::csm::{Chain, CsmError, Model, Observation, Options, add_noise};
use crate::linalg::dot;
use crate::random::seeded;

/// The cells in the gap count as responding from this share of the driven cells' response. Filters that straddle the
/// ends of the gap carry about half as much into it with no help from any component.
const SMALLEST_SHARE: f32 = 0.1;

/// What the trials show, and to which components.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct OnsetSetup {
    /// The contrast of the whole line.
    pub contrast: f32,
    /// The variance of the noise that is added to each pixel, and that the model expects.
    pub noise: f32,
    /// Whether the gap is hidden from the model. If not, it is in plain sight and holds only noise.
    pub hidden: bool,
    /// Whether the two pieces are turned by a right angle, so that they imply no line.
    pub crossed: bool,
    /// Whether the model is given one more component, made from each trial's line.
    pub hand_built: bool,
    /// The seed of the lines, the noise and the chains.
    pub seed: u64,
}

/// The means over the trials so far.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OnsetReport {
    /// How many trials have been run.
    pub trials: usize,
    /// The cells under the two pieces.
    pub driven: TimeCourse,
    /// The strength of the component that expects the line. Where several do, each counts by how closely it ties the
    /// line's pieces to its gap.
    pub component: TimeCourse,
    /// The cells in the gap, in the same units as the driven ones.
    pub gap: TimeCourse,
    /// How many sweeps later than the driven cells the cells in the gap respond, if both do.
    pub lag: Option<TrialEstimate>,
}

/// The experiment, which runs one trial at a time.
pub struct Onset {
    model: Model,
    setup: OnsetSetup,
    driven: Vec<Trace>,
    component: Vec<Trace>,
    gap: Vec<Trace>,
}

impl Onset {
    /// An experiment with no trials yet.
    pub fn new(model: &Model, setup: OnsetSetup) -> Self {
        Self { model: model.clone(), setup, driven: Vec::new(), component: Vec::new(), gap: Vec::new() }
    }

    /// Runs one more trial, and reports on all of them.
    pub fn step(&mut self) -> Result<OnsetReport, CsmError> {
        self.run_trial()?;
        let driven = TimeCourse::of(&self.driven, 0.0);
        let gap = TimeCourse::of(&self.gap, SMALLEST_SHARE * driven.rise.value);
        let both_respond = driven.latency.is_some() && gap.latency.is_some();
        Ok(OnsetReport {
            trials: self.driven.len(),
            lag: both_respond.then(|| TrialEstimate::of_lag(&self.driven, &self.gap)),
            component: TimeCourse::of(&self.component, 0.0),
            driven,
            gap,
        })
    }

    fn run_trial(&mut self) -> Result<(), CsmError> {
        let OnsetSetup { contrast, noise, hidden, crossed, hand_built, .. } = self.setup;
        // The experiment's seed is in the high bits, so that no two experiments share a trial.
        let seed = self.setup.seed.rotate_left(32) ^ self.driven.len() as u64;
        let line = TestLine::new(&random_aim(seed), contrast);
        let shown = if crossed { only_visible(&line.crossed, &line.gap) } else { line.pieces() };
        let missing = line.middle();
        let model =
            if hand_built { &with_hand_built_component(&self.model, &line.whole) } else { &self.model };
        let weights = component_weights(model, &line);

        let mut before = vec![0.0; shown.len()];
        add_noise(&mut before, noise, &mut seeded(seed.reverse_bits()));
        let after: Vec<f32> = before.iter().zip(&shown).map(|(noise, line)| noise + line).collect();
        let seeing =
            |stimulus| Observation { stimulus, hidden: hidden.then_some(&line.gap), noise: Some(noise) };
        let mut chain = Chain::start(model, seeing(&before), &Options { seed, ..Options::default() })?;

        let [mut driven, mut strength, mut in_gap] = [[0.0; SWEEPS + 1]; 3];
        for sweep in 0..=SWEEPS {
            // A sweep starts by drawing the cells. The mean of that draw is far less noisy than the draw itself.
            let picture = model.filters.percept(&chain.point().cell_mean(), 1.0);
            driven[sweep] = share_of(&shown, &picture);
            in_gap[sweep] = share_of(&missing, &picture);
            let state = if sweep == 0 { chain.observe_without_jump(seeing(&after))? } else { chain.sweep() };
            strength[sweep] = dot(&state.g, &weights);
        }
        chain.checked_state()?;
        self.driven.push(driven);
        self.component.push(strength);
        self.gap.push(in_gap);
        Ok(())
    }
}

/// The least-squares coefficient of `pattern` in the picture.
fn share_of(pattern: &[f32], picture: &[f32]) -> f32 {
    dot(picture, pattern) / dot(pattern, pattern).max(f32::MIN_POSITIVE)
}

/// The covariance under each component between the gap and the rest of the line, as a share of the largest.
fn component_weights(model: &Model, line: &TestLine) -> Vec<f32> {
    let [pieces, middle] = [line.pieces(), line.middle()].map(|pixels| model.filters.responses(&pixels));
    let covariances = model.bilinear_forms(&pieces, &middle);
    let largest = covariances.iter().copied().fold(f32::MIN, f32::max);
    covariances.iter().map(|covariance| if largest == 0.0 { 0.0 } else { covariance / largest }).collect()
}
