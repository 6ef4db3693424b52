//! Reading a TIFF: making colours of the samples of its one page.

use super::pages::only_page;
use super::samples::{read_samples, sample_type};
use super::tags::{self, Outcome};
use super::*;
use crate::photo::bytes::Reader;
use crate::photo::contents::Decoded;
use crate::photo::measurements::{Layout, Measurements};
use crate::photo::metadata::directory::Directory;
use crate::photo::metadata::tag;
use crate::photo::plane::{Depth, Plane};
use crate::photo::{Error, Format, Notice};

/// Which of a pixel's samples are wanted.
struct Channels {
    /// How many are stored.
    samples: usize,
    /// How many of the first ones give the colour.
    colours: usize,
    /// The index of the alpha.
    alpha: Option<usize>,
    is_premultiplied: bool,
}

pub fn read(file: &[u8]) -> Result<Decoded, Error> {
    let (page, mut notices) = only_page(file)?;
    if page.is_cut {
        return Err(Error::Truncated(Format::Tiff));
    }
    let photometric = page.number(tag::PHOTOMETRIC).unwrap_or(BLACK_IS_ZERO);
    // Outside JPEG compression, YCbCr is subsampled in blocks and can have any range.
    if photometric == YCBCR && page.number(tag::COMPRESSION) != Some(JPEG_COMPRESSION) {
        return Err(Error::Unsupported("a TIFF of uncompressed YCbCr".into()));
    }
    let channels = Channels::of(&page, photometric)?;
    notices.extend((channels.samples > channels.kept()).then_some(Notice::ExtraChannels));
    let sample_type = sample_type(&page)?;
    if sample_type.is_some() && !matches!(photometric, WHITE_IS_ZERO | BLACK_IS_ZERO | RGB) {
        return Err(Error::Unsupported(
            "a signed or floating-point TIFF that is neither grey nor RGB".into(),
        ));
    }
    let mut stored = read_samples(file, &page, sample_type)?;
    channels.select(&mut stored);

    if let Some(sample_type) = sample_type {
        let no_data =
            || str::from_utf8(page.bytes(tag::GDAL_NO_DATA)?).ok()?.trim_matches(['\0', ' ']).parse().ok();
        let layout = Layout {
            sample_type,
            channels: channels.colours,
            has_alpha: channels.alpha.is_some(),
            is_premultiplied: channels.is_premultiplied,
            white_is_zero: photometric == WHITE_IS_ZERO,
            no_data: no_data(),
        };
        let (measurements, colour, alpha) = Measurements::new(stored, layout)?;
        let outcome = Outcome { samples: layout.samples(), keeps_values: !layout.is_premultiplied };
        let metadata = tags::metadata(file, page, outcome, &mut notices);
        return Ok(Decoded {
            measurements: Some(measurements),
            ..Decoded::new(colour, alpha, metadata, notices)
        });
    }

    let is_within_limits = is_within_stated_limits(&stored, &page);
    let alpha = channels.alpha.map(|_| stored.split_alpha()).transpose()?;
    let mut colour = stored;
    if photometric == WHITE_IS_ZERO {
        colour.invert();
    } else if photometric == PALETTE {
        colour = look_up(&colour, &page, alpha.as_ref().map_or(Depth::Eight, |alpha| alpha.depth))?;
        // An RGB profile would be invalid on grey pixels.
        if colour.is_neutral() && page.bytes(tag::ICC_PROFILE).is_none() {
            colour.keep_channels(1);
        }
    }
    alpha.iter().filter(|_| channels.is_premultiplied).for_each(|alpha| colour.straighten(alpha));
    let outcome = Outcome {
        // CMYK will become RGB.
        samples: colour.channels.min(3) + usize::from(alpha.is_some()),
        keeps_values: matches!(photometric, BLACK_IS_ZERO | RGB)
            && matches!(page.number(tag::BITS_PER_SAMPLE), Some(8 | 16))
            && !channels.is_premultiplied
            && is_within_limits,
    };
    let metadata = tags::metadata(file, page, outcome, &mut notices);
    Ok(Decoded::new(colour, alpha, metadata, notices))
}

