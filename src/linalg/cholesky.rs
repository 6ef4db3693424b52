//! The Cholesky factorisation in `f32`. A mixture needs hundreds at a time, too many for nalgebra's.

use super::substitution::{ROW_BLOCK, Substitution};
use super::{Matrix, Symmetric, TILE, Tile, add_scaled, dot, multiply_add};

/// The lower-triangular `L` of a covariance `L Lᵀ`.
///
/// The leading block of `L` factorises the leading block of the covariance, so the methods on one
/// vector also accept a shorter one.
#[derive(Clone, Debug, PartialEq)]
pub struct Cholesky {
    size: usize,
    /// The rows up to the diagonal, one after another, padded for the kernel.
    packed: Vec<f32>,
    /// `-1 / L[i, i]`, padded likewise. With the sign here, the substitution kernel needs only multiply-adds.
    gains: Vec<f32>,
}

fn triangle(size: usize) -> usize {
    size * (size + 1) / 2
}

impl Cholesky {
    fn zeros(size: usize) -> Self {
        let padded = size.next_multiple_of(ROW_BLOCK);
        Self { size, packed: vec![0.0; triangle(padded)], gains: vec![0.0; padded] }
    }

    /// Factorises a positive definite matrix. A pivot lost to rounding is raised to the rounding error.
    pub fn new(matrix: &Matrix) -> Self {
        let size = matrix.rows();
        let mut factor = Self::zeros(size);
        let mut solution = Tile::empty(size);
        for first in (0..size).step_by(TILE) {
            // A band of rows solves against those above it, which leaves a small block on the diagonal.
            let band = first..size.min(first + TILE);
            let right = Tile::new(first, band.clone().map(|row| matrix.row(row)));
            factor.whiten_tile(&right, &mut solution, &[f32::INFINITY; TILE]);
            let solved = Matrix::stack(TILE, (0..first).map(|row| solution.row(row)));
            let explained = solved.transposed().times(&solved);
            for row in band {
                let (above, entries) = factor.packed.split_at_mut(triangle(row));
                for (entry, solved) in entries.iter_mut().zip(solved.iter_rows()) {
                    *entry = solved[row - first];
                }
                let remainder =
                    |column: usize| matrix[(row, column)] - explained[(row - first, column - first)];
                for column in first..row {
                    let overlap = dot(&entries[first..column], &above[triangle(column)..][first..column]);
                    entries[column] = (overlap - remainder(column)) * factor.gains[column];
                }
                let pivot = remainder(row) - dot(&entries[first..row], &entries[first..row]);
                entries[row] = pivot.max(f32::EPSILON * matrix[(row, row)]).max(f32::MIN_POSITIVE).sqrt();
                factor.gains[row] = -entries[row].recip();
            }
        }
        factor
    }

    /// The inverse of [`packed`](Self::packed), if the length is right and the diagonal is positive.
    pub fn from_packed(size: usize, packed: &[f32]) -> Option<Self> {
        if packed.len() != triangle(size) {
            return None;
        }
        let mut factor = Self::zeros(size);
        factor.packed[..packed.len()].copy_from_slice(packed);
        for row in 0..size {
            factor.gains[row] = -factor.row(row)[row].recip();
        }
        factor.gains[..size].iter().all(|gain| gain.is_finite() && *gain < 0.0).then_some(factor)
    }

    /// The rows of `L` up to the diagonal, one after another.
    pub fn packed(&self) -> &[f32] {
        &self.packed[..triangle(self.size)]
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// A row of `L`, up to the diagonal.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.packed[triangle(row)..][..=row]
    }

    /// `log |L Lᵀ|`.
    pub fn log_determinant(&self) -> f64 {
        (0..self.size).map(|row| 2.0 * f64::from(self.row(row)[row]).ln()).sum()
    }

    /// `L Lᵀ`.
    pub fn covariance(&self) -> Matrix {
        let size = self.size;
        let mut lower = Matrix::zeros(size, size);
        (0..size).for_each(|row| lower.row_mut(row)[..=row].copy_from_slice(self.row(row)));
        let mut covariance = Matrix::zeros(size, size);
        for first in (0..size).step_by(TILE) {
            let end = size.min(first + TILE);
            let left = lower.view().block(first..size, 0..end);
            let right = lower.view().block(first..end, 0..end).transposed();
            multiply_add(&mut covariance.data_mut()[first * size + first..], size, left, right);
        }
        covariance.mirror_lower();
        covariance
    }

    /// `vector ← L vector`: white noise becomes a draw from the covariance.
    pub fn colour(&self, vector: &mut [f32]) {
        for row in (0..vector.len()).rev() {
            vector[row] = dot(self.row(row), &vector[..=row]);
        }
    }

    /// `vector ← L⁻¹ vector`.
    pub fn whiten(&self, vector: &mut [f32]) {
        for row in 0..vector.len() {
            vector[row] = (dot(&self.row(row)[..row], &vector[..row]) - vector[row]) * self.gains[row];
        }
    }

    /// `vector ← (L Lᵀ)⁻¹ vector`.
    pub fn solve(&self, vector: &mut [f32]) {
        self.whiten(vector);
        for row in (0..vector.len()).rev() {
            vector[row] *= -self.gains[row];
            let value = vector[row];
            add_scaled(&mut vector[..row], -value, &self.row(row)[..row]);
        }
    }

    /// `(L Lᵀ)⁻¹`.
    pub fn inverse(&self) -> Matrix {
        Symmetric::inverse_of(self).to_matrix()
    }

    /// `solution ← L⁻¹ right`, and the squared length of each result: its Mahalanobis distance.
    ///
    /// A vector whose distance passes its limit may be abandoned, with some distance above the limit.
    pub fn whiten_tile(&self, right: &Tile, solution: &mut Tile, limits: &[f32; TILE]) -> [f32; TILE] {
        self.substitution(right, solution, limits).run()
    }

    pub(super) fn substitution<'a>(
        &'a self,
        right: &'a Tile,
        solution: &'a mut Tile,
        limits: &'a [f32; TILE],
    ) -> Substitution<'a> {
        Substitution { packed: &self.packed, gains: &self.gains, right, solution, limits }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn it_agrees_with_nalgebra() {
        let generator = &mut seeded(2);
        for size in [1, 3, 32, 63, 105] {
            let root = normal_matrix(size, 2 * size + 2, generator);
            let matrix = root.times(root.transposed());
            let (factor, expected) = (Cholesky::new(&matrix), matrix.to_f64().cholesky().unwrap());
            assert!((factor.log_determinant() - expected.ln_determinant()).abs() < 1e-3);
            assert!((factor.covariance().to_f64() - matrix.to_f64()).amax() < 1e-3);
            assert!((factor.inverse().to_f64() - expected.inverse()).amax() < 1e-4);
            let vector = normal_matrix(size, 1, generator);
            let (mut solved, mut coloured) = (vector.clone(), vector.clone());
            factor.solve(solved.data_mut());
            factor.colour(coloured.data_mut());
            assert!((solved.to_f64() - expected.solve(&vector.to_f64())).amax() < 1e-4);
            assert!((coloured.to_f64() - expected.l() * vector.to_f64()).amax() < 1e-3);
            assert_eq!(Cholesky::from_packed(size, factor.packed()), Some(factor));
        }
    }

    #[test]
    fn a_singular_matrix_gives_a_finite_factor() {
        let factor = Cholesky::new(&Matrix::from_fn(5, 5, |_, _| 1.0));
        assert!(factor.log_determinant().is_finite());
        assert_eq!(Cholesky::from_packed(2, &[1.0, 0.5, 0.0]), None);
    }
}
