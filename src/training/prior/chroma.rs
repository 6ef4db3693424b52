//! Mini-batch EM for the chroma mixture, with both the component and the slope as hidden variables.

use wide::bytemuck::cast;

use crate::denoise::dct::{self, Block, SIZE};
use crate::denoise::noise::spectrum::Bands;
use crate::denoise::passes::chroma::{COMPONENTS, Component, Guide, NoisyMixture, shading};
use crate::kernel::Kernel;
use crate::linalg::add_scaled;

/// One chroma patch and what it is conditioned on.
pub struct Example {
    pub patch: Block,
    pub mean: f32,
    pub luma: Block,
    pub brightness: f32,
}

/// Sums over patches, each weighted by its responsibility.
#[derive(Clone, Copy)]
struct Statistics {
    weight: f32,
    shading_squared: f32,
    shading_by_slope: f32,
    slope_squared: f32,
    residual_squared: [f32; SIZE],
}

pub struct ChromaEm {
    statistics: [Statistics; COMPONENTS],
    /// The variance of the white noise in the training patches.
    dither: f32,
}

impl ChromaEm {
    /// Starts from a grid of contrasts, slopes and orientations.
    pub fn new(dither: f32) -> Self {
        let statistics = std::array::from_fn(|index| {
            let weight = 1.0 / COMPONENTS as f32;
            let contrast = 1e-4 * 3.0_f32.powi(index as i32 / 4);
            let (slope_variance, stretch) = [(0.001, 1.0), (0.1, 1.0), (0.02, 2.0), (0.02, 0.5)][index % 4];
            let residual_squared = std::array::from_fn(|at| {
                let (down, across) = dct::frequency(at);
                let radius = (down as f32 * stretch).hypot(across as f32 / stretch).max(1.0);
                weight * (contrast / radius.powi(4) + dither)
            });
            let slope_squared = weight * slope_variance;
            Statistics {
                weight,
                shading_squared: weight * 0.01,
                shading_by_slope: 0.0,
                slope_squared,
                residual_squared,
            }
        });
        Self { statistics, dither }
    }

    /// Moves a share `rate` of the way to this batch's statistics.
    pub fn step(&mut self, examples: &[Example], rate: f32) {
        let mixture = NoisyMixture::new(&self.components(), Bands::splat(self.dither), None);
        for sums in &mut self.statistics {
            let scalars = [
                &mut sums.weight,
                &mut sums.shading_squared,
                &mut sums.shading_by_slope,
                &mut sums.slope_squared,
            ];
            scalars.into_iter().chain(&mut sums.residual_squared).for_each(|sum| *sum *= 1.0 - rate);
        }
        for Example { patch, mean, luma, brightness } in examples {
            let guide = Guide::new(Kernel::fastest(), &mixture, luma);
            let shading = shading(*mean, *brightness);
            let posterior = guide.posterior(Kernel::fastest(), patch, shading);
            let [costs, slopes, variances]: [[f32; COMPONENTS]; 3] =
                cast([posterior.costs, posterior.slopes, guide.slope_variances]);
            let least = costs.into_iter().fold(f32::MAX, f32::min);
            let odds = costs.map(|cost| (0.5 * (least - cost)).exp());
            let per_odd = rate / (odds.iter().sum::<f32>() * examples.len() as f32);
            for index in (0..COMPONENTS).filter(|&index| odds[index] > 0.01) {
                let sums = &mut self.statistics[index];
                let share = odds[index] * per_odd;
                let slope = slopes[index];
                sums.weight += share;
                sums.shading_squared += share * shading * shading;
                sums.shading_by_slope += share * shading * slope;
                sums.slope_squared += share * (slope * slope + variances[index]);
                let squares: Block = std::array::from_fn(|at| {
                    let residual = patch[at] - luma[at] * slope;
                    residual * residual + luma[at] * luma[at] * variances[index]
                });
                add_scaled(&mut sums.residual_squared, share, dct::values(&squares));
            }
        }
    }

    /// The components of the patches without their dither.
    pub fn components(&self) -> [Component; COMPONENTS] {
        self.statistics.map(|sums| {
            let weight = sums.weight + 1e-9;
            let shading = sums.shading_by_slope / (sums.shading_squared + 1e-9);
            Component {
                weight,
                shading,
                slope_variance: ((sums.slope_squared - shading * sums.shading_by_slope) / weight).max(0.0),
                variances: sums.residual_squared.map(|sum| (sum / weight - self.dither).max(0.0)),
            }
        })
    }
}
