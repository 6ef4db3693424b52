//! Telling the patches that hold nothing but noise, as most do in a noisy photo. The posterior mean of
//! such a patch is all but flat, so it needs no search of the mixture.

use wide::f32x4;

use crate::denoise::dct::{self, Block, SIZE};
use crate::denoise::noise::spectrum::{self, Bands, COUNTS};

/// How many standard errors a ring's energy may lie above the noise's.
const TOLERANCE: f32 = 1.8;

/// The test, for noise that may have a [shape](crate::denoise::noise::field::Shapes).
pub struct PlainTest {
    /// One over that shape.
    whitening: Block,
}

impl PlainTest {
    pub fn new(shape: Option<&Block>) -> Self {
        Self { whitening: shape.map_or([f32x4::ONE; SIZE / 4], |shape| shape.map(|shape| 1.0 / shape)) }
    }

    /// Whether no ring of these squared coefficients has more energy than the noise would give it.
    #[inline(always)]
    pub fn passes(&self, squares: &Block, noise: Bands) -> bool {
        let errors = (2.0 / Bands::from_array(COUNTS).fast_max(Bands::ONE)).sqrt();
        let energies = spectrum::band_means(&dct::product(squares, &self.whitening));
        !energies.simd_gt(noise * (1.0 + TOLERANCE * errors)).any()
    }
}

/// The posterior variance of a plain patch as a share of its noise's. Faint shading may still hide in it.
#[inline]
pub fn posterior_variance(noise: Bands) -> f32 {
    spectrum::share_with_mean(noise.to_array()[0], noise)
}
