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
/// At the start, the logarithms of the components' variances differ by normal draws of this standard deviation.
const STARTING_SPREAD: f32 = 0.3;
/// No variance falls below this share of the mean, since a multiplicative update cannot leave zero.
const SMALLEST_SHARE: f32 = 0.005;
/// The patches in one parallel job.
const CHUNK: usize = 256;

pub(super) struct DiagonalEm {
    diagonal: Diagonal,
    /// The mean of each component's variances. It is held fixed, since only its product with the weights matters.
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
        let variance = |cell: usize| energies[(cell, cell)] / MEAN_TOTAL_WEIGHT;
        let variances = Matrix::from_fn(count, filters.count(), |_, i| {
            variance(i) * (STARTING_SPREAD * normal(generator)).exp()
        });
        let level = (0..filters.count()).map(variance).sum::<f32>() / filters.count() as f32;
        let diagonal = Diagonal { variances, noise: filters.noise.diagonal() };
        let weights = Matrix::stack(count, responses.iter_rows().map(|row| diagonal.even_weights(row)));

        let covariance = patches::covariance(&responses.clone().with_unit_rows());
        let root = Eigen::new(&covariance).map(|variance| variance.max(0.0).sqrt()).with_unit_rows();
        Self { diagonal, level, responses, weights, correlation_root: root.transposed().to_matrix() }
    }

    /// Each `U_k`: the shared correlations at the component's own variances.
    pub fn roots(&self) -> Vec<Matrix> {
        let root = |variances: &[f32]| {
            let deviations: Vec<f32> = variances.iter().map(|variance| variance.sqrt()).collect();
            self.correlation_root.clone().scale_columns(&deviations)
        };
        self.diagonal.variances.iter_rows().map(root).collect()
    }

    pub fn step(&mut self) {
        (0..UPDATES).for_each(|_| self.update());
    }

    /// Improves each patch's weights, and then multiplies each variance by the ratio of its derivative's two terms.
    fn update(&mut self) {
        let cells = self.responses.columns();
        let chunks = parallel::map_chunks(self.responses.rows(), CHUNK, |rows| {
            let mut weights = self.weights.select(rows.clone());
            // Each row holds the positive terms and then the negative ones.
            let terms = rows.zip(weights.iter_rows_mut()).map(|(row, weights)| {
                self.diagonal.improve_weights(self.responses.row(row), weights);
                self.diagonal.derivative_terms(self.responses.row(row), weights).concat()
            });
            let terms = Matrix::stack(2 * cells, terms);
            (weights.transposed().times(&terms), weights)
        });
        let (sums, weights): (Vec<_>, Vec<_>) = chunks.into_iter().unzip();
        self.weights = Matrix::stack(self.weights.columns(), weights);
        for (k, variances) in self.diagonal.variances.iter_rows_mut().enumerate() {
            let total = |column: usize| sums.iter().map(|sum| sum[(k, column)]).sum::<f32>();
            for (cell, variance) in variances.iter_mut().enumerate() {
                *variance *= total(cell) / total(cells + cell);
            }
            let excess = variances.iter().sum::<f32>() / (cells as f32 * self.level);
            let floor = SMALLEST_SHARE * self.level;
            variances.iter_mut().for_each(|variance| *variance = (*variance / excess).max(floor));
            self.weights.iter_rows_mut().for_each(|weights| weights[k] *= excess);
        }
    }
}
