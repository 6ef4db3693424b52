//! The noise's spectrum at every place of part of a picture, in the standard range.

use std::array::from_fn;

use serde::{Deserialize, Serialize};
use wide::bytemuck::cast;

use super::compression::Compression;
use super::features::MACROBLOCK;
use super::spectrum::{self, Bands, CHROMA, LUMA, Spectrum};
use crate::denoise::dct::{self, Block, SIDE, SIZE};
use crate::picture::plane::Area;
use crate::picture::scales::SCALES;

/// At each scale, the step between the patches that have a spectrum of their own, and the first one's corner.
const NODES: [(i32, i32); SCALES] = [(SIDE as i32, 0), (MACROBLOCK / 2, 0), (MACROBLOCK / 4, -2)];

/// What is added to faint noise that is fully correlated: this share of each ring of luma, this share of each
/// ring of chroma at full size, and this share of the second ring to all.
const LUMA_MARGIN: f32 = 4.0;
const CHROMA_MARGIN: f32 = 1.0;
const WHITE_MARGIN: f32 = 0.3;
/// The margin is halved for noise of this standard deviation, and fades away above it.
const FAINT: f32 = 3.0 / 255.0;

/// A value for each place of an area, in reading order.
pub struct Grid<T> {
    pub area: Area,
    pub values: Vec<T>,
}

impl<T> Grid<T> {
    pub fn from_fn(area: Area, mut value: impl FnMut(i32, i32) -> T) -> Self {
        Self { area, values: area.places().map(|(x, y)| value(x, y)).collect() }
    }

    pub fn at(&self, x: i32, y: i32) -> &T {
        &self.values[self.area.offset(x, y)]
    }

    /// The four values around the place (x, y) / `step`, each with its bilinear weight. `step` is a power of 2.
    #[inline]
    pub fn stencil(&self, x: i32, y: i32, step: i32) -> [(usize, f32); 4] {
        let Area { left, top, right, bottom } = self.area;
        let axis = |place: i32, start: i32, end: i32| {
            let before = place >> step.trailing_zeros();
            let index = |node: i32| (node.max(start).min(end - 1) - start) as usize;
            (index(before), index(before + 1), (place & (step - 1)) as f32 / step as f32)
        };
        let ((west, east, across), (north, south, down)) = (axis(x, left, right), axis(y, top, bottom));
        let (north, south) = (north * self.area.width(), south * self.area.width());
        [
            (north + west, (1.0 - across) * (1.0 - down)),
            (north + east, across * (1.0 - down)),
            (south + west, (1.0 - across) * down),
            (south + east, across * down),
        ]
    }
}

/// How the noise within each ring is shared among its coefficients, by scale and then luma or chroma. Each shape
/// has a mean of 1 in every ring, and is the same all over the picture. An empty one is flat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shapes([[Vec<f32>; 2]; SCALES]);

impl Shapes {
    pub fn new(shape: impl Fn(usize, usize) -> Option<Block>) -> Self {
        let values =
            |scale, kind| shape(scale, kind).map_or(Vec::new(), |shape| dct::values(&shape).to_vec());
        Self(from_fn(|scale| from_fn(|kind| values(scale, kind))))
    }

    pub fn get(&self, scale: usize, kind: usize) -> Option<Block> {
        self.0[scale][kind].as_chunks::<SIZE>().0.first().map(|&shape| cast(shape))
    }

    pub fn is_flat_at_full_size(&self) -> bool {
        self.0[0].iter().all(Vec::is_empty)
    }
}

pub struct NoiseField {
    /// Luma's and chroma's bands: for each 8x8 block at full size, and for each macroblock at the coarser scales.
    pub spectra: [Grid<[Bands; 2]>; SCALES],
    pub shapes: Shapes,
    /// For each macroblock, the standard deviation that its noise had before it was cut off at black, and at white.
    /// It is zero where nothing was cut off.
    pub clipped: Grid<[f32; 2]>,
    /// The part of the spectra that is a JPEG's error.
    pub compression: Option<Compression>,
}

