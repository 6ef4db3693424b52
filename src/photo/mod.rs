//! Decoding and encoding photo files, with their metadata, so that only the noise changes.
//!
//! A [`Photo`] holds the source and the result at the file's depth and in its stored orientation and
//! colours. Floats exist only for the rectangle being read or written.
//!
//! Imports run one way. `decode` and `encode` call the formats (`jpeg`, `png`, `tiff` and the rest), and the
//! formats use only the types that they share: `contents`, `metadata` and `plane`.
//!
//! ```no_run
//! use patchprior::photo::{Photo, SaveOptions};
//!
//! let mut photo = Photo::open(&std::fs::read("night.jpg")?)?;
//! let mut pixels = photo.read(photo.bounds())?;
//! pixels.data.iter_mut().for_each(|value| *value *= 1.5);
//! photo.write(photo.bounds(), &pixels.data)?;
//! photo.encode(SaveOptions::default(), std::fs::File::create("brighter.jpg")?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "photo")]
mod browser;
mod bytes;
mod colour;
mod contents;
mod decode;
mod dither;
mod editing;
mod encode;
mod error;
mod format;
#[cfg(feature = "heic")]
mod heic;
#[cfg(feature = "photo")]
mod heif;
mod jpeg;
mod measurements;
mod metadata;
mod notice;
mod orientation;
mod plane;
mod png;
mod preview;
mod signature;
mod tiff;
mod webp_bmp_gif;

use std::sync::OnceLock;

use serde::Serialize;

use crate::{Image, Quantisation, Rect};
pub use bytes::Buffer;
use dither::Dither;
pub use encode::SaveOptions;
pub use error::{Error, PIXEL_LIMIT};
use format::HAS_RARE_CODECS;
pub use format::{Format, OutputFormat};
use measurements::Measurements;
use metadata::Metadata;
pub use notice::Notice;
use orientation::Orientation;
use plane::{Depth, Plane, is_hidden};
pub use preview::{Layer, View};
use preview::{Pyramid, Stretch};

/// An open photo: its pixels before and after denoising, and everything else that its file held.
pub struct Photo {
    format: Format,
    source: Pyramid,
    /// Copied from the source at the first write.
    result: Option<Pyramid>,
    /// Shared by the source and the result, so it cannot change.
    alpha: Option<Pyramid>,
    /// The samples of a signed or floating-point TIFF. `source` and `result` are then 16-bit copies of these.
    measurements: Option<Measurements>,
    dither: Option<Dither>,
    /// Whether the pixels are grey, even if stored as colour. They are then denoised as grey, and stay so.
    grey: bool,
    orientation: Orientation,
    metadata: Metadata,
    /// What followed the picture in a JPEG.
    trailer: Option<jpeg::Trailer>,
    notices: Vec<Notice>,
    screen: OnceLock<preview::Screen>,
    stretch: Option<Stretch>,
}

/// What there is to know about an open photo.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "PhotoInfo"))]
#[serde(rename_all = "camelCase")]
pub struct Info {
    /// The format of the file that was opened.
    pub format: Format,
    /// The format that it is saved in unless another is chosen.
    pub output_format: OutputFormat,
    /// The width as stored, which [`Photo::read`] and [`Photo::write`] use.
    pub width: usize,
    /// The height as stored.
    pub height: usize,
    /// The width when upright, which a [`View`] uses.
    pub display_width: usize,
    /// The height when upright.
    pub display_height: usize,
    /// The EXIF orientation, 1 to 8.
    pub orientation: u8,
    /// Bits in a sample: 8 or 16, or in a TIFF also 32 or 64.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "8 | 16 | 32 | 64"))]
    pub depth: usize,
    /// The channels that are read and written: 1 or 3.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "1 | 3"))]
    pub channels: usize,
    /// Whether any pixels can be transparent. A TIFF's NaNs count as such.
    pub has_alpha: bool,
    /// Whether the metadata is known to say where the photo was taken.
    pub has_location: bool,
    /// What opening the file converted or could not carry. [`Photo::losses`] has the same for saving.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string[]"))]
    pub notices: Vec<Notice>,
}

