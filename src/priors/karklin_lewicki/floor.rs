//! The floor that every model has under its variances, for a model whose covariance differs from patch to patch.
//!
//! The floor acts on the eigenvalues of the covariance over pixels, which takes the whole matrix. That is too
//! slow for every step of annealing, so the particles move under [`AtomFloor`], a cheap approximation, and one
//! importance weight at the end makes the estimate that of the true model.

use crate::linalg::Matrix;
use crate::priors::REGULARISER;
use crate::priors::dictionary::Dictionary;
use crate::priors::regulariser::regularised;

/// The covariance `exp(A)` of whitened patches, with the floor. `variances` are those that whitening divided by.
pub fn floored_covariance(log_covariance: &Matrix, variances: &[f32]) -> Matrix {
    let rescaled = |matrix: Matrix, power: f32| {
        let gains: Vec<_> = variances.iter().map(|variance| variance.powf(power)).collect();
        matrix.scale_columns(&gains).transposed().to_matrix().scale_columns(&gains)
    };
    rescaled(regularised(&rescaled(exponential(log_covariance), 0.5), REGULARISER), -0.5)
}

/// The matrix exponential by scaling and squaring, which at 16x16 is several times faster than an eigendecomposition.
fn exponential(matrix: &Matrix) -> Matrix {
    let mean = matrix.trace() / matrix.rows() as f32;
    let centred = matrix.clone().plus_diagonal(-mean);
    let squarings = centred.sum_of_squares().sqrt().log2().ceil().clamp(0.0, 30.0) as i32;
    let small = centred.map(|entry| entry / 2_f32.powi(squarings));
    // The Taylor series to the seventh power, by Horner's rule on two terms at a time. The numbers are factorials.
    let terms = |even: f32, odd: f32| small.map(|entry| entry / odd).plus_diagonal(even.recip());
    let square = small.times(&small);
    let series = [(24.0, 120.0), (2.0, 6.0), (1.0, 1.0)]
        .into_iter()
        .fold(terms(720.0, 5040.0), |sum, (even, odd)| sum.times(&square).plus(&terms(even, odd)));
    let gain = super::bounded_exp(mean);
    (0..squarings).fold(series, |power, _| power.times(&power)).map(|entry| gain * entry)
}

/// Raises the strength of each atom as the floor would raise the variance along it.
pub struct AtomFloor {
    /// `log(variance / ε)` along each atom is `y × levels + offsets`.
    levels: Matrix,
    offsets: Vec<f32>,
    /// Atoms that overlap raise the same variance, so each one's strength rises by only this fraction of the full amount.
    shares: Vec<f32>,
}

impl AtomFloor {
    pub fn new(Dictionary { whitening, atoms }: &Dictionary, weights: &Matrix) -> Self {
        let overlaps = atoms.times(atoms.transposed()).map(|overlap| overlap * overlap);
        let log_variances: Vec<_> =
            whitening.axes.values.iter().map(|value| (value / REGULARISER).ln()).collect();
        Self {
            levels: weights.times(&overlaps),
            offsets: atoms.map(|entry| entry * entry).times_vector(&log_variances),
            shares: overlaps.iter_rows().map(|row| row.iter().sum::<f32>().max(1.0).recip()).collect(),
        }
    }

    /// Raises the strengths of these latents, and returns the derivative of each rise with respect to its level.
    pub fn raise(&self, strengths: &mut Matrix, latents: &Matrix) -> Matrix {
        let mut slopes = latents.times(&self.levels);
        for (strengths, levels) in strengths.iter_rows_mut().zip(slopes.iter_rows_mut()) {
            for (atom, (strength, level)) in strengths.iter_mut().zip(levels).enumerate() {
                // With `r = λ / ε`, the floor multiplies the variance `λ` by `1 + 1 / (r (r + 1))`.
                let ratio = (*level + self.offsets[atom]).clamp(-25.0, 25.0).exp();
                let product = ratio * (ratio + 1.0);
                *strength += self.shares[atom] * (1.0 + product.recip()).ln();
                *level = -self.shares[atom] * (2.0 * ratio + 1.0) / ((ratio + 1.0) * (product + 1.0));
            }
        }
        slopes
    }

    /// The floor's part of the gradient with respect to the latents, given the gradient with respect to the strengths.
    pub fn gradients(&self, by_strengths: &Matrix, slopes: &Matrix) -> Matrix {
        by_strengths.zip_map(slopes, |gradient, slope| gradient * slope).times(self.levels.transposed())
    }
}
