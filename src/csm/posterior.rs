//! The posterior for one stimulus, with the cells integrated out.
//!
//! Given `g` and `z`, the responses are Gaussian: `y ~ N(0, S)`, `S = N + Σ h_k C_k`, `h_k = z² g_k`.
//! A *position* is `(log g_1, …, log g_K, log z)`, and densities of positions include the Jacobian.

use std::f64::consts::TAU;

use super::model::gaussian;
use super::{CsmError, Model, contrast};
use crate::linalg::{Cholesky, Matrix, Symmetric, add_scaled, dot};
use crate::random::Generator;

/// Stronger stimuli would leave `f32` too few digits to accept or reject a proposal.
pub(super) const LARGEST_CONTRAST: f32 = 1e7;

/// A model and the least-squares responses `y` of its filters to a stimulus.
#[derive(Clone, Debug)]
pub(super) struct Posterior {
    pub model: Model,
    pub responses: Vec<f32>,
}

impl Posterior {
    pub fn new(model: &Model, stimulus: &[f32]) -> Result<Self, CsmError> {
        let expected = model.filters.pixels.columns();
        if stimulus.len() != expected {
            return Err(CsmError::Length { found: stimulus.len(), expected });
        }
        if !stimulus.iter().all(|pixel| pixel.is_finite()) {
            return Err(CsmError::NotFinite);
        }
        if contrast(stimulus) > LARGEST_CONTRAST {
            return Err(CsmError::TooStrong(contrast(stimulus)));
        }
        Ok(Self { model: model.clone(), responses: model.filters.responses(stimulus) })
    }

    /// Costs one Cholesky factorisation. Where `S` overflows, the density is NaN, which fails every test.
    pub fn at(&self, position: Vec<f32>) -> Point<'_> {
        let (log_g, log_z) = position.split_at(position.len() - 1);
        let weights: Vec<f32> = log_g.iter().map(|log_g| (log_g + 2.0 * log_z[0]).exp()).collect();
        let factor = self.model.mix_onto(self.model.filters.noise.clone(), &weights).cholesky();
        let mut solved = self.responses.clone();
        factor.solve(&mut solved);
        let distance = f64::from(dot(&solved, &self.responses));
        let log_likelihood = -0.5 * (factor.log_determinant() + distance + solved.len() as f64 * TAU.ln());
        let priors = self.model.priors().zip(&position);
        let log_prior: f64 = priors.map(|(prior, &log)| prior.log_density_of_log(log.into())).sum();
        Point { posterior: self, position, weights, factor, solved, log_density: log_likelihood + log_prior }
    }
}

/// The posterior at one position.
#[derive(Clone)]
pub(super) struct Point<'a> {
    pub posterior: &'a Posterior,
    pub position: Vec<f32>,
    /// `h`.
    pub weights: Vec<f32>,
    /// Of `S`.
    pub factor: Cholesky,
    /// `a = S⁻¹ y`.
    pub solved: Vec<f32>,
    /// `log p(y, position)`, without the priors' normalisers.
    pub log_density: f64,
}

