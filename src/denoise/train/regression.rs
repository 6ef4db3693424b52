//! Fitting a [`Network`] by backpropagation, with Adam and a Huber loss.

use crate::denoise::noise::network::Network;
use crate::linalg::{Adam, Matrix, add_scaled};
use crate::random::{Generator, normal};

/// Errors beyond this count linearly, so that a doubtful photo gets the likelier answer and not a blend.
const HUBER: f32 = 0.1;
const WEIGHT_DECAY: f32 = 0.05;

/// One example in each row. `weights` says how much each output of each example matters.
pub struct Batch {
    pub inputs: Matrix,
    pub targets: Matrix,
    pub weights: Matrix,
}

pub struct Regression {
    pub network: Network,
    /// One for each layer.
    optimisers: Vec<Adam>,
}

impl Regression {
    pub fn new(widths: &[usize], generator: &mut Generator) -> Self {
        let layers: Vec<Matrix> = widths
            .array_windows()
            .map(|&[inputs, outputs]| {
                Matrix::from_fn(inputs + 1, outputs, |_, _| normal(generator) / (inputs as f32).sqrt())
            })
            .collect();
        let optimisers = layers.iter().map(|layer| Adam::new(layer.data().len())).collect();
        Self { network: Network { layers }, optimisers }
    }

    pub fn step(&mut self, batch: &Batch, rate: f32) {
        let (_, gradients) = gradients(&self.network, batch);
        for ((layer, optimiser), gradient) in
            self.network.layers.iter_mut().zip(&mut self.optimisers).zip(gradients)
        {
            // The tiny slope keeps a dead unit's moments from decaying into slow subnormal numbers.
            let downhill: Vec<f32> = gradient.iter().map(|slope| 1e-16 - slope).collect();
            optimiser.ascend(layer.data_mut(), &downhill, rate);
            layer.data_mut().iter_mut().for_each(|parameter| *parameter *= 1.0 - rate * WEIGHT_DECAY);
        }
    }
}

/// The mean loss of an example, and its gradient for each layer.
fn gradients(network: &Network, batch: &Batch) -> (f32, Vec<Vec<f32>>) {
    let mut activations = network.activations(&batch.inputs);
    let mut errors = activations.pop().expect("there are layers");
    let (mut loss, per_example) = (0.0, 1.0 / errors.rows() as f32);
    for ((output, target), weight) in
        errors.data_mut().iter_mut().zip(batch.targets.data()).zip(batch.weights.data())
    {
        let error = *output - target;
        let slope = error.clamp(-HUBER, HUBER);
        loss += weight * per_example * slope * (error - 0.5 * slope);
        *output = weight * per_example * slope;
    }

    let mut gradients = Vec::new();
    for layer in network.layers.iter().rev() {
        let hidden = activations.pop();
        let inputs = hidden.as_ref().unwrap_or(&batch.inputs);
        let mut biases = vec![0.0; errors.columns()];
        errors.iter_rows().for_each(|row| add_scaled(&mut biases, 1.0, row));
        gradients.insert(0, [inputs.transposed().times(&errors).into_data(), biases].concat());
        if let Some(hidden) = &hidden {
            errors = errors.times(layer.view().block(0..hidden.columns(), 0..layer.columns()).transposed());
            errors
                .data_mut()
                .iter_mut()
                .zip(hidden.data())
                .for_each(|(error, value)| *error *= f32::from(*value > 0.0));
        }
    }
    (loss, gradients)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn gradients_match_finite_differences() {
        let generator = &mut seeded(2);
        let network = Regression::new(&[4, 5, 5, 3], generator).network;
        let (inputs, targets) = (normal_matrix(6, 4, generator), normal_matrix(6, 3, generator));
        let batch =
            Batch { inputs, targets, weights: Matrix::from_fn(6, 3, |row, column| (row + column) as f32) };
        for (layer, gradient) in gradients(&network, &batch).1.iter().enumerate() {
            for (index, expected) in gradient.iter().enumerate() {
                let [low, high] = [-1e-3, 1e-3].map(|step| {
                    let mut moved = network.clone();
                    moved.layers[layer].data_mut()[index] += step;
                    gradients(&moved, &batch).0
                });
                assert!(((high - low) / 2e-3 - expected).abs() < 3e-3, "layer {layer}, parameter {index}");
            }
        }
    }
}
