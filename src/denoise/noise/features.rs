//! What the estimator sees of a photo: the spectra of its flattest, flatter and middling patches.
//!
//! Noise lies on all of them alike and keeps its shape from scale to scale. Texture does neither.

use super::samples::{RANGES, Sample, mean_energies};
use super::spectrum::BANDS;
use crate::denoise::scales::SCALES;
use crate::linalg::Matrix;

/// The shares of the patches, in order of contrast, whose spectra are taken.
const STRATA: [(f32, f32); 3] = [(0.0, 0.08), (0.08, 0.3), (0.3, 0.7)];

const SUMMARY: usize = SCALES * (STRATA.len() * 2 * BANDS + 1);
pub const FEATURES: usize = 2 * SUMMARY + 3;

/// Variances this small are as good as none: a quarter of one 8-bit step, squared.
const FLOOR: f32 = 0.25 * 0.25 / (255.0 * 255.0);

/// The scale on which the network reads and writes variances: 0 for none, about 3 for the most.
pub fn compress(variance: f32) -> f32 {
    (variance / FLOOR + 1.0).ln() / 4.0
}

pub fn expand(compressed: f32) -> f32 {
    FLOOR * ((4.0 * compressed.clamp(0.0, 4.0)).exp() - 1.0)
}

pub struct Features {
    /// One row for each range of brightness: the midtones' summary, then the range's own.
    pub rows: Matrix,
    /// The telling patches in each range, at full size.
    pub counts: [usize; RANGES],
}

impl Features {
    pub fn new(samples: &[Vec<Sample>; SCALES]) -> Self {
        let sorted = samples.each_ref().map(|samples| {
            let mut telling: Vec<&Sample> = samples.iter().filter(|sample| sample.is_telling()).collect();
            telling.sort_by_cached_key(|sample| sample.contrast.to_bits());
            telling
        });
        let those_where = |belongs: &dyn Fn(&Sample) -> bool| {
            sorted
                .each_ref()
                .map(|samples| samples.iter().copied().filter(|sample| belongs(sample)).collect::<Vec<_>>())
        };
        // Highlights and shadows can be smooth in the noisiest photo, and must not vouch for the rest.
        let whole = summary(&those_where(&Sample::is_midtone));
        let (mut rows, mut counts) = (Vec::with_capacity(RANGES * FEATURES), [0; RANGES]);
        for (range, count) in counts.iter_mut().enumerate() {
            let own = those_where(&|sample| sample.range() == range);
            *count = own[0].len();
            rows.extend(&whole);
            rows.extend(summary(&own));
            let share = *count as f32 / sorted[0].len().max(1) as f32;
            rows.extend([4.0 * brightness(&own[0]), 4.0 * brightness(&sorted[0]), 2.0 * share.sqrt()]);
        }
        // Centred, for the network's sake.
        rows.iter_mut().for_each(|feature| *feature -= 1.0);
        Self { rows: Matrix::new(RANGES, FEATURES, rows), counts }
    }
}

fn brightness(samples: &[&Sample]) -> f32 {
    (samples.iter().map(|sample| sample.brightness).sum::<f32>() / samples.len().max(1) as f32)
        .clamp(0.0, 1.0)
}

fn summary(sorted: &[Vec<&Sample>; SCALES]) -> Vec<f32> {
    let mut summary = Vec::with_capacity(SUMMARY);
    for samples in sorted {
        let count = samples.len() as f32;
        for (from, to) in STRATA {
            let stratum = &samples[(from * count) as usize..(to * count).ceil() as usize];
            summary.extend(
                mean_energies(stratum.iter().copied()).as_flattened().iter().map(|&energy| compress(energy)),
            );
        }
        // How far to believe them. Beyond a few hundred patches more make no difference.
        summary.push((count.min(400.0) + 1.0).ln() / 3.0);
    }
    summary
}
