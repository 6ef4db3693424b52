//! The layers that have weights: the dense layer and the 3x3 convolution, in integers.
//!
//! The scale of a layer's inputs is fixed and its sums are exact, so a result does not depend on its tile.

use super::outline::Shape;
use super::quantised::{Rounding, Weights, parts};
use super::window::Window;
use crate::kernel::{Kernel, POSITIONS, Packing};
use crate::linalg::Matrix;

/// The levels of a fine weight in each level of a coarse one.
pub(super) const FINE_STEPS: f32 = 8.0;

/// How finely a layer rounds its inputs and its weights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// Inputs of 7 bits within ±4, and weights of 8 bits. Processors that multiply bytes run this twice as fast.
    Coarse,
    /// Inputs of 13 bits within ±16, and weights of 11 bits. Inputs that are large and strongly correlated need
    /// this, since their weights nearly cancel.
    Fine,
}

impl Precision {
    /// The integer that stands for the largest weight of an output. No sum of 512 products can overflow.
    pub(super) fn weight_levels(self) -> f32 {
        match self {
            Self::Coarse => 127.0,
            Self::Fine => 127.0 * FINE_STEPS,
        }
    }

    pub(super) fn rounding(self) -> Rounding {
        match self {
            Self::Coarse => {
                Rounding { limit: 4.0, levels: 63.0, packing: Kernel::fastest().packing_of_bytes() }
            }
            Self::Fine => Rounding { limit: 16.0, levels: 4096.0, packing: Packing::Pairs },
        }
    }
}

/// A layer with weights. It reads a multiple of 8 channels, and gives a multiple of 16.
#[derive(Clone)]
pub struct Linear {
    pub name: String,
    pub outputs: usize,
    pub precision: Precision,
    /// For a convolution, the width of the map.
    pub width: Option<usize>,
}

impl Linear {
    /// The same affine function at every position.
    pub fn dense(name: impl Into<String>, outputs: usize, precision: Precision) -> Self {
        Self { name: name.into(), outputs, precision, width: None }
    }

    /// A 3x3 convolution with no biases, of a map of this `width` with zeros all around it.
    pub fn convolution(name: impl Into<String>, outputs: usize, precision: Precision, width: usize) -> Self {
        Self { name: name.into(), outputs, precision, width: Some(width) }
    }

    /// Of the window that an output reads.
    pub(super) fn side(&self) -> usize {
        if self.width.is_some() { 3 } else { 1 }
    }
}

/// A layer's weights as the kernel needs them.
pub(super) struct Prepared {
    weights: Weights,
    biases: Vec<f32>,
}

impl Prepared {
    pub fn new(shape: &Shape, matrix: &Matrix) -> Self {
        let (weights, biases) = matrix.data().split_at(shape.fan_in() * matrix.columns());
        let mut prepared = Self::without_biases(weights, matrix.columns(), shape.layer.precision);
        prepared.biases[..biases.len()].copy_from_slice(biases);
        prepared
    }

    pub fn without_biases(weights: &[f32], outputs: usize, precision: Precision) -> Self {
        let packing = precision.rounding().packing;
        let words = weights.len() / outputs / parts(packing);
        let weights =
            Weights::new(weights, outputs, precision, words, |word, part| word * parts(packing) + part);
        Self { weights, biases: vec![0.0; outputs] }
    }

    pub fn forward(&self, layer: &Linear, map: &Matrix) -> Matrix {
        self.apply(layer, map, layer.precision.rounding())
    }

    pub fn apply(&self, layer: &Linear, map: &Matrix, rounding: Rounding) -> Matrix {
        self.slide(&mut Window::above(layer, map, rounding), map, &[])
    }

    /// Moves the window down over the lines of `map`. `below` starts with the line after them, if there is one.
    pub fn slide(&self, window: &mut Window, map: &Matrix, below: &[f32]) -> Matrix {
        let outputs = self.weights.columns();
        let scalings = self.weights.scalings(window.rounding.step(), &self.biases);
        let line_length = window.width * map.columns();
        let mut coming =
            map.data().chunks(line_length).chain(below.chunks(line_length)).skip(window.side / 2);
        // The kernel rounds the positions of a line up, so it may write into the start of the next line.
        let mut values = vec![0.0; (map.rows() + POSITIONS) * outputs];
        for first in (0..map.rows()).step_by(window.width) {
            window.push(coming.next().unwrap_or_default());
            let positions = window.width.min(map.rows() - first);
            let line = &mut values[first * outputs..][..positions.next_multiple_of(POSITIONS) * outputs];
            self.weights.multiply(&window.words, &window.offsets, &scalings, line);
        }
        values.truncate(map.rows() * outputs);
        Matrix::new(map.rows(), outputs, values)
    }
}
