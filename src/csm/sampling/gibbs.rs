//! The paper's conditionals of `g_k` and `z`, as densities of their logarithms, and draws from them.

use super::thin_strengths::ThinConditional;
use super::{State, slice};
use crate::csm::Model;
use crate::csm::evidence::Evidence;
use crate::csm::posterior::Posterior;
use crate::linalg::{Symmetric, dot};
use crate::random::Generator;

/// The slice's first bracket, in log units: wide enough for a component that the cells say little about.
const BRACKET: f64 = 3.0;

/// `log N(vector; 0, rest + weight × term)` as a function of the weight, up to a constant.
/// Each call costs one Cholesky factorisation.
pub(super) fn weight_density(rest: Symmetric, term: &Symmetric, vector: &[f32]) -> impl Fn(f32) -> f64 {
    move |weight| {
        let mut covariance = rest.clone();
        let mut white = vector.to_vec();
        covariance.add_scaled(weight, term);
        let factor = covariance.cholesky();
        factor.whiten(&mut white);
        -0.5 * (factor.log_determinant() + f64::from(dot(&white, &white)))
    }
}

/// `-½ (log |C_v| + vᵀ C_v⁻¹ v) + log p(g_k)`, for a broad component.
pub(super) fn strength_density(model: &Model, state: &State, k: usize) -> impl Fn(f64) -> f64 {
    let mut others = state.g.clone();
    others[k] = 0.0;
    let likelihood = weight_density(model.covariance(&others), &model.components[k].covariance, &state.v);
    move |log_g| model.strength.log_density_of_log(log_g) + likelihood(log_g.exp() as f32)
}

/// `-|x - z A v|² / 2σ + log p(z)` over the visible pixels, less the part of the distance that no `z` removes.
pub(super) fn contrast_density(evidence: &Evidence, state: &State) -> impl Fn(f64) -> f64 + use<> {
    let (mut cells, mut responses) = (evidence.of_cells(&state.v), evidence.responses.clone());
    evidence.noise_factor.whiten(&mut cells);
    evidence.noise_factor.whiten(&mut responses);
    let precision = f64::from(dot(&cells, &cells)).max(f64::MIN_POSITIVE);
    let best = f64::from(dot(&cells, &responses)) / precision;
    let prior = evidence.model.contrast;
    move |log_z| prior.log_density_of_log(log_z) - 0.5 * precision * (log_z.exp() - best).powi(2)
}

/// Draws the strength of a broad component, unless it is clamped.
pub(super) fn draw_strength(posterior: &Posterior, state: &mut State, k: usize, generator: &mut Generator) {
    if posterior.clamps[k].is_none() {
        let density = strength_density(posterior.model(), state, k);
        state.g[k] = slice::draw_positive(density, state.g[k], BRACKET, generator);
    }
}

/// Draws every strength in turn.
pub(super) fn draw_strengths(posterior: &Posterior, state: &mut State, generator: &mut Generator) {
    let model = posterior.model();
    let count = model.components.len();
    (0..count).for_each(|k| draw_strength(posterior, state, k, generator));
    if let Some(thin) = &model.thin {
        let precision = model.covariance(&state.g).cholesky().inverse();
        let conditional = ThinConditional { thin, vector: &state.v, precision, gain: 1.0, power: 1.0 };
        conditional.draw(&mut state.g[count..], &posterior.clamps[count..], generator);
    }
}

pub(super) fn draw_contrast(evidence: &Evidence, state: &State, generator: &mut Generator) -> f32 {
    slice::draw_positive(contrast_density(evidence, state), state.z, BRACKET, generator)
}
