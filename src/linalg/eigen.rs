//! The eigendecomposition of a symmetric matrix, sorted and with fixed signs.

use nalgebra::DMatrix;

use super::Matrix;

/// `matrix = vectorsᵀ × diag(values) × vectors`.
#[derive(Clone, Debug, PartialEq)]
pub struct Eigen {
    /// From the largest to the smallest.
    pub values: Vec<f32>,
    /// One unit eigenvector in each row, whose largest entry is positive.
    pub vectors: Matrix,
}

impl Eigen {
    /// Decomposes a symmetric, finite matrix, in `f64`.
    pub fn new(matrix: &Matrix) -> Self {
        Self::from_f64(matrix.to_f64())
    }

    pub fn from_f64(matrix: DMatrix<f64>) -> Self {
        let size = matrix.nrows();
        let eigen = matrix.symmetric_eigen();
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        let mut vectors = Vec::with_capacity(size * size);
        for &index in &order {
            let vector = eigen.eigenvectors.column(index);
            let sign = vector[vector.iamax()].signum();
            vectors.extend(vector.iter().map(|entry| (sign * entry) as f32));
        }
        let values = order.iter().map(|&index| eigen.eigenvalues[index] as f32).collect();
        Self { values, vectors: Matrix::new(size, size, vectors) }
    }

    /// The eigenvectors, each multiplied by `gain` of its eigenvalue.
    pub fn scaled_vectors(&self, gain: impl Fn(f32) -> f32) -> Matrix {
        let mut scaled = self.vectors.clone();
        for (row, &value) in scaled.iter_rows_mut().zip(&self.values) {
            let gain = gain(value);
            row.iter_mut().for_each(|entry| *entry *= gain);
        }
        scaled
    }

    /// A function of the matrix, such as its square root: the same eigenvectors with mapped eigenvalues.
    pub fn map(&self, function: impl Fn(f32) -> f32) -> Matrix {
        self.vectors.transposed().times(&self.scaled_vectors(function))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_matrix_is_sorted_and_rebuilt() {
        let matrix = Matrix::new(3, 3, vec![2.0, 1.0, 0.0, 1.0, 2.0, 0.0, 0.0, 0.0, 5.0]);
        let eigen = Eigen::new(&matrix);
        assert_eq!(eigen.values, [5.0, 3.0, 1.0]);
        assert_eq!(eigen.vectors.row(0), [0.0, 0.0, 1.0]);
        let root = eigen.map(f32::sqrt);
        assert!(root.times(&root).data().iter().zip(matrix.data()).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}
