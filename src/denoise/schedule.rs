//! The passes that denoise a photo. All were chosen on photos outside the test sets.

use super::passes::chroma::Chroma;
use super::passes::coarser::Coarser;
use super::passes::correction::Correction;
use super::passes::dequantise::Dequantise;
use super::passes::grain::Grain;
use super::passes::groups::Groups;
use super::passes::luma::Luma;
use super::passes::overlap::Lattice;
use super::passes::sharpen::Sharpen;
use super::passes::unclip::Unclip;
use super::passes::{Passes, boxed};
use super::{PhotoPrior, Quality, Settings};
use crate::picture::scales::SCALES;

/// One patch for so many pixels.
const EVERY_8: Lattice = Lattice { period: 8, shift: 3 };
pub const EVERY_13: Lattice = Lattice { period: 13, shift: 5 };
pub const EVERY_17: Lattice = Lattice { period: 17, shift: 4 };
/// The sparsest lattice that still covers every pixel.
pub const EVERY_50: Lattice = Lattice { period: 50, shift: 7 };

/// What the passes depend on in a picture.
#[derive(Clone, Copy)]
pub struct Kind {
    pub is_colour: bool,
    pub is_compressed: bool,
}

/// Every pass, with the `correction` at the best quality.
pub fn denoising<'a>(
    prior: &'a PhotoPrior,
    correction: Option<&'a Correction>,
    kind: Kind,
    settings: &Settings,
) -> Passes<'a> {
    let mut passes = filters(prior, kind, settings.quality);
    passes.extend(correction.map(boxed));
    passes.extend(sharpening(settings));
    passes.extend((settings.grain > 0.0).then(|| boxed(Grain(settings.grain))));
    passes.push(boxed(Unclip(settings.strength.min(1.0) * (1.0 - settings.grain))));
    passes
}

/// Just the patch filters, whose errors the correction learns.
pub fn filters(prior: &PhotoPrior, kind: Kind, quality: Quality) -> Passes<'_> {
    let mut passes = from_scale(0, prior, kind.is_colour);
    // In colour the groups gain too little for their time.
    if quality == Quality::Best && !kind.is_colour {
        passes.insert(1, boxed(Groups { lattice: EVERY_50, radius: 20 }));
    }
    passes.extend(kind.is_compressed.then(|| boxed(Dequantise)));
    passes
}

/// Just the sharpening, if there is any.
pub fn sharpening(&Settings { sharpen: amount, strength, .. }: &Settings) -> Passes<'static> {
    (amount > 0.0).then(|| boxed(Sharpen { amount, strength })).into_iter().collect()
}

/// The mixtures at one scale, and then at each coarser one.
pub fn from_scale(scale: usize, prior: &PhotoPrior, is_colour: bool) -> Passes<'_> {
    let mixture = &prior.luma;
    let mut passes = if is_colour {
        vec![
            boxed(Luma { mixture, lattice: EVERY_13, shortlist: 3 }),
            boxed(Chroma { components: &prior.chroma, lattice: EVERY_17 }),
        ]
    } else {
        // A grey photo has no chroma to filter, so its luma gets that time.
        vec![boxed(Luma { mixture, lattice: EVERY_8, shortlist: 4 })]
    };
    passes.extend((scale + 1 < SCALES).then(|| boxed(Coarser(from_scale(scale + 1, prior, is_colour)))));
    passes
}
