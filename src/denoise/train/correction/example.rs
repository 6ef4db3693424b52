//! Noisy photos, as the passes before the correction leave them, beside the truth.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::Image;
use crate::denoise::correction::cells::Tones;
use crate::denoise::train::camera::{Camera, Fields};
use crate::denoise::train::pair::{Pair, with_noise};
use crate::denoise::train::scene::{grey, log_uniform, square};
use crate::denoise::{Denoiser, Settings};
use crate::random::Generator;

/// The side of an example, in pixels.
pub const SIDE: usize = 192;

#[derive(Clone, Copy, PartialEq)]
pub enum Noise {
    White,
    Simulated,
    Real,
}

pub struct Example {
    pub tones: Tones,
    /// Noisy, filtered and true.
    pub images: [Image; 3],
}

impl Example {
    /// The mean squared error before the correction, with a floor so that no easy photo takes over.
    pub fn error(&self) -> f32 {
        let [_, filtered, truth] = &self.images;
        let squares =
            filtered.data.iter().zip(&truth.data).map(|(filtered, truth)| (filtered - truth).powi(2));
        squares.sum::<f32>() / truth.data.len() as f32 + 2e-5
    }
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
            let (mean, noise) = self.pairs.choose(generator).expect("there are pairs").part(SIDE, generator);
            // A mean of many shots is a little softer than one, and can be darker. Reversing the difference
            // half of the time keeps that from being learned.
            let sign = if generator.random() { 1.0 } else { -1.0 };
            (tint(with_noise(&mean, &noise, sign)), tint(mean))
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
