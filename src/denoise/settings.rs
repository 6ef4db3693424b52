//! What a user may choose.

use serde::{Deserialize, Serialize};

use super::Error;

/// How much time to spend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Quality {
    /// One pass of the mixture at each scale.
    #[default]
    Fast,
    /// Also the learned correction and, for a grey picture, groups of similar patches.
    Best,
}

/// The controls of the denoiser. The defaults suit any photo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// By default, fast.
    pub quality: Quality,
    /// Scales the noise's standard deviation: 0 to 4, default 1.
    pub strength: f32,
    /// Scales it again for colour alone: 0 to 4, default 1.
    pub colour_strength: f32,
    /// The share of the brightness noise to put back: 0 to 1, default 0.
    pub grain: f32,
    /// How much to steepen the edges afterwards: 0 to 1, default 0.
    pub sharpen: f32,
    /// Whether to fill in values that are stuck at black or white, if the picture has any: by default, yes.
    pub impulses: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            quality: Quality::Fast,
            strength: 1.0,
            colour_strength: 1.0,
            grain: 0.0,
            sharpen: 0.0,
            impulses: true,
        }
    }
}

impl Settings {
    /// What the noise's standard deviation is multiplied by, in luma and in chroma.
    pub(super) fn strengths(&self) -> [f32; 2] {
        [self.strength, self.strength * self.colour_strength]
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<(), Error> {
        check_range("strength", self.strength, 4.0)?;
        check_range("colour strength", self.colour_strength, 4.0)?;
        check_range("grain", self.grain, 1.0)?;
        check_range("sharpen", self.sharpen, 1.0)
    }
}

pub(crate) fn check_range(name: &'static str, value: f32, most: f32) -> Result<(), Error> {
    if (0.0..=most).contains(&value) { Ok(()) } else { Err(Error::OutOfRange { name, value, most }) }
}
