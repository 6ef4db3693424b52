//! What happens to a picture after its noise: tone curves, tints, resizing, sharpening, printing and lossy
//! compression, in any order. The truth goes through the same steps, but loses nothing in them.

use std::f32::consts::{PI, TAU};

use rand::RngExt;
use rand::seq::SliceRandom;

use super::spectra::waves;
use super::{Noise, Shot, jpeg, log_uniform, pick};
use crate::picture::plane::Area;
use crate::picture::planes::{Kernel, Picture};
use crate::random::Generator;

/// JPEGs of this quality or better leave a clean picture clean: their error cannot be told from its detail.
const HARMLESS_QUALITY: u8 = 55;

#[derive(Clone, Copy)]
enum Step {
    Resize,
    /// At a quality in this range.
    Compress([u8; 2]),
    /// Darkening and rounding, then compression at a quality in any range that is given, and brightening again.
    Underexpose(Option<[u8; 2]>),
    Curve,
    Tint,
    Sharpen,
    Print,
}

/// A random list of steps.
pub struct Processing {
    steps: Vec<Step>,
    /// By which the picture ends up enlarged.
    pub zoom: f32,
}

impl Processing {
    pub fn random(noise: Noise, generator: &mut Generator) -> Self {
        let (resize_share, jpeg_share) = match noise {
            Noise::None => (0.2, 0.5),
            Noise::Lossy => (0.25, 0.0),
            Noise::White | Noise::Photons => (0.06, 0.22),
            Noise::Random => (0.1, 0.25),
            Noise::Raw | Noise::Real => (0.3, 0.3),
            Noise::Smoothed | Noise::Finished => (0.1, 0.75),
        };
        let quality = [if noise == Noise::None { HARMLESS_QUALITY } else { 45 }, 98];
        let chances = [
            (Step::Resize, resize_share),
            (Step::Compress(quality), jpeg_share),
            (Step::Compress(quality), 0.15 * jpeg_share),
            (Step::Underexpose(Some([55, 95])), if noise == Noise::None { 0.0 } else { 0.08 }),
            (Step::Curve, 0.12),
            (Step::Tint, 0.05),
            (Step::Sharpen, 0.06),
        ];
        let mut steps: Vec<Step> = chances
            .iter()
            .filter(|(_, chance)| generator.random_bool(*chance))
            .map(|&(step, _)| step)
            .collect();
        if noise == Noise::Lossy {
            let losses = [
                (Step::Compress([8, 45]), 0.25),
                (Step::Underexpose(Some([40, 92])), 0.25),
                (Step::Underexpose(None), 0.07),
                (Step::Print, 0.43),
            ];
            steps.push(pick(losses, generator));
        }
        steps.shuffle(generator);
        // Compression usually comes last.
        if generator.random_bool(0.6) {
            steps.sort_by_key(|step| matches!(step, Step::Compress(_)));
        }
        let is_resized = steps.iter().any(|step| matches!(step, Step::Resize));
        Self { steps, zoom: if is_resized { log_uniform(0.55, 2.6, generator) } else { 1.0 } }
    }

    /// The shot is large enough to fill `area` once it is resized.
    pub fn apply(&self, mut shot: Shot, area: Area, generator: &mut Generator) -> Shot {
        for &step in &self.steps {
            match step {
                Step::Resize => {
                    let kernels = [
                        (Kernel::Nearest, 0.05),
                        (Kernel::Linear, 0.25),
                        (Kernel::Cubic, 0.4),
                        (Kernel::Lanczos, 0.3),
                    ];
                    let kernel = pick(kernels, generator);
                    shot.change(|picture| picture.resized(self.zoom, kernel, area));
                }
                Step::Compress(qualities) => shot.noisy = jpeg::compress(&shot.noisy, qualities, generator),
                Step::Underexpose(qualities) => {
                    let gain = log_uniform(2.5, if qualities.is_some() { 7.0 } else { 16.0 }, generator);
                    let dark = shot.noisy.map(|value| value / gain).rounded(255.0);
                    let dark = qualities.map_or_else(
                        || dark.clone(),
                        |qualities| jpeg::compress(&dark, qualities, generator),
                    );
                    shot.noisy = dark.map(|value| value * gain);
                }
                Step::Curve => {
                    let gain = log_uniform(0.7, 1.5, generator);
                    let gamma = log_uniform(0.45, 1.6, generator);
                    // The foot keeps the slope at black finite.
                    let curve = |value: f32| ((value + 0.02).powf(gamma) - 0.02_f32.powf(gamma)) * gain;
                    let table: [f32; 257] = std::array::from_fn(|level| curve(level as f32 / 255.0));
                    shot.change(|picture| {
                        picture.clone().map(|value| {
                            let place = 255.0 * value.clamp(0.0, 1.0);
                            let level = place as usize;
                            table[level] + place.fract() * (table[level + 1] - table[level])
                        })
                    });
                }
                Step::Tint => {
                    // From a colour cast to a toned print, which has no colour of its own left.
                    let kept = generator.random_range(-1.5_f32..1.0).max(0.0);
                    let tints = [(); 3]
                        .map(|()| (generator.random_range(0.55..1.05), generator.random_range(0.0..0.12)));
                    shot.change(|picture| {
                        let grey = picture.grey().0.remove(0);
                        let planes = picture.0.iter().zip(tints).map(|(plane, (gain, fog))| {
                            plane.zip(&grey, grey.area, |value, grey| {
                                fog + gain * (grey + kept * (value - grey))
                            })
                        });
                        Picture(planes.collect())
                    });
                }
                Step::Sharpen => {
                    let radius = log_uniform(0.6, 2.0, generator);
                    let amount = log_uniform(0.3, 1.5, generator);
                    shot.change(|picture| picture.sharpened(radius, amount));
                }
                Step::Print => print(&mut shot, generator),
            }
        }
        if !self.steps.is_empty() {
            shot.change(|picture| picture.clone().rounded(255.0));
            shot.clipped = Some([0.0; 2]);
        }
        if shot.noise == Noise::None {
            shot.truth = shot.noisy.clone();
        }
        shot
    }
}

/// Ink or no ink, as a periodic screen decides, seen through a scanner's blur.
fn print(shot: &mut Shot, generator: &mut Generator) {
    let period = log_uniform(3.0, 9.0, generator);
    let mut angle = if generator.random() { 0.25 * PI } else { generator.random_range(0.0..PI) };
    let area = shot.noisy.area();
    let printed = shot.noisy.each(|plane| {
        let (sine, cosine) = angle.sin_cos();
        let [first, second] = [[cosine, sine], [-sine, cosine]]
            .map(|way| waves(area, way.map(|part| part * TAU / period), 0.0));
        // Each ink has its own angle.
        angle += PI / 6.0;
        // This threshold is nearly uniform, so the ink's share is the tone. A dot's rim covers part of a pixel.
        let screen = first.zip(&second, area, |a, b| 0.5 + 0.25 * (a + b) * (1.6 - 0.3 * (a + b).abs()));
        plane
            .zip(&screen, area, |value, threshold| (0.5 + 0.7 * period * (value - threshold)).clamp(0.0, 1.0))
    });
    let blur = period * log_uniform(0.11, 0.33, generator);
    shot.noisy = printed.blurred(blur);
    shot.truth = shot.truth.blurred(blur);
}
