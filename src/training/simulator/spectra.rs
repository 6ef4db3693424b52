//! Gaussian noise with a random spectrum, a random covariance of colours, and a random dependence on brightness.

use std::f32::consts::{PI, TAU};

use rand::RngExt;

use super::log_uniform;
use super::noise::{gaussian, with_unit_variance};
use crate::linalg::add_scaled;
use crate::picture::channels::to_rgb;
use crate::picture::plane::{Area, Plane};
use crate::picture::planes::{Picture, blur, convolve, extent, gaussian_taps, plane_from, transposed};
use crate::random::{Generator, choose, normal};

/// One part of a spectrum. Lengths are the standard deviations of blurs, in pixels.
#[derive(Clone, Copy)]
pub enum Lobe {
    White,
    /// The same in every direction, less this share of its lowest frequencies.
    Round {
        size: f32,
        hollow: f32,
    },
    /// Smeared along a line that climbs by `slope`.
    Streaks {
        length: f32,
        width: f32,
        slope: f32,
        is_vertical: bool,
    },
    /// Constant along each row, or each column.
    Lines {
        width: f32,
        is_vertical: bool,
    },
    /// Centred on a frequency, in radians per pixel across and down. With no `size` it is a pure wave.
    Waves {
        frequency: [f32; 2],
        size: Option<f32>,
    },
}

impl Lobe {
    pub fn random(generator: &mut Generator) -> Self {
        match choose(&[0.25, 0.3, 0.14, 0.2, 0.11], generator) {
            0 => Self::White,
            1 => Self::Round {
                size: log_uniform(0.4, 2.2, generator),
                hollow: generator.random_range(-2.0_f32..1.0).max(0.0),
            },
            2 => Self::random_streaks(generator),
            3 => Self::Lines { width: log_uniform(0.1, 2.0, generator), is_vertical: generator.random() },
            _ => Self::random_waves(generator),
        }
    }

    pub fn random_streaks(generator: &mut Generator) -> Self {
        Self::Streaks {
            length: log_uniform(0.7, 6.0, generator),
            width: log_uniform(0.1, 0.9, generator),
            slope: if generator.random_bool(0.7) { 0.0 } else { generator.random_range(-1.0..1.0) },
            is_vertical: generator.random_bool(0.35),
        }
    }

    pub fn random_waves(generator: &mut Generator) -> Self {
        let radius = log_uniform(0.6, PI, generator);
        let angle = if generator.random() {
            generator.random_range(0.0..PI)
        } else {
            0.25 * PI * generator.random_range(0..4) as f32
        };
        let size = generator.random::<bool>().then(|| log_uniform(1.0, 4.0, generator));
        Self::Waves { frequency: [radius * angle.cos(), radius * angle.sin()], size }
    }

    /// A new draw, of unit variance.
    pub fn draw(self, area: Area, generator: &mut Generator) -> Plane {
        let turned = extent(area.height(), area.width());
        with_unit_variance(match self {
            Self::White => gaussian(area, generator),
            Self::Round { size, hollow } => {
                let mut grain = blur(&gaussian(area, generator), size);
                if hollow > 0.0 {
                    let lowest = blur(&grain, 2.0 * size);
                    add_scaled(&mut grain.data, -hollow, &lowest.data);
                }
                grain
            }
            Self::Streaks { length, width, slope, is_vertical: true } => transposed(
                &Self::Streaks { length, width, slope, is_vertical: false }.draw(turned, generator),
            ),
            Self::Streaks { length, width, slope, .. } => {
                let radius = (2.5 * length).ceil() as i32;
                let horizontal = convolve(
                    &gaussian(area, generator),
                    &gaussian_taps(length, radius),
                    &gaussian_taps(width, radius),
                );
                // Shifting each column further down than the last tilts the streaks.
                plane_from(area, |x, y| {
                    let row = (y + slope * x).rem_euclid(area.bottom as f32);
                    let at = |row: usize| horizontal.data[row % area.height() * area.width() + x as usize];
                    at(row as usize) + row.fract() * (at(row as usize + 1) - at(row as usize))
                })
            }
            Self::Lines { width, is_vertical } => {
                let lines =
                    blur(&gaussian(extent(area.width().max(area.height()), 1), generator), width).data;
                plane_from(area, |x, y| lines[if is_vertical { x } else { y } as usize])
            }
            Self::Waves { frequency, size } => {
                let mut wave = waves(area, frequency, generator.random_range(0.0..TAU));
                if let Some(size) = size {
                    wave = wave
                        .zip(&blur(&gaussian(area, generator), size), area, |wave, envelope| wave * envelope);
                }
                wave
            }
        })
    }
}

