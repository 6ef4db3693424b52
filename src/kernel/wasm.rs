//! The kernel's step in WebAssembly's simd128, and the way to its twin in relaxed SIMD.

use std::arch::wasm32::*;

#[cfg(feature = "bind-denoiser")]
pub use relaxed::{allow_relaxed_simd, is_relaxed_simd_allowed, multiply_quads};

use super::tiles::Lanes;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Simd128(v128);

impl Lanes for Simd128 {
    const WIDTH: usize = 4;

    #[inline(always)]
    unsafe fn splat(word: i32) -> Self {
        Self(i32x4_splat(word))
    }

    #[inline(always)]
    unsafe fn add(self, other: Self) -> Self {
        Self(i32x4_add(self.0, other.0))
    }

    #[inline(always)]
    unsafe fn scaled(self, scales: Self, biases: Self) -> Self {
        Self(f32x4_add(f32x4_mul(f32x4_convert_i32x4(self.0), scales.0), biases.0))
    }

    #[inline(always)]
    unsafe fn add_pairs(self, inputs: Self, weights: Self) -> Self {
        Self(i32x4_add(self.0, i32x4_dot_i16x8(inputs.0, weights.0)))
    }

    #[inline(always)]
    unsafe fn add_quads(self, inputs: Self, weights: Self) -> Self {
        // As two pairs: the even bytes, and then the odd ones.
        let odd = |bytes: Self| Self(i16x8_shr(bytes.0, 8));
        let even = |bytes: Self| odd(Self(i16x8_shl(bytes.0, 8)));
        unsafe { self.add_pairs(even(inputs), even(weights)).add_pairs(odd(inputs), odd(weights)) }
    }
}

/// A browser without relaxed SIMD refuses any module that holds one such instruction. The build therefore
/// makes a second copy of the module with these instructions taken out, and only the first copy allows them.
#[cfg(feature = "bind-denoiser")]
mod relaxed {
    use std::slice::from_raw_parts;
    use std::sync::atomic::{AtomicBool, Ordering};

    use crate::kernel::Product;

    static IS_ALLOWED: AtomicBool = AtomicBool::new(false);

    pub fn allow_relaxed_simd() {
        IS_ALLOWED.store(true, Ordering::Relaxed);
    }

    pub fn is_relaxed_simd_allowed() -> bool {
        IS_ALLOWED.load(Ordering::Relaxed)
    }

    pub fn multiply_quads(Product { inputs, offsets, weights, scalings, .. }: Product, values: &mut [f32]) {
        // SAFETY: a row is four vectors and a scaling is twelve, with no padding and with more than their alignment.
        let weights = unsafe { from_raw_parts(weights.as_ptr().cast(), weights.len()) };
        let scalings = unsafe { from_raw_parts(scalings.as_ptr().cast(), scalings.len()) };
        patchprior_relaxed_simd::multiply_quads(inputs, offsets, weights, scalings, values);
    }
}
