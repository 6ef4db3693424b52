//! The three correction networks, and which of them a picture gets.
//!
//! What is left to correct under white noise is faint detail, and under other noise it is mostly noise. One small
//! network that learns both does each of them worse.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The pictures whose errors a correction network has learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Speciality {
    /// Grey pictures under white noise.
    Grey,
    /// Colour pictures under white noise.
    Colour,
    /// Pictures under any other noise, such as a camera's or a JPEG's.
    General,
}

impl Speciality {
    /// All three, in the order of their declaration.
    pub const ALL: [Self; 3] = [Self::Grey, Self::Colour, Self::General];

    /// The one for white noise in a picture with so many channels.
    pub fn for_white_noise(channels: usize) -> Self {
        if channels == 1 { Self::Grey } else { Self::Colour }
    }
}

impl fmt::Display for Speciality {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl FromStr for Speciality {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        Self::ALL.into_iter().find(|speciality| speciality.to_string() == name).ok_or(())
    }
}