/// A cosine of this frequency, in radians per pixel across and down.
pub fn waves(area: Area, [across, down]: [f32; 2], phase: f32) -> Plane {
    let columns: Vec<(f32, f32)> = (0..area.right).map(|x| (across * x as f32).sin_cos()).collect();
    Plane::from_rows(area, |y, data| {
        let (sine, cosine) = (down * y as f32 + phase).sin_cos();
        data.extend(columns.iter().map(|column| column.1 * cosine - column.0 * sine));
    })
}

/// The colours in which independent sources of noise appear. Their squares sum to about the number of planes.
fn random_colours(planes: usize, generator: &mut Generator) -> Vec<[f32; 3]> {
    let channels = |[red, green, blue]: [f32; 3]| vec![[red, 0.0, 0.0], [0.0, green, 0.0], [0.0, 0.0, blue]];
    match if planes == 1 { 0 } else { choose(&[0.27, 0.3, 0.2, 0.09, 0.14], generator) } {
        0 => vec![[1.0; 3]],
        1 => channels([1.0; 3]),
        // Any balance of luma and chroma, up to chroma alone.
        2 => {
            let (chroma, luma) = generator.random_range(0.1_f32..1.9).min(0.5 * PI).sin_cos();
            vec![to_rgb([luma, 0.0, 0.0]), to_rgb([0.0, 0.7 * chroma, 0.0]), to_rgb([0.0, 0.0, 0.7 * chroma])]
        }
        3 => {
            let mut gains = [
                1.5,
                generator.random_range(-0.6_f32..1.2).max(0.0),
                generator.random_range(-0.6_f32..1.2).max(0.0),
            ];
            gains.rotate_left(generator.random_range(0..3));
            channels(gains)
        }
        _ => (0..generator.random_range(1..=3))
            .map(|_| [(); 3].map(|()| 0.4 + 0.6 * normal(generator)))
            .collect(),
    }
}

/// The scene under one to three lobes. Also gives the standard deviation at black and at white, if that is even.
pub fn random(scene: &Picture, generator: &mut Generator) -> (Picture, [f32; 2]) {
    let area = scene.area();
    let planes = scene.0.len();
    let deviation = log_uniform(3.0, 36.0, generator) / 255.0;
    let mut noise = Picture::plain(area, &vec![0.0; planes]);
    let mut colours = random_colours(planes, generator);
    let lobes = 1 + choose(&[0.55, 0.35, 0.1], generator);
    for index in 0..lobes {
        // Whatever else a sensor does, it usually has some white noise too.
        let lobe = if index == 1 && generator.random() { Lobe::White } else { Lobe::random(generator) };
        let weight = if index == 0 { 1.0 } else { log_uniform(0.2, 1.2, generator) };
        for colour in &colours {
            let source = lobe.draw(area, generator);
            noise
                .0
                .iter_mut()
                .zip(colour)
                .for_each(|(plane, gain)| add_scaled(&mut plane.data, weight * gain, &source.data));
        }
        if generator.random_bool(0.4) {
            colours = random_colours(planes, generator);
        }
    }
    noise = match choose(&[0.84, 0.1, 0.06], generator) {
        0 => noise,
        // Heavy tails, and then a distribution that is nearly uniform.
        1 => noise.map(|noise| noise * (0.4 + 0.35 * noise.abs())),
        _ => noise.map(|noise| 3.0 * noise / (1.0 + 3.0 * noise * noise).sqrt()),
    };

    // The strength is even, or a power of the brightness as in speckle, or greatest at some tone as in film.
    let dependence = choose(&[0.55, 0.27, 0.18], generator);
    let power = generator.random_range(0.3_f32..1.3).min(1.0);
    let peak = generator.random_range(0.0..0.7);
    let fall = generator.random_range(0.5..5.0);
    let strengths: [f32; 256] = std::array::from_fn(|level| {
        let tone = level as f32 / 255.0;
        deviation * [1.0, (2.2 * tone).powf(power), (-fall * (tone - peak).powi(2)).exp()][dependence]
    });
    // Noise that all channels share follows the brightness. If it followed each channel, it would be a texture.
    let tones =
        if colours.len() == 3 { scene.clone() } else { Picture(vec![scene.grey().0.remove(0); planes]) };
    let noise = noise.zip(&tones, |noise, tone| noise * strengths[usize::from((tone * 255.0) as u8)]);
    let spread =
        (crate::linalg::dot(&noise.0[0].data, &noise.0[0].data) / noise.0[0].data.len() as f32).sqrt();
    let at_ends =
        if dependence == 0 { [spread; 2] } else { [0.0, if dependence == 1 { strengths[255] } else { 0.0 }] };
    (scene.zip(&noise, |scene, noise| scene + noise), at_ends)
}
