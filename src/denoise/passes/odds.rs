//! From the costs of components (-2 log probability) to their odds, four at a time.

use wide::bytemuck::cast;
use wide::{f32x4, i32x4};

use crate::denoise::dct::Block;

/// Components with worse odds than this against the likeliest are left out of a patch's estimate.
pub const NEGLIGIBLE: f32 = 0.2;

/// The sum of the logarithms of 64 values, to within 0.02. Any four must have a normal product.
#[inline]
pub fn log_determinant(diagonal: &Block) -> f32 {
    let mut exponents = i32x4::ZERO;
    let mut mantissas = f32x4::ONE;
    for &[a, b, c, d] in diagonal.as_chunks().0 {
        let (exponent, mantissa) = split(a * b * (c * d));
        exponents += exponent;
        mantissas *= mantissa;
    }
    let (exponent, mantissa) = split(mantissas);
    // A parabola through the logarithm's values at 1 and 2.
    let log = (mantissa - 1.0) * (1.0 + 0.3466 * (2.0 - mantissa));
    ((exponents + exponent).round_float() + log).reduce_add() * std::f32::consts::LN_2
}

/// The power of two in a positive number, and the factor from 1 to 2 that is left.
#[inline]
fn split(values: f32x4) -> (i32x4, f32x4) {
    let bits: i32x4 = cast(values);
    let exponent = (bits >> 23) - i32x4::splat(127);
    (exponent, cast(bits - (exponent << 23)))
}

/// The logarithm to within 0.04, read off the bits of a positive number.
#[inline]
pub fn rough_log(values: f32x4) -> f32x4 {
    let exponent = cast::<_, i32x4>(values) - cast::<_, i32x4>(f32x4::ONE);
    exponent.round_float() * (std::f32::consts::LN_2 / (1 << 23) as f32) + 0.04
}

/// `f32::min` handles NaN, which is slow in wasm.
#[inline]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline]
pub fn smallest(values: f32x4) -> f32 {
    let [a, b, c, d] = values.to_array();
    lesser(lesser(a, b), lesser(c, d))
}

#[inline]
pub fn largest(values: f32x4) -> f32 {
    -smallest(-values)
}

/// Nearly exp((least - cost) / 2), for costs of at least `least`.
#[inline]
pub fn odds(costs: f32x4, least: f32) -> f32x4 {
    let mut power = (1.0 - (costs - least) * (0.5 / 16.0)).fast_max(f32x4::splat(0.01));
    for _ in 0..4 {
        power *= power;
    }
    power
}
