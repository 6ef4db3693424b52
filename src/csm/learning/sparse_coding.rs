//! Olshausen and Field's sparse coding (1996): filters that rebuild each patch from a few of them.
//!
//! It minimises `½ |x - A b|² + λ |b|₁` over codes `b` and unit-length filters `A`, in turn.

use super::lasso::{CHUNK, Lasso, at_unit_variance};
use crate::linalg::{Matrix, add_scaled};
use crate::parallel;
use crate::random::{self, Generator};

/// `λ`, for patches of unit variance.
const PENALTY: f32 = 0.8;
const CODING_STEPS: usize = 10;

pub(super) struct SparseCoding {
    /// One filter in each row, as many as a patch has dimensions.
    filters: Matrix,
}

/// What one chunk of patches contributes to a round.
struct Sums {
    /// The Hebbian rule: each code times the residual.
    gradient: Matrix,
    squared_codes: f32,
    cost: f32,
}

impl SparseCoding {
    /// Starts from a random rotation.
    pub fn new(count: usize, generator: &mut Generator) -> Self {
        Self { filters: random::rotation(count, generator) }
    }

    pub fn filters(&self) -> &Matrix {
        &self.filters
    }

    /// One round on whitened patches, when the share `done` of learning is over. Returns their mean cost.
    pub fn step(&mut self, patches: Matrix, done: f32) -> f32 {
        let patches = at_unit_variance(patches);
        let lasso = Lasso::new(&self.filters, 1, PENALTY, CODING_STEPS);
        let parts = parallel::map_chunks(patches.rows(), CHUNK, |rows| {
            let patches = patches.select(rows);
            let codes = lasso.solve(&patches);
            let residuals = patches.minus(&codes.times(&self.filters));
            let cost = 0.5 * residuals.sum_of_squares() + lasso.penalty(&codes);
            Sums {
                gradient: codes.transposed().times(&residuals),
                squared_codes: codes.sum_of_squares(),
                cost,
            }
        });
        // The rate falls to zero over the second half of learning, which averages out the batches.
        let activity = parts.iter().map(|part| part.squared_codes).sum::<f32>() / self.filters.rows() as f32;
        let rate = (3.0 * (1.0 - done)).min(1.5) / activity.max(f32::EPSILON);
        parts.iter().for_each(|part| add_scaled(self.filters.data_mut(), rate, part.gradient.data()));
        self.filters = self.filters.clone().with_unit_rows();
        parts.iter().map(|part| part.cost).sum::<f32>() / patches.rows() as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{laplace, normal, seeded};

    #[test]
    fn it_recovers_filters_that_are_not_orthogonal() {
        let generator = &mut seeded(1);
        let truth =
            Matrix::from_fn(12, 12, |i, j| f32::from(i == j) + 0.1 * normal(generator)).with_unit_rows();
        assert!(truth.times(truth.transposed()).plus_diagonal(-1.0).to_f64().amax() > 0.25);
        let mut coding = SparseCoding::new(12, generator);
        for round in 0..100 {
            let codes = Matrix::from_fn(1000, 12, |_, _| laplace(generator).powi(3));
            coding.step(codes.times(&truth), round as f32 / 100.0);
        }
        for cosines in truth.times(coding.filters().transposed()).iter_rows() {
            assert!(cosines.iter().any(|cosine| cosine.abs() > 0.99), "{cosines:?}");
        }
    }
}
