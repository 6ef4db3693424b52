//! The mixture as a diffusion model: pure noise becomes patches by following the exact score.
//!
//! A step from noise `σ` to `r σ` is `y ← r² y + (1 - r²) x + r σ √(1 - r²) z`, with normal `z`. Here `x` is the
//! posterior mean `y + σ² ∇ log p(y)`, extrapolated over half the step from its last two values. That is the
//! second-order stochastic solver of Lu et al., "DPM-Solver++" (2022).

use std::rc::Rc;

use super::Components;
use crate::linalg::Matrix;
use crate::random::{self, Generator};

/// Some patches at one level of noise. Each matrix has a row for each patch, and patches are pixels of mean zero.
pub struct Level {
    /// The standard deviation of the noise that is left, on the 0-255 scale.
    pub sigma: f32,
    /// The patches with that noise.
    pub noisy: Matrix,
    /// The posterior mean.
    pub estimate: Matrix,
    /// The probability of each component, by rank.
    pub responsibilities: Matrix,
}

impl Level {
    /// For each patch, how many equally likely components would leave as much uncertainty: `exp` of the entropy.
    pub fn perplexities(&self) -> Vec<f32> {
        let entropy = |shares: &[f32]| shares.iter().filter(|&&p| p > 0.0).map(|p| -p * p.ln()).sum::<f32>();
        self.responsibilities.iter_rows().map(|shares| entropy(shares).exp()).collect()
    }
}

/// Yields pure noise, and then the level after each of [`STEPS`](Self::STEPS) steps. The last has no noise.
pub struct Diffusion {
    components: Rc<Components>,
    generator: Generator,
    noisy: Matrix,
    last_estimate: Option<Matrix>,
    steps: usize,
}

impl Diffusion {
    /// The number of steps from pure noise to none.
    pub const STEPS: usize = 50;

    /// Starts `count` patches from pure noise.
    pub fn new(components: Rc<Components>, count: usize, seed: u64) -> Self {
        let noisy = Matrix::zeros(count, components.model().side().pow(2));
        let mut diffusion =
            Self { components, generator: random::seeded(seed), noisy, last_estimate: None, steps: 0 };
        diffusion.noisy = diffusion.noise(sigma_after(0));
        diffusion
    }

    fn noise(&mut self, sigma: f32) -> Matrix {
        let basis = self.components.model().basis();
        let draws = random::normal_matrix(self.noisy.rows(), basis.dimension(), &mut self.generator);
        basis.to_pixels(&draws).map(|draw| draw * sigma / 255.0)
    }

    /// The patches at the next level, from their posterior mean at this one.
    fn step(&mut self, estimate: &Matrix) -> Matrix {
        let (sigma, next) = (sigma_after(self.steps), sigma_after(self.steps + 1));
        let target = match &self.last_estimate {
            Some(last) if next > 0.0 => {
                let extrapolation = 0.5 * (next / sigma).ln() / (sigma / sigma_after(self.steps - 1)).ln();
                estimate.zip_map(last, |now, before| now + extrapolation * (now - before))
            }
            _ => estimate.clone(),
        };
        let kept = (next / sigma).powi(2);
        let moved = self.noisy.zip_map(&target, |noisy, target| kept * noisy + (1.0 - kept) * target);
        moved.plus(&self.noise(next * (1.0 - kept).sqrt()))
    }
}

impl Iterator for Diffusion {
    type Item = Level;

    fn next(&mut self) -> Option<Level> {
        if self.steps > Self::STEPS {
            return None;
        }
        let sigma = sigma_after(self.steps);
        let level = Level {
            sigma,
            estimate: self.components.posterior_mean(&self.noisy, sigma),
            responsibilities: self.components.responsibilities(&self.noisy, sigma),
            noisy: self.noisy.clone(),
        };
        if self.steps < Self::STEPS {
            self.noisy = self.step(&level.estimate);
        }
        self.last_estimate = Some(level.estimate.clone());
        self.steps += 1;
        Some(level)
    }
}

/// The noise schedule, which falls from 2575 grey levels, enough to hide any patch, to 0. On a logarithmic scale its
/// steps are shortest around 20, the typical contrast of real patches, where the component is decided.
fn sigma_after(steps: usize) -> f32 {
    if steps >= Diffusion::STEPS {
        return 0.0;
    }
    20.0 * ((Diffusion::STEPS - steps + 1) as f32 / (steps + 2) as f32).powf(1.5)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::patches::Basis;
    use crate::priors::{Mixture, Model};

    /// A faint component, and a strong one that varies along one axis only.
    #[test]
    fn it_ends_with_the_weights_and_variances_of_the_mixture() {
        let (weights, variances) = ([0.7, 0.3], [[1e-4; 8], [0.5, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.01]]);
        let mixture = Mixture::new(&weights, |k| Matrix::identity(8).scale_columns(&variances[k]));
        let components =
            Rc::new(Components::new(Rc::new(Model::from_mixture(Basis::new(3), mixture))).unwrap());
        let levels: Vec<_> = Diffusion::new(components.clone(), 6000, 1).collect();
        let (first, last) = (&levels[0], &levels[Diffusion::STEPS]);
        assert_eq!((levels.len(), last.sigma), (Diffusion::STEPS + 1, 0.0));
        let of_the_weights = 0.7_f32.powf(-0.7) * 0.3_f32.powf(-0.3);
        assert!(first.perplexities().iter().all(|count| (count - of_the_weights).abs() < 0.05));

        let ranks = components.classify(&last.noisy, 0.0);
        for (rank, (weight, variances)) in weights.iter().zip(variances).enumerate() {
            let members = last.noisy.select((0..ranks.len()).filter(|&row| ranks[row] == rank));
            assert!((members.rows() as f32 / 6000.0 - weight).abs() < 0.025, "{}", members.rows());
            let covariance = crate::patches::covariance(&Basis::new(3).project(&members));
            for (axis, variance) in variances.iter().enumerate() {
                let ratio = covariance[(axis, axis)] / variance;
                assert!((ratio - 1.0).abs() < 0.12, "{ratio} along axis {axis} of component {rank}");
            }
        }
    }
}
