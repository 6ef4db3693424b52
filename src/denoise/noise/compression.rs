//! A JPEG's blocks and ringing, as noise whose strength the file's own tables give.

use std::array::from_fn;

use wide::bytemuck::cast;

use super::spectrum::{self, CHROMA, LUMA, Spectrum};
use crate::Quantisation;
use crate::denoise::dct::{self, Block, SIZE};
use crate::picture::scales::SCALES;

/// Steps this fine, which are those of quality 95, leave nothing that can be seen.
const UNSEEN_STEP: f32 = 1.5;

/// The shape of the error's spectrum.
struct Shape {
    /// The variance in the second ring, against that of white noise.
    gain: f32,
    /// Its growth from ring to ring.
    tilt: f32,
}

/// For luma and chroma at each scale. Ringing is fine, and the steps between blocks are coarse.
const SHAPES: [[Shape; 2]; SCALES] = [
    [Shape { gain: 1.0, tilt: 1.44 }, Shape { gain: 1.0, tilt: 2.5 }],
    [Shape { gain: 1.0, tilt: 0.77 }, Shape { gain: 0.5, tilt: 1.4 }],
    [Shape { gain: 4.0, tilt: 0.77 }, Shape { gain: 0.5, tilt: 1.4 }],
];

/// In the standard range.
#[derive(Clone)]
pub struct Compression {
    /// Of luma's coefficients.
    pub steps: Block,
    pub spectrum: Spectrum,
}

impl Compression {
    /// `span` is the stored difference that is 1 in the standard range.
    pub fn new(quantisation: &Quantisation, span: f32) -> Self {
        let unit = 1.0 / (255.0 * span);
        let step = |at| {
            let (down, across) = dct::frequency(at);
            unit * f32::from(quantisation.luma[down][across])
        };
        let [luma, chroma] =
            [&quantisation.luma, &quantisation.chroma].map(|table| (unit * level(table)).powi(2));
        let variances = [luma, chroma * f32::from(quantisation.subsampling).sqrt()];
        let spectrum = from_fn(|scale| {
            [LUMA, CHROMA].map(|kind| {
                let Shape { gain, tilt } = SHAPES[scale][kind];
                let variance = gain * variances[kind] / (1 << (2 * scale)) as f32;
                spectrum::bands(|band| variance * tilt.powi(band as i32 - 1))
            })
        });
        Self { steps: cast::<[f32; SIZE], _>(from_fn(step)), spectrum }
    }
}

/// The sigma for which to filter. It grows more slowly than the steps, since a coarse step rounds most
/// coefficients to zero, and these were far smaller than it.
pub fn level(table: &[[u16; 8]; 8]) -> f32 {
    let lowest: f32 = table[..3].iter().flat_map(|row| &row[..3]).map(|&step| f32::from(step)).sum();
    1.24 * libm::powf((lowest / 9.0 - UNSEEN_STEP).max(0.0), 0.6)
}
