//! A Gaussian mixture over the cosine coefficients u of a chroma patch, given the luma patch l.
//!
//! In each component u = a l + w. The slope a is Gaussian, which lets colour follow any edge that
//! brightness has, and w has independent coefficients.

use wide::bytemuck::cast;
use wide::f32x4;

use crate::denoise::dct::{self, Block, SIZE};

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
    /// For each coefficient, every component's precision of w plus noise.
    pub(super) precisions: [Lanes; SIZE],
    /// For each component, the share of w plus noise that is noise.
    pub(super) noise_shares: [Block; COMPONENTS],
    pub(super) doubt: Lanes,
    pub(super) cost: Lanes,
    pub(super) shading: Lanes,
    pub(super) slope_variance: Lanes,
}

impl Level {
    /// `noise` is the variance of each cosine coefficient, and is positive.
    pub fn new(components: &[Component; COMPONENTS], noise: &[f32; SIZE]) -> Self {
        let each = |value: &dyn Fn(&Component) -> f32| -> Lanes { cast(components.each_ref().map(value)) };
        let precisions: [Lanes; SIZE] =
            std::array::from_fn(|at| each(&|component| 1.0 / (component.variances[at] + noise[at])));
        let noise_share = |component: &Component| -> Block {
            cast::<[f32; SIZE], _>(std::array::from_fn(|at| {
                noise[at] / (component.variances[at] + noise[at])
            }))
        };
        let mut cost = each(&|component| -2.0 * component.weight.ln());
        for precisions in &precisions[1..] {
            cost = std::array::from_fn(|lane| cost[lane] - precisions[lane].ln());
        }
        let total_noise: f32 = noise.iter().sum();
        Self {
            precisions,
            noise_shares: components.each_ref().map(noise_share),
            doubt: each(&|component| {
                (dct::inner(&noise_share(component), &cast(component.variances)) + noise[0]) / total_noise
            }),
            cost,
            shading: each(&|component| component.shading),
            slope_variance: each(&|component| component.slope_variance),
        }
    }
}
