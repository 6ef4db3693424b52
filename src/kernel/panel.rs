//! A matrix times one vector, both in 16-bit integers, as the mixtures need for each patch.

use wide::bytemuck::cast;
use wide::{f32x4, i16x8, i32x4};

use super::{Kernel, OUTPUTS, Row};

/// The integer that stands for 1. Vectors and matrix rows no longer than this cannot overflow.
pub const UNIT: f32 = 32_000.0;

/// 1.5 times 2^23. Adding it to a float leaves the nearest integer in the low bits, which is far faster in
/// wasm than a conversion.
const ROUNDER: f32 = 12_582_912.0;

/// The nearest integer to a value within ±2^22.
#[inline(always)]
pub fn round(value: f32) -> i32 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()).cast_signed()
}

/// Sixteen rows of a matrix with `2 * PAIRS` columns.
#[derive(Clone)]
pub struct Panel<const PAIRS: usize>([Row; PAIRS]);

impl<const PAIRS: usize> Panel<PAIRS> {
    /// Rounds `entries`, which lie within ±1 in rows that start `stride` apart, to multiples of 1 / [`UNIT`].
    #[inline]
    pub fn new(entries: &[f32], stride: usize) -> Self {
        let mut panel = [Row::default(); PAIRS];
        for output in 0..OUTPUTS {
            let eights = entries[output * stride..][..2 * PAIRS].as_chunks::<8>().0;
            for (rows, &eight) in panel.as_chunks_mut::<4>().0.iter_mut().zip(eights) {
                let [low, high]: [f32x4; 2] = cast(eight);
                let pairs: [i32; 4] = cast(round_eight(low * UNIT, high * UNIT));
                rows.iter_mut().zip(pairs).for_each(|(row, pair)| row.0[output] = pair);
            }
        }
        Self(panel)
    }

    /// The exact product with a vector from [`pack`].
    #[inline(always)]
    pub fn times(&self, kernel: Kernel, pairs: &[i32; PAIRS]) -> [i32x4; 4] {
        cast(kernel.times_vector(&self.0, pairs).0)
    }
}

/// Rounds 64 values within ±[`UNIT`] and packs them in pairs.
#[inline(always)]
pub fn pack(vector: impl Fn(usize) -> f32x4) -> [i32; 32] {
    let mut packed = [i16x8::ZERO; 8];
    for (index, packed) in packed.iter_mut().enumerate() {
        *packed = round_eight(vector(2 * index), vector(2 * index + 1));
    }
    cast(packed)
}

/// The nearest integers, or the nearest that fit in 16 bits.
#[inline(always)]
pub fn round_eight(low: f32x4, high: f32x4) -> i16x8 {
    let rounder = f32x4::splat(ROUNDER);
    let integers = |values: f32x4| cast::<_, i32x4>(values + rounder) - cast::<_, i32x4>(rounder);
    i16x8::from_i32x8_saturate(cast([integers(low), integers(high)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_scalar_product() {
        let entry = |row: usize, column: usize| ((row * 31 + column * column) % 41) as f32 / 164.0 - 0.125;
        let vector: [f32; 64] = std::array::from_fn(|index| (index * 977 % 7000) as f32 - 3500.3);
        let entries: Vec<f32> = (0..16 * 64).map(|at| entry(at / 64, at % 64)).collect();
        let packed = pack(|index| cast::<_, [f32x4; 16]>(vector)[index]);
        let product: [i32; 16] = cast(Panel::<32>::new(&entries, 64).times(Kernel::fastest(), &packed));
        for (row, &actual) in product.iter().enumerate() {
            let term = |column: usize| (entry(row, column) * UNIT).round() as i32 * round(vector[column]);
            assert_eq!(actual, (0..64).map(term).sum::<i32>());
        }
    }
}
