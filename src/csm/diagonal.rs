//! The model without its correlations, which is cheap enough to start every search and the learning.

use super::evidence::{Evidence, signal_energy};
use crate::linalg::{Matrix, add_scaled, dot};

/// Each response is independent, with variance `V_i = noise_i + Σ h_k variances[k, i]`.
#[derive(Clone, Debug)]
pub(super) struct Diagonal {
    pub variances: Matrix,
    pub noise: Vec<f32>,
}

impl Diagonal {
    pub fn of(evidence: &Evidence) -> Self {
        let diagonals = evidence.broad().into_iter().map(|covariance| covariance.diagonal());
        Self {
            variances: Matrix::stack(evidence.responses.len(), diagonals),
            noise: evidence.noise.diagonal(),
        }
    }

    /// Equal weights `h` that account for the energy of the responses.
    pub fn even_weights(&self, responses: &[f32]) -> Vec<f32> {
        let signal = signal_energy(responses, self.noise.iter().sum());
        // With every pixel hidden, the components have no variance to show.
        vec![signal / self.variances.data().iter().sum::<f32>().max(1.0); self.variances.rows()]
    }

    /// The positive and negative terms of the log-likelihood's derivative with respect to each `V_i`, without their
    /// factor of ½: `y_i² / V_i²` and `1 / V_i`.
    pub fn derivative_terms(&self, responses: &[f32], weights: &[f32]) -> [Vec<f32>; 2] {
        let mut totals = self.noise.clone();
        self.variances
            .iter_rows()
            .zip(weights)
            .for_each(|(row, &weight)| add_scaled(&mut totals, weight, row));
        let precisions: Vec<f32> = totals.into_iter().map(f32::recip).collect();
        [
            responses.iter().zip(&precisions).map(|(y, precision)| (y * precision).powi(2)).collect(),
            precisions,
        ]
    }

    /// One multiplicative step to the most probable weights, under exponential priors with a shared mean.
    pub fn improve_weights(&self, responses: &[f32], weights: &mut [f32]) {
        let [positive, negative] = self.derivative_terms(responses, weights);
        let rate = weights.len() as f32 / weights.iter().sum::<f32>();
        for (weight, row) in weights.iter_mut().zip(self.variances.iter_rows()) {
            *weight = (0.5 * *weight * dot(row, &positive) + 1.0) / (0.5 * dot(row, &negative) + rate);
        }
    }
}
