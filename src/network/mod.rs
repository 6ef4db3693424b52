//! The few layers of which the denoiser's two networks are built.
//!
//! A feature map is a matrix with a row for each position, in reading order, and a column for each channel.
//! A network is described once, as a function that is generic over its [`Evaluator`]. An [`Outline`] runs that
//! function to learn the names, shapes and reach of its weights, a [`Network`] runs it on a whole map, a
//! [`Stream`] runs it a few lines at a time, and a tape runs it while recording what its gradients need.

#[cfg(feature = "train")]
mod backward;
mod elementwise;
mod linear;
mod outline;
mod pooling;
mod quantised;
mod shuffle;
mod stream;
#[cfg(feature = "train")]
mod tape;
mod window;

use std::collections::BTreeMap;

use crate::linalg::Matrix;
use crate::model_file::{ModelError, ModelFile};
pub use elementwise::{Add, Gate, Multiply, Rectify};
use linear::Prepared;
pub use linear::{Linear, Precision};
pub use outline::Outline;
#[cfg(feature = "train")]
pub use outline::Shape;
pub use pooling::{HEAD, Neighbours, Normalise, Product, Weigh};
pub use shuffle::{PixelShuffle, PixelUnshuffle};
pub use stream::Stream;
#[cfg(feature = "train")]
pub use tape::{Tape, Trainable};

/// A function of `INPUTS` maps that has no weights.
pub trait Layer<const INPUTS: usize>: 'static {
    fn forward(&self, inputs: [&Matrix; INPUTS]) -> Matrix;

    /// The gradient of a loss by each input, from its `gradient` by the output.
    #[cfg(feature = "train")]
    fn backward(&self, inputs: [&Matrix; INPUTS], gradient: Matrix) -> [Matrix; INPUTS];
}

/// Carries out a network's layers, one after another.
pub trait Evaluator {
    type Value;

    fn input(&mut self, map: Matrix) -> Self::Value;

    fn apply<const N: usize>(&mut self, layer: impl Layer<N>, inputs: [&Self::Value; N]) -> Self::Value;

    fn linear(&mut self, layer: Linear, map: &Self::Value) -> Self::Value;

    fn add(&mut self, first: &Self::Value, second: &Self::Value) -> Self::Value {
        self.apply(Add, [first, second])
    }

    fn rectify(&mut self, map: &Self::Value) -> Self::Value {
        self.apply(Rectify, [map])
    }
}

/// Trained weights by name, ready for the integer kernel.
pub struct Network(BTreeMap<String, Prepared>);

impl Network {
    pub fn read(file: &ModelFile, outline: &Outline) -> Result<Self, ModelError> {
        let layers = outline
            .shapes
            .iter()
            .map(|shape| Ok((shape.layer.name.clone(), Prepared::new(shape, &shape.read(file)?))));
        layers.collect::<Result<_, _>>().map(Self)
    }
}

impl Evaluator for &Network {
    type Value = Matrix;

    fn input(&mut self, map: Matrix) -> Matrix {
        map
    }

    fn apply<const N: usize>(&mut self, layer: impl Layer<N>, inputs: [&Matrix; N]) -> Matrix {
        layer.forward(inputs)
    }

    fn linear(&mut self, layer: Linear, map: &Matrix) -> Matrix {
        self.0[&layer.name].forward(&layer, map)
    }
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use super::*;
    use crate::linalg::{add_scaled, dot};
    use crate::random::{normal_matrix, seeded};

    fn check<const N: usize>(layer: impl Layer<N>, shapes: [(usize, usize); N]) {
        let generator = &mut seeded(1);
        // Away from zero, where rectifying has a corner and normalising a pole.
        let apart = |value: f32| 0.5 * value + 0.5_f32.copysign(value);
        let inputs = shapes.map(|(rows, columns)| normal_matrix(rows, columns, generator).map(apart));
        check_at(layer, inputs);
    }

    fn check_at<const N: usize>(layer: impl Layer<N>, inputs: [Matrix; N]) {
        let generator = &mut seeded(2);
        let output = layer.forward(inputs.each_ref());
        let by_output = normal_matrix(output.rows(), output.columns(), generator);
        for (index, gradient) in layer.backward(inputs.each_ref(), by_output.clone()).iter().enumerate() {
            let direction = normal_matrix(gradient.rows(), gradient.columns(), generator);
            let [low, high] = [-0.01, 0.01].map(|step| {
                let mut moved = inputs.clone();
                add_scaled(moved[index].data_mut(), step, direction.data());
                dot(layer.forward(moved.each_ref()).data(), by_output.data())
            });
            let measured = (high - low) / 0.02;
            let expected = dot(gradient.data(), direction.data());
            assert!((measured - expected).abs() < 0.01 * (1.0 + expected.abs()), "{measured}, {expected}");
        }
    }

    #[test]
    fn every_backward_step_matches_finite_differences() {
        check(Product, [(4, 5), (5, 3)]);
        check(Rectify, [(5, 4)]);
        check(Add, [(5, 4), (5, 4)]);
        check(Multiply, [(5, 4), (5, 4)]);
        check_at(
            Gate,
            [Matrix::new(1, 4, vec![1.0, -2.0, 3.0, 0.5]), Matrix::new(1, 4, vec![-1.5, -0.4, 0.6, 2.0])],
        );
        check(PixelUnshuffle { width: 4 }, [(24, 3)]);
        check(PixelShuffle { width: 4 }, [(6, 8)]);
        check(Weigh, [(5, 2 * HEAD)]);
        check(Neighbours { grids: vec![(3, 2), (1, 4)] }, [(10, 3)]);
        check_at(Normalise, [normal_matrix(5, 2 * HEAD, &mut seeded(3)).map(|value| 1.0 + value.abs())]);
    }
}
