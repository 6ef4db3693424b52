//! The kernel's step in SSE2, in AVX2, and in AVX-512 with VNNI.

use std::arch::x86_64::*;

use super::tiles::Lanes;

pub(super) fn has_vnni() -> bool {
    is_x86_feature_detected!("avx512vnni")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
}

#[target_feature(enable = "avx2")]
pub(super) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[target_feature(enable = "avx512vnni,avx512bw,avx512dq,avx512vl")]
pub(super) fn with_vnni<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub(super) type Sse2 = __m128i;
pub(super) type Avx2 = __m256i;
pub(super) type Vnni = __m512i;

impl Lanes for Sse2 {
    const WIDTH: usize = 4;

    #[inline(always)]
    unsafe fn splat(word: i32) -> Self {
        unsafe { _mm_set1_epi32(word) }
    }

    #[inline(always)]
    unsafe fn add(self, other: Self) -> Self {
        unsafe { _mm_add_epi32(self, other) }
    }

    #[inline(always)]
    unsafe fn scaled(self, scales: Self, biases: Self) -> Self {
        unsafe {
            let scaled = _mm_mul_ps(_mm_cvtepi32_ps(self), _mm_castsi128_ps(scales));
            _mm_castps_si128(_mm_add_ps(scaled, _mm_castsi128_ps(biases)))
        }
    }

    #[inline(always)]
    unsafe fn add_pairs(self, inputs: Self, weights: Self) -> Self {
        unsafe { self.add(_mm_madd_epi16(inputs, weights)) }
    }

    /// As two pairs: the even bytes, and then the odd ones.
    #[inline(always)]
    unsafe fn add_quads(self, inputs: Self, weights: Self) -> Self {
        unsafe {
            let even = |bytes| _mm_srai_epi16::<8>(_mm_slli_epi16::<8>(bytes));
            self.add_pairs(even(inputs), even(weights))
                .add_pairs(_mm_srai_epi16::<8>(inputs), _mm_srai_epi16::<8>(weights))
        }
    }
}

impl Lanes for Avx2 {
    const WIDTH: usize = 8;

    #[inline(always)]
    unsafe fn splat(word: i32) -> Self {
        unsafe { _mm256_set1_epi32(word) }
    }

    #[inline(always)]
    unsafe fn add(self, other: Self) -> Self {
        unsafe { _mm256_add_epi32(self, other) }
    }

    #[inline(always)]
    unsafe fn scaled(self, scales: Self, biases: Self) -> Self {
        unsafe {
            let scaled = _mm256_mul_ps(_mm256_cvtepi32_ps(self), _mm256_castsi256_ps(scales));
            _mm256_castps_si256(_mm256_add_ps(scaled, _mm256_castsi256_ps(biases)))
        }
    }

    #[inline(always)]
    unsafe fn add_pairs(self, inputs: Self, weights: Self) -> Self {
        unsafe { self.add(_mm256_madd_epi16(inputs, weights)) }
    }

    /// Inputs of seven bits keep the 16-bit sums of two products from saturating.
    #[inline(always)]
    unsafe fn add_quads(self, inputs: Self, weights: Self) -> Self {
        unsafe { self.add_pairs(_mm256_maddubs_epi16(inputs, weights), _mm256_set1_epi16(1)) }
    }
}

impl Lanes for Vnni {
    const WIDTH: usize = 16;

    #[inline(always)]
    unsafe fn splat(word: i32) -> Self {
        unsafe { _mm512_set1_epi32(word) }
    }

    #[inline(always)]
    unsafe fn add(self, other: Self) -> Self {
        unsafe { _mm512_add_epi32(self, other) }
    }

    #[inline(always)]
    unsafe fn scaled(self, scales: Self, biases: Self) -> Self {
        unsafe {
            let scaled = _mm512_mul_ps(_mm512_cvtepi32_ps(self), _mm512_castsi512_ps(scales));
            _mm512_castps_si512(_mm512_add_ps(scaled, _mm512_castsi512_ps(biases)))
        }
    }

    #[inline(always)]
    unsafe fn add_pairs(self, inputs: Self, weights: Self) -> Self {
        unsafe { _mm512_dpwssd_epi32(self, inputs, weights) }
    }

    #[inline(always)]
    unsafe fn add_quads(self, inputs: Self, weights: Self) -> Self {
        unsafe { _mm512_dpbusd_epi32(self, inputs, weights) }
    }
}
