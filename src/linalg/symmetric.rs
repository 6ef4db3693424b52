//! A symmetric matrix that stores one triangle, which halves the memory that a sum of many must read.

use super::{Cholesky, Matrix, TILE, View, add_scaled, dot, multiply_add};

/// The rows of a symmetric matrix up to the diagonal, one after another.
#[derive(Clone, Debug, PartialEq)]
pub struct Symmetric {
    size: usize,
    packed: Vec<f32>,
}

impl Symmetric {
    pub fn zeros(size: usize) -> Self {
        Self { size, packed: vec![0.0; size * (size + 1) / 2] }
    }

    /// Reads the lower triangle of a square matrix.
    pub fn new(matrix: &Matrix) -> Self {
        let rows = matrix.iter_rows().enumerate().flat_map(|(index, row)| &row[..=index]);
        Self { size: matrix.rows(), packed: rows.copied().collect() }
    }

    pub fn to_matrix(&self) -> Matrix {
        let mut matrix = self.lower();
        matrix.mirror_lower();
        matrix
    }

    pub fn cholesky(&self) -> Cholesky {
        Cholesky::new(&self.lower())
    }

    fn lower(&self) -> Matrix {
        let mut lower = Matrix::zeros(self.size, self.size);
        (0..self.size).for_each(|row| lower.row_mut(row)[..=row].copy_from_slice(self.row(row)));
        lower
    }

    fn row(&self, row: usize) -> &[f32] {
        &self.packed[row * (row + 1) / 2..][..=row]
    }

    pub fn diagonal(&self) -> Vec<f32> {
        (0..self.size).map(|row| self.row(row)[row]).collect()
    }

    pub fn trace(&self) -> f32 {
        self.diagonal().iter().sum()
    }

    /// `self += scale × other`.
    pub fn add_scaled(&mut self, scale: f32, other: &Self) {
        add_scaled(&mut self.packed, scale, &other.packed);
    }

    /// `self += Σ weights_k terms_k`, a piece at a time so that the sum stays in the first-level cache.
    pub fn add_weighted<'a>(&mut self, weights: &[f32], terms: impl Iterator<Item = &'a Self> + Clone) {
        const PIECE: usize = 1024;
        for (index, sum) in self.packed.chunks_mut(PIECE).enumerate() {
            for (&weight, term) in weights.iter().zip(terms.clone()) {
                add_scaled(sum, weight, &term.packed[index * PIECE..][..sum.len()]);
            }
        }
    }

    /// `self ← vector vectorᵀ - self`.
    pub fn subtract_from_outer_product(&mut self, vector: &[f32]) {
        for (row, &value) in vector.iter().enumerate() {
            let entries = &mut self.packed[row * (row + 1) / 2..][..=row];
            entries.iter_mut().zip(vector).for_each(|(entry, other)| *entry = value * other - *entry);
        }
    }

    /// `self × vector`.
    pub fn times(&self, vector: &[f32]) -> Vec<f32> {
        let mut product = vec![0.0; self.size];
        for (row, &value) in vector.iter().enumerate() {
            product[row] = dot(self.row(row), &vector[..=row]);
            add_scaled(&mut product[..row], value, &self.row(row)[..row]);
        }
        product
    }

    /// `trace(self × other)`: the sum of the products of matching entries.
    pub fn inner(&self, other: &Self) -> f32 {
        let diagonal: f32 = (0..self.size).map(|row| self.row(row)[row] * other.row(row)[row]).sum();
        2.0 * dot(&self.packed, &other.packed) - diagonal
    }

    /// `(L Lᵀ)⁻¹`, as `L⁻ᵀ L⁻¹` in bands that skip the zeros.
    pub fn inverse_of(factor: &Cholesky) -> Self {
        let size = factor.size();
        let root = factor.inverse_factor();
        let mut packed = Vec::with_capacity(size * (size + 1) / 2);
        for first in (0..size).step_by(TILE) {
            let end = size.min(first + TILE);
            let left = root.view().block(first..size, first..end).transposed();
            let band = left.times(root.view().block(first..size, 0..end));
            (first..end).for_each(|row| packed.extend_from_slice(&band.row(row - first)[..=row]));
        }
        Self { size, packed }
    }
}

impl Cholesky {
    /// `L⁻¹`, with spare columns so that a column does not fall into a few sets of the cache.
    fn inverse_factor(&self) -> Matrix {
        let size = self.size();
        let stride = size + 16;
        let mut root = Matrix::zeros(size, stride);
        for first in (0..size).step_by(TILE) {
            let band = first..size.min(first + TILE);
            let corner = self.inverse_corner(first, band.len());
            let (above, rows) = root.data_mut().split_at_mut(first * stride);
            for (row, entries) in rows.chunks_exact_mut(stride).zip(corner.iter_rows()) {
                row[band.clone()].copy_from_slice(entries);
            }
            if first == 0 {
                continue;
            }
            let beside = Matrix::stack(first, band.clone().map(|row| &self.row(row)[..first]));
            let scaled = corner.map(|entry| -entry).times(&beside);
            for column in (0..first).step_by(TILE) {
                let left = scaled.view().block(0..band.len(), column..first);
                let right = View::new(above, first, stride).block(column..first, column..column + TILE);
                multiply_add(&mut rows[column..], stride, left, right);
            }
        }
        root
    }

    /// The inverse of the block of `size` rows on the diagonal of `L` that starts at `first`.
    fn inverse_corner(&self, first: usize, size: usize) -> Matrix {
        let mut rows = [[0.0; TILE]; TILE];
        for row in 0..size {
            let factor = &self.row(first + row)[first..];
            let mut sum = [0.0; TILE];
            rows[..row].iter().zip(factor).for_each(|(above, entry)| add_scaled(&mut sum, -entry, above));
            sum[row] = 1.0;
            rows[row] = sum.map(|entry| entry / factor[row]);
        }
        Matrix::stack(size, rows[..size].iter().map(|row| &row[..size]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn it_agrees_with_nalgebra() {
        let generator = &mut seeded(3);
        for size in [1, 5, 32, 33, 100] {
            let root = normal_matrix(size, 2 * size + 2, generator);
            let (matrix, vector) = (root.times(root.transposed()), normal_matrix(size, 1, generator));
            let (symmetric, expected) = (Symmetric::new(&matrix), matrix.to_f64());
            let mut inverse = Symmetric::inverse_of(&symmetric.cholesky());
            let expected_inverse = expected.clone().try_inverse().unwrap();
            assert!((inverse.to_matrix().to_f64() - &expected_inverse).amax() < 1e-5);
            assert!((inverse.inner(&symmetric) - size as f32).abs() < 1e-3);
            let product = Matrix::new(size, 1, symmetric.times(vector.data()));
            assert!((product.to_f64() - &expected * vector.to_f64()).amax() < 1e-3);
            inverse.subtract_from_outer_product(vector.data());
            let outer = vector.to_f64() * vector.to_f64().transpose();
            assert!((inverse.to_matrix().to_f64() - outer + expected_inverse).amax() < 1e-5);
        }
    }
}
