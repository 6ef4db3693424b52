//! `exp(A)` applied to a patch `x` by the Lanczos method, within the span of `x, A x, A² x, ...`.
//!
//! In an orthonormal basis `Q` of that span, `A` is a small tridiagonal matrix `T`. With eight vectors,
//! `xᵀ exp(-A) x` is as exact as the best polynomial of degree fifteen, and `A` is never formed.

use super::bounded_exp;
use crate::linalg::{Eigen, Matrix, View, add_scaled, dot, multiply_add};

/// The Krylov spaces of many patches, each under its own `A`.
pub struct Krylov {
    order: usize,
    /// The length of each patch.
    lengths: Vec<f32>,
    /// `Q`: a patch's `order` basis vectors are consecutive rows.
    pub basis: Matrix,
    /// The inner products of those rows with the atoms.
    responses: Matrix,
    /// The eigendecomposition of each patch's `T`.
    spectra: Vec<Eigen>,
}

/// Scales `vector` to unit length unless it is zero, and returns the length that it had.
fn normalise(vector: &mut [f32]) -> f32 {
    let length = dot(vector, vector).sqrt();
    let gain = if length > 1e-15 { length.recip() } else { 0.0 };
    vector.iter_mut().for_each(|entry| *entry *= gain);
    length
}

impl Krylov {
    /// `filters` is the transpose of `atoms`, and `strengths` has the `v` of each patch.
    pub fn new(atoms: &Matrix, filters: &Matrix, patches: &Matrix, strengths: &Matrix, order: usize) -> Self {
        let count = patches.rows();
        let atom_count = atoms.rows();
        let mut basis = Matrix::zeros(count * order, patches.columns());
        let mut responses = Matrix::zeros(count * order, atom_count);
        let mut tridiagonals = vec![Matrix::zeros(order, order); count];
        let mut vectors = patches.clone();
        let lengths = vectors.iter_rows_mut().map(normalise).collect();
        let mut weighted = Matrix::zeros(count, atom_count);
        for step in 0..order {
            let this_step = &mut responses.data_mut()[step * atom_count..];
            multiply_add(this_step, order * atom_count, vectors.view(), filters.view());
            for (row, tridiagonal) in tridiagonals.iter_mut().enumerate() {
                basis.row_mut(row * order + step).copy_from_slice(vectors.row(row));
                let response = responses.row(row * order + step);
                let weighted = weighted.row_mut(row);
                weighted.iter_mut().zip(response).zip(strengths.row(row)).for_each(|((w, r), v)| *w = r * v);
                tridiagonal[(step, step)] = dot(weighted, response);
            }
            if step + 1 == order {
                break;
            }
            vectors = weighted.times(atoms);
            for (row, tridiagonal) in tridiagonals.iter_mut().enumerate() {
                let vector = vectors.row_mut(row);
                for earlier in step.saturating_sub(1)..=step {
                    add_scaled(vector, -tridiagonal[(step, earlier)], basis.row(row * order + earlier));
                }
                let length = normalise(vector);
                (tridiagonal[(step, step + 1)], tridiagonal[(step + 1, step)]) = (length, length);
            }
        }
        Self { order, lengths, basis, responses, spectra: tridiagonals.iter().map(Eigen::new).collect() }
    }

    /// The coordinates of a patch along the eigenvectors of its `T`, with their eigenvalues.
    fn modes(&self, patch: usize) -> impl Iterator<Item = (f32, f32)> {
        let Eigen { values, vectors } = &self.spectra[patch];
        vectors.iter_rows().zip(values).map(move |(vector, &value)| (self.lengths[patch] * vector[0], value))
    }

    /// `xᵀ exp(-A) x`.
    pub fn distance(&self, patch: usize) -> f64 {
        self.modes(patch).map(|(u, value)| f64::from(u * u) * f64::from(bounded_exp(-value))).sum()
    }

    /// `G b_k` in the basis `Q`, with a column for each atom, where `G` is the derivative of `-distance` in `A`.
    pub fn sensitivities(&self) -> Matrix {
        let order = self.order;
        let atom_count = self.responses.columns();
        let mut result = Matrix::zeros(self.responses.rows(), atom_count);
        let block = order * atom_count;
        let blocks = result.data_mut().chunks_mut(block).zip(self.responses.data().chunks(block));
        for (patch, (result, responses)) in blocks.enumerate() {
            let (coordinates, values): (Vec<_>, Vec<_>) = self.modes(patch).unzip();
            let exponentials: Vec<_> = values.iter().map(|value| bounded_exp(-value)).collect();
            // The divided differences of exp(-λ) carry a change in `A` through the exponential.
            let inner = Matrix::from_fn(order, order, |i, j| {
                let gap = values[i] - values[j];
                // Between close eigenvalues the quotient would be mostly rounding error, so its limit is used.
                let difference = match gap.abs() < 0.01 {
                    true => 0.5 * (exponentials[i] + exponentials[j]),
                    false => (exponentials[j] - exponentials[i]) / gap,
                };
                coordinates[i] * coordinates[j] * difference
            });
            let vectors = &self.spectra[patch].vectors;
            let derivative = vectors.transposed().times(&inner.times(vectors));
            multiply_add(result, atom_count, derivative.view(), View::new(responses, order, atom_count));
        }
        result
    }

    /// The derivative of `tr A + distance` with respect to each patch's strengths `v`, given the sensitivities.
    pub fn strength_gradients(&self, sensitivities: &Matrix) -> Matrix {
        let mut gradients = Matrix::from_fn(self.lengths.len(), self.responses.columns(), |_, _| 1.0);
        for (row, responses) in self.responses.iter_rows().enumerate() {
            let products = responses.iter().zip(sensitivities.row(row)).map(|(r, s)| r * s);
            gradients
                .row_mut(row / self.order)
                .iter_mut()
                .zip(products)
                .for_each(|(g, product)| *g -= product);
        }
        gradients
    }
}