fn is_within_stated_limits(stored: &Plane, page: &Directory) -> bool {
    let Some(limits) = tags::stated_limits(page, stored.channels) else { return true };
    let size = stored.depth as usize;
    let levels = stored.data.chunks_exact(size).filter_map(|sample| Reader::big_endian(sample).number(size));
    levels.zip(limits.iter().cycle()).all(|(level, &[least, greatest])| (least..=greatest).contains(&level))
}

impl Channels {
    /// Refuses a page whose extra samples are pictures in their own right.
    fn of(page: &Directory, photometric: usize) -> Result<Self, Error> {
        let colours = match photometric {
            WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE => 1,
            RGB | YCBCR => 3,
            CMYK => 4,
            _ => return Err(Error::Unsupported("a TIFF in Lab or another rare colour space".into())),
        };
        let samples = page.number(tag::SAMPLES_PER_PIXEL).unwrap_or(1);
        let extras = samples
            .checked_sub(colours)
            .ok_or_else(|| Error::damaged(Format::Tiff, "it has too few channels"))?;
        // Some programs write an alpha without saying so.
        let unstated = page.number(tag::EXTRA_SAMPLES).is_none().then_some(STRAIGHT_ALPHA);
        let mut kinds = (colours..samples).zip(page.numbers(tag::EXTRA_SAMPLES).chain(unstated));
        let alpha = kinds.find(|&(_, kind)| matches!(kind, PREMULTIPLIED_ALPHA | STRAIGHT_ALPHA));
        // Photoshop saves selections as extra samples, and other programs pad a colour pixel with one. Any more are
        // the bands of a spectral or fluorescence picture.
        let others = extras - usize::from(alpha.is_some());
        if others > usize::from(colours > 1) && page.bytes(tag::PHOTOSHOP).is_none() {
            return Err(Error::Pages(Format::Tiff, samples));
        }
        let is_premultiplied = alpha.is_some_and(|(_, kind)| kind == PREMULTIPLIED_ALPHA);
        Ok(Self { samples, colours, alpha: alpha.map(|(index, _)| index), is_premultiplied })
    }

    fn kept(&self) -> usize {
        self.colours + usize::from(self.alpha.is_some())
    }

    /// Leaves only the colours and then the alpha.
    fn select(&self, stored: &mut Plane) {
        let pixel_size = stored.pixel_size();
        let size = pixel_size / self.samples;
        if let Some(index) = self.alpha.filter(|&index| index > self.colours) {
            for pixel in stored.data.chunks_exact_mut(pixel_size) {
                pixel.copy_within(index * size..(index + 1) * size, self.colours * size);
            }
        }
        stored.keep_channels(self.kept() * size / stored.depth as usize);
    }
}

fn look_up(indices: &Plane, page: &Directory, depth: Depth) -> Result<Plane, Error> {
    let palette: Vec<_> = page.numbers(tag::PALETTE).collect();
    let count = 1 << page.number(tag::BITS_PER_SAMPLE).unwrap_or(1);
    if palette.len() != 3 * count {
        return Err(Error::damaged(Format::Tiff, "its palette is incomplete"));
    }
    // Some programs fill only one byte of each 16-bit entry.
    let most = match palette.iter().fold(0, |all, entry| all | entry) {
        ..256 => 255.0,
        used if used % 256 == 0 => 65280.0,
        _ => 65535.0,
    };
    let mut colour = Plane::new(indices.width, indices.height, 3, depth)?;
    for pixel in 0..indices.width * indices.height {
        let index = (indices.get(pixel, 0) * (count - 1) as f32).round() as usize;
        (0..3).for_each(|channel| colour.set(pixel, channel, palette[channel * count + index] as f32 / most));
    }
    Ok(colour)
}