impl Photo {
    /// A summary for the user and for the code that cuts tiles.
    pub fn info(&self) -> Info {
        let plane = self.source.full();
        let (display_width, display_height) = self.display_size();
        Info {
            format: self.format,
            output_format: self.output_format(),
            width: plane.width,
            height: plane.height,
            display_width,
            display_height,
            orientation: self.orientation.tag,
            depth: 8 * self.measurements().map_or(plane.depth as usize, |own| own.layout.sample_type.size),
            channels: self.channels(),
            has_alpha: self.alpha.is_some(),
            has_location: self.metadata.has_location()
                || self.trailer.as_ref().is_some_and(|trailer| trailer.has_location),
            notices: self.notices.iter().copied().chain(self.hidden_colour_notice()).collect(),
        }
    }

    /// How coarsely the pixels were stored, if that was as a JPEG.
    pub fn quantisation(&self) -> Option<Quantisation> {
        self.metadata.quantisation
    }

    /// The rectangle that covers the stored pixels.
    pub fn bounds(&self) -> Rect {
        self.source.full().bounds()
    }

    /// The source's pixels in `rect`, from 0 to 1. Every channel of a fully transparent pixel is NaN.
    ///
    /// Signed, 32-bit and floating-point samples are scaled so that the least is 0 and the greatest is 1, unless
    /// they are floats that have about that range already.
    pub fn read(&self, rect: Rect) -> Result<Image, Error> {
        let source = self.source.full();
        match self.measurements() {
            Some(measurements) => self.read_with(rect, |pixel, channel| measurements.get(pixel, channel)),
            None => self.read_with(rect, |pixel, channel| source.get(pixel, channel)),
        }
    }

    fn read_with(&self, rect: Rect, get: impl Fn(usize, usize) -> f32) -> Result<Image, Error> {
        let pixels = self.pixels_in(rect)?;
        let channels = self.channels();
        let alpha = self.alpha();
        let mut data = Vec::new();
        data.try_reserve_exact(rect.width * rect.height * channels).map_err(|_| Error::Memory)?;
        pixels.for_each(|pixel| {
            let hidden = is_hidden(alpha, pixel);
            data.extend((0..channels).map(|channel| if hidden { f32::NAN } else { get(pixel, channel) }));
        });
        Ok(Image { data, width: rect.width, height: rect.height, channels })
    }

    /// Rounds `values`, laid out as [`Photo::read`] gives them, into `rect` of the result. Fully
    /// transparent pixels keep their colour. After an error the result is as it was.
    pub fn write(&mut self, rect: Rect, values: &[f32]) -> Result<(), Error> {
        let pixels = self.pixels_in(rect)?;
        let channels = self.channels();
        if values.len() != rect.width * rect.height * channels {
            return Err(Error::Invalid("The pixels do not have the size of their rectangle."));
        }
        let dithered = self.dither.map(|dither| self.dithered(dither, rect, values)).transpose()?;
        let values = dithered.as_deref().unwrap_or(values);
        let alpha = self.alpha.as_ref().map(Pyramid::full);
        let visible =
            pixels.zip(values.chunks_exact(channels)).filter(|&(pixel, _)| !is_hidden(alpha, pixel));
        if !visible.clone().all(|(_, values)| values.iter().all(|value| value.is_finite())) {
            return Err(Error::Invalid("A visible pixel is NaN or infinite."));
        }
        let result = match &mut self.result {
            Some(result) => result,
            empty => empty.insert(self.source.try_clone()?),
        };
        if let Some(measurements) = self.measurements.as_mut().filter(|_| HAS_RARE_CODECS) {
            measurements.start_result()?;
            visible.clone().for_each(|(pixel, values)| measurements.set(pixel, values));
        }
        let plane = result.full_mut();
        visible.for_each(|(pixel, values)| {
            (0..plane.channels)
                .for_each(|channel| plane.set(pixel, channel, values[channel.min(channels - 1)]));
        });
        result.refresh(rect, self.alpha.as_ref());
        Ok(())
    }

