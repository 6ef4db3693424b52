//! What JPEG does to pixels, without the file: chroma subsampling and quantised cosine coefficients.

use rand::RngExt;
use wide::bytemuck::cast;

use super::scene::log_uniform;
use crate::denoise::channels::Channels;
use crate::denoise::dct::{self, Block, SIDE, SIZE};
use crate::denoise::plane::Plane;
use crate::denoise::scales::{double, halve};
use crate::random::Generator;

pub struct Jpeg {
    luma_steps: Block,
    chroma_steps: Block,
    subsampled: bool,
}

impl Jpeg {
    /// Between about quality 65 and 98.
    pub fn random(generator: &mut Generator) -> Self {
        let coarseness = log_uniform(0.6, 9.0, generator) / 255.0;
        let mut steps = |gain: f32| {
            let slope = generator.random_range(0.2..0.8);
            cast::<[f32; SIZE], _>(std::array::from_fn(|at| {
                let (down, across) = dct::frequency(at);
                gain * coarseness * (1.0 + slope * (down + across).saturating_sub(2) as f32)
            }))
        };
        Self { luma_steps: steps(1.0), chroma_steps: steps(1.5), subsampled: generator.random_bool(0.7) }
    }

    /// The planes' sides are multiples of 16.
    pub fn compress(&self, channels: &mut Channels) {
        quantise(&mut channels.luma, &self.luma_steps);
        for plane in channels.chroma.iter_mut().flatten() {
            if self.subsampled {
                let mut half = halve(plane);
                quantise(&mut half, &self.chroma_steps);
                *plane = double(&half);
            } else {
                quantise(plane, &self.chroma_steps);
            }
        }
    }
}

fn quantise(plane: &mut Plane, steps: &Block) {
    let area = plane.area;
    for y in (area.top..area.bottom).step_by(SIDE) {
        for x in (area.left..area.right).step_by(SIDE) {
            let coefficients = dct::of_patch(plane, x, y);
            let pixels = dct::inverse(&std::array::from_fn(|at| {
                (coefficients[at] / steps[at]).round_ties_even() * steps[at]
            }));
            for (y, row) in (y..).zip(dct::values(&pixels).chunks(SIDE)) {
                let start = plane.offset(x, y);
                plane.data[start..][..SIDE].copy_from_slice(row);
            }
        }
    }
}
