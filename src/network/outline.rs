//! The names, shapes and reach of a network's weights, found by running its description on a tiny map.

use super::linear::FINE_STEPS;
use super::{Evaluator, Layer, Linear, Precision};
use crate::linalg::{Matrix, add_scaled};
use crate::model_file::{ModelError, ModelFile};

/// The layers that have weights, in the order of their use.
#[derive(Default)]
pub struct Outline {
    pub shapes: Vec<Shape>,
}

/// A layer, and the number of channels that it reads.
#[derive(Clone)]
pub struct Shape {
    pub layer: Linear,
    pub inputs: usize,
}

impl Outline {
    /// How many positions of the finest map the convolutions reach, if each reads the result of the last.
    pub fn reach(&self) -> usize {
        let widths = || self.shapes.iter().filter_map(|shape| shape.layer.width);
        let finest = widths().max().unwrap_or(0);
        widths().map(|width| finest / width).sum()
    }
}

impl Evaluator for Outline {
    type Value = Matrix;

    fn input(&mut self, map: Matrix) -> Matrix {
        map
    }

    fn apply<const N: usize>(&mut self, layer: impl Layer<N>, inputs: [&Matrix; N]) -> Matrix {
        layer.forward(inputs)
    }

    fn linear(&mut self, layer: Linear, map: &Matrix) -> Matrix {
        let outputs = Matrix::zeros(map.rows(), layer.outputs);
        self.shapes.push(Shape { layer, inputs: map.columns() });
        outputs
    }
}

impl Shape {
    /// The values on which one output depends.
    pub fn fan_in(&self) -> usize {
        self.layer.side().pow(2) * self.inputs
    }

    /// The weights are a matrix with a row for each of those, and for a dense layer a last row of biases.
    #[cfg(feature = "train")]
    pub fn rows(&self) -> usize {
        self.fan_in() + usize::from(self.layer.width.is_none())
    }

    /// A file holds the weights in bytes, with a scale for each output, and the biases as floats. For a fine
    /// layer it also holds what the bytes leave over, which compresses far better than 16-bit weights would.
    pub fn read(&self, file: &ModelFile) -> Result<Matrix, ModelError> {
        let Linear { name, outputs, width, precision } = &self.layer;
        let matrix = |part: &str| {
            let matrix = file.matrix(&format!("{name}.{part}"))?;
            let fits = (matrix.rows(), matrix.columns()) == (self.fan_in(), *outputs);
            ModelError::unless(fits, "its layers do not match").map(|()| matrix)
        };
        let vector = |part: &str| {
            let vector = file.vector(&format!("{name}.{part}"))?;
            ModelError::unless(vector.len() == *outputs, "its layers do not match").map(|()| vector)
        };
        let mut weights = matrix("weights")?;
        if *precision == Precision::Fine {
            add_scaled(weights.data_mut(), FINE_STEPS.recip(), matrix("remainders")?.data());
        }
        let biases = if width.is_none() { vector("biases")? } else { Vec::new() };
        Ok(Matrix::stack(*outputs, [weights.scale_columns(&vector("scales")?).into_data(), biases]))
    }

    #[cfg(feature = "train")]
    pub fn write(&self, matrix: &Matrix, file: &mut ModelFile) {
        use crate::kernel::round;
        use crate::model_file::Precision::Byte;

        let Linear { name, outputs, precision, .. } = &self.layer;
        let (weights, biases) = matrix.data().split_at(self.fan_in() * outputs);
        let scales = super::quantised::largest_in_columns(weights, *outputs);
        let shares =
            Matrix::from_fn(self.fan_in(), *outputs, |row, column| matrix[(row, column)] / scales[column]);
        let byte_levels = Precision::Coarse.weight_levels();
        let bytes = shares.map(|share| round(share * byte_levels) as f32 / byte_levels);
        file.insert_matrix(&format!("{name}.weights"), &bytes, Byte);
        if *precision == Precision::Fine {
            let remainders = shares.zip_map(&bytes, |share, byte| FINE_STEPS * (share - byte));
            file.insert_matrix(&format!("{name}.remainders"), &remainders, Byte);
        }
        file.insert_vector(&format!("{name}.scales"), &scales);
        if !biases.is_empty() {
            file.insert_vector(&format!("{name}.biases"), biases);
        }
    }
}
