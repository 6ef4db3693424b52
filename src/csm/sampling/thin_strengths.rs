//! Drawing the strength of each thin component in turn, given a vector whose covariance they are part of.
//!
//! With `P` the inverse of that covariance, let `λ_i` be the eigenvalues of `U_k P U_kᵀ` and `b_i` the parts of
//! `U_k P vector` along its eigenvectors. Raising the weight of `C_k` by `δ` changes the log-likelihood by
//! `½ Σ (δ b_i² / (1 + δ λ_i) - log(1 + δ λ_i))`, and `P` by a term of the component's own rank.

use nalgebra::DMatrix;

use super::slice;
use crate::csm::model::WEAKEST;
use crate::csm::{Gamma, Thin};
use crate::linalg::{Eigen, Matrix, TILE, add_scaled, dot, multiply_add};
use crate::random::Generator;

/// The slice draws for each strength. They cost little, and a component takes several to go from off to on.
const SLICES: usize = 5;
/// A strength is sampled as `(g / scale)^shape`, whose prior is flat from 0 to nearly 1. This is the first bracket in those units.
const BRACKET: f64 = 3.0;

/// The conditional of the thin strengths, given `vector ~ N(0, rest + Σ gain g_k C_k)`, with its likelihood raised to `power`.
pub(super) struct ThinConditional<'a> {
    pub thin: &'a Thin,
    pub vector: &'a [f32],
    /// `P`, at the present strengths.
    pub precision: Matrix,
    pub gain: f32,
    pub power: f64,
}

impl ThinConditional<'_> {
    /// `P` is brought up to date once for each block of components, so that the work is in matrix products.
    pub fn draw(mut self, g: &mut [f32], clamps: &[Option<f32>], generator: &mut Generator) {
        let rank = self.thin.rank();
        let size = self.vector.len();
        let block = TILE.div_ceil(rank);
        for (index, (g, clamps)) in g.chunks_mut(block).zip(clamps.chunks(block)).enumerate() {
            let first = index * block * rank;
            let roots = self.thin.roots().select(first..first + g.len() * rank);
            let mut solved = roots.times(&self.precision);
            let mut updates = Matrix::zeros(size, roots.rows());
            for k in (0..g.len()).filter(|&k| clamps[k].is_none()) {
                let rows = k * rank..(k + 1) * rank;
                let values = diagonalise(&roots, &mut solved, rows.start, rank);
                let parts: Vec<f32> = rows.clone().map(|row| dot(solved.row(row), self.vector)).collect();
                let drawn = self.draw_one(g[k], &values, &parts, generator);
                let change = f64::from(self.gain) * (f64::from(drawn) - f64::from(g[k]));
                g[k] = drawn;
                for (row, value) in rows.clone().zip(values) {
                    let weight = (-change / (1.0 + change * f64::from(value))) as f32;
                    let direction = solved.row(row).to_vec();
                    for later in rows.end..roots.rows() {
                        let overlap = dot(roots.row(later), &direction);
                        add_scaled(solved.row_mut(later), weight * overlap, &direction);
                    }
                    updates.iter_rows_mut().zip(direction).for_each(|(to, entry)| to[row] = weight * entry);
                }
            }
            multiply_add(self.precision.data_mut(), size, updates.view(), solved.view());
        }
    }

    fn draw_one(&self, current: f32, values: &[f32], parts: &[f32], generator: &mut Generator) -> f32 {
        let Gamma { shape, scale } = self.thin.strength;
        let (shape, scale) = (f64::from(shape), f64::from(scale));
        let strength = |flattened: f64| ((scale * flattened.powf(shape.recip())) as f32).max(WEAKEST);
        let log_density = |flattened: f64| {
            if flattened <= 0.0 {
                return f64::NEG_INFINITY;
            }
            let g = f64::from(strength(flattened));
            let change = f64::from(self.gain) * (g - f64::from(current));
            let (mut determinant, mut explained) = (1.0, 0.0);
            for (&value, &part) in values.iter().zip(parts) {
                let growth = 1.0 + change * f64::from(value);
                // Only rounding takes it this low, when a component that is far on is tried as off.
                if growth <= 0.0 {
                    return f64::NEG_INFINITY;
                }
                determinant *= growth;
                explained += change * f64::from(part).powi(2) / growth;
            }
            0.5 * self.power * (explained - f64::ln(determinant)) - g / scale
        };
        let start = (f64::from(current) / scale).powf(shape);
        let end = (0..SLICES).fold(start, |from, _| slice::draw(log_density, from, BRACKET, generator));
        if end == start { current } else { strength(end) }
    }
}

/// Rotates one component's rows of `U P` into the eigenvectors of its `U P Uᵀ`, and returns the eigenvalues.
fn diagonalise(roots: &Matrix, solved: &mut Matrix, first: usize, rank: usize) -> Vec<f32> {
    let rows = solved.select(first..first + rank);
    let entry = |i: usize, j: usize| f64::from(dot(roots.row(first + i.max(j)), rows.row(i.min(j))));
    let overlaps = DMatrix::from_fn(rank, rank, entry);
    // The decomposition of an overflowed matrix would never end. With no eigenvalues to go by, nothing moves.
    if !overlaps.iter().all(|overlap| overlap.is_finite()) {
        return vec![f32::NAN; rank];
    }
    let Eigen { values, vectors } = Eigen::from_f64(overlaps);
    for (index, vector) in vectors.iter_rows().enumerate() {
        let turned = solved.row_mut(first + index);
        turned.fill(0.0);
        rows.iter_rows().zip(vector).for_each(|(row, &share)| add_scaled(turned, share, row));
    }
    values
}
