//! The colours that a PNG describes with chunks of its own: `cICP`, `gAMA` and `cHRM`.

use ::png::{ColorType, Info};
use moxcms::{Chromaticity, ColorPrimaries, ColorProfile, curve_from_gamma};

use crate::photo::Error;
use crate::photo::colour::{from_code_points, profile_bytes, srgb};
use crate::photo::format::require_rare_codecs;

/// The x and y of white, red, green and blue.
type Chromaticities = [[f32; 2]; 4];

/// A profile for those chunks, in the standard's order of precedence. `None` if they describe sRGB, or if the file's
/// own profile overrules them.
pub fn implied_profile(info: &Info, has_profile: bool) -> Result<Option<Vec<u8>>, Error> {
    let is_grey = matches!(info.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha);
    if let Some(code_points) = info.coding_independent_code_points {
        require_rare_codecs()?;
        if !is_grey {
            let profile = from_code_points([code_points.color_primaries, code_points.transfer_function]);
            return Ok(profile.as_ref().and_then(profile_bytes));
        }
    }
    let gamma = unusual_gamma(info);
    let chromaticities = unusual_chromaticities(info).filter(|_| !is_grey);
    if has_profile || info.srgb.is_some() || (gamma.is_none() && chromaticities.is_none()) {
        return Ok(None);
    }
    require_rare_codecs()?;
    Ok(profile_bytes(&match gamma {
        Some(gamma) if is_grey => ColorProfile::new_gray_with_gamma(gamma),
        _ => rgb_profile(gamma, chromaticities),
    }))
}

/// Programs write a gamma of 1/2.2 to mean sRGB.
fn unusual_gamma(info: &Info) -> Option<f32> {
    let gamma = 1.0 / info.gama_chunk?.into_value();
    ((0.1..10.0).contains(&gamma) && (gamma - 2.2).abs() > 0.05).then_some(gamma)
}

fn unusual_chromaticities(info: &Info) -> Option<Chromaticities> {
    const SRGB: [f32; 8] = [0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];
    let chunk = info.chrm_chunk?;
    let own =
        [chunk.white, chunk.red, chunk.green, chunk.blue].map(|(x, y)| [x.into_value(), y.into_value()]);
    let differs = own.as_flattened().iter().zip(SRGB).any(|(own, srgb)| (own - srgb).abs() > 0.002);
    (differs && own.iter().all(|&[_, y]| y > 0.0)).then_some(own)
}

/// Whatever is not given is sRGB's.
fn rgb_profile(gamma: Option<f32>, chromaticities: Option<Chromaticities>) -> ColorProfile {
    let mut profile = srgb();
    profile.description = None;
    if let Some(chromaticities) = chromaticities {
        let [white, red, green, blue] = chromaticities.map(|[x, y]| Chromaticity::new(x, y));
        profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
    }
    if let Some(gamma) = gamma {
        [profile.red_trc, profile.green_trc, profile.blue_trc] = [gamma; 3].map(curve_from_gamma).map(Some);
    }
    profile
}
