//! A pass over groups of similar patches, which learns from the photo what the mixture cannot know:
//! the textures and edges that it repeats.
//!
//! The mixture's result is the pilot. It finds each group, and gives the group its covariance.

mod matching;
mod wiener;

use wide::bytemuck::cast;
use wide::f32x4;

use super::dct::{self, SIDE, SIZE};
use super::overlap::{Lattice, Overlap, PATCH_REACH};
use super::plane::{Area, Plane};
use matching::Matcher;

/// The patches in a group.
const GROUP: usize = 32;

#[derive(Clone, Copy)]
pub struct GroupSearch {
    /// The patches that each gather a group.
    pub lattice: Lattice,
    /// How far away, along each axis, a member can lie.
    pub radius: i32,
}

impl GroupSearch {
    /// A pixel's patch can lie at one end of a group's search, and another member at the other.
    pub fn reach(self) -> i32 {
        2 * self.radius + PATCH_REACH
    }
}

/// Denoises `area` of `noisy`. `noise` gives each coefficient's variance at a given brightness.
pub fn filter<'a>(
    noise: impl Fn(f32) -> &'a [f32; SIZE],
    search: GroupSearch,
    noisy: &Plane,
    pilot: &Plane,
    area: Area,
) -> Plane {
    let pilot = pilot.over(area.grown(search.reach()));
    let noisy = noisy.over(pilot.area);
    let mut matcher = Matcher::new(&pilot, search.radius);
    let mut overlap = Overlap::new(pilot.area);
    let (mut guides, mut patches) = ([dct::ZERO; GROUP], [dct::ZERO; GROUP]);
    for (x, y) in search.lattice.corners(area.grown(search.radius)) {
        let corners = matcher.group(x, y);
        let (mut mean_noises, mut brightness) = ([0.0; GROUP], 0.0);
        for (member, &(x, y)) in corners.iter().enumerate() {
            (guides[member], patches[member]) = (dct::of_patch(&pilot, x, y), dct::of_patch(&noisy, x, y));
            let pilot_mean = dct::take_mean(&mut guides[member]);
            // Each patch keeps the pilot's mean.
            mean_noises[member] = dct::take_mean(&mut patches[member]) - pilot_mean;
            brightness += pilot_mean / GROUP as f32;
        }
        let freedom = wiener::keep_noise(&mut patches, &mut guides, &cast(*noise(brightness)));
        let weight = 1.0 / (1.0 + freedom).sqrt();
        for (member, &(x, y)) in corners.iter().enumerate() {
            patches[member][0] += f32x4::from_array([SIDE as f32 * mean_noises[member], 0.0, 0.0, 0.0]);
            overlap.add(x, y, std::array::from_ref(&patches[member]), weight);
        }
    }
    let [clean] = overlap.subtract_from([&noisy], area);
    clean
}
