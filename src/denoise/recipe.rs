//! Which passes each quality runs at each scale. All were chosen on photos outside the test sets.

use super::Quality;
use super::chroma::COMPONENTS;
use super::correction::CORRECTION_REACH;
use super::dct::SIZE;
use super::groups::GroupSearch;
use super::hidden::HIDDEN_REACH;
use super::luma::Search;
use super::overlap::{Lattice, PATCH_REACH};
use super::scales::{MERGE_REACH, SCALES};

/// A further pass over luma, which starts from the result so far.
#[derive(Clone, Copy)]
pub enum Refinement {
    /// One round of EPLL: filter a blend of the result and the photo, for the noise that the blend has.
    Epll(Search),
    Groups(GroupSearch),
}

impl Refinement {
    pub fn reach(self) -> i32 {
        match self {
            Self::Epll(_) => PATCH_REACH,
            Self::Groups(search) => search.reach(),
        }
    }
}

/// The work at one scale.
#[derive(Clone)]
pub struct Recipe {
    pub luma: Search,
    pub refinements: Vec<Refinement>,
    pub chroma: Lattice,
    /// A round of EPLL on chroma.
    pub chroma_epll: Option<Lattice>,
}

impl Recipe {
    /// Finest scale first. A grey photo has no chroma to filter, so its luma gets that time.
    pub fn for_scales(quality: Quality, is_colour: bool) -> [Self; SCALES] {
        let search = |period, shift, shortlist| Search { lattice: Lattice { period, shift }, shortlist };
        let groups = |shift, radius| {
            Refinement::Groups(GroupSearch { lattice: Lattice { period: 37, shift }, radius })
        };
        let epll = Refinement::Epll(search(8, 5, 6));
        match quality {
            Quality::Fast => {
                let luma = if is_colour { search(13, 5, 3) } else { search(8, 3, 4) };
                std::array::from_fn(|_| Self {
                    luma,
                    refinements: vec![],
                    chroma: Lattice { period: 17, shift: 4 },
                    chroma_epll: None,
                })
            }
            Quality::Best => {
                let (luma, passes) = match is_colour {
                    true => (search(8, 3, 5), [vec![groups(6, 12)], vec![groups(6, 10)], vec![epll]]),
                    false => (
                        search(5, 2, 8),
                        [vec![groups(6, 24), groups(31, 24)], vec![groups(6, 16)], vec![epll]],
                    ),
                };
                passes.map(|refinements| Self {
                    luma,
                    refinements,
                    chroma: Lattice { period: 10, shift: 3 },
                    chroma_epll: is_colour.then_some(Lattice { period: 10, shift: 7 }),
                })
            }
        }
    }

    /// In the first passes. Luma ranks the families, scores its shortlist and filters with at least one;
    /// chroma weighs five products of patches.
    pub fn products_per_pixel(&self, families: usize) -> f32 {
        let luma = SIZE * (families + SIZE * (self.luma.shortlist + 1));
        luma as f32 / self.luma.lattice.period as f32
            + (5 * COMPONENTS * SIZE) as f32 / self.chroma.period as f32
    }

    /// How far the chroma passes together look around a pixel.
    pub fn chroma_reach(&self) -> i32 {
        PATCH_REACH * (1 + i32::from(self.chroma_epll.is_some()))
    }

    /// How far the refinements together look around a pixel.
    pub fn refinement_reach(&self) -> i32 {
        self.refinements.iter().map(|refinement| refinement.reach()).sum()
    }
}

/// The furthest pixel of the photo on which a pixel of the result can depend.
pub fn reach(quality: Quality) -> usize {
    let recipes = [false, true].map(|is_colour| Recipe::for_scales(quality, is_colour));
    let reach = recipes.iter().flat_map(|recipes| recipes.iter().enumerate()).map(|(scale, recipe)| {
        let merges: i32 = (0..=scale.min(SCALES - 2)).map(|finer| MERGE_REACH << finer).sum();
        merges + ((PATCH_REACH + recipe.refinement_reach() + recipe.chroma_reach()) << scale)
    });
    let correction = if quality == Quality::Best { CORRECTION_REACH } else { 0 };
    (reach.max().unwrap_or(0) + correction) as usize + HIDDEN_REACH
}
