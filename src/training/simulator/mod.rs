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

/// One of the `options`, each as often as its share of the sum of the weights.
fn pick<T: Copy, const N: usize>(options: [(T, f32); N], generator: &mut Generator) -> T {
    options[choose(&options.map(|(_, weight)| weight), generator)].0
}

/// What a noisy picture can be pasted beside.
#[derive(Clone, Copy)]
enum Surroundings {
    /// Its own blurred copy, as in a phone's portrait.
    Blurred,
    /// A clean picture, as in a screenshot.
    Clean,
    /// A picture with other noise, as in a collage.
    Noisy,
}

/// The share of noisy pictures that have surroundings, and the share of those that is then saved as a JPEG.
const PASTED_SHARE: f64 = 0.17;
const SAVED_AGAIN_SHARE: f64 = 0.12;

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
        if noise == Noise::None || !generator.random_bool(PASTED_SHARE) {
            return shot;
        }
        let surroundings =
            [(Surroundings::Blurred, 0.2), (Surroundings::Clean, 0.62), (Surroundings::Noisy, 0.18)];
        let Shot { noisy, truth, .. } = match pick(surroundings, generator) {
            Surroundings::Blurred => {
                let blurred = shot.truth.blurred(4.0).rounded(255.0);
                Shot { noisy: blurred.clone(), truth: blurred, ..shot }
            }
            Surroundings::Clean => self.single(Noise::None, area, planes, generator),
            Surroundings::Noisy => self.single(self.any_noise(generator), area, planes, generator),
        };
        let mask = mask(area, generator);
        shot.noisy.paint(&noisy, &mask);
        shot.truth.paint(&truth, &mask);
        shot.clipped = shot.clipped.filter(|deviations| *deviations == [0.0; 2]);
        if generator.random_bool(SAVED_AGAIN_SHARE) {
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
        let area = extent(side, side);
        let is_noisy = generator.random_bool(0.3);
        let planes = if generator.random_bool(if is_noisy { 0.1 } else { 0.5 }) { 1 } else { 3 };
        let (mut shot, lowest_quality) = if is_noisy {
            let noise =
                [Noise::Smoothed, Noise::Finished, self.any_noise(generator)][choose(&[1.0; 3], generator)];
            (self.expose(noise, area, planes, generator), 50.0)
        } else {
            let truth = self.photos.scene(area, planes, Focus::Crisp, 0.7, generator);
            (Shot { noisy: truth.clone(), truth, noise: Noise::None, clipped: None }, 7.0)
        };
        let quantisation;
        (shot.noisy, quantisation) =
            jpeg::save(&shot.noisy, log_uniform(lowest_quality, 92.0, generator) as u8, generator);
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
        pick(SHARES.map(|(noise, share)| (noise, if is_possible(noise) { share } else { 0.0 })), generator)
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