impl Point<'_> {
    pub fn g(&self) -> Vec<f32> {
        self.position[..self.weights.len()].iter().map(|log| log.exp()).collect()
    }

    pub fn z(&self) -> f32 {
        self.position[self.weights.len()].exp()
    }

    /// `G = a aᵀ - S⁻¹`, twice the derivative of the log-likelihood by `S`.
    pub fn sensitivity(&self) -> Symmetric {
        let mut sensitivity = Symmetric::inverse_of(&self.factor);
        sensitivity.subtract_from_outer_product(&self.solved);
        sensitivity
    }

    /// The derivatives of the log-likelihood by each `log h_k`: `½ h_k trace(C_k G)`.
    pub fn slopes(&self) -> Vec<f32> {
        let sensitivity = self.sensitivity();
        let components = self.posterior.model.components.iter().zip(&self.weights);
        components
            .map(|(component, weight)| 0.5 * weight * component.covariance.inner(&sensitivity))
            .collect()
    }

    /// The gradient of [`log_density`](Self::log_density), from the [`slopes`](Self::slopes).
    pub fn gradient(&self, slopes: &[f32]) -> Vec<f32> {
        let by_position = slopes.iter().copied().chain([2.0 * slopes.iter().sum::<f32>()]);
        let priors = self.posterior.model.priors().zip(&self.position);
        by_position
            .zip(priors)
            .map(|(slope, (prior, log))| slope + prior.shape - log.exp() / prior.scale)
            .collect()
    }

    /// `z C_v`.
    fn cross_covariance(&self) -> Symmetric {
        let z = self.z();
        self.posterior.model.covariance(&self.weights.iter().map(|h| h / z).collect::<Vec<_>>())
    }

    /// `E[v | x, g, z] = z C_v S⁻¹ y`.
    pub fn cell_mean(&self) -> Vec<f32> {
        self.cross_covariance().times(&self.solved)
    }

    /// `Cov[v | x, g, z] = C_v S⁻¹ N`, the paper's `C_cp` in a form that subtracts nothing.
    pub fn cell_covariance(&self) -> Matrix {
        let model = &self.posterior.model;
        let gain = model.covariance(&self.g()).to_matrix().times(&self.factor.inverse());
        gain.times(&model.filters.noise.to_matrix())
    }

    /// An exact draw from `p(v | x, g, z)`: one from the prior, corrected by how far it misses `y`.
    pub fn sample_cells(&self, generator: &mut Generator) -> Vec<f32> {
        let Posterior { model, responses } = self.posterior;
        let mut v = model.sample_cells(&self.g(), generator);
        let mut miss = gaussian(&model.filters.noise_factor, generator);
        add_scaled(&mut miss, 1.0, responses);
        add_scaled(&mut miss, -self.z(), &v);
        self.factor.solve(&mut miss);
        add_scaled(&mut v, 1.0, &self.cross_covariance().times(&miss));
        v
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;
    use crate::csm::toy;
    use crate::random::seeded;

    const POSITION: [f32; 4] = [-1.0, -0.3, -2.0, 0.2];

    #[test]
    fn the_gradient_matches_finite_differences() {
        let model = toy::model(40, 3);
        let posterior = Posterior::new(&model, &toy::scene(&model, &mut seeded(1)).1).unwrap();
        let point = posterior.at(POSITION.to_vec());
        for (index, slope) in point.gradient(&point.slopes()).into_iter().enumerate() {
            let moved = |by: f32| {
                let mut position = POSITION.to_vec();
                position[index] += by;
                posterior.at(position).log_density
            };
            let expected = (moved(0.01) - moved(-0.01)) / 0.02;
            assert!((f64::from(slope) - expected).abs() < 5e-3, "{slope} is not {expected}");
        }
    }

    #[test]
    fn the_cells_follow_the_papers_conditional() {
        let (model, generator) = (toy::model(5, 3), &mut seeded(2));
        let stimulus = toy::scene(&model, generator).1;
        let posterior = Posterior::new(&model, &stimulus).unwrap();
        let point = posterior.at(POSITION.to_vec());

        let (filters, noise) = (model.filters.pixels.to_f64(), f64::from(model.filters.noise_variance));
        let (z, x) = (f64::from(point.z()), Matrix::new(stimulus.len(), 1, stimulus).to_f64());
        let prior_precision = model.covariance(&point.g()).to_matrix().to_f64().try_inverse().unwrap();
        let precision = &filters * filters.transpose() * (z * z / noise) + prior_precision;
        let covariance = precision.try_inverse().unwrap();
        let mean = &covariance * filters * x * (z / noise);
        let column = |values| Matrix::new(5, 1, values).to_f64();
        assert!((column(point.cell_mean()) - &mean).amax() < 1e-4);
        assert!((point.cell_covariance().to_f64() - &covariance).amax() < 1e-4);

        let draws: Vec<_> = (0..20_000).map(|_| column(point.sample_cells(generator)) - &mean).collect();
        let second_moment = draws.iter().map(|draw| draw * draw.transpose()).sum::<DMatrix<f64>>() / 20_000.0;
        assert!(draws.iter().sum::<DMatrix<f64>>().amax() / 20_000.0 < 0.03 * covariance.amax().sqrt());
        assert!((second_moment - &covariance).amax() < 0.04 * covariance.amax());
    }
}
