//! The posterior mean of each patch of brightness under the mixture, averaged where patches overlap.

mod diagonal;
mod filter;
mod mixture;
mod noisy;
#[cfg(test)]
mod reference;

use super::overlap::{Lattice, Overlap, PATCH_REACH};
use super::plain::PlainTest;
use super::tables::Tables;
use super::{Input, Pass, contrast, plain};
use crate::denoise::dct;
use crate::denoise::noise::spectrum::{self, LUMA};
use crate::kernel::at_full_width;
use crate::picture::channels::Channels;
use crate::picture::plane::Area;
pub use filter::PatchFilter;
#[cfg(feature = "train")]
pub use mixture::mirror;
pub use mixture::{Family, LumaMixture};
pub use noisy::Ranking;

/// The mixture cannot tell detail from nothing under noise of less than this standard deviation.
const FAINTEST: f32 = 1.0 / 255.0;
/// A shortlist needs the logarithm of the noise only to within this.
const RANKING_STEP: f32 = 0.4;

pub struct Luma<'a> {
    pub mixture: &'a LumaMixture,
    pub lattice: Lattice,
    /// The families that are scored exactly.
    pub shortlist: usize,
}

impl Pass for Luma<'_> {
    fn reach(&self) -> i32 {
        0
    }

    fn noisy_reach(&self) -> i32 {
        PATCH_REACH
    }

    fn apply(&self, input: Input, estimate: Channels, area: Area) -> Channels {
        let noisy = input.noisy.luma.over(area.grown(PATCH_REACH));
        let mut overlap = Overlap::new(noisy.area);
        let mut rankings = Tables::new(RANKING_STEP);
        let shape = input.field.shapes.get(input.scale, LUMA);
        let mut filter = PatchFilter::new(self.mixture, self.shortlist, shape.as_ref());
        let plain = PlainTest::new(shape.as_ref());
        at_full_width(
            #[inline(always)]
            |kernel| {
                for (x, y) in self.lattice.corners(area) {
                    let mut patch = dct::of_patch(&noisy, x, y);
                    dct::take_mean(&mut patch);
                    let noise = input.noise(LUMA, x, y);
                    let energy = dct::inner(&patch, &patch);
                    let Some((gain, raised)) = contrast::gain(energy, noise, FAINTEST) else {
                        overlap.add_clean(x, y);
                        continue;
                    };
                    if plain.passes(&dct::product(&patch, &patch), noise) {
                        overlap.add(x, y, &[patch], 1.0 / plain::posterior_variance(noise).sqrt());
                        continue;
                    }
                    let ranking = rankings.get(raised, |noise| {
                        Ranking::new(self.mixture, &spectrum::shaped(noise, shape.as_ref()))
                    });
                    let (found, posterior_variance) =
                        filter.noise_in(kernel, &dct::scaled(&patch, gain), raised, ranking);
                    overlap.add(x, y, &[dct::scaled(&found, gain.recip())], 1.0 / posterior_variance.sqrt());
                }
            },
        );
        let [luma] = overlap.subtract_from([&noisy], area);
        Channels { luma, ..estimate }
    }
}
