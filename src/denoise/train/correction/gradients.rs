//! Backpropagation through the correction's network.

use crate::denoise::correction::network::{
    HIDDEN, LAYERS, Network, WIDTH, convolve, rectified, refine, scaled, under, window_lines,
};
use crate::linalg::{Matrix, add_scaled};

/// The gradient of a loss by each layer. `slopes` gives its gradient by the outputs, from the outputs.
pub fn gradients(
    Network { layers }: &Network,
    inputs: &Matrix,
    stride: usize,
    slopes: impl FnOnce(&Matrix) -> Matrix,
) -> Vec<Matrix> {
    let mut maps = vec![convolve(&layers[0], inputs, stride)];
    for layer in HIDDEN {
        maps.push(refine(&layers[layer], &maps[layer - 1], stride));
    }
    let (responses, gains) = (&maps[0], &maps[HIDDEN.len()]);
    let products = scaled(responses, gains.clone(), stride);
    let slopes = slopes(&convolve(&layers[LAYERS - 1], &products, stride));

    let mut gradients = vec![by_weights(&products, &slopes, stride)];
    let by_products = by_map(&layers[LAYERS - 1], &slopes, stride);
    let by_responses = by_products.zip_map(gains, |slope, gain| slope * gain);
    let mut slopes = scaled(responses, by_products, stride);
    for layer in HIDDEN.rev() {
        let active = rectified(&maps[layer - 1]);
        gradients.push(by_weights(&active, &slopes, stride));
        let mut earlier = by_map(&layers[layer], &slopes, stride)
            .zip_map(&active, |slope, value| if value > 0.0 { slope } else { 0.0 });
        add_scaled(&mut earlier.data_mut()[under(&slopes, 1, stride)], 1.0, slopes.data());
        slopes = earlier;
    }
    add_scaled(&mut slopes.data_mut()[under(gains, HIDDEN.len(), stride)], 1.0, by_responses.data());
    gradients.push(by_weights(inputs, &slopes, stride));
    gradients.reverse();
    gradients
}

fn by_weights(map: &Matrix, slopes: &Matrix, stride: usize) -> Matrix {
    let lines = (0..3).map(|line| window_lines(map, line * stride, slopes.rows()).transposed().times(slopes));
    let mut biases = Matrix::zeros(1, slopes.columns());
    slopes.iter_rows().for_each(|row| add_scaled(biases.data_mut(), 1.0, row));
    Matrix::stack(slopes.columns(), lines.chain([biases]))
}

/// The transpose of a convolution is one with the window reversed, over a padded map.
fn by_map(layer: &Matrix, slopes: &Matrix, stride: usize) -> Matrix {
    let outputs = layer.columns();
    let reversed = Matrix::from_fn(9 * outputs + 1, WIDTH, |row, input| match row / outputs {
        9 => 0.0,
        tap => layer[((8 - tap) * WIDTH + input, row % outputs)],
    });
    let padding = Matrix::zeros(2 * stride + 2, outputs);
    convolve(&reversed, &Matrix::stack(outputs, [&padding, slopes, &padding]), stride)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::denoise::correction::network::shape;
    use crate::linalg::dot;
    use crate::random::{normal_matrix, seeded};

    #[test]
    fn gradients_match_finite_differences() {
        let (generator, stride) = (&mut seeded(1), 2 * LAYERS + 2);
        let mut random = |(rows, columns)| normal_matrix(rows, columns, generator).map(|value| 0.04 * value);
        let network = Network { layers: (0..LAYERS).map(|layer| random(shape(layer))).collect() };
        let inputs = random((stride * stride, WIDTH)).map(|value| 10.0 * value);
        let loss = |network: &Network| {
            let outputs = network.predict(&inputs, stride);
            0.5 * dot(outputs.data(), outputs.data())
        };
        for (layer, gradient) in gradients(&network, &inputs, stride, Matrix::clone).iter().enumerate() {
            let direction = random(shape(layer));
            let [low, high] = [-2e-3, 2e-3].map(|step| {
                let mut moved = network.clone();
                add_scaled(moved.layers[layer].data_mut(), step, direction.data());
                loss(&moved)
            });
            let (measured, expected) = ((high - low) / 4e-3, dot(gradient.data(), direction.data()));
            assert!(
                (measured - expected).abs() < 0.02 * expected.abs() + 0.005,
                "{layer}: {measured}, {expected}"
            );
        }
    }
}
