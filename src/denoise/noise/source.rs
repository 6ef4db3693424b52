//! Where the noise field of a tile comes from: the estimator, a sigma, or a measured floor.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

use super::estimator::Summary;
use super::features::{Features, MACROBLOCK};
use super::field::Shapes;
use super::floor::Floor;
use super::model::Method;
use super::range::Range;
use super::smooth::is_mostly_grainy;
use super::spectrum::{self, Bands, Spectrum};
use super::{NoiseEstimator, NoiseField, clipping, white};
use crate::Image;
use crate::denoise::passes::luma::LumaMixture;
use crate::denoise::{dct, hidden};
use crate::picture::channels::Channels;

/// The share of a whole picture's patches, from the quietest up, that its floor leaves out.
pub const TRIMMED: f32 = 0.1;
/// The level is that of the noisy part of a picture, if that is at least this share of it.
const LEAST_NOISY_SHARE: f32 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NoiseSource {
    /// The estimator finds the rings place by place, and the floor gives the shapes within them.
    Estimated { floor: Floor, summary: Summary, shapes: Shapes },
    /// White noise of this standard deviation, which may have been cut off at the picture's limits.
    White { deviation: f32, is_clipped: bool },
    /// The same floor everywhere.
    Measured(Floor),
}

/// A source, with the sigma (0-255) of its noise, and that of any even grain that the estimator was to judge.
pub struct Found {
    pub source: NoiseSource,
    pub sigma: f32,
    pub grain_sigma: f32,
}

impl NoiseSource {
    /// `measured` holds the pixels whose floor the `method` needs, in the standard range.
    pub fn find(
        windows: &[Image],
        measured: &[Channels],
        range: &Range,
        method: Method,
        mixture: &LumaMixture,
        estimator: &NoiseEstimator,
    ) -> Found {
        let trimmed = match method {
            Method::White(sigma) => {
                return Found { source: Self::white(windows, sigma, range), sigma, grain_sigma: 0.0 };
            }
            Method::PlainArea(_) => 0.0,
            Method::Estimate | Method::Floor => TRIMMED,
        };
        let floor = Floor::measure(mixture, measured, trimmed);
        let to_sigma = |rings: [Bands; 2]| 255.0 * range.span * spectrum::pixel_variance(rings).sqrt();
        let rings = floor.rings()[0];
        if !matches!(method, Method::Estimate) {
            return Found { source: Self::Measured(floor), sigma: to_sigma(rings), grain_sigma: 0.0 };
        }
        // The innermost ring may be only shading.
        let grain = rings.map(|bands| bands * spectrum::bands(|band| f32::from(band > 0)));
        let grain_sigma = if is_mostly_grainy(measured) { to_sigma(grain) } else { 0.0 };
        let (source, sigma) = Self::estimated(windows, measured, range, floor, estimator);
        Found { source, sigma, grain_sigma }
    }

    fn white(windows: &[Image], sigma: f32, range: &Range) -> Self {
        let is_clipped = clipping::explains(windows, sigma / 255.0, range);
        Self::White { deviation: sigma / 255.0 / range.span, is_clipped }
    }

    /// Also gives the sigma.
    fn estimated(
        windows: &[Image],
        standard: &[Channels],
        range: &Range,
        floor: Floor,
        estimator: &NoiseEstimator,
    ) -> (Self, f32) {
        let mut features = Vec::new();
        let mut weights = Vec::new();
        for (window, standard) in windows.iter().zip(standard) {
            let filled = hidden::filled(window, range.grey())
                .map(|filled| range.standardise(&filled, standard.luma.area));
            features.push(Features::new(filled.as_ref().unwrap_or(standard), range.limits, &floor));
            weights.extend(hidden::visible_shares(window, MACROBLOCK as usize));
        }
        // Less than a macroblock cannot tell noise from detail.
        if weights.iter().sum::<f32>() < 1.0 {
            return (Self::white(windows, 0.0, range), 0.0);
        }
        let (summary, fields) = estimator.survey(&features, &weights);
        let typical = typical_spectrum(&fields, &weights, range);
        let shapes = Shapes::new(|scale, kind| floor.shape_of(scale, kind, typical[scale][kind]));

        let is_clipped = |deviation: f32| clipping::explains(windows, deviation * range.span, range);
        let surveyed: Vec<_> = features.iter().zip(&fields).collect();
        if shapes.is_flat_at_full_size()
            && let Some(deviation) =
                white::deviation(&surveyed, windows[0].channels, range.limits, is_clipped)
        {
            let sigma = 255.0 * range.span * deviation;
            return (Self::white(windows, sigma, range), sigma);
        }
        let sigma = 255.0 * range.span * spectrum::pixel_variance(typical[0]).sqrt();
        (Self::Estimated { floor, summary, shapes }, sigma)
    }

    /// The field over `noisy`, which is in the standard range and starts at the corner of a macroblock.
    pub fn field(&self, noisy: &Channels, limits: [f32; 2], estimator: &NoiseEstimator) -> NoiseField {
        let macroblocks = noisy.luma.area.coarsened(MACROBLOCK);
        match self {
            Self::Estimated { floor, summary, shapes } => NoiseField {
                shapes: shapes.clone(),
                ..estimator.field(Features::new(noisy, limits, floor), summary)
            },
            Self::Measured(floor) => {
                let rings = floor.rings();
                let shapes = Shapes::new(|scale, kind| floor.shape_of(scale, kind, rings[scale][kind]));
                NoiseField { shapes, ..NoiseField::uniform(macroblocks, &rings, 0.0, |_, _| 1.0) }
            }
            &Self::White { deviation, is_clipped } => {
                let spectrum = spectrum::white(deviation * deviation / noisy.planes().count() as f32);
                if !is_clipped {
                    return NoiseField::uniform(macroblocks, &spectrum, 0.0, |_, _| 1.0);
                }
                NoiseField::uniform(macroblocks, &spectrum, deviation, |x, y| {
                    let pixels = dct::pixels(&noisy.luma, 8 * x, 8 * y);
                    let mean = dct::values(&pixels).iter().sum::<f32>() / dct::SIZE as f32;
                    clipping::variance_share(mean, deviation, limits)
                })
            }
        }
    }
}

/// The mean spectrum of the macroblocks that have any noise to speak of. `weights` are the macroblocks' visible shares.
fn typical_spectrum(fields: &[NoiseField], weights: &[f32], range: &Range) -> Spectrum {
    let to_level_squared = (255.0 * range.span / range.depth_span).powi(2);
    let spectra =
        fields.iter().flat_map(|field| field.clipped.area.places().map(|(x, y)| field.of_macroblock(x, y)));
    let mut sums = [[Bands::ZERO; 2]; 3];
    let mut noisy = 0.0;
    for (spectrum, weight) in spectra.zip(weights) {
        let weight = weight * (spectrum::pixel_variance(spectrum[0]) * to_level_squared).min(1.0);
        sums = from_fn(|scale| from_fn(|kind| sums[scale][kind] + weight * spectrum[scale][kind]));
        noisy += weight;
    }
    let total = noisy.max(LEAST_NOISY_SHARE * weights.iter().sum::<f32>());
    sums.map(|kinds| kinds.map(|sum| sum / total))
}
