//! The start of the thin components: sparse coding in which the atoms of a group switch on together.
//!
//! It minimises `½ |x - Σ W_kᵀ b_k|² + λ Σ |b_k|` over codes `b_k` and groups `W_k` of orthonormal rows (the
//! group lasso of Yuan and Lin 2006). A group comes to span one long contour, with its shifts and phases.

use super::lasso::{CHUNK, Lasso, at_unit_variance};
use crate::linalg::{Eigen, Matrix, add_scaled};
use crate::parallel;
use crate::random::{Generator, normal_matrix};

/// White noise of unit variance has a length of `√rank` within a group. `λ` is this far above that.
const MARGIN: f32 = 1.3;
const CODING_STEPS: usize = 20;
/// How much of the codes' second moments each round keeps.
const MEMORY: f32 = 0.95;

pub(super) struct GroupCoding {
    /// Every `W_k`, one under another.
    atoms: Matrix,
    rank: usize,
    /// A running sum of each group's `b_k b_kᵀ`.
    moments: Vec<Matrix>,
}

impl GroupCoding {
    pub fn new(count: usize, rank: usize, dimension: usize, generator: &mut Generator) -> Self {
        let atoms = normal_matrix(count * rank, dimension, generator);
        let mut coding = Self { atoms, rank, moments: vec![Matrix::zeros(rank, rank); count] };
        coding.orthonormalise();
        coding
    }

    fn group(&self, k: usize) -> Matrix {
        self.atoms.select(k * self.rank..(k + 1) * self.rank)
    }

    /// Each `U_k`, up to a common factor: the principal axes of the group's codes, scaled by their standard deviations.
    pub fn roots(&self) -> Matrix {
        let traces = self.moments.iter().flat_map(|moments| (0..self.rank).map(move |i| moments[(i, i)]));
        // A root of zeros has no gradient, so a group that was never used could not be learned.
        let floor = (0.01 * traces.sum::<f32>() / self.atoms.rows() as f32).max(f32::EPSILON);
        let roots = self.moments.iter().enumerate().map(|(k, moments)| {
            Eigen::new(moments).scaled_vectors(|variance| variance.max(floor).sqrt()).times(&self.group(k))
        });
        Matrix::stack(self.atoms.columns(), roots)
    }

    /// One round on whitened patches, when the share `done` of learning is over. Returns their mean cost.
    pub fn step(&mut self, patches: Matrix, done: f32) -> f32 {
        let rank = self.rank;
        let patches = at_unit_variance(patches);
        let lasso = Lasso::new(&self.atoms, rank, (rank as f32).sqrt() + MARGIN, CODING_STEPS);
        let parts = parallel::map_chunks(patches.rows(), CHUNK, |rows| lasso.solve(&patches.select(rows)));
        let codes = Matrix::stack(self.atoms.rows(), parts);
        let residuals = patches.minus(&codes.times(&self.atoms));

        // The Hebbian rule, divided by each group's own activity so that rare contours learn as fast as common ones.
        let by_atom = codes.transposed().to_matrix();
        let gradients = by_atom.times(&residuals);
        let mean_activity = codes.sum_of_squares() / by_atom.rows() as f32;
        let rate = (2.0 * (1.0 - done)).min(1.0);
        for (k, moments) in self.moments.iter_mut().enumerate() {
            let own = by_atom.select(k * rank..(k + 1) * rank);
            let activity = own.sum_of_squares() / rank as f32;
            let own_rate = rate / (activity + mean_activity).max(f32::EPSILON);
            for row in k * rank..(k + 1) * rank {
                add_scaled(self.atoms.row_mut(row), own_rate, gradients.row(row));
            }
            *moments = moments.zip_map(&own.times(own.transposed()), |old, new| MEMORY * old + new);
        }
        self.orthonormalise();
        (0.5 * residuals.sum_of_squares() + lasso.penalty(&codes)) / patches.rows() as f32
    }

    /// Replaces each group by the nearest one with orthonormal rows.
    fn orthonormalise(&mut self) {
        let groups = (0..self.moments.len()).map(|k| {
            let group = self.group(k);
            let gram = Eigen::new(&group.times(group.transposed()));
            gram.map(|value| value.max(f32::EPSILON).sqrt().recip()).times(&group)
        });
        self.atoms = Matrix::stack(self.atoms.columns(), groups);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal, seeded};

    #[test]
    fn it_recovers_the_planes_that_patches_lie_in() {
        let generator = &mut seeded(1);
        let truth = GroupCoding::new(4, 2, 32, generator);
        let mut coding = GroupCoding::new(8, 2, 32, generator);
        for round in 0..150 {
            let codes =
                Matrix::from_fn(256, 8, |patch, atom| f32::from(patch % 4 == atom / 2) * normal(generator));
            let patches =
                codes.times(&truth.atoms).zip_map(&normal_matrix(256, 32, generator), |a, b| a + 0.1 * b);
            coding.step(patches, round as f32 / 150.0);
        }
        for plane in (0..4).map(|k| truth.group(k)) {
            // Two planes that coincide have an overlap of 2, and two at random of 1/8.
            let overlap = |k| plane.times(coding.group(k).transposed()).sum_of_squares();
            let best = (0..8).map(overlap).fold(0.0, f32::max);
            assert!(best > 1.9, "{best}");
        }
    }
}
