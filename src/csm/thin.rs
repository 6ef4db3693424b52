//! Many components of low rank. Each `U_k` has a few rows, so `C_k = U_kᵀ U_k` is never formed.

use super::Gamma;
use crate::linalg::{Matrix, Symmetric, add_scaled, dot, multiply_add_lower};
use crate::random::{Generator, normal};

/// A set of components that share one rank and one prior.
#[derive(Clone, Debug)]
pub struct Thin {
    roots: Matrix,
    /// The transpose of the roots, which the product kernel reads faster than a view of them.
    columns: Matrix,
    rank: usize,
    /// The prior of each strength. A shape well below 1 keeps most of them off.
    pub strength: Gamma,
}

impl Thin {
    /// `roots` holds every `U_k`, one under another. Panics unless each has `rank` rows.
    pub(super) fn new(roots: Matrix, rank: usize, strength: Gamma) -> Self {
        assert!(roots.rows().is_multiple_of(rank));
        Self { columns: roots.transposed().to_matrix(), roots, rank, strength }
    }

    /// Every `U_k`, one under another.
    pub fn roots(&self) -> &Matrix {
        &self.roots
    }

    /// The number of rows of each `U_k`.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The number of components.
    pub fn count(&self) -> usize {
        self.roots.rows() / self.rank
    }

    /// `U_k`.
    pub fn root(&self, k: usize) -> Matrix {
        self.roots.select(k * self.rank..(k + 1) * self.rank)
    }

    /// The same prior with other roots.
    pub(super) fn with_roots(&self, roots: Matrix) -> Self {
        Self::new(roots, self.rank, self.strength)
    }

    /// Each component's value, once for each of its rows.
    pub(super) fn by_row(&self, values: &[f32]) -> Vec<f32> {
        values.iter().flat_map(|&value| std::iter::repeat_n(value, self.rank)).collect()
    }

    /// `Σ weights_k C_k`.
    pub(super) fn mix(&self, weights: &[f32]) -> Symmetric {
        let size = self.roots.columns();
        let weighted = self.columns.clone().scale_columns(&self.by_row(weights));
        let mut lower = Matrix::zeros(size, size);
        multiply_add_lower(&mut lower, weighted.view(), self.roots.view());
        Symmetric::new(&lower)
    }

    /// `sum += Σ weights_k C_k vector`.
    pub(super) fn add_product(&self, sum: &mut [f32], weights: &[f32], vector: &[f32]) {
        for (row, weight) in self.roots.iter_rows().zip(self.by_row(weights)) {
            add_scaled(sum, weight * dot(row, vector), row);
        }
    }

    /// `leftᵀ C_k right`, for each component.
    pub(super) fn bilinear_forms(&self, left: &[f32], right: &[f32]) -> Vec<f32> {
        let by_row: Vec<f32> = self.roots.iter_rows().map(|row| dot(row, left) * dot(row, right)).collect();
        by_row.chunks(self.rank).map(|terms| terms.iter().sum()).collect()
    }

    /// Adds a draw from `N(0, Σ g_k C_k)` to `v`.
    pub(super) fn add_draw(&self, v: &mut [f32], g: &[f32], generator: &mut Generator) {
        for (row, g) in self.roots.iter_rows().zip(self.by_row(g)) {
            add_scaled(v, g.sqrt() * normal(generator), row);
        }
    }
}
