//! Noisy photos, as the passes before the correction leave them, beside the truth.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::denoise::channels::Channels;
use crate::denoise::correction::cells::{Cells, Tones};
use crate::denoise::correction::network::{LAYERS, OUTPUTS};
use crate::denoise::plane::Area;
use crate::denoise::train::camera::{Camera, Fields};
use crate::denoise::train::pair::Pair;
use crate::denoise::train::scene::{grey, log_uniform, square};
use crate::denoise::{Denoiser, Settings};
use crate::linalg::Matrix;
use crate::random::Generator;
use crate::{Image, Rect};

/// The side of an example, in pixels.
pub const SIDE: usize = 192;

#[derive(Clone, Copy, PartialEq)]
pub enum Noise {
    White,
    Simulated,
    Real,
}

pub struct Example {
    tones: Tones,
    /// Noisy, filtered and true.
    images: [Image; 3],
}

/// Where examples come from. All the images are in colour.
pub struct Studio<'a> {
    pub denoiser: &'a Denoiser,
    pub clean: &'a [Image],
    pub pairs: &'a [Pair],
    pub fields: &'a Fields,
}

impl Studio<'_> {
    pub fn example(&self, noise: Noise, is_grey: bool, generator: &mut Generator) -> Example {
        let tint = |image: Image| if is_grey { grey(&image) } else { image };
        let sigma = (noise == Noise::White).then(|| log_uniform(8.0, 70.0, generator));
        let (shot, mut truth) = if noise == Noise::Real {
            let (part, noise) = self.pairs.choose(generator).expect("there are pairs").part(SIDE, generator);
            // A mean of many shots is a little softer than one, and can be darker. Reversing the difference
            // half of the time keeps that from being learned.
            let sign = if generator.random() { 1.0 } else { -1.0 };
            let data = part
                .mean
                .data
                .iter()
                .zip(&noise.data)
                .map(|(mean, noise)| (mean + sign * noise).clamp(0.0, 1.0));
            (tint(Image { data: data.collect(), ..part.mean }), tint(part.mean))
        } else {
            let truth = tint(self.scene(noise, generator));
            let camera = match sigma {
                Some(sigma) => Camera::white(sigma / 255.0 / (truth.channels as f32).sqrt(), generator),
                None => Camera::random(generator),
            };
            (camera.shoot(&truth, self.fields, generator), truth)
        };
        let model =
            self.denoiser.estimate(std::slice::from_ref(&shot), sigma).expect("the pixels are in range");
        // The shift that clipping causes is undone after the correction.
        if let Some(clipping) = model.clipping(1.0) {
            truth.data.iter_mut().for_each(|value| *value = clipping.mean(*value));
        }
        let filtered = self.denoiser.uncorrected(&shot, &model);
        Example { tones: Tones::new(&model, &Settings::default()), images: [shot, filtered, truth] }
    }

    fn scene(&self, noise: Noise, generator: &mut Generator) -> Image {
        // Photos straight from a camera are softer, pixel for pixel, than those scaled down to publish.
        let is_soft = generator.random_bool(if noise == Noise::White { 0.1 } else { 0.6 });
        let zoom = if is_soft {
            log_uniform(1.2, 3.0, generator)
        } else {
            log_uniform(0.7, 2.0, generator).min(1.0)
        };
        square(self.clean.choose(generator).expect("there are photos"), SIDE, zoom, generator)
    }
}

/// What the network sees of part of an example, and what it should answer.
pub struct Lesson {
    pub cells: Cells,
    /// An output, its unit, and the error that it should undo.
    errors: Vec<((usize, usize), f32, f32)>,
}

impl Example {
    /// The mean squared error before the correction, with a floor so that no easy photo takes over.
    pub fn error(&self) -> f32 {
        let [_, filtered, truth] = &self.images;
        let squares =
            filtered.data.iter().zip(&truth.data).map(|(filtered, truth)| (filtered - truth).powi(2));
        squares.sum::<f32>() / truth.data.len() as f32 + 2e-5
    }

    /// A random square, turned or mirrored in any of the eight ways.
    pub fn lesson(&self, side: usize, generator: &mut Generator) -> Lesson {
        let [x, y] = [(); 2].map(|()| generator.random_range(0..=SIDE - side));
        let (rect, symmetry) = (Rect { x, y, width: side, height: side }, generator.random());
        let area = Area::from(Rect { x: 0, y: 0, ..rect });
        let [noisy, filtered, truth] =
            self.images.each_ref().map(|image| Channels::split(&turned(image.crop(rect), symmetry), area));
        let cells = Cells::new(&self.tones, &noisy, &filtered, area.halved().grown(-1));
        let inside = cells.area.grown(-(LAYERS as i32)).doubled();
        let mut errors = Vec::new();
        for (channel, (filtered, truth)) in filtered.planes().zip(truth.planes()).enumerate() {
            for (x, y) in
                (inside.top..inside.bottom).flat_map(|y| (inside.left..inside.right).map(move |x| (x, y)))
            {
                let ((output, unit), at) = (cells.output_for(x, y, channel), truth.offset(x, y));
                errors.push((output, unit, filtered.data[at] - truth.data[at]));
            }
        }
        Lesson { cells, errors }
    }
}

impl Lesson {
    /// The gradient by the outputs of half the sum of squared errors, times `weight`.
    pub fn slopes(&self, outputs: &Matrix, weight: f32) -> Matrix {
        let mut slopes = Matrix::zeros(outputs.rows(), OUTPUTS);
        for &(output, unit, error) in &self.errors {
            slopes[output] = weight * unit * (error + unit * outputs[output]);
        }
        slopes
    }

    /// How many dB these outputs gain.
    pub fn gain(&self, outputs: &Matrix) -> f32 {
        let squares = |share: f32| -> f32 {
            let errors =
                self.errors.iter().map(|&(output, unit, error)| error + share * unit * outputs[output]);
            errors.map(|error| error * error).sum::<f32>() + f32::EPSILON
        };
        10.0 * (squares(0.0) / squares(1.0)).log10()
    }
}

fn turned(square: Image, [across, down, transposed]: [bool; 3]) -> Image {
    let (side, channels) = (square.width, square.channels);
    let mirrored = |is_mirrored: bool, at: usize| if is_mirrored { side - 1 - at } else { at };
    let pixels = (0..side * side).flat_map(|pixel| {
        let (x, y) = (mirrored(across, pixel % side), mirrored(down, pixel / side));
        &square.data[channels * if transposed { x * side + y } else { y * side + x }..][..channels]
    });
    Image { data: pixels.copied().collect(), ..square }
}
