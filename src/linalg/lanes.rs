//! One SIMD register of `f32`, in each width that the product kernel runs at.

use wide::f32x4;

/// The few operations of the product kernel.
///
/// # Safety
/// The processor must support the register's instructions, and pointers must reach `WIDTH` values.
pub(super) trait Lanes: Copy {
    const WIDTH: usize;
    unsafe fn splat(value: f32) -> Self;
    /// `self + left * right`.
    unsafe fn add_product(self, left: Self, right: Self) -> Self;

    #[inline(always)]
    unsafe fn load(from: *const f32) -> Self {
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f32) {
        unsafe { to.cast::<Self>().write_unaligned(self) }
    }
}

/// simd128 in WebAssembly, and the baseline vectors elsewhere.
impl Lanes for f32x4 {
    const WIDTH: usize = 4;

    #[inline(always)]
    unsafe fn splat(value: f32) -> Self {
        f32x4::splat(value)
    }

    #[inline(always)]
    unsafe fn add_product(self, left: Self, right: Self) -> Self {
        self + left * right
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    impl super::Lanes for __m256 {
        const WIDTH: usize = 8;

        #[inline(always)]
        unsafe fn splat(value: f32) -> Self {
            unsafe { _mm256_set1_ps(value) }
        }

        #[inline(always)]
        unsafe fn add_product(self, left: Self, right: Self) -> Self {
            unsafe { _mm256_fmadd_ps(left, right, self) }
        }
    }

    impl super::Lanes for __m512 {
        const WIDTH: usize = 16;

        #[inline(always)]
        unsafe fn splat(value: f32) -> Self {
            unsafe { _mm512_set1_ps(value) }
        }

        #[inline(always)]
        unsafe fn add_product(self, left: Self, right: Self) -> Self {
            unsafe { _mm512_fmadd_ps(left, right, self) }
        }
    }
}
