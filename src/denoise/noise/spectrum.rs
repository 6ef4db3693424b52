//! Noise as a variance in each of a few rings of frequency, for luma and chroma at every scale.

use wide::bytemuck::cast;
use wide::{f32x4, f32x8};

use crate::denoise::dct::{self, Block, SIZE};
use crate::picture::scales::SCALES;

pub const BANDS: usize = 6;

/// The ring of each cosine coefficient. The DC counts as part of the innermost.
pub const BAND: [usize; SIZE] = {
    let squared_edges = [3, 9, 18, 33, 54, 99];
    let mut bands = [0; SIZE];
    let mut at = 0;
    while at < SIZE {
        let (down, across) = dct::frequency(at);
        while down * down + across * across >= squared_edges[bands[at]] {
            bands[at] += 1;
        }
        at += 1;
    }
    bands
};

/// The coefficients in each ring, without the DC.
pub const COUNTS: [f32; 8] = {
    let mut counts = [0.0; 8];
    let mut at = 1;
    while at < SIZE {
        counts[BAND[at]] += 1.0;
        at += 1;
    }
    counts
};

pub const LUMA: usize = 0;
pub const CHROMA: usize = 1;

/// The variance of a coefficient in each ring. The last two lanes are spare, and are zero.
pub type Bands = f32x8;

/// Indexed by scale, then [`LUMA`] or [`CHROMA`].
pub type Spectrum = [[Bands; 2]; SCALES];

pub fn bands(variance: impl Fn(usize) -> f32) -> Bands {
    Bands::from_array(std::array::from_fn(|band| if band < BANDS { variance(band) } else { 0.0 }))
}

/// The mean of the values in each ring, without the DC.
#[inline(always)]
pub fn band_means(values: &Block) -> Bands {
    // Each vector of coefficients touches only a few rings. With constant masks the other terms compile away.
    macro_rules! ring {
        ($band:literal) => { ring!($band: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) };
        ($band:literal: $($vector:literal)*) => {{
            let mut sum = f32x4::ZERO;
            $(if const { touches($band, $vector) } {
                sum += values[$vector] & cast::<_, f32x4>(const { mask($band, $vector) });
            })*
            sum
        }};
    }
    let [a, b, c, d] = f32x4::transpose([ring!(0), ring!(1), ring!(2), ring!(3)]);
    let [e, f, g, h] = f32x4::transpose([ring!(4), ring!(5), f32x4::ZERO, f32x4::ZERO]);
    cast::<_, Bands>([(a + b) + (c + d), (e + f) + (g + h)]) / Bands::from_array(COUNTS).fast_max(Bands::ONE)
}

/// All ones in the lanes of a block's `vector` that lie in a ring, without the DC.
const fn mask(band: usize, vector: usize) -> [i32; 4] {
    let mut mask = [0; 4];
    let mut lane = 0;
    while lane < 4 {
        let at = 4 * vector + lane;
        mask[lane] = if at > 0 && BAND[at] == band { -1 } else { 0 };
        lane += 1;
    }
    mask
}

const fn touches(band: usize, vector: usize) -> bool {
    let [a, b, c, d] = mask(band, vector);
    a | b | c | d != 0
}

/// The variance of each coefficient.
#[inline]
pub fn per_coefficient(bands: Bands) -> Block {
    let bands = bands.to_array();
    let mut variances = [0.0; SIZE];
    for (variance, band) in variances.iter_mut().zip(BAND) {
        *variance = bands[band];
    }
    cast(variances)
}

/// The same for noise that may have a [shape](super::field::Shapes).
#[inline]
pub fn shaped(bands: Bands, shape: Option<&Block>) -> Block {
    let flat = per_coefficient(bands);
    shape.map_or(flat, |shape| dct::product(&flat, shape))
}

/// The mean variance of a coefficient, which is nearly that of a pixel.
#[inline]
pub fn mean(bands: Bands) -> f32 {
    (bands * Bands::from_array(COUNTS)).reduce_add() / (SIZE - 1) as f32
}

/// From 0 for noise that is nearly white, to 1 for noise with no fine grain at all.
#[inline]
pub fn correlation(bands: Bands) -> f32 {
    let rings = bands.to_array();
    let whiteness = 2.0 * rings[BANDS - 2] / (rings[1] + f32::MIN_POSITIVE);
    if whiteness < 1.0 { 1.0 - whiteness } else { 0.0 }
}

/// A patch's posterior variance as a share of its noise's. Its mean is not filtered, and adds all of its own.
#[inline]
pub fn share_with_mean(posterior_variance: f32, noise: Bands) -> f32 {
    let of_mean = noise.to_array()[0];
    (posterior_variance + of_mean) / (mean(noise) * (SIZE - 1) as f32 + of_mean)
}

/// The spectrum of white noise, whose variance falls fourfold with each halving.
pub fn white(variance: f32) -> Spectrum {
    std::array::from_fn(|scale| [bands(|_| variance / (1 << (2 * scale)) as f32); 2])
}

/// The variance of one channel of a pixel, from luma's and chroma's bands at full size.
pub fn pixel_variance([luma, chroma]: [Bands; 2]) -> f32 {
    // The innermost ring stands in for the patch's mean.
    let total = luma + 2.0 * chroma;
    (mean(total) * (SIZE - 1) as f32 + total.to_array()[0]) / SIZE as f32
}
