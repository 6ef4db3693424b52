//! A small fully connected network with rectified hidden layers.

use crate::denoise::layers;
use crate::linalg::{Matrix, add_scaled};
use crate::model_file::{ModelError, ModelFile};

pub const LAYERS: usize = 3;

/// Each layer has a row for each input, and a last row of biases.
#[derive(Clone)]
pub struct Network {
    pub layers: Vec<Matrix>,
}

impl Network {
    /// The output of every layer, for one example in each row of `inputs`.
    pub fn activations(&self, inputs: &Matrix) -> Vec<Matrix> {
        let mut outputs: Vec<Matrix> = Vec::new();
        for layer in &self.layers {
            let input = outputs.last().unwrap_or(inputs);
            let mut output = input.times(layer.view().block(0..input.columns(), 0..layer.columns()));
            output.iter_rows_mut().for_each(|row| add_scaled(row, 1.0, layer.row(input.columns())));
            if outputs.len() + 1 < self.layers.len() {
                output.data_mut().iter_mut().for_each(|value| *value = value.max(0.0));
            }
            outputs.push(output);
        }
        outputs
    }

    pub fn predict(&self, inputs: &Matrix) -> Matrix {
        self.activations(inputs).pop().expect("there are layers")
    }

    pub fn read(file: &ModelFile, inputs: usize, outputs: usize) -> Result<Self, ModelError> {
        let layers = layers::read(file, LAYERS)?;
        let width = layers
            .iter()
            .try_fold(inputs, |width, layer| (layer.rows() == width + 1).then_some(layer.columns()));
        ModelError::unless(width == Some(outputs), "its layers do not match")?;
        Ok(Self { layers })
    }
}
