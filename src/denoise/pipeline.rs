//! The passes that clean one area of a photo, coarse scales first.
//!
//! Each pass works on just the area that the next one reads, and mirrors its input at the photo's edges.

use super::channels::Channels;
use super::dct::SIZE;
use super::levels::Levels;
use super::luma::Search;
use super::noise::NoiseModel;
use super::noise::spectrum::{CHROMA, LUMA};
use super::overlap::{Lattice, PATCH_REACH};
use super::plane::{Area, Plane};
use super::prior::PhotoPrior;
use super::recipe::{Recipe, Refinement};
use super::scales::{SCALES, coarse_support, halve, merge};
use super::{Settings, chroma, groups, luma};

/// The photo's share of the blend that a round of EPLL filters, and the noise which that is taken to have.
const EPLL_BLEND: f32 = 0.3;
const EPLL_NOISE: f32 = 0.4;

/// The first pass leaves a little more detail when others follow, since they cannot bring it back.
const PILOT_NOISE: f32 = 0.96;
/// The noise that it leaves looks like detail to the groups, so they allow for a little more.
const GROUP_NOISE: f32 = 1.07;

/// The tables that all the tiles of one job share.
pub struct Pipeline {
    scales: [Scale; SCALES],
}

struct Scale {
    recipe: Recipe,
    luma: Levels<luma::Level>,
    luma_epll: Levels<luma::Level>,
    groups: Levels<[f32; SIZE]>,
    chroma: Levels<chroma::Level>,
    chroma_epll: Levels<chroma::Level>,
}

impl Pipeline {
    pub fn new(noise: &NoiseModel, settings: &Settings, is_colour: bool) -> Self {
        let recipes = Recipe::for_scales(settings.quality, is_colour);
        let [strength, colour_strength] = settings.strengths();
        let scales = std::array::from_fn(|scale| {
            let recipe = recipes[scale].clone();
            let first = if recipe.refinements.is_empty() { 1.0 } else { PILOT_NOISE };
            Scale {
                recipe,
                luma: Levels::new(noise, scale, LUMA, strength * first),
                luma_epll: Levels::new(noise, scale, LUMA, strength * EPLL_NOISE),
                groups: Levels::new(noise, scale, LUMA, strength * GROUP_NOISE),
                chroma: Levels::new(noise, scale, CHROMA, colour_strength),
                chroma_epll: Levels::new(noise, scale, CHROMA, colour_strength * EPLL_NOISE),
            }
        });
        Self { scales }
    }

    /// The clean channels over `area`.
    pub fn clean(&self, prior: &PhotoPrior, noisy: &Channels, area: Area) -> Channels {
        self.clean_from(0, prior, noisy, area)
    }

    fn clean_from(&self, scale: usize, prior: &PhotoPrior, noisy: &Channels, area: Area) -> Channels {
        if scale + 1 == SCALES {
            return self.scales[scale].filter(prior, noisy, area);
        }
        let halved = noisy.map(halve);
        let support = coarse_support(area).within(halved.luma.area);
        let coarse = self.clean_from(scale + 1, prior, &halved, support);
        let fine = self.scales[scale].filter(prior, noisy, support.doubled().within(noisy.luma.area));
        let chroma = fine.chroma.zip(coarse.chroma);
        Channels {
            luma: merge(&fine.luma, &coarse.luma, area),
            chroma: chroma
                .map(|(fine, coarse)| [0, 1].map(|plane| merge(&fine[plane], &coarse[plane], area))),
        }
    }
}

impl Scale {
    fn filter(&self, prior: &PhotoPrior, noisy: &Channels, area: Area) -> Channels {
        let Some(planes) = &noisy.chroma else {
            return Channels { luma: self.filter_luma(prior, &noisy.luma, area), chroma: None };
        };
        let mut reach = self.recipe.chroma_reach();
        let luma = self.filter_luma(prior, &noisy.luma, area.grown(reach));
        let mut chroma_pass = |levels: &Levels<chroma::Level>, lattice: Lattice, input: &[Plane; 2]| {
            reach -= PATCH_REACH;
            let level = |brightness| levels.at(brightness, |noise| chroma::Level::new(&prior.chroma, noise));
            chroma::filter(level, lattice, input, &luma, area.grown(reach).within(luma.area))
        };
        let mut chroma = chroma_pass(&self.chroma, self.recipe.chroma, planes);
        if let Some(lattice) = self.recipe.chroma_epll {
            chroma = chroma_pass(
                &self.chroma_epll,
                lattice,
                &[0, 1].map(|plane| epll_blend(&chroma[plane], &planes[plane])),
            );
        }
        Channels { luma: luma.over(area), chroma: Some(chroma) }
    }

    fn filter_luma(&self, prior: &PhotoPrior, noisy: &Plane, area: Area) -> Plane {
        let mixture_pass = |levels: &Levels<luma::Level>, search: Search, input: &Plane, area: Area| {
            let level = |brightness| levels.at(brightness, |noise| luma::Level::new(&prior.luma, noise));
            luma::filter(&prior.luma, level, search, input, area)
        };
        let mut reach = self.recipe.refinement_reach();
        let mut result =
            mixture_pass(&self.luma, self.recipe.luma, noisy, area.grown(reach).within(noisy.area));
        for &refinement in &self.recipe.refinements {
            reach -= refinement.reach();
            let area = area.grown(reach).within(noisy.area);
            result = match refinement {
                Refinement::Epll(search) => {
                    mixture_pass(&self.luma_epll, search, &epll_blend(&result, noisy), area)
                }
                Refinement::Groups(search) => groups::filter(
                    |brightness| self.groups.at(brightness, |noise| *noise),
                    search,
                    noisy,
                    &result,
                    area,
                ),
            };
        }
        result
    }
}

fn epll_blend(clean: &Plane, noisy: &Plane) -> Plane {
    clean.zip(noisy, clean.area, |clean, noisy| clean + EPLL_BLEND * (noisy - clean))
}
