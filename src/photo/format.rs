//! The file formats.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Error;

/// Whether this build reads what few photos need: AVIF, TIFF, WebP, BMP, GIF, CMYK, JPEGs subsampled by three, profiles
/// made of tables, and colours other than sRGB that a file names without a profile. A page first downloads a build
/// that does not.
pub(super) const HAS_RARE_CODECS: bool = cfg!(feature = "photo");

/// Declines the file in a build without those codecs, where the compiler then drops the code that follows the call.
#[inline(always)]
pub(super) fn require_rare_codecs() -> Result<(), Error> {
    if HAS_RARE_CODECS { Ok(()) } else { Err(Error::NeedsRareCodecs) }
}

/// A format that can be opened.
#[allow(missing_docs, reason = "the names are the formats' own")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Jpeg,
    Png,
    Webp,
    Tiff,
    Bmp,
    Gif,
    Avif,
    Heic,
}

/// A format that can be saved.
#[allow(missing_docs, reason = "the names are the formats' own")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum OutputFormat {
    #[cfg_attr(feature = "cli", value(alias = "jpg"))]
    Jpeg,
    Png,
    #[cfg_attr(feature = "cli", value(alias = "tif"))]
    Tiff,
}

impl Format {
    /// The format that can hold any photo of this one. [`Info::output_format`](super::Info::output_format) is
    /// the same, except that it is JPEG for an opaque 8-bit HEIC.
    pub fn output(self) -> OutputFormat {
        match self {
            Self::Jpeg => OutputFormat::Jpeg,
            Self::Tiff => OutputFormat::Tiff,
            _ => OutputFormat::Png,
        }
    }

    /// As in `image/jpeg`.
    pub fn mime_type(self) -> String {
        format!("image/{self}").to_ascii_lowercase()
    }
}

impl OutputFormat {
    /// The usual ending of a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Jpeg => "jpg",
            Self::Png => "png",
            Self::Tiff => "tif",
        }
    }
}

impl From<OutputFormat> for Format {
    fn from(format: OutputFormat) -> Self {
        match format {
            OutputFormat::Jpeg => Self::Jpeg,
            OutputFormat::Png => Self::Png,
            OutputFormat::Tiff => Self::Tiff,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Jpeg => "JPEG",
            Self::Png => "PNG",
            Self::Webp => "WebP",
            Self::Tiff => "TIFF",
            Self::Bmp => "BMP",
            Self::Gif => "GIF",
            Self::Avif => "AVIF",
            Self::Heic => "HEIC",
        })
    }
}

impl fmt::Display for OutputFormat {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Format::from(*self).fmt(out)
    }
}
