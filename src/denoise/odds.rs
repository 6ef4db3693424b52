//! From the costs of components (-2 log probability) to their odds, four at a time.

use wide::bytemuck::cast;
use wide::{f32x4, i32x4};

use super::dct::Block;

/// Components with worse odds than this against the likeliest are left out of a patch's estimate.
pub const NEGLIGIBLE: f32 = 0.2;

/// The part of a component's cost that is the same for every patch: -2 log(weight) + log det(covariance).
pub fn cost(weight: f32, precision: &Block) -> f32 {
    -2.0 * weight.ln() - precision.iter().map(|precision| precision.ln()).sum::<f32x4>().reduce_add()
}

/// The logarithm to within 0.06, read off the bits of a positive number.
#[inline]
pub fn rough_log(values: f32x4) -> f32x4 {
    let exponent = cast::<_, i32x4>(values) - cast::<_, i32x4>(f32x4::ONE);
    exponent.round_float() * (std::f32::consts::LN_2 / (1 << 23) as f32)
}

#[inline]
pub fn smallest(values: f32x4) -> f32 {
    let [a, b, c, d] = values.to_array();
    // `f32::min` handles NaN, which is slow in wasm.
    let lesser = |a: f32, b: f32| if a < b { a } else { b };
    lesser(lesser(a, b), lesser(c, d))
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
