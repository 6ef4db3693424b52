//! Noise as a variance in each of a few rings of frequency, for luma and chroma at every scale.

use crate::denoise::dct::{self, SIZE};
use crate::denoise::scales::SCALES;

pub const BANDS: usize = 6;

/// The ring of each cosine coefficient. The DC counts as part of the innermost.
pub const BAND: [usize; SIZE] = {
    let squared_edges = [3, 9, 18, 33, 54, 99];
    let (mut bands, mut at) = ([0; SIZE], 0);
    while at < SIZE {
        let (down, across) = dct::frequency(at);
        while down * down + across * across >= squared_edges[bands[at]] {
            bands[at] += 1;
        }
        at += 1;
    }
    bands
};

pub const LUMA: usize = 0;
pub const CHROMA: usize = 1;

/// Indexed by scale, then [`LUMA`] or [`CHROMA`], then band.
pub type Spectrum = [[[f32; BANDS]; 2]; SCALES];

/// The spectrum of white noise, whose variance falls fourfold with each halving.
pub fn white(variance: f32) -> Spectrum {
    std::array::from_fn(|scale| [[variance / (1 << (2 * scale)) as f32; BANDS]; 2])
}

/// The variance of one channel of a pixel. The coarsest band stands in for the patches' means.
pub fn pixel_variance(spectrum: &Spectrum) -> f32 {
    let [luma, chroma] = [LUMA, CHROMA].map(|kind| {
        let patch_means = spectrum[SCALES - 1][kind][0] * 4_f32.powi(SCALES as i32 - 1);
        (patch_means + BAND[1..].iter().map(|&band| spectrum[0][kind][band]).sum::<f32>()) / SIZE as f32
    });
    luma + 2.0 * chroma
}
