//! Checked readers for the parameters that several priors keep in their files.

use crate::linalg::{Cholesky, Eigen, Matrix};
use crate::model_file::{ModelError, ModelFile, Precision};
use crate::parameters::{LARGEST, check_range, factor};
use crate::patches::Whitening;

/// A vector of positive values, such as weights, variances or scales.
pub fn positive(file: &ModelFile, name: &str) -> Result<Vec<f32>, ModelError> {
    let values = file.vector(name)?;
    ModelError::unless(values.iter().all(|&value| value > 0.0), &format!("its {name} are not all positive"))?;
    check_range(name, &values)?;
    Ok(values)
}

/// A matrix with this many columns. It may have at most four times as many rows, which bounds the work of using it.
pub fn matrix(file: &ModelFile, name: &str, columns: usize) -> Result<Matrix, ModelError> {
    let matrix = file.matrix(name)?;
    let fits = matrix.columns() == columns && matrix.rows() <= 4 * columns;
    ModelError::unless(fits, &format!("its {name} have the wrong shape"))?;
    check_range(name, matrix.data())?;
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
    let variances_fit = axes.values.iter().all(|&variance| variance >= LARGEST.powi(-2));
    let axes_are_unit = axes.vectors.row_energies().iter().all(|energy| (energy - 1.0).abs() < 0.1);
    ModelError::unless(variances_fit && axes_are_unit, "its principal axes are too extreme")?;
    Ok(Whitening { axes })
}

/// Cholesky factors stay positive definite in half precision, where covariances would not.
pub fn store_factors(file: &mut ModelFile, factors: &[Cholesky]) {
    let packed = Matrix::stack(factors[0].packed().len(), factors.iter().map(Cholesky::packed));
    file.insert_matrix("factors", &packed, Precision::Half);
}

pub fn factors(file: &ModelFile, dimension: usize) -> Result<Vec<Cholesky>, ModelError> {
    file.matrix("factors")?.iter_rows().map(|packed| factor("factors", packed, dimension)).collect()
}
