//! The Laplace distribution of unit variance, `p(a) = exp(-√2 |a|) / √2`: the sparse prior of four models.

use std::f32::consts::SQRT_2;
use std::f64::consts::LN_2;

use crate::linalg::Matrix;
use crate::random::{self, Generator};

/// The log density of independent values, in nats.
pub fn log_density(values: &[f32]) -> f64 {
    let magnitude: f32 = values.iter().map(|value| value.abs()).sum();
    -f64::from(SQRT_2 * magnitude) - 0.5 * LN_2 * values.len() as f64
}

/// The derivative of `-log p`.
pub fn slope(value: f32) -> f32 {
    SQRT_2.copysign(value)
}

/// `-log p` up to a constant, with its corner rounded over `width` so that gradient steps can settle.
pub fn rounded_energy(value: f32, width: f32) -> f32 {
    SQRT_2 * (value * value + width * width).sqrt()
}

/// The derivative of [`rounded_energy`].
pub fn rounded_slope(value: f32, width: f32) -> f32 {
    2.0 * value / rounded_energy(value, width)
}

pub fn sample(rows: usize, columns: usize, generator: &mut Generator) -> Matrix {
    Matrix::from_fn(rows, columns, |_, _| random::laplace(generator))
}
