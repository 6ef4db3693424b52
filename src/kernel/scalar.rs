//! The kernel's step in plain Rust, one word at a time.

use super::tiles::Lanes;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Scalar(i32);

impl Lanes for Scalar {
    const WIDTH: usize = 1;

    unsafe fn splat(word: i32) -> Self {
        Self(word)
    }

    unsafe fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    unsafe fn scaled(self, scales: Self, biases: Self) -> Self {
        let [scale, bias] = [scales, biases].map(|bits| f32::from_bits(bits.0.cast_unsigned()));
        Self((self.0 as f32 * scale + bias).to_bits().cast_signed())
    }

    unsafe fn add_pairs(self, inputs: Self, weights: Self) -> Self {
        let product =
            |shift: u32| i32::from((inputs.0 >> shift) as i16) * i32::from((weights.0 >> shift) as i16);
        Self([0, 16].map(product).into_iter().fold(self.0, i32::wrapping_add))
    }

    unsafe fn add_quads(self, inputs: Self, weights: Self) -> Self {
        let product =
            |shift: u32| i32::from((inputs.0 >> shift) as u8) * i32::from((weights.0 >> shift) as i8);
        Self([0, 8, 16, 24].map(product).into_iter().fold(self.0, i32::wrapping_add))
    }
}
