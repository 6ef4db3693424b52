//! A simulator of the pictures that people bring, each beside its truth. It never draws the same one twice.
//!
//! A picture is a scene, under one kind of noise, after random [processing], and perhaps pasted into
//! another.

mod drawings;
mod exposure;
mod jpeg;
mod noise;
mod processing;
mod scenes;
mod sensor;
mod shot;
mod specimens;
mod spectra;
mod text;

use rand::RngExt;

use crate::picture::plane::Area;
use crate::picture::planes::{Picture, extent};
use crate::random::{Generator, choose};
use crate::{Image, Quantisation};
pub use exposure::{Noise, SHARES};
use processing::Processing;
use scenes::{Focus, Photos, mask};
use shot::Shot;

/// A number between `low` and `high` whose logarithm is uniform.
pub(super) fn log_uniform(low: f32, high: f32, generator: &mut Generator) -> f32 {
    generator.random_range(low.ln()..high.ln()).exp()
}

/// Real camera noise.
pub struct Pair {
    /// One shot.
    pub shot: Image,
    /// The mean of many shots of the same scene.
    pub mean: Image,
}

/// Draws the examples from which the denoiser's networks learn.
pub struct Simulator {
    photos: Photos,
    pairs: Vec<[Picture; 2]>,
}

impl Simulator {
    /// The least width and height of a training image.
    pub const LEAST_SIDE: usize = 128;

    /// All the images are in colour. `pairs` may be empty, but `clean` may not.
    pub fn new(clean: &[Image], pairs: &[Pair]) -> Self {
        Self {
            photos: Photos::new(clean.iter().map(Picture::from_image)),
            pairs: pairs.iter().map(|pair| [&pair.shot, &pair.mean].map(Picture::from_image)).collect(),
        }
    }

    /// Any picture with this kind of noise.
    pub(super) fn shot(&self, noise: Noise, area: Area, generator: &mut Generator) -> Shot {
        let noise = if noise == Noise::Real && self.pairs.is_empty() { Noise::Raw } else { noise };
        let grey_share = match noise {
            Noise::Photons => 0.7,
            Noise::White | Noise::Random | Noise::Lossy => 0.45,
            Noise::None => 0.35,
            _ => 0.1,
        };
        let planes = if generator.random_bool(grey_share) { 1 } else { 3 };
        let mut shot = self.single(noise, area, planes, generator);
        if noise == Noise::None || !generator.random_bool(0.17) {
            return shot;
        }
        // A portrait's blurred background, a screenshot, or a collage.
        let (noisy, truth) = match choose(&[0.2, 0.62, 0.18], generator) {
            0 => [(); 2].map(|()| shot.truth.blurred(4.0).rounded(255.0)).into(),
            kind => {
                let other = self.single(
                    if kind == 1 { Noise::None } else { self.any_noise(generator) },
                    area,
                    planes,
                    generator,
                );
                (other.noisy, other.truth)
            }
        };
        let mask = mask(area, generator);
        shot.noisy.paint(&noisy, &mask);
        shot.truth.paint(&truth, &mask);
        shot.clipped = shot.clipped.filter(|deviations| *deviations == [0.0; 2]);
        if generator.random_bool(0.12) {
            shot.noisy = jpeg::compress(&shot.noisy, [75, 98], generator);
        }
        shot
    }

    /// A square of a photo under white noise.
    pub(super) fn white_photo(
        &self,
        side: usize,
        planes: usize,
        sigma: f32,
        generator: &mut Generator,
    ) -> Shot {
        let focus = if generator.random_bool(0.08) { Focus::Soft } else { Focus::Crisp };
        let mut truth = self.photos.photo(extent(side, side), planes, focus, generator);
        if generator.random_bool(0.6) {
            // Most photos have been a JPEG, and have lost their faintest detail and their finest colour.
            truth = jpeg::save(&truth, generator.random_range(90..=97), generator).0;
        }
        let noisy = noise::white(&truth, sigma / 255.0, generator);
        Shot { noisy, truth, noise: Noise::White, clipped: Some([0.0; 2]) }
    }

    /// A square of any scene under white noise, as an 8-bit file holds it.
    pub(super) fn white_scene(
        &self,
        side: usize,
        planes: usize,
        sigma: f32,
        generator: &mut Generator,
    ) -> Shot {
        let truth = self.photos.scene(extent(side, side), planes, Focus::Crisp, 1.8, generator);
        let noisy = noise::white(&truth, sigma / 255.0, generator).rounded(255.0);
        Shot { noisy, truth, noise: Noise::White, clipped: Some([sigma / 255.0; 2]) }
    }

    /// A square that was saved once as a JPEG, often a coarse one, and that file's tables.
    pub(super) fn compressed_shot(&self, side: usize, generator: &mut Generator) -> (Shot, Quantisation) {
        let (area, is_noisy) = (extent(side, side), generator.random_bool(0.3));
        let planes = if generator.random_bool(if is_noisy { 0.1 } else { 0.5 }) { 1 } else { 3 };
        let (mut shot, lowest) = if is_noisy {
            let noise =
                [Noise::Smoothed, Noise::Finished, self.any_noise(generator)][choose(&[1.0; 3], generator)];
            (self.expose(noise, area, planes, generator), 50.0)
        } else {
            let truth = self.photos.scene(area, planes, Focus::Crisp, 0.7, generator);
            (Shot { noisy: truth.clone(), truth, noise: Noise::None, clipped: None }, 7.0)
        };
        let quantisation;
        (shot.noisy, quantisation) =
            jpeg::save(&shot.noisy, log_uniform(lowest, 92.0, generator) as u8, generator);
        (shot, quantisation)
    }

    /// A square in colour, as a camera or a phone delivers it.
    pub(super) fn camera_shot(&self, side: usize, is_real: bool, generator: &mut Generator) -> Shot {
        if is_real && !self.pairs.is_empty() {
            return self.real(extent(side, side), 3, generator);
        }
        let noise = if generator.random() { Noise::Smoothed } else { Noise::Finished };
        self.single(noise, extent(side, side), 3, generator)
    }

    pub(super) fn any_noise(&self, generator: &mut Generator) -> Noise {
        let is_possible = |noise: Noise| noise != Noise::Real || !self.pairs.is_empty();
        SHARES[choose(&SHARES.map(|(noise, share)| if is_possible(noise) { share } else { 0.0 }), generator)]
            .0
    }

    /// One scene under one kind of noise, perhaps resized and compressed.
    fn single(&self, noise: Noise, area: Area, planes: usize, generator: &mut Generator) -> Shot {
        if noise == Noise::None && generator.random_bool(0.3) {
            return self.published(area, planes, generator);
        }
        let processing = Processing::random(noise, generator);
        let [width, height] =
            [area.width(), area.height()].map(|length| (length as f32 / processing.zoom).ceil() as usize);
        processing.apply(self.expose(noise, extent(width, height), planes, generator), area, generator)
    }
}
