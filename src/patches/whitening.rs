//! Second moments of patches, and the PCA transform that makes them the identity.

use crate::linalg::{Eigen, Matrix};
use crate::parallel;

/// Keeps whitening finite on data with no variance in some direction. Far below 8-bit rounding.
const SMALLEST_VARIANCE: f32 = 1e-9;

/// The mean of `x xᵀ` over the rows `x`: their covariance, for a zero-mean model.
pub fn covariance(patches: &Matrix) -> Matrix {
    let size = patches.columns();
    // Each chunk is summed in `f32`, and the chunks in `f64`, so that a long sum keeps its precision.
    const CHUNK: usize = 4096;
    let chunks = parallel::map_chunks(patches.rows(), CHUNK, |rows| {
        let chunk = patches.view().block(rows, 0..size);
        chunk.transposed().times(chunk).to_f64()
    });
    let sum = chunks.into_iter().fold(nalgebra::DMatrix::zeros(size, size), |sum, chunk| sum + chunk);
    Matrix::from_f64(&(sum / patches.rows().max(1) as f64))
}

/// `z = W x`: the principal components, each divided by its standard deviation.
#[derive(Clone, Debug, PartialEq)]
pub struct Whitening {
    /// The principal axes and the variance along each.
    pub(crate) axes: Eigen,
}

impl Whitening {
    /// Finds the principal axes of some patches.
    pub fn fit(patches: &Matrix) -> Self {
        let mut axes = Eigen::new(&covariance(patches));
        axes.values.iter_mut().for_each(|variance| *variance = variance.max(SMALLEST_VARIANCE));
        Self { axes }
    }

    /// `W`, with one filter in each row.
    pub fn filters(&self) -> Matrix {
        self.axes.scaled_vectors(|variance| variance.sqrt().recip())
    }

    /// `z` for each patch `x`.
    pub fn whiten(&self, patches: &Matrix) -> Matrix {
        patches.times(self.filters().transposed())
    }

    /// The inverse of [`whiten`](Self::whiten).
    pub fn colour(&self, whitened: &Matrix) -> Matrix {
        whitened.times(&self.axes.scaled_vectors(f32::sqrt))
    }

    /// `log |W|`, which turns a density of whitened patches into one of patches.
    pub fn log_determinant(&self) -> f64 {
        -0.5 * self.axes.values.iter().map(|&variance| f64::from(variance).ln()).sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn whitened_patches_have_unit_covariance() {
        let mixing = Matrix::new(2, 2, vec![3.0, 1.0, 0.0, 2.0]);
        let patches = normal_matrix(20_000, 2, &mut seeded(1)).times(&mixing);
        let whitening = Whitening::fit(&patches);
        let whitened = whitening.whiten(&patches);
        let close = |a: &Matrix, b: &Matrix| a.data().iter().zip(b.data()).all(|(a, b)| (a - b).abs() < 1e-4);
        assert!(close(&covariance(&whitened), &Matrix::identity(2)));
        assert!(close(&whitening.colour(&whitened), &patches));
        assert!((whitening.log_determinant() + 6.0_f64.ln()).abs() < 0.03);
    }
}
