//! Checked readers for the parameters that several priors keep in their files.

use crate::linalg::{Cholesky, Eigen, Matrix};
use crate::model_file::{ModelError, ModelFile, Precision};
use crate::patches::Whitening;

/// A vector of weights, variances or scales.
pub fn positive(file: &ModelFile, name: &str) -> Result<Vec<f32>, ModelError> {
    let values = file.vector(name)?;
    ModelError::unless(values.iter().all(|&value| value > 0.0), &format!("its {name} are not all positive"))?;
    Ok(values)
}

/// A matrix with this many columns, and at most four times as many rows.
pub fn matrix(file: &ModelFile, name: &str, columns: usize) -> Result<Matrix, ModelError> {
    let matrix = file.matrix(name)?;
    let fits = matrix.columns() == columns && matrix.rows() <= 4 * columns;
    ModelError::unless(fits, &format!("its {name} have the wrong shape"))?;
    Ok(matrix)
}

pub fn store_whitening(file: &mut ModelFile, whitening: &Whitening) {
    file.insert_vector("variances", &whitening.axes.values);
    file.insert_matrix("axes", &whitening.axes.vectors, Precision::Single);
}

pub fn whitening(file: &ModelFile, dimension: usize) -> Result<Whitening, ModelError> {
    let axes = Eigen { values: positive(file, "variances")?, vectors: matrix(file, "axes", dimension)? };
    let is_complete = axes.values.len() == dimension && axes.vectors.rows() == dimension;
    ModelError::unless(is_complete, "its principal axes are incomplete")?;
    Ok(Whitening { axes })
}

/// Cholesky factors stay positive definite in half precision, where covariances would not.
pub fn store_factors(file: &mut ModelFile, factors: &[Cholesky]) {
    let packed = Matrix::stack(factors[0].packed().len(), factors.iter().map(Cholesky::packed));
    file.insert_matrix("factors", &packed, Precision::Half);
}

pub fn factors(file: &ModelFile, dimension: usize) -> Result<Vec<Cholesky>, ModelError> {
    let factors =
        file.matrix("factors")?.iter_rows().map(|row| Cholesky::from_packed(dimension, row)).collect();
    Option::ok_or_else(factors, || ModelError::Damaged("its factors are not those of covariances".into()))
}
