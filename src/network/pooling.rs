//! Attention pooling, a mean in which some positions count for more. It takes three layers: [`Weigh`], any sum
//! over positions, and [`Normalise`].

use super::Layer;
use crate::linalg::{Matrix, add_scaled};

/// A position's values come in heads of this many. The last of each sets the weight of the others.
pub const HEAD: usize = 16;

/// The logarithm of a weight never passes this, so that no sum overflows or vanishes.
const LOGIT_LIMIT: f32 = 12.0;
/// Stands in for the weight of a sum over no positions.
const LEAST_WEIGHT: f32 = 1e-12;
/// Brings the logarithm of a mean weight to the size of other values.
const LOG_SCALE: f32 = 0.25;

/// Turns each head's logit into a weight, and multiplies its other values by that.
pub struct Weigh;

fn weight(logit: f32) -> f32 {
    // libm's result is the same everywhere.
    libm::expf(logit / (1.0 + logit.abs() / LOGIT_LIMIT))
}

impl Layer<1> for Weigh {
    fn forward(&self, [map]: [&Matrix; 1]) -> Matrix {
        let mut weighed = map.clone();
        for head in weighed.data_mut().as_chunks_mut::<HEAD>().0 {
            let weight = weight(head[HEAD - 1]);
            *head = head.map(|value| value * weight);
            head[HEAD - 1] = weight;
        }
        weighed
    }

    #[cfg(feature = "train")]
    fn backward(&self, [map]: [&Matrix; 1], gradient: Matrix) -> [Matrix; 1] {
        [by_heads(map, gradient, |logit, along_values, by_last| {
            let slope = (1.0 + logit.abs() / LOGIT_LIMIT).powi(-2);
            (weight(logit), (along_values + by_last) * weight(logit) * slope)
        })]
    }
}

/// Divides each head's values by its weight, which becomes a logarithm.
pub struct Normalise;

impl Layer<1> for Normalise {
    fn forward(&self, [sums]: [&Matrix; 1]) -> Matrix {
        let mut means = sums.clone();
        for head in means.data_mut().as_chunks_mut::<HEAD>().0 {
            let total = head[HEAD - 1] + LEAST_WEIGHT;
            *head = head.map(|sum| sum / total);
            head[HEAD - 1] = LOG_SCALE * libm::logf(total);
        }
        means
    }

    #[cfg(feature = "train")]
    fn backward(&self, [sums]: [&Matrix; 1], gradient: Matrix) -> [Matrix; 1] {
        [by_heads(sums, gradient, |total, along_values, by_last| {
            let share = (total + LEAST_WEIGHT).recip();
            (share, (LOG_SCALE * by_last - along_values * share) * share)
        })]
    }
}

/// The gradient of a layer that scales each head by a function of its last value. `step` takes that value,
/// the gradient along the other values and by the last; it gives the scale, and the new last gradient.
#[cfg(feature = "train")]
fn by_heads(input: &Matrix, mut by_input: Matrix, step: impl Fn(f32, f32, f32) -> (f32, f32)) -> Matrix {
    let inputs = input.data().as_chunks::<HEAD>().0;
    for (head, input) in by_input.data_mut().as_chunks_mut::<HEAD>().0.iter_mut().zip(inputs) {
        let along_values = crate::linalg::dot(&head[..HEAD - 1], &input[..HEAD - 1]);
        let (scale, by_last) = step(input[HEAD - 1], along_values, head[HEAD - 1]);
        *head = head.map(|gradient| gradient * scale);
        head[HEAD - 1] = by_last;
    }
    by_input
}

/// The first input times the second, as matrices. With shares for the first, it is a weighted sum over positions.
pub struct Product;

impl Layer<2> for Product {
    fn forward(&self, [left, right]: [&Matrix; 2]) -> Matrix {
        left.times(right)
    }

    #[cfg(feature = "train")]
    fn backward(&self, [left, right]: [&Matrix; 2], gradient: Matrix) -> [Matrix; 2] {
        [gradient.times(right.transposed()), left.transposed().times(&gradient)]
    }
}

/// The sum over the 3x3 positions around each, in a map that holds `grids` of (width, height) in turn.
pub struct Neighbours {
    pub grids: Vec<(usize, usize)>,
}

impl Layer<1> for Neighbours {
    fn forward(&self, [map]: [&Matrix; 1]) -> Matrix {
        let mut sums = Vec::with_capacity(map.data().len());
        let channels = map.columns();
        for &(width, height) in &self.grids {
            let grid = &map.data()[sums.len()..][..width * height * channels];
            for line in with_neighbours(grid, width * channels).chunks(width * channels) {
                sums.extend(with_neighbours(line, channels));
            }
        }
        Matrix::new(map.rows(), channels, sums)
    }

    #[cfg(feature = "train")]
    fn backward(&self, _: [&Matrix; 1], gradient: Matrix) -> [Matrix; 1] {
        [self.forward([&gradient])]
    }
}

/// Each value plus those that lie `step` before and after it.
fn with_neighbours(values: &[f32], step: usize) -> Vec<f32> {
    let mut sums = values.to_vec();
    let overlap = values.len() - step;
    add_scaled(&mut sums[step..], 1.0, &values[..overlap]);
    add_scaled(&mut sums[..overlap], 1.0, &values[step..]);
    sums
}
