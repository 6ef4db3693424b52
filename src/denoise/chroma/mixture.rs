//! A Gaussian mixture over the cosine coefficients u of a chroma patch, given the luma patch l.
//!
//! In each component u = a l + w. The slope a is Gaussian, which lets colour follow any edge that
//! brightness has, and w has independent coefficients.

use wide::bytemuck::cast;
use wide::f32x4;

use crate::denoise::dct::{self, Block, SIZE};
use crate::denoise::diagonals::Diagonals;
use crate::denoise::odds::cost;

pub const COMPONENTS: usize = 32;

/// One value for each component.
pub type Lanes = [f32x4; COMPONENTS / 4];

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
pub struct Level {
    /// Of w plus noise.
    pub(super) diagonals: Diagonals,
    /// For each component, the share of w plus noise that is noise.
    pub(super) noise_shares: [Block; COMPONENTS],
    /// The share of the noise's variance that is left as doubt about the patch.
    pub(super) doubts: [f32; COMPONENTS],
    pub(super) cost: Lanes,
    pub(super) shading: Lanes,
    pub(super) slope_variance: Lanes,
}

impl Level {
    /// `noise` is the variance of each cosine coefficient, and is positive.
    pub fn new(components: &[Component; COMPONENTS], noise: &[f32; SIZE]) -> Self {
        let total_noise: f32 = noise.iter().sum();
        let precisions =
            components.each_ref().map(|component| dct::precision(&cast(component.variances), &cast(*noise)));
        let noise_shares = precisions.each_ref().map(|precision| dct::product(precision, &cast(*noise)));
        let each = |value: &dyn Fn(usize) -> f32| -> [f32; COMPONENTS] { std::array::from_fn(value) };
        Self {
            diagonals: Diagonals::new(&precisions),
            doubts: each(&|at| {
                (dct::inner(&noise_shares[at], &cast(components[at].variances)) + noise[0]) / total_noise
            }),
            noise_shares,
            cost: cast(each(&|at| cost(components[at].weight, &precisions[at]))),
            shading: cast(each(&|at| components[at].shading)),
            slope_variance: cast(each(&|at| components[at].slope_variance)),
        }
    }
}
