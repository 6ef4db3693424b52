//! Range checks on a model's parameters. A file's checksum shows that it is intact, but not that its values are usable.

use crate::linalg::Cholesky;
use crate::model_file::ModelError;

/// Pixels are of the order of 1, so no trained parameter comes near this. The squares of larger ones overflow.
pub const LARGEST: f32 = 1e9;

/// Refuses values that are finite, but so large that computing with them would overflow.
pub fn check_range(name: &str, values: &[f32]) -> Result<(), ModelError> {
    let is_in_range = values.iter().all(|value| value.abs() <= LARGEST);
    ModelError::unless(is_in_range, &format!("its {name} are too extreme"))
}

/// Unpacks a Cholesky factor, and refuses one whose covariance is huge or nearly singular.
pub fn factor(name: &str, packed: &[f32], dimension: usize) -> Result<Cholesky, ModelError> {
    let fault = || ModelError::Damaged(format!("its {name} are not covariances of its size"));
    let factor = Cholesky::from_packed(dimension, packed).ok_or_else(fault)?;
    let mut whitened = vec![1.0; dimension];
    factor.whiten(&mut whitened);
    check_range(name, packed).and(check_range(name, &whitened)).and(Ok(factor))
}
