//! A pass over groups of similar patches, which learns from the photo what the mixture cannot know:
//! the textures and edges that it repeats.
//!
//! As in Non-Local Bayes (Lebrun, Buades and Morel 2013), a first estimate called the pilot finds each group and
//! gives it its covariance. Here the pilot is the mixture's result.

mod matching;
#[cfg(test)]
mod reference;
mod wiener;

use wide::f32x4;

use super::contrast::LEAST_NOISE;
use super::overlap::{Lattice, Overlap, PATCH_REACH};
use super::{Input, Pass};
use crate::denoise::dct::{self, SIDE};
use crate::denoise::noise::spectrum::{self, Bands, LUMA};
use crate::picture::channels::Channels;
use crate::picture::plane::Area;
use matching::Matcher;

/// The patches in a group.
const GROUP: usize = 32;

/// The noise that the pilot leaves looks like detail to a group, so it allows for this much more variance.
const EXTRA_NOISE: f32 = 1.145;

pub struct Groups {
    /// The patches that each gather a group.
    pub lattice: Lattice,
    /// How far away, along each axis, a member can lie.
    pub radius: i32,
}

impl Pass for Groups {
    /// A pixel's patch can lie at one end of a group's search, and another member at the other.
    fn reach(&self) -> i32 {
        2 * self.radius + PATCH_REACH
    }

    fn apply(&self, input: Input, estimate: Channels, area: Area) -> Channels {
        let pilot = estimate.luma.over(area.grown(self.reach()));
        let noisy = input.noisy.luma.over(pilot.area);
        let shape = input.field.shapes.get(input.scale, LUMA);
        let mut matcher = Matcher::new(&pilot, self.radius);
        let mut overlap = Overlap::new(pilot.area);
        let (mut guides, mut patches) = ([dct::ZERO; GROUP], [dct::ZERO; GROUP]);
        for (x, y) in self.lattice.corners(area.grown(self.radius)) {
            let noise = input.noise(LUMA, x, y) * EXTRA_NOISE;
            if spectrum::mean(noise) < LEAST_NOISE {
                overlap.add_clean(x, y);
                continue;
            }
            let corners = matcher.group(x, y);
            let mut mean_noises = [0.0; GROUP];
            for (member, &(x, y)) in corners.iter().enumerate() {
                guides[member] = dct::of_patch(&pilot, x, y);
                patches[member] = dct::of_patch(&noisy, x, y);
                // Each patch keeps the pilot's mean.
                mean_noises[member] =
                    dct::take_mean(&mut patches[member]) - dct::take_mean(&mut guides[member]);
            }
            let noise = spectrum::shaped(noise.fast_max(Bands::splat(1e-3 * LEAST_NOISE)), shape.as_ref());
            let weight = 1.0 / (1.0 + wiener::keep_noise(&mut patches, &mut guides, &noise)).sqrt();
            for (member, &(x, y)) in corners.iter().enumerate() {
                patches[member][0] += f32x4::from_array([SIDE as f32 * mean_noises[member], 0.0, 0.0, 0.0]);
                overlap.add(x, y, std::array::from_ref(&patches[member]), weight);
            }
        }
        let [luma] = overlap.subtract_from([&noisy], area);
        Channels { luma, ..estimate }
    }
}
