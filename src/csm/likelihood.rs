//! Estimates of the likelihood of a stimulus, with every hidden variable integrated out.

use super::laplace::Laplace;
use super::posterior::Posterior;
use super::sampling::Scales;
use super::{CsmError, Model};
use crate::random::Generator;

/// The stages of annealing that take the place of one draw, in a model with thin components.
const STAGES_PER_DRAW: usize = 3;

/// `log p(x)` in nats, by importance sampling, for the part of `x` that the filters span.
///
/// The estimate of `p(x)` is unbiased, so that of its logarithm is low if `draws` is small.
pub fn log_likelihood(
    model: &Model,
    stimulus: &[f32],
    draws: usize,
    generator: &mut Generator,
) -> Result<f64, CsmError> {
    let posterior = Posterior::new(model, stimulus)?;
    let of_responses = match model.thin {
        Some(_) => annealed_log_evidence(&posterior, STAGES_PER_DRAW * draws, generator),
        None => Laplace::fit(&posterior).log_evidence(&posterior, draws, generator),
    };
    // The Jacobian from responses to pixels is -½ log |AᵀA|.
    let noise = model.cell_count() as f64 * f64::from(model.filters.noise_variance).ln();
    Ok(of_responses + 0.5 * (model.filters.noise_factor.log_determinant() - noise))
}

/// `log p(y)` by annealed importance sampling (Neal 2001): one chain goes from the prior to the posterior in `stages`
/// sweeps. Thin components need it, because their strengths are too many, and too skewed, for one proposal to cover.
fn annealed_log_evidence(posterior: &Posterior, stages: usize, generator: &mut Generator) -> f64 {
    let model = posterior.model();
    let mut scales = Scales { g: model.sample_strengths(generator), z: model.contrast.sample(generator) };
    // The likelihood varies most under the prior, so the first stages are the shortest.
    let power = |stage: usize| (stage as f64 / stages as f64).powi(3);
    let mut sum = 0.0;
    for stage in 0..stages {
        if stage > 0 {
            scales.sweep(posterior, power(stage), generator);
        }
        sum += (power(stage + 1) - power(stage)) * scales.point(posterior).log_likelihood;
    }
    sum
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;
    use crate::csm::toy;
    use crate::linalg::{Matrix, add_scaled, dot};
    use crate::random::seeded;

    #[test]
    fn the_likelihood_matches_an_average_over_the_prior_in_pixels() {
        check_likelihood(toy::model(4, 3), 20_000);
        check_likelihood(toy::thin_model(4, 3), 4000);
    }

    fn check_likelihood(model: Model, draws: usize) {
        let generator = &mut seeded(1);
        let stimulus = toy::stimulus(&model, generator);
        let filters = model.filters.pixels.to_f64();
        let x = Matrix::new(6, 1, stimulus.clone()).to_f64();
        let noise = f64::from(model.filters.noise_variance);
        let densities = (0..40_000).map(|_| {
            let state = toy::state(&model, generator);
            let cells = model.covariance(&state.g).to_matrix().to_f64() * f64::from(state.z).powi(2);
            let covariance = filters.transpose() * cells * &filters + Matrix::identity(6).to_f64() * noise;
            let factor = covariance.cholesky().unwrap();
            -0.5 * (factor.ln_determinant() + x.dot(&factor.solve(&x)) + 6.0 * (2.0 * PI).ln())
        });
        let expected = (densities.map(f64::exp).sum::<f64>() / 40_000.0).ln();

        // The two pixel dimensions that the four filters miss hold noise alone.
        let mut missed = model.filters.percept(&model.filters.responses(&stimulus), -1.0);
        add_scaled(&mut missed, 1.0, &stimulus);
        let outside = -0.5 * f64::from(dot(&missed, &missed)) / noise - (2.0 * PI * noise).ln();
        let found = log_likelihood(&model, &stimulus, draws, generator).unwrap() + outside;
        assert!((found - expected).abs() < 0.04, "{found} is not {expected}");
    }
}
