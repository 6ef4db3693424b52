//! The passes of which a [schedule](super::schedule) is a list, and what they share.
//!
//! A pass with a SIMD kernel is a folder, whose `reference.rs` is the plain version that tests compare it to.

pub mod chroma;
pub mod coarser;
mod contrast;
pub mod correction;
pub mod dequantise;
mod diagonals;
pub mod grain;
pub mod groups;
pub mod luma;
pub mod odds;
pub mod overlap;
mod plain;
pub mod sharpen;
mod tables;
#[cfg(test)]
pub mod testing;
pub mod unclip;

use super::noise::NoiseField;
use super::noise::spectrum::Bands;
use crate::picture::channels::Channels;
use crate::picture::plane::Area;

/// One step from a noisy picture towards a clean one.
pub trait Pass {
    /// How far around a pixel of its result it reads the estimate so far.
    fn reach(&self) -> i32;

    /// How far around a pixel of its result it reads the noisy picture and the noise.
    fn noisy_reach(&self) -> i32 {
        self.reach()
    }

    /// A new estimate that covers `area`. The old one covers the reach around it, as far as the picture goes.
    fn apply(&self, input: Input, estimate: Channels, area: Area) -> Channels;
}

pub type Passes<'a> = Vec<Box<dyn Pass + 'a>>;

pub fn boxed<'a>(pass: impl Pass + 'a) -> Box<dyn Pass + 'a> {
    Box::new(pass)
}

/// What every pass of a list is given, in the standard range.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub noisy: &'a Channels,
    pub field: &'a NoiseField,
    /// How many times the picture has been halved.
    pub scale: usize,
    /// Its least and greatest value.
    pub limits: [f32; 2],
}

impl Input<'_> {
    /// The luma or chroma (`kind`) noise in the patch whose top left pixel is (x, y).
    #[inline]
    fn noise(&self, kind: usize, x: i32, y: i32) -> Bands {
        self.field.of_patch(self.scale, kind, x, y)
    }
}

/// The furthest noisy pixel on which a pixel of the result of these passes can depend.
pub fn reach(passes: &Passes) -> i32 {
    passes.iter().fold(0, |earlier, pass| pass.noisy_reach().max(earlier + pass.reach()))
}

/// Starts from the noisy picture, and gives each pass just the area that the later ones read.
pub fn run(passes: &Passes, input: Input, area: Area) -> Channels {
    let mut reach: i32 = passes.iter().map(|pass| pass.reach()).sum();
    let around = |reach: i32| area.grown(reach).within(input.noisy.luma.area);
    let start = input.noisy.map(|plane| plane.over(around(reach)));
    let result = passes.iter().fold(start, |estimate, pass| {
        reach -= pass.reach();
        pass.apply(input, estimate, around(reach))
    });
    result.cropped(around(0))
}
