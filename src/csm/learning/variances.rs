//! The first steps of learning: each component's variances, with the most probable weights for each patch.
//!
//! Such steps factorise no matrix, and are enough to draw the components apart.

use crate::csm::Filters;
use crate::csm::diagonal::Diagonal;
use crate::linalg::{Eigen, Matrix};
use crate::random::{Generator, normal};
use crate::{parallel, patches};

/// `E[z² Σ g_k]` under the priors.
const MEAN_TOTAL_WEIGHT: f32 = 1.5;
/// Updates of the weights and the variances in one step.
const UPDATES: usize = 3;

pub(super) struct DiagonalEm {
    diagonal: Diagonal,
    /// The mean of each component's variances, which the weights would otherwise trade against.
    level: f32,
    responses: Matrix,
    weights: Matrix,
    /// The square root of the correlations that the filters' overlap causes in every patch.
    correlation_root: Matrix,
}

impl DiagonalEm {
    /// Starts from components that are nearly alike.
    pub fn new(filters: &Filters, stimuli: &Matrix, count: usize, generator: &mut Generator) -> Self {
        let responses = stimuli.times(filters.analysis.transposed());
        let energies = patches::covariance(&responses);
        let spread = |cell: usize| energies[(cell, cell)] / MEAN_TOTAL_WEIGHT;
        let variances =
            Matrix::from_fn(count, filters.count(), |_, i| spread(i) * (0.3 * normal(generator)).exp());
        let level = (0..filters.count()).map(spread).sum::<f32>() / filters.count() as f32;
        let diagonal = Diagonal { variances, noise: filters.noise.diagonal() };
        let weights = Matrix::stack(count, responses.iter_rows().map(|row| diagonal.even_weights(row)));

        let covariance = patches::covariance(&responses.clone().with_unit_rows());
        let root = Eigen::new(&covariance).map(|variance| variance.max(0.0).sqrt()).with_unit_rows();
        Self { diagonal, level, responses, weights, correlation_root: root.transposed().to_matrix() }
    }

    /// Each `U_k`: the shared correlations at the component's own variances.
    pub fn roots(&self) -> Vec<Matrix> {
        let root = |variances: &[f32]| {
            Matrix::from_fn(variances.len(), variances.len(), |i, j| {
                self.correlation_root[(i, j)] * variances[j].sqrt()
            })
        };
        self.diagonal.variances.iter_rows().map(root).collect()
    }

    pub fn step(&mut self) {
        (0..UPDATES).for_each(|_| self.update());
    }

    fn update(&mut self) {
        let (count, cells) = (self.weights.columns(), self.responses.columns());
        let parts = parallel::map_chunks(self.responses.rows(), 256, |rows| {
            let mut weights = self.weights.select(rows.clone());
            let pulls = rows.zip(weights.iter_rows_mut()).map(|(row, weights)| {
                self.diagonal.improve_weights(self.responses.row(row), weights);
                let (up, down) = self.diagonal.pulls(self.responses.row(row), weights);
                [up, down].concat()
            });
            let pulls = Matrix::stack(2 * cells, pulls);
            (weights.transposed().times(&pulls), weights)
        });
        self.weights = Matrix::stack(count, parts.iter().map(|part| &part.1));
        let total = |k: usize, column: usize| parts.iter().map(|part| part.0[(k, column)]).sum::<f32>();
        for (k, variances) in self.diagonal.variances.iter_rows_mut().enumerate() {
            variances
                .iter_mut()
                .enumerate()
                .for_each(|(i, variance)| *variance *= total(k, i) / total(k, cells + i));
            let excess = variances.iter().sum::<f32>() / (cells as f32 * self.level);
            variances
                .iter_mut()
                .for_each(|variance| *variance = (*variance / excess).max(0.005 * self.level));
            self.weights.iter_rows_mut().for_each(|weights| weights[k] *= excess);
        }
    }
}
