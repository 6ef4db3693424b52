//! Approximate MAP denoising: the Wiener filter of the most probable component (supplement, section 1.9).

use super::Mixture;
use crate::linalg::Matrix;

/// A mixture prepared for Gaussian noise of one covariance.
#[derive(Clone, Debug)]
pub struct WienerFilter {
    noisy: Mixture,
    noise: Matrix,
}

impl WienerFilter {
    /// Factorises `Σ_k + noise` for every component.
    pub fn new(prior: &Mixture, noise: Matrix) -> Self {
        let noisy = Mixture::new(prior.weights(), |k| prior.covariance(k).zip_map(&noise, |a, b| a + b));
        Self { noisy, noise }
    }

    /// For white noise of standard deviation `sigma`, in the units of the patches.
    pub fn white(prior: &Mixture, sigma: f32) -> Self {
        Self::new(prior, Matrix::identity(prior.dimension()).map(|entry| entry * sigma * sigma))
    }

    /// The distribution of noisy patches, whose posteriors choose the components.
    pub fn noisy(&self) -> &Mixture {
        &self.noisy
    }

    /// `x = Σ_k (Σ_k + Σ_n)⁻¹ y` for each row `y`, computed as `y` less the estimate of its noise.
    pub fn denoise(&self, patches: &Matrix) -> Matrix {
        let mut solved = patches.clone();
        for (patch, posterior) in solved.iter_rows_mut().zip(self.noisy.posteriors(patches)) {
            self.noisy.factors[posterior.most_probable()].solve(patch);
        }
        patches.minus(&solved.times(&self.noise))
    }
}
