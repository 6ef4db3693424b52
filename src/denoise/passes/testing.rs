//! What the tests of the passes against their plain references share.

use nalgebra::DVector;
use wide::bytemuck::cast;

use super::overlap::{Lattice, PATCH_REACH, TAPER};
use super::{Input, Pass};
use crate::denoise::dct::{self, SIDE, SIZE};
use crate::denoise::noise::NoiseField;
use crate::denoise::noise::features::MACROBLOCK;
use crate::denoise::noise::spectrum::{self, Bands, bands};
use crate::denoise::{BUNDLED, PhotoPrior};
use crate::model_file::ModelFile;
use crate::picture::channels::Channels;
use crate::picture::plane::{Area, Plane};
use crate::random::{normal, seeded};

/// The standard deviation of the noise in each plane.
pub const NOISE: f32 = 0.04;

pub fn prior() -> PhotoPrior {
    PhotoPrior::from_file(&ModelFile::from_bytes(BUNDLED[0]).unwrap()).unwrap()
}

/// Stripes and an edge, in colour, under noise that is said to be stronger to the right and at low frequencies.
pub struct Case {
    pub noisy: Channels,
    /// With a quarter of the noise.
    pub estimate: Channels,
    pub field: NoiseField,
    pub area: Area,
}

impl Case {
    pub fn new(side: i32) -> Self {
        let area = Area::square(0, 0, side);
        let generator = &mut seeded(1);
        let mut picture = |noise: f32| {
            let [luma, warmth, tint] = [1.0, 0.3, -0.15].map(|gain| {
                let scene = |x: f32, y: f32| {
                    0.4 + 0.1 * (0.6 * x + 0.3 * y).sin() + 0.3 * f32::from(x + 9.0 > 2.0 * y)
                };
                let values =
                    area.places().map(|(x, y)| gain * scene(x as f32, y as f32) + noise * normal(generator));
                Plane { area, data: values.collect() }
            });
            Channels { luma, chroma: Some([warmth, tint]) }
        };
        let shape = bands(|band| NOISE * NOISE * (1.5 - 0.15 * band as f32));
        let field = NoiseField::uniform(area.coarsened(MACROBLOCK), &[[shape; 2]; 3], 0.0, |x, _| {
            0.7 + 0.2 * x as f32
        });
        Self { noisy: picture(NOISE), estimate: picture(0.25 * NOISE), field, area }
    }

    pub fn input(&self) -> Input<'_> {
        Input { noisy: &self.noisy, field: &self.field, scale: 0, limits: [0.0, 1.0] }
    }

    pub fn result_of(&self, pass: impl Pass) -> Channels {
        pass.apply(self.input(), self.estimate.clone(), self.area)
    }
}

/// The root mean square difference, as a share of the noise.
pub fn difference(first: &Plane, second: &Plane) -> f32 {
    let squares = first.zip(second, first.area, |a, b| (a - b).powi(2)).data;
    (squares.iter().sum::<f32>() / squares.len() as f32).sqrt() / NOISE
}

/// The cosine coefficients of a patch without their DC, and its mean.
pub fn patch(plane: &Plane, x: i32, y: i32) -> (DVector<f64>, f32) {
    let mut coefficients = dct::forward(&dct::pixels(plane, x, y));
    let mean = dct::take_mean(&mut coefficients);
    (vector(dct::values(&coefficients)), mean)
}

pub fn vector(values: &[f32; SIZE]) -> DVector<f64> {
    DVector::from_iterator(SIZE, values.iter().map(|&value| f64::from(value)))
}

pub fn variances(noise: Bands) -> DVector<f64> {
    vector(dct::values(&spectrum::per_coefficient(noise)))
}

/// From costs (-2 log probability) to shares that sum to 1.
pub fn responsibilities(costs: &[f64]) -> Vec<f64> {
    let least = costs.iter().copied().fold(f64::MAX, f64::min);
    let odds: Vec<f64> = costs.iter().map(|cost| (0.5 * (least - cost)).exp()).collect();
    odds.iter().map(|odd| odd / odds.iter().sum::<f64>()).collect()
}

/// The noise in the patch at (x, y), as coefficients, and its weight among the patches that overlap it.
pub struct Found {
    pub x: i32,
    pub y: i32,
    pub noise: DVector<f64>,
    pub weight: f64,
}

/// `noisy` less the weighted mean of the noise that `find` gives for each corner of the lattice.
pub fn overlapped(
    noisy: &Plane,
    lattice: Lattice,
    margin: i32,
    mut find: impl FnMut(i32, i32) -> Vec<Found>,
) -> Plane {
    let around = noisy.area.grown(2 * margin + PATCH_REACH);
    let mut sums = Plane::zeros(around);
    let mut weights = Plane::zeros(around);
    for Found { x, y, noise, weight } in
        lattice.corners(noisy.area.grown(margin)).flat_map(|(x, y)| find(x, y))
    {
        let pixels = dct::inverse(&cast::<[f32; SIZE], _>(std::array::from_fn(|at| noise[at] as f32)));
        for (at, (x, y)) in Area::square(x, y, SIDE as i32).places().enumerate() {
            let weight = weight as f32 * TAPER[at % SIDE] * TAPER[at / SIDE];
            sums.data[around.offset(x, y)] += weight * dct::values(&pixels)[at];
            weights.data[around.offset(x, y)] += weight;
        }
    }
    noisy.zip(&sums.zip(&weights, noisy.area, |sum, weight| sum / weight), noisy.area, |noisy, noise| {
        noisy - noise
    })
}
