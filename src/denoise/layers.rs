//! How both of the denoiser's networks keep their layers in a model file.

use crate::linalg::Matrix;
use crate::model_file::{ModelError, ModelFile, Precision};

pub fn write(file: &mut ModelFile, layers: &[Matrix]) {
    for (index, layer) in layers.iter().enumerate() {
        file.insert_matrix(&format!("layer.{index}"), layer, Precision::Half);
    }
}

pub fn read(file: &ModelFile, count: usize) -> Result<Vec<Matrix>, ModelError> {
    (0..count).map(|index| file.matrix(&format!("layer.{index}"))).collect()
}
