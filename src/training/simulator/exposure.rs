//! The kinds of noise, and a scene under each before it is processed.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::scenes::{Focus, random_part};
use super::spectra::{self, Lobe};
use super::{Shot, Simulator, jpeg, log_uniform, noise, sensor, specimens};
use crate::picture::plane::Area;
use crate::random::{Generator, seeded};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noise {
    None,
    White,
    Photons,
    /// Of any [spectrum](spectra) and colour.
    Random,
    /// Only what coarse compression or printing did to a clean picture.
    Lossy,
    /// Developed from a raw file, with no smoothing.
    Raw,
    /// The same, after a camera's own smoothing.
    Smoothed,
    /// Like that, but drawn directly from its statistics.
    Finished,
    Real,
}

/// How often each is drawn, relative to the others. Clean pictures are the commonest, since harm to one is the
/// worst error. Cameras have the last four shares, since most noisy pictures come from one.
pub const SHARES: [(Noise, f32); 9] = [
    (Noise::None, 0.28),
    (Noise::White, 0.18),
    (Noise::Photons, 0.09),
    (Noise::Random, 0.21),
    (Noise::Lossy, 0.06),
    (Noise::Raw, 0.05),
    (Noise::Smoothed, 0.11),
    (Noise::Finished, 0.13),
    (Noise::Real, 0.07),
];

impl Simulator {
    pub(super) fn expose(&self, noise: Noise, area: Area, planes: usize, generator: &mut Generator) -> Shot {
        if noise == Noise::Real {
            return self.real(area, planes, generator);
        }
        // A camera's pictures are mostly soft photos, and many clean pictures are drawings.
        let soft_share = match noise {
            Noise::None => 0.1,
            Noise::White => 0.12,
            Noise::Photons | Noise::Random | Noise::Lossy => 0.3,
            _ => 0.7,
        };
        let drawn = match noise {
            Noise::None => 4.5,
            Noise::White => 1.8,
            Noise::Photons | Noise::Random | Noise::Lossy => 0.5,
            _ => 0.7,
        };
        let focus = if generator.random_bool(soft_share) { Focus::Soft } else { Focus::Crisp };
        let needs_colour = matches!(noise, Noise::Raw | Noise::Smoothed);
        let mut truth =
            self.photos.scene(area, if needs_colour { 3 } else { planes }, focus, drawn, generator);
        // Microscopes are where photons are fewest.
        if noise == Noise::Photons && generator.random_bool(0.45) {
            truth =
                specimens::fluorescence(self.photos.photo(area, planes, Focus::Crisp, generator), generator);
        }
        let mut clipped = [0.0; 2];
        let mut steps = if generator.random_bool(0.85) { 255.0 } else { 65535.0 };
        let noisy = match noise {
            Noise::None | Noise::Lossy => {
                truth = truth.rounded(steps);
                truth.clone()
            }
            Noise::White => {
                let deviation =
                    log_uniform(if generator.random_bool(0.3) { 2.0 } else { 4.0 }, 90.0, generator) / 255.0;
                let noisy = noise::white(&truth, deviation, generator);
                if generator.random_bool(0.2) {
                    return Shot { noisy, truth, noise, clipped: Some(clipped) };
                }
                if generator.random_bool(0.15) {
                    // Shadows that were lifted have few levels.
                    steps = (log_uniform(0.6, 3.0, generator) / deviation).clamp(16.0, 255.0).round();
                }
                clipped = [deviation; 2];
                noisy
            }
            Noise::Photons => {
                let (noisy, at_white) = noise::photons(&truth, generator);
                clipped = [0.0, at_white];
                noisy
            }
            Noise::Random => {
                let (noisy, at_ends) = spectra::random(&truth, generator);
                clipped = at_ends;
                noisy
            }
            Noise::Raw => {
                let exposure = log_uniform(0.15, 2.0, generator).min(1.0);
                truth = truth.map(|value| value * exposure);
                sensor::develop(&truth, true, generator)
            }
            Noise::Smoothed => {
                let developed = sensor::develop(&truth, generator.random_bool(0.25), generator);
                let [noisy, smoothed] = sensor::smooth(&developed, &truth, generator);
                truth = smoothed;
                noisy
            }
            Noise::Finished | Noise::Real => noise::finished(&truth, generator),
        };
        let [noisy, truth] = [noisy, truth].map(|picture| if planes == 1 { picture.grey() } else { picture });
        Shot { noisy: noisy.rounded(steps), truth, noise, clipped: Some(clipped) }
    }

    /// A photo that was scaled down, sharpened and finely saved. What is left of its grain is part of its texture.
    pub(super) fn published(&self, area: Area, planes: usize, generator: &mut Generator) -> Shot {
        let photo = self.photos.scene(area, planes, Focus::Crisp, 0.0, generator);
        let grain = Lobe::Round { size: log_uniform(0.4, 1.0, generator), hollow: 0.0 }.draw(area, generator);
        let deviation = log_uniform(0.5, 2.0, generator) / 255.0;
        let grainy = photo.each(|plane| plane.zip(&grain, area, |value, grain| value + deviation * grain));
        let sharp = grainy.sharpened(log_uniform(0.6, 1.2, generator), log_uniform(0.2, 1.2, generator));
        let (truth, _) = jpeg::save(&sharp, generator.random_range(90..=98), generator);
        Shot { noisy: truth.clone(), truth, noise: Noise::None, clipped: Some([0.0; 2]) }
    }

    /// Part of a real pair, often with its noise made weaker or smoothed.
    pub(super) fn real(&self, area: Area, planes: usize, generator: &mut Generator) -> Shot {
        let pair = self.pairs.choose(generator).expect("there are pairs");
        let seed = generator.random();
        let [mut noisy, mut truth] =
            pair.each_ref().map(|picture| random_part(picture, area, &mut seeded(seed)));
        if generator.random_bool(0.25) {
            let gain = generator.random_range(0.3..1.0);
            noisy = noisy.zip(&truth, |noisy, truth| truth + gain * (noisy - truth));
        }
        if generator.random_bool(0.2) {
            [noisy, truth] = sensor::smooth(&noisy, &truth, generator);
        }
        let [noisy, truth] = [noisy, truth].map(|picture| if planes == 1 { picture.grey() } else { picture });
        Shot { noisy: noisy.rounded(255.0), truth, noise: Noise::Real, clipped: Some([0.0; 2]) }
    }
}
