//! From the bytes of a file to a [`Photo`]: the steps that every format shares.

use std::panic::catch_unwind;

use super::contents::Decoded;
use super::dither::Dither;
use super::format::{HAS_RARE_CODECS, require_rare_codecs};
use super::jpeg::Trailer;
use super::plane::Depth;
use super::preview::{Pyramid, Screen};
use super::{Error, Format, Notice, OutputFormat, Photo, colour, jpeg, png, tiff, webp_bmp_gif};

impl Photo {
    /// Decodes a file, whatever its name says. AVIF gives [`Error::NeedsBrowser`].
    pub fn open(bytes: &[u8]) -> Result<Self, Error> {
        let format = Format::sniff(bytes)?;
        // The decoders are other people's, and one bad file must not end a batch.
        catch_unwind(|| Self::decode(bytes, format)).unwrap_or_else(|_| Err(Error::decoder_failed(format)))
    }

    /// The [format](super::Info::output_format) that a file would come back in. It is rarely decoded to find out.
    pub fn output_format_of(bytes: &[u8]) -> Result<OutputFormat, Error> {
        match Format::sniff(bytes)? {
            #[cfg(feature = "heic")]
            Format::Heic => {
                super::heic::output_format(bytes)?.map_or_else(|| Ok(Self::open(bytes)?.output_format()), Ok)
            }
            format => Ok(format.output()),
        }
    }

    fn decode(bytes: &[u8], format: Format) -> Result<Self, Error> {
        let decoded = match format {
            Format::Jpeg => {
                let (decoded, trailer) = jpeg::read(bytes)?;
                return Self::new(format, decoded, trailer);
            }
            Format::Png => png::read(bytes),
            #[cfg(feature = "photo")]
            Format::Avif => super::heif::Container::open(bytes, format).and(Err(Error::NeedsBrowser(format))),
            #[cfg(feature = "heic")]
            Format::Heic => super::heic::read(bytes),
            Format::Tiff if HAS_RARE_CODECS => tiff::read(bytes),
            Format::Webp if HAS_RARE_CODECS => webp_bmp_gif::read_webp(bytes),
            Format::Bmp if HAS_RARE_CODECS => webp_bmp_gif::read_bmp(bytes),
            Format::Gif if HAS_RARE_CODECS => webp_bmp_gif::read_gif(bytes),
            _ => Err(Error::NeedsRareCodecs),
        };
        Self::new(format, decoded?, None)
    }

    pub(super) fn new(format: Format, decoded: Decoded, trailer: Option<Trailer>) -> Result<Self, Error> {
        let Decoded { mut colour, alpha, measurements, mut metadata, mut notices, may_be_grey } = decoded;
        if !HAS_RARE_CODECS && Screen::is_general(metadata.displayed_profile()) {
            return Err(Error::NeedsRareCodecs);
        }
        if colour.channels == 4 {
            require_rare_codecs()?;
            notices.push(colour::convert_cmyk(&mut colour, &mut metadata.profile));
            metadata.declare_srgb();
        }
        let grey = colour.channels == 1 || colour.is_neutral();
        // An RGB profile would be invalid on grey pixels.
        if grey && may_be_grey && metadata.displayed_profile().is_none() {
            colour.keep_channels(1);
        }
        if trailer.is_none() {
            notices.extend(metadata.forget_trailer());
        }
        notices.extend(metadata.forget_credentials());
        let scale = match &measurements {
            Some(measurements) => measurements.integer_scale(),
            None => matches!(format, Format::Tiff | Format::Png).then_some([0.0, colour.depth.white()]),
        };
        // Instruments write TIFFs and 16-bit PNGs. A dark 8-bit PNG with highlights is more often a screenshot.
        let dim_throughout = format == Format::Png && colour.depth == Depth::Eight;
        let dither =
            scale.and_then(|scale| Dither::for_counts(&colour.sample(alpha.as_ref()), scale, dim_throughout));
        Ok(Self {
            format,
            source: Pyramid::new(colour),
            result: None,
            alpha: alpha.map(Pyramid::new),
            measurements,
            dither,
            grey,
            orientation: metadata.orientation(),
            notices: Notice::distinct(notices),
            metadata,
            trailer,
            screen: Default::default(),
            stretch: None,
        })
    }
}
