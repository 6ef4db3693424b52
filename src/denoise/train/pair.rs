//! Real camera noise, known from many shots of one scene.

use rand::RngExt;

use super::scene::log_uniform;
use crate::random::Generator;
use crate::{Image, Rect};

/// One real shot, and the mean of many shots of the same scene.
pub struct Pair {
    pub shot: Image,
    pub mean: Image,
}

impl Pair {
    /// A random square of the mean, and its noise made somewhat weaker or stronger.
    pub(super) fn part(&self, side: usize, generator: &mut Generator) -> (Image, Image) {
        let side = side.min(self.mean.width).min(self.mean.height);
        let [x, y] =
            [self.mean.width, self.mean.height].map(|length| generator.random_range(0..=length - side));
        let [shot, mean] =
            [&self.shot, &self.mean].map(|image| image.crop(Rect { x, y, width: side, height: side }));
        let noise = difference(&shot, &mean, log_uniform(0.7, 1.8, generator));
        (mean, noise)
    }
}

/// The shot that has `gain` times this noise.
pub(super) fn with_noise(mean: &Image, noise: &Image, gain: f32) -> Image {
    let pixels = mean.data.iter().zip(&noise.data).map(|(mean, noise)| (mean + gain * noise).clamp(0.0, 1.0));
    Image { data: pixels.collect(), ..*mean }
}

pub(super) fn difference(first: &Image, second: &Image, gain: f32) -> Image {
    Image {
        data: first.data.iter().zip(&second.data).map(|(first, second)| gain * (first - second)).collect(),
        ..*first
    }
}
