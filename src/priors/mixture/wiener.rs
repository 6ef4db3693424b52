//! A mixture under Gaussian noise: approximate MAP (supplement, section 1.9), and the exact posterior.

use super::Mixture;
use crate::linalg::{Matrix, add_scaled};
use crate::random::{self, Generator};

/// A mixture prepared for Gaussian noise of one covariance.
#[derive(Clone, Debug)]
pub struct WienerFilter {
    noisy: Mixture,
    noise: Matrix,
}

impl WienerFilter {
    /// Factorises `Σ_k + noise` for every component.
    pub fn new(prior: &Mixture, noise: Matrix) -> Self {
        let noisy = Mixture::new(prior.weights(), |k| prior.covariance(k).plus(&noise));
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

    /// Every component's estimate, weighted by its responsibility: the least squared error that the prior allows.
    pub fn posterior_mean(&self, patches: &Matrix) -> Matrix {
        patches.plus(&self.score(patches).times(&self.noise))
    }

    /// `∇ log p(y) = -Σ_k p(k | y) (Σ_k + Σ_n)⁻¹ y` for each row `y`.
    pub fn score(&self, patches: &Matrix) -> Matrix {
        let mut score = Matrix::zeros(patches.rows(), patches.columns());
        for (row, posterior) in self.noisy.posteriors(patches).into_iter().enumerate() {
            for (component, responsibility) in posterior.responsibilities {
                let mut solved = patches.row(row).to_vec();
                self.noisy.factors[component].solve(&mut solved);
                add_scaled(score.row_mut(row), -responsibility, &solved);
            }
        }
        score
    }

    /// An exact draw from `p(x | y)` for each row `y`. `prior` is the mixture that the filter was made from, and
    /// each row of `noise` is a fresh draw of the noise.
    ///
    /// It draws a component, then corrects a draw `x₀` from that by Matheron's rule:
    /// `x = x₀ + Σ_k (Σ_k + Σ_n)⁻¹ (y - x₀ - n)`.
    pub fn sample_posterior(
        &self,
        prior: &Mixture,
        patches: &Matrix,
        noise: &Matrix,
        generator: &mut Generator,
    ) -> Matrix {
        let shifted = patches.minus(noise);
        let mut solved = shifted.clone();
        for (row, posterior) in solved.iter_rows_mut().zip(self.noisy.posteriors(patches)) {
            let shares: Vec<f32> = posterior.responsibilities.iter().map(|&(_, share)| share).collect();
            // There are none if the density overflowed.
            let chosen = (!shares.is_empty()).then(|| random::choose(&shares, generator));
            let component = chosen.map_or(0, |index| posterior.responsibilities[index].0);
            add_scaled(row, -1.0, prior.sample_component(component, 1, generator).data());
            self.noisy.factors[component].solve(row);
        }
        shifted.minus(&solved.times(&self.noise))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_estimates_match_the_closed_form_in_one_dimension() {
        let prior = Mixture::new(&[0.5, 0.5], |k| Matrix::new(1, 1, vec![[1.0, 8.0][k]]));
        let (filter, noisy) = (WienerFilter::white(&prior, 1.0), Matrix::new(1, 1, vec![2.5]));
        let [narrow, wide] =
            [2.0_f32, 9.0].map(|variance| (-0.5 * 2.5 * 2.5 / variance).exp() / variance.sqrt());
        let mean = 2.5 * (narrow / 2.0 + wide * 8.0 / 9.0) / (narrow + wide);
        assert!((filter.posterior_mean(&noisy)[(0, 0)] - mean).abs() < 1e-5);
        assert!((filter.denoise(&noisy)[(0, 0)] - 2.5 * 8.0 / 9.0).abs() < 1e-5);
    }
}
