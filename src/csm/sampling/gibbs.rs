//! The paper's conditionals of `g_k` and `z`, as densities of their logarithms, and draws from them.

use super::{State, slice};
use crate::csm::Model;
use crate::csm::posterior::Posterior;
use crate::linalg::dot;
use crate::random::Generator;

/// The slice's first bracket, in log units: wide enough for a component that the cells say little about.
const BRACKET: f64 = 3.0;

/// `-½ (log |C_v| + vᵀ C_v⁻¹ v) + log p(g_k)`. Each call costs one Cholesky factorisation.
pub(super) fn strength_density(model: &Model, state: &State, k: usize) -> impl Fn(f64) -> f64 {
    let mut others = state.g.clone();
    others[k] = 0.0;
    let rest = model.covariance(&others);
    move |log_g| {
        let (mut covariance, mut white) = (rest.clone(), state.v.clone());
        covariance.add_scaled(log_g.exp() as f32, &model.components[k].covariance);
        let factor = covariance.cholesky();
        factor.whiten(&mut white);
        model.strength.log_density_of_log(log_g)
            - 0.5 * (factor.log_determinant() + f64::from(dot(&white, &white)))
    }
}

/// `-|x - z A v|² / 2σ + log p(z)`, less the part of the distance that no `z` removes.
pub(super) fn contrast_density(posterior: &Posterior, state: &State) -> impl Fn(f64) -> f64 + use<> {
    let (mut cells, mut responses) = (state.v.clone(), posterior.responses.clone());
    posterior.model.filters.noise_factor.whiten(&mut cells);
    posterior.model.filters.noise_factor.whiten(&mut responses);
    let precision = f64::from(dot(&cells, &cells)).max(f64::MIN_POSITIVE);
    let (best, prior) = (f64::from(dot(&cells, &responses)) / precision, posterior.model.contrast);
    move |log_z| prior.log_density_of_log(log_z) - 0.5 * precision * (log_z.exp() - best).powi(2)
}

pub(super) fn draw_strength(model: &Model, state: &State, k: usize, generator: &mut Generator) -> f32 {
    slice::draw(strength_density(model, state, k), f64::from(state.g[k]).ln(), BRACKET, generator).exp()
        as f32
}

pub(super) fn draw_contrast(posterior: &Posterior, state: &State, generator: &mut Generator) -> f32 {
    slice::draw(contrast_density(posterior, state), f64::from(state.z).ln(), BRACKET, generator).exp() as f32
}
