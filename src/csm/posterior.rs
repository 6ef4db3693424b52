//! The posterior for one stimulus, with the cells integrated out.
//!
//! Given `g` and `z`, the responses are Gaussian: `y ~ N(0, S)`, `S = N + Σ h_k R C_k Rᵀ`, `h_k = z² g_k`.
//! A *position* is `(log g_1, …, log g_K, log z)`, and densities of positions include the Jacobian.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use super::evidence::Evidence;
use super::model::gaussian;
use super::{CsmError, Model, Observation};
use crate::linalg::{Cholesky, Matrix, Symmetric, add_scaled, dot};
use crate::random::Generator;

/// The range in which a strength can be clamped. Beyond it `C_v`, which Gibbs must invert, could be nearly singular.
pub(super) const CLAMPS: RangeInclusive<f32> = 0.0001..=1000.0;

/// All that the posterior is conditioned on: the evidence, and any clamped strengths.
#[derive(Clone, Debug)]
pub(super) struct Posterior {
    pub evidence: Evidence,
    /// For each component, the strength that it is held at.
    pub clamps: Vec<Option<f32>>,
}

impl Posterior {
    pub fn new(model: &Model, stimulus: &[f32]) -> Result<Self, CsmError> {
        let evidence = Evidence::new(model, Observation::of(stimulus))?;
        Ok(Self { evidence, clamps: vec![None; model.component_count()] })
    }

    pub fn model(&self) -> &Model {
        &self.evidence.model
    }

    /// Holds these components at these strengths, and frees the others.
    pub fn clamp(&mut self, strengths: &[(usize, f32)]) -> Result<(), CsmError> {
        let mut clamps = vec![None; self.model().component_count()];
        for &(k, strength) in strengths {
            let last = clamps.len() - 1;
            let clamp = clamps.get_mut(k).ok_or(CsmError::NoSuchComponent { found: k, last })?;
            *clamp = Some(CLAMPS.contains(&strength).then_some(strength).ok_or(CsmError::Clamp(strength))?);
        }
        self.clamps = clamps;
        Ok(())
    }

    pub fn apply_clamps(&self, g: &mut [f32]) {
        g.iter_mut().zip(&self.clamps).for_each(|(g, clamp)| *g = clamp.unwrap_or(*g));
    }

    /// A direction among positions, without its parts along the clamped strengths.
    pub fn free_part(&self, mut direction: Vec<f32>) -> Vec<f32> {
        let clamped = direction.iter_mut().zip(&self.clamps).filter(|(_, clamp)| clamp.is_some());
        clamped.for_each(|(entry, _)| *entry = 0.0);
        direction
    }

    /// The posterior at these strengths and this contrast.
    pub fn at_scales(&self, g: &[f32], z: f32) -> Point<'_> {
        self.at(g.iter().chain([&z]).map(|value| value.ln()).collect())
    }

    /// The posterior at a position, for the cost of one Cholesky factorisation. Where `S` overflows the density is NaN,
    /// which no sampler accepts.
    pub fn at(&self, position: Vec<f32>) -> Point<'_> {
        let (log_g, log_z) = position.split_at(position.len() - 1);
        let weights: Vec<f32> = log_g.iter().map(|log_g| (log_g + 2.0 * log_z[0]).exp()).collect();
        let factor = self.evidence.covariance(&weights).cholesky();
        let mut solved = self.evidence.responses.clone();
        factor.solve(&mut solved);
        let distance = f64::from(dot(&solved, &self.evidence.responses));
        let log_likelihood = -0.5 * (factor.log_determinant() + distance + solved.len() as f64 * TAU.ln());
        let priors = self.model().priors().zip(&position);
        let log_prior: f64 = priors.map(|(prior, &log)| prior.log_density_of_log(log.into())).sum();
        let log_density = log_likelihood + log_prior;
        Point { posterior: self, position, weights, factor, solved, log_likelihood, log_density }
    }
}

