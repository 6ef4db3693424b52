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
    for (x, y) in search.lattice.corners(area.grown(search.radius)) {
        let corners = matcher.group(x, y);
        let mut guides = corners.map(|(x, y)| dct::of_patch(&pilot, x, y));
        let mut patches = corners.map(|(x, y)| dct::of_patch(&noisy, x, y));
        let guide_means = guides.each_mut().map(dct::take_mean);
        let means = patches.each_mut().map(dct::take_mean);
        let freedom = wiener::keep_noise(&mut patches, &mut guides, &cast(*noise(guide_means[0])));
        let weight = 1.0 / (1.0 + freedom).sqrt();
        for (member, &(x, y)) in corners.iter().enumerate() {
            // Each patch keeps the pilot's mean.
            let mean_noise = SIDE as f32 * (means[member] - guide_means[member]);
            patches[member][0] += f32x4::from_array([mean_noise, 0.0, 0.0, 0.0]);
            overlap.add(x, y, [&patches[member]], weight);
        }
    }
    let [clean] = overlap.subtract_from([&noisy], area);
    clean
}
