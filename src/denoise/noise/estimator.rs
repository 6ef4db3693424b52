//! The blind estimate: a regression from a photo's statistics to its noise, tone by tone.

use super::drawing::is_drawing;
use super::features::{FEATURES, Features, expand};
use super::model::{NoiseModel, TONES};
use super::network::Network;
use super::samples::{RANGES, measure};
use super::spectrum::{self, BANDS, CHROMA, LUMA, Spectrum};
use super::white;
use crate::Image;
use crate::denoise::layers;
use crate::denoise::scales::SCALES;
use crate::linalg::{Matrix, add_scaled};
use crate::model_file::{ModelError, ModelFile, Provenance};

const KIND: &str = "noise";

/// The network gives a spectrum, then whether the noise is white (1) or not (0), then its variance if so.
pub const IS_WHITE: usize = SCALES * 2 * BANDS;
pub const WHITE_VARIANCE: usize = IS_WHITE + 1;
pub const OUTPUTS: usize = WHITE_VARIANCE + 1;

/// Fewer patches than this cannot tell noise from detail, so the photo is taken to be clean.
const FEWEST_PATCHES: usize = 4;

/// See [`with_margin`].
const MARGIN: f32 = 0.6;
const WHITE_MARGIN: f32 = 0.1;

/// Finds the noise in a photo.
pub struct NoiseEstimator {
    pub(in crate::denoise) network: Network,
}

impl NoiseEstimator {
    pub fn to_file(&self, provenance: &Provenance) -> ModelFile {
        let mut file = ModelFile::new(KIND, provenance);
        layers::write(&mut file, &self.network.layers);
        file
    }

    pub fn from_file(file: &ModelFile) -> Result<Self, ModelError> {
        file.expect_kind(KIND)?;
        Ok(Self { network: Network::read(file, FEATURES, OUTPUTS)? })
    }

    pub fn estimate(&self, windows: &[Image]) -> NoiseModel {
        let samples = measure(windows);
        let Features { rows, counts } = Features::new(&samples);
        if counts.iter().sum::<usize>() < FEWEST_PATCHES || is_drawing(windows) {
            return NoiseModel::white(0.0, 1, windows);
        }
        // A grey photo saved as RGB has the same noise in all three channels.
        let is_colour = samples[0].iter().any(|sample| sample.energies[CHROMA][0] > 1e-10);
        let channels = if is_colour { 3 } else { 1 };

        let outputs = self.network.predict(&rows);
        let overall = average(&outputs, counts.map(|count| count as f32));
        if overall[IS_WHITE] > 0.5 {
            let sigma = 255.0 * (expand(overall[WHITE_VARIANCE]) * channels as f32).sqrt();
            return NoiseModel::white(white::refine(sigma, windows), channels, windows);
        }
        let spectra = (0..TONES).map(|tone| {
            let centre = (tone as f32 + 0.5) * RANGES as f32 / TONES as f32 - 0.5;
            // Nearby ranges with many patches count most. The heavy tails fill in for empty ones.
            let weight = |range: usize| {
                (counts[range] as f32).sqrt() / (0.4 + (range as f32 - centre).powi(2)).powi(3)
            };
            with_margin(spectrum_of(&average(&outputs, std::array::from_fn(weight))))
        });
        NoiseModel {
            spectra: spectra.collect(),
            sigma: 255.0 * spectrum::pixel_variance(&spectrum_of(&overall)).sqrt(),
            clipped: false,
        }
    }
}

fn average(outputs: &Matrix, weights: [f32; RANGES]) -> [f32; OUTPUTS] {
    let (mut mean, total) = ([0.0; OUTPUTS], weights.iter().sum::<f32>());
    outputs.iter_rows().zip(weights).for_each(|(row, weight)| add_scaled(&mut mean, weight / total, row));
    mean
}

fn spectrum_of(outputs: &[f32; OUTPUTS]) -> Spectrum {
    let mut spectrum = Spectrum::default();
    for (variance, &output) in spectrum.as_flattened_mut().as_flattened_mut().iter_mut().zip(outputs) {
        *variance = expand(output);
    }
    spectrum
}

/// Correlated noise is patchier than a Gaussian of its spectrum, and JPEG leaves stray high frequencies,
/// so filtering for exactly that spectrum would leave some in. The whiter the noise, the less is added.
fn with_margin(mut spectrum: Spectrum) -> Spectrum {
    for kind in [LUMA, CHROMA] {
        let finest = spectrum[0][kind];
        let correlation = (1.0 - 2.0 * finest[BANDS - 2] / finest[1].max(f32::MIN_POSITIVE)).max(0.0);
        for bands in spectrum.iter_mut().map(|kinds| &mut kinds[kind]) {
            *bands =
                bands.map(|variance| variance + correlation * (MARGIN * variance + WHITE_MARGIN * bands[1]));
        }
    }
    spectrum
}
