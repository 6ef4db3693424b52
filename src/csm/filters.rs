//! The filters `A` and the pixel noise `σ`, with what follows from them alone.

use crate::linalg::{Cholesky, Eigen, Matrix, Symmetric, add_scaled};

/// Linearly independent filters, which need not be orthogonal.
///
/// The least-squares responses `y = (AᵀA)⁻¹ Aᵀ x` carry all that a stimulus says about the cells,
/// and `y ~ N(z v, N)` with `N = σ (AᵀA)⁻¹`.
#[derive(Clone, Debug)]
pub struct Filters {
    /// `Aᵀ`: one filter in each row, as pixels.
    pub pixels: Matrix,
    /// `σ`, the variance of the noise on each pixel.
    pub noise_variance: f32,
    /// `(AᵀA)⁻¹ Aᵀ`.
    pub(super) analysis: Matrix,
    /// The covariance `N` of the noise in the responses, and its Cholesky factor.
    pub(super) noise: Symmetric,
    pub(super) noise_factor: Cholesky,
}

impl Filters {
    /// `pixels` has one filter in each row.
    pub(super) fn new(pixels: Matrix, noise_variance: f32) -> Self {
        let inverse_gram = Cholesky::new(&pixels.times(pixels.transposed())).inverse();
        let noise = Symmetric::new(&inverse_gram.map(|entry| noise_variance * entry));
        let analysis = inverse_gram.times(&pixels);
        Self { pixels, noise_variance, analysis, noise_factor: noise.cholesky(), noise }
    }

    /// The number of filters, which is that of the cells.
    pub fn count(&self) -> usize {
        self.pixels.rows()
    }

    /// The least-squares responses `y` to a stimulus.
    pub fn responses(&self, stimulus: &[f32]) -> Vec<f32> {
        self.analysis.times_vector(stimulus)
    }

    /// `z A v`: the picture that these cells and this contrast stand for.
    pub fn percept(&self, v: &[f32], z: f32) -> Vec<f32> {
        let mut percept = vec![0.0; self.pixels.columns()];
        self.pixels.iter_rows().zip(v).for_each(|(filter, v)| add_scaled(&mut percept, z * v, filter));
        percept
    }

    /// The largest singular value of `A` over the smallest: 1 for orthonormal filters.
    pub fn condition_number(&self) -> f32 {
        let values = Eigen::new(&self.pixels.times(self.pixels.transposed())).values;
        (values[0] / values[values.len() - 1]).sqrt()
    }
}
