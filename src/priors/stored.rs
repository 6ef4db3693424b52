//! Checked readers for the parameters that several priors keep in their files.

use crate::model_file::{ModelError, ModelFile};

/// A vector of weights, variances or scales.
pub fn positive(file: &ModelFile, name: &str) -> Result<Vec<f32>, ModelError> {
    let values = file.vector(name)?;
    ModelError::unless(values.iter().all(|&value| value > 0.0), &format!("its {name} are not all positive"))?;
    Ok(values)
}
