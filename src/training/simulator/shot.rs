//! A noisy picture beside its truth.

use rand::RngExt;

use super::{Noise, log_uniform};
use crate::picture::plane::Area;
use crate::picture::planes::Picture;
use crate::random::Generator;

pub struct Shot {
    pub noisy: Picture,
    pub truth: Picture,
    pub noise: Noise,
    /// The standard deviation of the Gaussian noise that was cut off at black and at white, unless that varies.
    pub clipped: Option<[f32; 2]>,
}

impl Shot {
    /// Does the same to the noisy picture and to the truth.
    pub fn change(&mut self, change: impl Fn(&Picture) -> Picture) {
        self.noisy = change(&self.noisy);
        self.truth = change(&self.truth);
    }

    /// Sometimes adds hot pixels, or a label far brighter than a dim picture. They go into the truth as well,
    /// since they are not the noise that the mixture is to remove.
    pub fn add_outliers(&mut self, generator: &mut Generator) {
        let area = self.truth.area();
        let planes = self.truth.0.len();
        let white = if generator.random_bool(0.2) { log_uniform(2.0, 60.0, generator) } else { 1.0 };
        let mut set = |plane: usize, at: usize| {
            [&mut self.noisy, &mut self.truth]
                .into_iter()
                .for_each(|picture| picture.0[plane].data[at] = white);
        };
        if self.noise != Noise::None && generator.random_bool(0.05) {
            let samples = planes * area.width() * area.height();
            for _ in 0..(log_uniform(1e-4, 3e-3, generator) * samples as f32) as usize {
                let sample = generator.random_range(0..samples);
                set(sample % planes, sample / planes);
            }
        } else if generator.random_bool(0.05) {
            let (left, top) = (generator.random_range(0..area.right), generator.random_range(0..area.bottom));
            let label = Area {
                left,
                top,
                right: left + generator.random_range(8..80),
                bottom: top + generator.random_range(2..12),
            };
            label
                .within(area)
                .places()
                .for_each(|(x, y)| (0..planes).for_each(|plane| set(plane, area.offset(x, y))));
        }
    }
}
