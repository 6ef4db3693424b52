//! The mixture's estimate: denoise, make the picture agree with what was seen, and go round again at a
//! lower level of noise.
//!
//! This is the half-quadratic splitting of Zoran and Weiss's EPLL (2011). It also carries what the last pass
//! removed into the next, as the alternating direction method of multipliers (ADMM) does, so that detail which
//! the observation insists on is not worn away.

use super::denoising::{Denoising, SHIFTS, scramble};
use crate::denoise::Denoiser;
use crate::denoise::restoring::Refinement;
use crate::linalg::add_scaled;
use crate::picture::channels::Channels;
use crate::picture::plane::{Area, Plane};

// All the constants were chosen on photos and blurs outside the test sets.

/// No pass starts above this level, unless the last one has to.
const HIGHEST_LEVEL: f32 = 35.0 / 255.0;
/// At the best quality, so many of the last passes have groups of similar patches, and so many the correction too.
const WITH_GROUPS: usize = 11;
const WITH_CORRECTION: usize = 6;

/// How much time to spend.
#[derive(Clone, Copy)]
pub struct Effort {
    pub passes: usize,
    /// The estimate is the mean of so many last passes, whose patches lay differently.
    averaged: usize,
    /// The share of its last move that an estimate repeats.
    momentum: f32,
    /// That of the last pass.
    refinement: Refinement,
    /// A pixel that is known exactly is denoised too if it is this near to one that is not.
    pub context: u16,
    /// The scene is denoised in areas of at most this side. Small ones follow a scratch, and large ones have less margin.
    pub area_side: i32,
}

impl Effort {
    pub const FAST: Self = Self {
        passes: 24,
        averaged: 5,
        momentum: 0.2,
        refinement: Refinement::AllScales,
        context: 16,
        area_side: 384,
    };
    pub const BEST: Self = Self { refinement: Refinement::Correction, ..Self::FAST };
    /// For a brush, which must answer at once.
    pub const BRUSH: Self = Self {
        passes: 8,
        averaged: 3,
        momentum: 0.6,
        refinement: Refinement::FullSize,
        context: 0,
        area_side: 64,
    };
    /// For the first fill of a wide hole, at half the size.
    pub const COARSE: Self = Self { refinement: Refinement::AllScales, ..Self::BRUSH };

    fn refinement(self, passes_left: usize) -> Refinement {
        match self.refinement {
            Refinement::Correction if passes_left > WITH_GROUPS => Refinement::AllScales,
            Refinement::Correction if passes_left > WITH_CORRECTION => Refinement::Groups,
            refinement => refinement,
        }
    }
}

/// How the level of noise that the passes remove falls, in the standard range.
#[derive(Clone, Copy)]
pub struct Levels {
    /// The last level, if the observation has no noise.
    pub least: f32,
    /// The multiple of the observation's noise that joins it.
    pub noise_factor: f32,
    /// The first level over the last.
    pub fall: f32,
    /// How much the denoised picture counts against the observation.
    pub trust: f32,
}

impl Levels {
    pub const FILLING: Self = Self { least: 12.0 / 255.0, noise_factor: 1.0, fall: 4.5, trust: 1.0 };
    pub const DEBLURRING: Self = Self { least: 3.5 / 255.0, noise_factor: 2.8, fall: 4.5, trust: 0.6 };
    pub const SAMPLING: Self = Self { least: 2.0 / 255.0, noise_factor: 1.0, fall: 20.0, trust: 1.0 };

    /// The level of each pass, for an observation with this `noise`. The last is given twice, to follow itself.
    pub fn of_passes(self, noise: f32, effort: Effort) -> Vec<f32> {
        let last = ((self.noise_factor * noise).powi(2) + self.least.powi(2)).sqrt();
        let first = (self.fall * last).min(HIGHEST_LEVEL).max(last);
        let progress = |pass: usize| (pass as f32 / (effort.passes - 1) as f32).min(1.0);
        (0..=effort.passes).map(|pass| first * libm::powf(last / first, progress(pass))).collect()
    }
}

/// Changes a scene, whose errors have the given variance, to agree with what was seen.
pub type Agree<'a> = &'a mut dyn FnMut(&mut Channels, f32);

pub struct Splitting {
    effort: Effort,
    levels: Vec<f32>,
    trust: f32,
    /// The parts of the scene that can change.
    areas: Vec<Area>,
    /// The scene as it agrees with the observation, and as the next pass will be given it.
    fitted: Channels,
    noisy: Channels,
    done: usize,
    /// The estimate so far.
    pub answer: Channels,
}

impl Splitting {
    pub fn new(start: Channels, areas: Vec<Area>, levels: Levels, noise: f32, effort: Effort) -> Self {
        Self {
            effort,
            levels: levels.of_passes(noise, effort),
            trust: levels.trust,
            areas,
            fitted: start.clone(),
            noisy: start.clone(),
            done: 0,
            answer: start,
        }
    }

    /// Makes one of the effort's passes.
    pub fn step(&mut self, denoiser: &Denoiser, agree: Agree) {
        let passes_left = self.effort.passes - self.done;
        let (level, next_level) = (self.levels[self.done], self.levels[self.done + 1]);
        let shift = [0, 1].map(|axis| (scramble(2 * self.done as u32 + axis) % SHIFTS as u32) as i32);
        let denoising = Denoising { refinement: self.effort.refinement(passes_left), level, shift };
        let clean = denoising.apply(denoiser, &self.noisy, &self.areas);
        let share = 1.0 / (self.effort.averaged.saturating_sub(passes_left) + 1) as f32;
        self.answer = sum(&[(1.0 - share, &self.answer), (share, &clean)]);

        let removed = sum(&[(next_level / level, &self.noisy), (-next_level / level, &clean)]);
        let mut fitted = sum(&[(1.0, &clean), (-1.0, &removed)]);
        agree(&mut fitted, next_level.powi(2) / self.trust);
        let momentum = self.effort.momentum;
        self.noisy = sum(&[(1.0 + momentum, &fitted), (-momentum, &self.fitted), (1.0, &removed)]);
        self.fitted = fitted;
        self.done += 1;
    }
}

/// The sum of pictures over one area, each times its factor.
pub fn sum(terms: &[(f32, &Channels)]) -> Channels {
    let mut sum = terms[0].1.map(|plane| Plane::zeros(plane.area));
    for &(factor, term) in terms {
        sum.planes_mut()
            .zip(term.planes())
            .for_each(|(sum, term)| add_scaled(&mut sum.data, factor, &term.data));
    }
    sum
}
