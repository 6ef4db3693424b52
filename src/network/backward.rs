//! The gradients of a layer with weights, through the same integer kernel as its forward step.
//!
//! They pass straight through the rounding of inputs and weights, and stop at inputs that were clipped.

use super::linear::{Linear, Precision, Prepared};
use super::outline::Shape;
use super::quantised::{Rounding, Weights, largest_in_columns, parts, place};
use crate::kernel::at_full_width;
use crate::linalg::{Matrix, add_scaled, dot};

/// A coarse gradient is clipped at this many times its root mean square, which leaves levels for the rest.
const COARSE_GRADIENT_LIMIT: f32 = 10.0;

/// The layer that takes a gradient back to the inputs. For a convolution it has the window reversed.
pub fn transposed(shape: &Shape, matrix: &Matrix) -> Prepared {
    let Shape { ref layer, inputs } = *shape;
    let taps = layer.side().pow(2);
    let columns = inputs.next_multiple_of(crate::kernel::OUTPUTS);
    let mut reversed = vec![0.0; taps * layer.outputs * columns];
    for (row, weights) in matrix.iter_rows().take(shape.fan_in()).enumerate() {
        let first = (taps - 1 - row / inputs) * layer.outputs * columns + row % inputs;
        reversed[first..].iter_mut().step_by(columns).zip(weights).for_each(|(to, &weight)| *to = weight);
    }
    Prepared::without_biases(&reversed, columns, layer.precision)
}

/// The gradient by the inputs, which were `map`.
pub fn by_inputs(transposed: &Prepared, layer: &Linear, map: &Matrix, gradient: &Matrix) -> Matrix {
    let forward = layer.precision.rounding();
    let limit = at_full_width(
        #[inline(always)]
        |_| {
            let values = gradient.data();
            let largest = largest_in_columns(values, gradient.columns()).into_iter().fold(0.0, f32::max);
            match layer.precision {
                Precision::Fine => largest,
                Precision::Coarse => largest
                    .min(COARSE_GRADIENT_LIMIT * (dot(values, values) / values.len() as f32).sqrt() + 1e-20),
            }
        },
    );
    let mut by_inputs = transposed.apply(layer, gradient, Rounding { limit, ..forward });
    assert_eq!(by_inputs.columns(), map.columns(), "only a network's own input may have a ragged width");
    at_full_width(
        #[inline(always)]
        |_| {
            for (gradient, input) in by_inputs.data_mut().iter_mut().zip(map.data()) {
                *gradient = if input.abs() > forward.limit { 0.0 } else { *gradient };
            }
        },
    );
    by_inputs
}

