//! The posterior mean of each patch of colour given its clean brightness, averaged where patches overlap.

mod filter;
mod mixture;
#[cfg(test)]
mod reference;

use super::overlap::{Lattice, Overlap, PATCH_REACH};
use super::plain::PlainTest;
use super::tables::Tables;
use super::{Input, Pass, contrast, plain};
use crate::denoise::dct;
use crate::denoise::noise::spectrum::CHROMA;
use crate::kernel::at_full_width;
use crate::picture::channels::Channels;
use crate::picture::plane::Area;
pub use filter::{Guide, shading};
pub use mixture::{COMPONENTS, Component, NoisyMixture};

/// The mixture cannot tell detail from nothing under noise of less than this standard deviation.
const FAINTEST: f32 = 0.4 / 255.0;
/// The logarithm of the noise is rounded to multiples of this.
const NOISE_STEP: f32 = 0.25;
/// Of chroma against luma, across an edge.
const TYPICAL_SLOPE: f32 = 0.45;

pub struct Chroma<'a> {
    pub components: &'a [Component; COMPONENTS],
    pub lattice: Lattice,
}

impl Pass for Chroma<'_> {
    fn reach(&self) -> i32 {
        PATCH_REACH
    }

    fn apply(&self, input: Input, estimate: Channels, area: Area) -> Channels {
        let Some(noisy) = &input.noisy.chroma else { return estimate };
        let luma = estimate.luma.over(area.grown(PATCH_REACH));
        let noisy = noisy.each_ref().map(|plane| plane.over(luma.area));
        let mut overlap = Overlap::new(luma.area);
        let mut mixtures = Tables::new(NOISE_STEP);
        let shape = input.field.shapes.get(input.scale, CHROMA);
        let plain = PlainTest::new(shape.as_ref());
        at_full_width(
            #[inline(always)]
            |kernel| {
                for (x, y) in self.lattice.corners(area) {
                    let mut patches = [dct::of_patch(&noisy[0], x, y), dct::of_patch(&noisy[1], x, y)];
                    let means = [dct::take_mean(&mut patches[0]), dct::take_mean(&mut patches[1])];
                    let energy = dct::inner(&patches[0], &patches[0]) + dct::inner(&patches[1], &patches[1]);
                    let noise = input.noise(CHROMA, x, y);
                    let Some((gain, raised)) = contrast::gain(energy, noise, FAINTEST) else {
                        overlap.add_clean(x, y);
                        continue;
                    };
                    let mut luma = dct::of_patch(&luma, x, y);
                    let brightness = dct::take_mean(&mut luma);
                    // Colour may follow an edge in the brightness, even where its own noise hides that.
                    let mut squares = dct::ZERO;
                    for (at, square) in squares.iter_mut().enumerate() {
                        *square = 0.5 * (patches[0][at] * patches[0][at] + patches[1][at] * patches[1][at])
                            + TYPICAL_SLOPE * TYPICAL_SLOPE * luma[at] * luma[at];
                    }
                    if plain.passes(&squares, noise) {
                        overlap.add(x, y, &patches, 1.0 / (2.0 * plain::posterior_variance(noise)).sqrt());
                        continue;
                    }
                    let luma = dct::scaled(&luma, gain);
                    let mut patches = [dct::scaled(&patches[0], gain), dct::scaled(&patches[1], gain)];
                    let mixture = mixtures
                        .get(raised, |noise| NoisyMixture::new(self.components, noise, shape.as_ref()));
                    let guide = Guide::new(kernel, mixture, &luma);
                    let posterior_variance = guide.keep_noise(
                        kernel,
                        &mut patches,
                        [shading(means[0], brightness), shading(means[1], brightness)],
                    );
                    let found =
                        [dct::scaled(&patches[0], gain.recip()), dct::scaled(&patches[1], gain.recip())];
                    overlap.add(x, y, &found, 1.0 / posterior_variance.sqrt());
                }
            },
        );
        Channels { chroma: Some(overlap.subtract_from(noisy.each_ref(), area)), ..estimate }
    }
}