/// The posterior at one position.
#[derive(Clone)]
pub(super) struct Point<'a> {
    pub posterior: &'a Posterior,
    pub position: Vec<f32>,
    /// `h`.
    pub weights: Vec<f32>,
    /// The Cholesky factor of `S`.
    pub factor: Cholesky,
    /// `a = S⁻¹ y`.
    pub solved: Vec<f32>,
    /// `log p(y | position)`.
    pub log_likelihood: f64,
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

    /// `G = a aᵀ - S⁻¹`, twice the derivative of the log-likelihood with respect to `S`.
    pub fn sensitivity(&self) -> Symmetric {
        let mut sensitivity = Symmetric::inverse_of(&self.factor);
        sensitivity.subtract_from_outer_product(&self.solved);
        sensitivity
    }

    /// The derivatives of the log-likelihood with respect to each broad `log h_k`: `½ h_k trace(R C_k Rᵀ G)`.
    pub fn slopes(&self) -> Vec<f32> {
        let sensitivity = self.sensitivity();
        let components = self.posterior.evidence.broad().into_iter().zip(&self.weights);
        components.map(|(covariance, weight)| 0.5 * weight * covariance.inner(&sensitivity)).collect()
    }

    /// The gradient of [`log_density`](Self::log_density) from the [`slopes`](Self::slopes). It is zero along clamped strengths.
    pub fn gradient(&self, slopes: &[f32]) -> Vec<f32> {
        let by_position = slopes.iter().copied().chain([2.0 * slopes.iter().sum::<f32>()]);
        let terms = by_position.zip(self.posterior.model().priors().zip(&self.position));
        let gradient = terms.map(|(slope, (prior, log))| slope + prior.shape - log.exp() / prior.scale);
        self.posterior.free_part(gradient.collect())
    }

    /// `z C_v Rᵀ solved`.
    fn cells_for(&self, solved: &[f32]) -> Vec<f32> {
        let z = self.z();
        let evidence = &self.posterior.evidence;
        let weights: Vec<f32> = self.weights.iter().map(|h| h / z).collect();
        evidence.model.covariance_times(&weights, &evidence.to_cells(solved))
    }

    /// `E[v | x, g, z] = z C_v Rᵀ S⁻¹ y`.
    pub fn cell_mean(&self) -> Vec<f32> {
        self.cells_for(&self.solved)
    }

    /// `Cov[v | x, g, z] = C_v - z² C_v Rᵀ S⁻¹ R C_v`, the paper's `C_cp`.
    pub fn cell_covariance(&self) -> Matrix {
        let evidence = &self.posterior.evidence;
        let prior = evidence.model.covariance(&self.g()).to_matrix();
        let precision = self.factor.inverse();
        // Where `R = I` it is `C_v S⁻¹ N`, which subtracts nothing.
        let Some(gain) = evidence.gain() else {
            return prior.times(&precision).times(&evidence.noise.to_matrix());
        };
        let z = self.z();
        let cross = gain.times(&prior).map(|entry| z * entry);
        prior.minus(&cross.transposed().times(&precision.times(&cross)))
    }

    /// An exact draw from `p(v | x, g, z)`: one from the prior, corrected by how far it misses `y`.
    pub fn sample_cells(&self, generator: &mut Generator) -> Vec<f32> {
        let evidence = &self.posterior.evidence;
        let mut v = evidence.model.sample_cells(&self.g(), generator);
        let mut miss = gaussian(&evidence.noise_factor, generator);
        add_scaled(&mut miss, 1.0, &evidence.responses);
        add_scaled(&mut miss, -self.z(), &evidence.of_cells(&v));
        self.factor.solve(&mut miss);
        add_scaled(&mut v, 1.0, &self.cells_for(&miss));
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
        let posterior = Posterior::new(&model, &toy::stimulus(&model, &mut seeded(1))).unwrap();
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
        let model = toy::model(5, 3);
        check_cells(&model, None, None);
        check_cells(&model, None, Some(2.0));
        // Fewer pixels than cells are left, and then none.
        check_cells(&model, Some(&[1, 0, 1, 0, 1, 1, 0]), Some(0.2));
        check_cells(&model, Some(&[1; 7]), None);
        check_cells(&toy::thin_model(5, 2), Some(&[0, 0, 1, 0, 0, 0, 0]), None);
    }

    fn check_cells(model: &Model, hidden: Option<&[u8]>, noise: Option<f32>) {
        let generator = &mut seeded(2);
        let stimulus = toy::stimulus(model, generator);
        let evidence = Evidence::new(model, Observation { stimulus: &stimulus, hidden, noise }).unwrap();
        let posterior = Posterior { evidence, clamps: vec![None; 3] };
        let point = posterior.at(POSITION.to_vec());

        let visible: Vec<f32> =
            (0..7).map(|pixel| hidden.map_or(1.0, |all| f32::from(1 - all[pixel]))).collect();
        let filters = model.filters.pixels.clone().scale_columns(&visible).to_f64();
        let noise = f64::from(noise.unwrap_or(model.filters.noise_variance));
        let z = f64::from(point.z());
        let x = Matrix::new(stimulus.len(), 1, stimulus).to_f64();
        let term = |(k, g): (usize, f32)| model.component(k).unwrap().to_f64() * f64::from(g);
        let prior = point.g().into_iter().enumerate().map(term).sum::<DMatrix<f64>>();
        let prior_precision = prior.try_inverse().unwrap();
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