impl NoiseField {
    /// One spectrum for all the `macroblocks`, times a `gain` that is a function of each block.
    pub fn uniform(
        macroblocks: Area,
        spectrum: &Spectrum,
        clipped: f32,
        gain: impl FnMut(i32, i32) -> f32,
    ) -> Self {
        let gains = Grid::from_fn(macroblocks.doubled(), gain);
        let macroblock_gain =
            |x: i32, y: i32| (0..4).map(|at| 0.25 * gains.at(2 * x + at % 2, 2 * y + at / 2)).sum::<f32>();
        let spectra = from_fn(|scale| match scale {
            0 => Grid::from_fn(gains.area, |x, y| spectrum[0].map(|bands| bands * *gains.at(x, y))),
            _ => {
                Grid::from_fn(macroblocks, |x, y| spectrum[scale].map(|bands| bands * macroblock_gain(x, y)))
            }
        });
        Self {
            spectra,
            shapes: Shapes::default(),
            clipped: Grid::from_fn(macroblocks, |_, _| [clipped; 2]),
            compression: None,
        }
    }

    /// The spectra of which that of the patch at (x, y) is the weighted mean. At full size, a weight is the
    /// share of the patch that lies in that block.
    #[inline]
    pub fn stencil(&self, scale: usize, x: i32, y: i32) -> [(usize, f32); 4] {
        let (step, first) = NODES[scale];
        self.spectra[scale].stencil(x - first, y - first, step)
    }

    /// The luma or chroma (`kind`) noise in the patch whose top left pixel is (x, y).
    #[inline]
    pub fn of_patch(&self, scale: usize, kind: usize, x: i32, y: i32) -> Bands {
        let (values, [a, b, c, d]) = (&self.spectra[scale].values, self.stencil(scale, x, y));
        values[a.0][kind] * a.1 + values[b.0][kind] * b.1 + values[c.0][kind] * c.1 + values[d.0][kind] * d.1
    }

    /// The mean spectrum of a macroblock.
    pub fn of_macroblock(&self, x: i32, y: i32) -> Spectrum {
        let block = |at: i32, kind: usize| self.spectra[0].at(2 * x + at % 2, 2 * y + at / 2)[kind];
        let full_size = from_fn(|kind| 0.25 * (0..4).map(|at| block(at, kind)).sum::<Bands>());
        [full_size, *self.spectra[1].at(x, y), *self.spectra[2].at(x, y)]
    }

    /// The variance of one channel of a pixel in a macroblock.
    pub fn pixel_variance(&self, x: i32, y: i32) -> f32 {
        spectrum::pixel_variance(self.of_macroblock(x, y)[0])
    }

    pub fn add_compression(&mut self, compression: Compression) {
        for (grid, added) in self.spectra.iter_mut().zip(compression.spectrum) {
            grid.values.iter_mut().for_each(|kinds| *kinds = from_fn(|kind| kinds[kind] + added[kind]));
        }
        self.compression = Some(compression);
    }

    /// Multiplies the standard deviations of luma and of chroma.
    pub fn strengthen(&mut self, strengths: [f32; 2]) {
        let strengthen = |kinds: &mut [Bands; 2]| {
            *kinds = [LUMA, CHROMA].map(|kind| kinds[kind] * strengths[kind].powi(2))
        };
        self.spectra.iter_mut().flat_map(|grid| &mut grid.values).for_each(strengthen);
        if let Some(Compression { steps, spectrum }) = &mut self.compression {
            spectrum.iter_mut().for_each(strengthen);
            *steps = dct::scaled(steps, strengths[LUMA].max(1.0));
        }
    }

    /// What a camera's own smoothing and JPEG leave of its noise is faint, correlated, and patchier than a Gaussian
    /// of its spectrum, so filtering for exactly that spectrum would leave some in. The whiter or the stronger the
    /// noise, the less is added. Coarse chroma gets nothing, because small coloured details would fade.
    pub fn add_margin(&mut self) {
        let shares = Grid::from_fn(self.clipped.area, |x, y| {
            let share = |bands| spectrum::correlation(bands) / (1.0 + spectrum::mean(bands) / FAINT.powi(2));
            self.spectra[0].at(2 * x, 2 * y).map(share)
        });
        for (scale, grid) in self.spectra.iter_mut().enumerate() {
            let to_macroblock = u32::from(scale == 0);
            let margins = [LUMA_MARGIN, CHROMA_MARGIN];
            for ((x, y), kinds) in grid.area.places().zip(&mut grid.values) {
                let shares = shares.at(x >> to_macroblock, y >> to_macroblock);
                for kind in [LUMA, CHROMA].into_iter().filter(|&kind| kind == LUMA || scale == 0) {
                    let white = WHITE_MARGIN * kinds[kind].to_array()[1];
                    kinds[kind] += shares[kind] * (margins[kind] * kinds[kind] + spectrum::bands(|_| white));
                }
            }
        }
    }
}
