//! From the costs of components (-2 log probability) to their odds, four at a time.

use wide::f32x4;

/// Components with worse odds than this against the likeliest are left out of a patch's estimate.
pub const NEGLIGIBLE: f32 = 0.2;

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