/// The gradient by the weights: a product over positions, in which `gradient` takes the part of the weights.
///
/// The map is cut into horizontal bands, one for each part of a word, so that a word holds the same position
/// of every band. Moving the window by one position then moves by whole words.
pub fn by_weights(layer: &Linear, map: &Matrix, gradient: &Matrix) -> Matrix {
    let rounding = layer.precision.rounding();
    let packing = rounding.packing;
    let side = layer.side();
    let channels = map.columns();
    let width = layer.width.unwrap_or(1);
    let band_lines = (map.rows() / width).div_ceil(parts(packing));
    let band = band_lines * width;
    let factor =
        Weights::new(gradient.data(), layer.outputs, layer.precision, band, |word, part| part * band + word);

    at_full_width(
        #[inline(always)]
        |_| {
            let line_length = (width + side - 1) * channels;
            let mut words = vec![rounding.zeros(); (band_lines + side - 1) * line_length];
            for (y, line) in words.chunks_exact_mut(line_length).enumerate() {
                let line = &mut line[side / 2 * channels..][..width * channels];
                for part in 0..parts(packing) {
                    let Some(source) = (part * band_lines + y).checked_sub(side / 2) else { continue };
                    let Some(values) = map.data().get(source * line.len()..(source + 1) * line.len()) else {
                        continue;
                    };
                    let others = !place(packing, part, -1);
                    for (word, &value) in line.iter_mut().zip(values) {
                        *word = *word & others | place(packing, part, rounding.integer(value));
                    }
                }
            }

            let offsets: Vec<usize> =
                (0..band).map(|at| at / width * line_length + at % width * channels).collect();
            let mut values = vec![0.0; side * side * channels * layer.outputs];
            let mut biases = vec![0.0; layer.outputs];
            let scalings = factor.scalings(rounding.step(), &biases);
            for (down, values) in values.chunks_exact_mut(side * channels * layer.outputs).enumerate() {
                factor.multiply(&words[down * line_length..], &offsets, &scalings, values);
            }
            if layer.width.is_none() {
                gradient.iter_rows().for_each(|row| add_scaled(&mut biases, 1.0, row));
                values.extend(biases);
            }
            Matrix::new(values.len() / layer.outputs, layer.outputs, values)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{normal_matrix, seeded};

    /// What each output reads, in floats: the window of the map around it, or its own row and a 1.
    fn windows(layer: &Linear, map: &Matrix) -> Matrix {
        let channels = map.columns();
        let Some(width) = layer.width else {
            return Matrix::from_fn(map.rows(), channels + 1, |row, at| {
                if at < channels { map[(row, at)] } else { 1.0 }
            });
        };
        Matrix::from_fn(map.rows(), 9 * channels, |position, at| {
            let x = (position % width + at / channels % 3).checked_sub(1).filter(|&x| x < width);
            let y = (position / width + at / channels / 3).checked_sub(1).filter(|&y| y * width < map.rows());
            x.zip(y).map_or(0.0, |(x, y)| map[(y * width + x, at % channels)])
        })
    }

    fn relative_error(actual: &Matrix, expected: &Matrix) -> f32 {
        let errors = actual.minus(expected);
        (dot(errors.data(), errors.data()) / dot(expected.data(), expected.data())).sqrt()
    }

    #[test]
    fn all_three_products_match_their_definitions_in_floats() {
        let generator = &mut seeded(1);
        for (precision, tolerance) in [(Precision::Coarse, 0.03), (Precision::Fine, 0.002)] {
            for layer in [Linear::dense("", 64, precision), Linear::convolution("", 64, precision, 13)] {
                let shape = Shape { layer: layer.clone(), inputs: 16 };
                let weights = normal_matrix(shape.rows(), 64, generator);
                let map = normal_matrix(13 * 11, 16, generator).map(|value| value.clamp(-3.0, 3.0));
                let gradient = normal_matrix(13 * 11, 64, generator);

                let outputs = Prepared::new(&shape, &weights).forward(&layer, &map);
                assert!(relative_error(&outputs, &windows(&layer, &map).times(&weights)) < tolerance);
                let expected = windows(&layer, &map).transposed().times(&gradient);
                assert!(relative_error(&by_weights(&layer, &map, &gradient), &expected) < tolerance);

                // The loss is linear in the inputs, so a unit step in one of them gives its gradient exactly.
                let by_windows = gradient.times(weights.transposed());
                let loss = |map: &Matrix| dot(windows(&layer, map).data(), by_windows.data());
                let rows = [0, 12, 13, 70, 142];
                let expected = Matrix::from_fn(rows.len(), 16, |row, column| {
                    let step =
                        Matrix::from_fn(map.rows(), 16, |y, x| f32::from((y, x) == (rows[row], column)));
                    loss(&step) - loss(&Matrix::zeros(map.rows(), 16))
                });
                let actual = by_inputs(&transposed(&shape, &weights), &layer, &map, &gradient).select(rows);
                assert!(relative_error(&actual, &expected) < tolerance);
            }
        }
    }

    #[test]
    fn a_clipped_input_counts_as_its_limit_and_gets_no_gradient() {
        let layer = Linear::dense("", 16, Precision::Coarse);
        let shape = Shape { layer: layer.clone(), inputs: 16 };
        let weights = Matrix::from_fn(17, 16, |row, column| f32::from(row == column));
        let map = Matrix::from_fn(1, 16, |_, column| [100.0, -100.0, 0.0][column.min(2)]);
        let outputs = Prepared::new(&shape, &weights).forward(&layer, &map);
        assert!(relative_error(&outputs, &map.map(|value| value.clamp(-4.0, 4.0))) < 1e-6);
        let gradient = by_inputs(&transposed(&shape, &weights), &layer, &map, &map.map(|_| 1.0));
        assert!(relative_error(&gradient, &map.map(|value| f32::from(value == 0.0))) < 1e-6);
    }
}
