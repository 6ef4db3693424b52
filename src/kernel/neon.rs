//! The kernel's step in NEON, which every 64-bit ARM processor has.

use std::arch::aarch64::*;

use super::tiles::Lanes;

pub(super) type Neon = int32x4_t;

impl Lanes for Neon {
    const WIDTH: usize = 4;

    #[inline(always)]
    unsafe fn splat(word: i32) -> Self {
        unsafe { vdupq_n_s32(word) }
    }

    #[inline(always)]
    unsafe fn add(self, other: Self) -> Self {
        unsafe { vaddq_s32(self, other) }
    }

    #[inline(always)]
    unsafe fn scaled(self, scales: Self, biases: Self) -> Self {
        unsafe {
            let scaled = vmulq_f32(vcvtq_f32_s32(self), vreinterpretq_f32_s32(scales));
            vreinterpretq_s32_f32(vaddq_f32(scaled, vreinterpretq_f32_s32(biases)))
        }
    }

    #[inline(always)]
    unsafe fn add_pairs(self, inputs: Self, weights: Self) -> Self {
        unsafe {
            let [inputs, weights] = [vreinterpretq_s16_s32(inputs), vreinterpretq_s16_s32(weights)];
            let low = vmull_s16(vget_low_s16(inputs), vget_low_s16(weights));
            self.add(vpaddq_s32(low, vmull_high_s16(inputs, weights)))
        }
    }

    /// Inputs of seven bits keep the 16-bit sums of two products from overflowing.
    #[inline(always)]
    unsafe fn add_quads(self, inputs: Self, weights: Self) -> Self {
        unsafe {
            let [inputs, weights] = [vreinterpretq_s8_s32(inputs), vreinterpretq_s8_s32(weights)];
            let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
            vpadalq_s16(self, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
        }
    }
}
