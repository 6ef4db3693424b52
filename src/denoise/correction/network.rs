//! A bank of linear filters, each scaled by a gain that depends on its surroundings, as in a Wiener filter.
//! Residual 3x3 convolutions find the gains, and a last one turns the scaled responses into pixels.
//!
//! A map of cells is a matrix with a row for each, in reading order and `stride` to a line. A convolution
//! puts its result where its window starts, so the map loses two lines, and the last two cells of each line
//! become meaningless. That way a whole layer is three matrix products.

use std::ops::Range;

use crate::denoise::layers;
use crate::linalg::{Matrix, View, add_scaled, multiply_add};
use crate::model_file::{ModelError, ModelFile};

pub const LAYERS: usize = 8;
pub const HIDDEN: Range<usize> = 1..LAYERS - 1;
/// The values in a cell, from the inputs until the last layer.
pub const WIDTH: usize = 32;
/// Four pixels of three channels.
pub const OUTPUTS: usize = 12;

/// No answer goes beyond this, however unlike the training photos a picture is.
const MOST: f32 = 2.0;

/// Each layer has a row for each value in a window, in reading order, and a last row of biases.
#[derive(Clone)]
pub struct Network {
    pub layers: Vec<Matrix>,
}

impl Network {
    pub fn predict(&self, inputs: &Matrix, stride: usize) -> Matrix {
        let responses = convolve(&self.layers[0], inputs, stride);
        let gains = HIDDEN.fold(responses.clone(), |map, layer| refine(&self.layers[layer], &map, stride));
        convolve(&self.layers[LAYERS - 1], &scaled(&responses, gains, stride), stride)
            .map(|output| output.clamp(-MOST, MOST))
    }

    pub fn read(file: &ModelFile) -> Result<Self, ModelError> {
        let layers = layers::read(file, LAYERS)?;
        let shapes = layers.iter().map(|layer| (layer.rows(), layer.columns()));
        ModelError::unless(shapes.eq((0..LAYERS).map(shape)), "its layers do not match")?;
        Ok(Self { layers })
    }
}

pub fn shape(layer: usize) -> (usize, usize) {
    (9 * WIDTH + 1, if layer + 1 == LAYERS { OUTPUTS } else { WIDTH })
}

/// One hidden layer, which adds to the map a convolution of its positive part.
pub fn refine(layer: &Matrix, map: &Matrix, stride: usize) -> Matrix {
    let mut next = convolve(layer, &rectified(map), stride);
    let centres = under(&next, 1, stride);
    add_scaled(next.data_mut(), 1.0, &map.data()[centres]);
    next
}

/// The first layer's responses times `gains`, which have been through the hidden layers.
pub fn scaled(responses: &Matrix, mut gains: Matrix, stride: usize) -> Matrix {
    let responses = &responses.data()[under(&gains, HIDDEN.len(), stride)];
    gains.data_mut().iter_mut().zip(responses).for_each(|(gain, response)| *gain *= response);
    gains
}

/// Where the cells of a map lay among the values of the map that many layers before.
pub fn under(map: &Matrix, layers: usize, stride: usize) -> Range<usize> {
    let start = layers * (stride + 1) * WIDTH;
    start..start + map.data().len()
}

pub fn rectified(map: &Matrix) -> Matrix {
    map.map(|value| if value > 0.0 { value } else { 0.0 })
}

/// Windows that stay in the cache for all three products.
const BLOCK: usize = 256;

pub fn convolve(layer: &Matrix, map: &Matrix, stride: usize) -> Matrix {
    let (count, outputs, run) = (map.rows() - 2 * stride - 2, layer.columns(), 3 * map.columns());
    let mut sums = Matrix::new(count, outputs, layer.row(3 * run).repeat(count));
    for (first, sums) in (0..).step_by(BLOCK).zip(sums.data_mut().chunks_mut(BLOCK * outputs)) {
        for line in 0..3 {
            let weights = layer.view().block(line * run..(line + 1) * run, 0..outputs);
            multiply_add(
                sums,
                outputs,
                window_lines(map, first + line * stride, sums.len() / outputs),
                weights,
            );
        }
    }
    sums
}

/// A row for each of `count` windows, with the three cells of one of its lines.
pub fn window_lines(map: &Matrix, first: usize, count: usize) -> View<'_> {
    map.runs_of_rows(3).block(first..first + count, 0..3 * map.columns())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn the_convolution_matches_its_definition() {
        let (generator, stride) = (&mut seeded(1), 20);
        let (layer, map) = (normal_matrix(9 * 2 + 1, 5, generator), normal_matrix(stride * 17, 2, generator));
        let expected = Matrix::from_fn(stride * 15 - 2, 5, |cell, output| {
            let term = |at: usize| map[(cell + at / 6 * stride + at / 2 % 3, at % 2)] * layer[(at, output)];
            layer[(18, output)] + (0..18).map(term).sum::<f32>()
        });
        assert!(
            convolve(&layer, &map, stride).minus(&expected).data().iter().all(|error| error.abs() < 1e-4)
        );
    }
}
