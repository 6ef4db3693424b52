//! A Gaussian mixture over the cosine coefficients u of a chroma patch, given the luma patch l.
//!
//! In each component u = a l + w. The slope a is Gaussian, which lets colour follow any edge that
//! brightness has, and w has independent coefficients.

use wide::bytemuck::{cast, cast_slice_mut};
use wide::f32x4;

use crate::denoise::dct::{self, Block, SIZE};
use crate::denoise::noise::spectrum::{self, Bands};
use crate::denoise::passes::diagonals::Diagonals;
use crate::denoise::passes::odds::log_determinant;

pub const COMPONENTS: usize = 32;

/// One value for each component.
pub type Lanes = [f32x4; COMPONENTS / 4];

pub const NO_LANES: Lanes = [f32x4::ZERO; COMPONENTS / 4];

#[derive(Clone, Debug)]
pub struct Component {
    pub weight: f32,
    /// The slope's mean, as a share of the slope that pure shading would have.
    pub shading: f32,
    pub slope_variance: f32,
    /// Of w.
    pub variances: [f32; SIZE],
}

/// The mixture under one noise spectrum.
pub struct NoisyMixture {
    /// Of w plus noise.
    pub(super) diagonals: Diagonals,
    /// For each component, the share of w plus noise that is noise.
    pub(super) noise_shares: Vec<Block>,
    /// For each component, the posterior variance as a share of the noise's.
    pub(super) posterior_variances: [f32; COMPONENTS],
    pub(super) cost: Lanes,
    pub(super) shading: Lanes,
    pub(super) slope_variance: Lanes,
}

impl NoisyMixture {
    /// The noise is positive.
    pub fn new(components: &[Component; COMPONENTS], bands: Bands, shape: Option<&Block>) -> Self {
        let noise = spectrum::shaped(bands, shape);
        let precisions: Vec<Block> =
            components.iter().map(|component| dct::precision(&cast(component.variances), &noise)).collect();
        let mut mixture = Self {
            diagonals: Diagonals::new(&precisions),
            noise_shares: precisions.iter().map(|precision| dct::product(precision, &noise)).collect(),
            posterior_variances: [0.0; COMPONENTS],
            cost: NO_LANES,
            shading: NO_LANES,
            slope_variance: NO_LANES,
        };
        for (at, (component, precision)) in components.iter().zip(&precisions).enumerate() {
            let variance = dct::inner(&mixture.noise_shares[at], &cast(component.variances));
            mixture.posterior_variances[at] = spectrum::share_with_mean(variance, bands);
            cast_slice_mut(&mut mixture.cost)[at] =
                -2.0 * libm::logf(component.weight) - log_determinant(precision);
            cast_slice_mut(&mut mixture.shading)[at] = component.shading;
            cast_slice_mut(&mut mixture.slope_variance)[at] = component.slope_variance;
        }
        mixture
    }
}