    /// `values` with the dither added. Those that are the source's own stay exact.
    fn dithered(&self, dither: Dither, rect: Rect, values: &[f32]) -> Result<Vec<f32>, Error> {
        let Image { mut data, channels, .. } = self.read(rect)?;
        for (index, (sample, &value)) in data.iter_mut().zip(values).enumerate() {
            if *sample != value {
                let pixel = index / channels;
                *sample = value + dither.offset(rect.x + pixel % rect.width, rect.y + pixel / rect.width);
            }
        }
        Ok(data)
    }

    /// Whether [`Photo::write`] does no more than round to the nearest of 256 or 65,536 levels.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn rounds_to_nearest(&self) -> bool {
        self.measurements.is_none() && self.dither.is_none()
    }

    /// Fails now unless there is memory for the result and for `working` bytes more.
    pub fn check_room(&self, working: usize) -> Result<(), Error> {
        let size = self.source.full().data.len() + self.measurements().map_or(0, |own| own.latest().len());
        plane::check_room(working.saturating_add(if self.result.is_some() { 0 } else { size }))
    }

    /// Forgets everything that was written.
    pub fn reset(&mut self) {
        self.result = None;
        self.measurements.iter_mut().for_each(Measurements::reset);
    }

    fn output_format(&self) -> OutputFormat {
        let fits_jpeg = self.source.full().depth == Depth::Eight && self.alpha.is_none();
        if self.format == Format::Heic && fits_jpeg { OutputFormat::Jpeg } else { self.format.output() }
    }

    /// The filter lets the compiler drop the code for them from a build that reads no TIFFs.
    fn measurements(&self) -> Option<&Measurements> {
        self.measurements.as_ref().filter(|_| HAS_RARE_CODECS)
    }

    fn alpha(&self) -> Option<&Plane> {
        self.alpha.as_ref().map(Pyramid::full)
    }

    /// The stretch that expands a PNG's levels, if they have the narrow range of video.
    fn video_range(&self) -> Option<Stretch> {
        (HAS_RARE_CODECS && self.metadata.has_video_range).then(|| Stretch::video(self.source.full().depth))
    }

    /// Some browsers multiply colours by their alpha. The only sign is that every hidden pixel is black.
    fn hidden_colour_notice(&self) -> Option<Notice> {
        let alpha = self.alpha.as_ref().filter(|_| self.format == Format::Avif)?;
        let pixels = self.source.full().data.as_chunks::<3>().0.iter().zip(&alpha.full().data);
        let mut hidden = pixels.filter(|&(_, &opacity)| opacity == 0).peekable();
        (hidden.peek().is_some() && hidden.all(|(colour, _)| *colour == [0; 3]))
            .then_some(Notice::HiddenColours)
    }

    fn latest(&self) -> &Pyramid {
        self.result.as_ref().unwrap_or(&self.source)
    }

    fn channels(&self) -> usize {
        if self.grey { 1 } else { 3 }
    }

    fn display_size(&self) -> (usize, usize) {
        self.orientation.swap(self.source.full().width, self.source.full().height)
    }

    /// The row-major indices of the stored pixels in `rect`.
    fn pixels_in(&self, rect: Rect) -> Result<impl Iterator<Item = usize> + Clone + use<>, Error> {
        let Rect { width, height, .. } = self.bounds();
        if rect.x.saturating_add(rect.width) > width || rect.y.saturating_add(rect.height) > height {
            return Err(Error::Invalid("The rectangle lies outside the photo."));
        }
        let starts = (rect.y..rect.y + rect.height).map(move |y| y * width + rect.x);
        Ok(starts.flat_map(move |start| start..start + rect.width))
    }
}
