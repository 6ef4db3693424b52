//! The passes that [restoring](crate::restore) repeats.

use super::PhotoPrior;
use super::passes::chroma::Chroma;
use super::passes::coarser::Coarser;
use super::passes::correction::Correction;
use super::passes::groups::Groups;
use super::passes::luma::Luma;
use super::passes::{Passes, boxed};
use super::schedule::{EVERY_13, EVERY_17, EVERY_50, from_scale};

/// How thorough a round is. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Refinement {
    /// The mixtures at full size alone.
    FullSize,
    AllScales,
    Groups,
    Correction,
}

/// One of many rounds over the same picture, which can each take fewer patches than a single one needs.
pub fn passes<'a>(
    prior: &'a PhotoPrior,
    correction: Option<&'a Correction>,
    refinement: Refinement,
    is_colour: bool,
) -> Passes<'a> {
    let mut passes = vec![boxed(Luma { mixture: &prior.luma, lattice: EVERY_13, shortlist: 5 })];
    if refinement >= Refinement::Groups {
        passes.push(boxed(Groups { lattice: EVERY_50, radius: 12 }));
    }
    passes.extend(is_colour.then(|| boxed(Chroma { components: &prior.chroma, lattice: EVERY_17 })));
    if refinement >= Refinement::AllScales {
        passes.push(boxed(Coarser(from_scale(1, prior, is_colour))));
    }
    passes.extend(correction.filter(|_| refinement == Refinement::Correction).map(boxed));
    passes
}
