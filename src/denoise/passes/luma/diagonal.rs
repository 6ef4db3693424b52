//! The posterior mean of a faint patch under correlated noise, from the diagonals of the components alone.
//!
//! The full filter takes the noise to be independent along a component's eigenvectors. This one takes the patch
//! to be independent in the cosine coefficients instead. Where a camera's smoothed noise hides most of a patch,
//! that is nearly as accurate, and several times as fast.

use wide::f32x4;

use super::LumaMixture;
use super::filter::Candidate;
use crate::denoise::dct::{self, Block, SIZE};
use crate::denoise::noise::spectrum::{self, Bands};
use crate::denoise::passes::odds::odds;

/// Under fully correlated noise, a patch is faint if its Wiener gains sum to less than this.
const MOST_DEGREES_OF_FREEDOM: f32 = 32.0;

/// As [`PatchFilter::noise_in`](super::PatchFilter::noise_in), or `None` if the patch is not faint.
#[inline(always)]
pub fn noise_in(
    mixture: &LumaMixture,
    shortlist: &[Candidate],
    patch: &Block,
    noise: Bands,
    shape: Option<&Block>,
) -> Option<(Block, f32)> {
    let most = MOST_DEGREES_OF_FREEDOM * spectrum::correlation(noise).powi(2);
    if most == 0.0 {
        return None;
    }
    let variances = spectrum::shaped(noise, shape);
    let mut noise_shares = dct::ZERO;
    let mut posterior_variance = f32x4::ZERO;
    let mut total = f32x4::ZERO;
    for (rank, candidate) in shortlist.iter().enumerate() {
        let weight = odds(f32x4::splat(candidate.diagonal_cost), shortlist[0].diagonal_cost);
        let diagonal = mixture.diagonal(candidate.family);
        for at in 0..diagonal.len() {
            let share = weight * variances[at] / (diagonal[at] + variances[at]);
            noise_shares[at] += share;
            posterior_variance += share * diagonal[at];
        }
        total += weight;
        if rank == 0 && SIZE as f32 - noise_shares.iter().sum::<f32x4>().reduce_add() > most {
            return None;
        }
    }
    let found = dct::scaled(&dct::product(&noise_shares, patch), total.to_array()[0].recip());
    Some((found, spectrum::share_with_mean((posterior_variance / total).reduce_add(), noise)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::denoise::passes::testing::{prior, responsibilities};

    #[test]
    fn it_averages_the_wiener_filters_of_faint_patches_under_correlated_noise_alone() {
        let mixture = prior().luma;
        let mut shortlist = [Candidate::default(), Candidate::default()];
        shortlist[0].family = 12;
        shortlist[1].family = 9;
        shortlist[1].diagonal_cost = 1.0;
        let patch = [f32x4::splat(0.01); SIZE / 4];
        let noise_in = |noise| noise_in(&mixture, &shortlist, &patch, noise, None);

        let correlated = spectrum::bands(|ring| 1e-2 * 0.3_f32.powi(ring as i32));
        let (found, _) = noise_in(correlated).unwrap();
        let shares = responsibilities(&[0.0, 1.0]);
        for at in 0..SIZE {
            let noise = correlated.to_array()[spectrum::BAND[at]];
            let alone =
                [12, 9].map(|family| 0.01 * noise / (noise + dct::values(mixture.diagonal(family))[at]));
            let expected = shares[0] as f32 * alone[0] + shares[1] as f32 * alone[1];
            assert!((dct::values(&found)[at] / expected - 1.0).abs() < 0.01);
        }
        assert!(noise_in(spectrum::bands(|_| 1e-3)).is_none(), "white noise");
        assert!(noise_in(correlated * 1e-6).is_none(), "a patch that is not faint");
    }
}
