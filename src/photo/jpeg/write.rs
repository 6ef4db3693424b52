//! Writing a JPEG finely enough that the encoding cannot be seen.

use std::io::{self, Write};

use jpeg_encoder::{Encoder, EncodingError, ImageBuffer, JpegColorType, SamplingFactor, rgb_to_ycbcr};

use super::segments::write_segment;
use super::*;
use crate::photo::bytes::Buffer;
use crate::photo::contents::Picture;
use crate::photo::metadata::directory::Directory;
use crate::photo::metadata::photoshop::Resource;
use crate::photo::metadata::{Density, Metadata, tag};
use crate::photo::plane::{Depth, to_byte};
use crate::photo::{Error, Notice};

/// A source that was finer than this keeps its own quality.
const DEFAULT_QUALITY: u8 = 95;
/// When EXIF overflows its segment, the fields with more bytes than this go first.
const LARGE_FIELD: usize = 2048;
/// Each part of a profile also has its number and their count, in a byte each.
const PROFILE_PART: usize = ICC_PROFILE.capacity() - 2;
/// The start of the image and the JFIF segment that the encoder writes.
const ENCODER_HEADER_LENGTH: usize = 20;

/// Drops metadata that is too large for its segments.
pub fn fit(metadata: &mut Metadata) -> Option<Notice> {
    let large_exif = metadata.exif.as_ref().is_some_and(|exif| exif.len() > EXIF.capacity());
    if large_exif {
        metadata.exif = metadata.directory().map(|mut root| {
            drop_large_fields(&mut root);
            if root.to_file().len() > EXIF.capacity() {
                root.children.clear();
                root.fields.retain(|&tag, _| tag == tag::ORIENTATION);
            }
            root.to_file()
        });
    }
    let large_xmp = metadata.xmp.take_if(|xmp| xmp.len() > XMP.capacity());
    let large_profile = metadata.profile.take_if(|profile| profile.len() > 255 * PROFILE_PART);
    (large_exif || large_xmp.or(large_profile).is_some()).then_some(Notice::LargeMetadata)
}

fn drop_large_fields(directory: &mut Directory) {
    directory.fields.retain(|_, field| field.bytes.len() <= LARGE_FIELD);
    directory.children.values_mut().for_each(drop_large_fields);
}

/// The picture's metadata must [`fit`].
pub fn write(
    picture: &Picture,
    trailer: Option<&Trailer>,
    quality: Option<u8>,
    out: &mut dyn Write,
) -> Result<(), Error> {
    if picture.colour.width.max(picture.colour.height) > usize::from(u16::MAX) {
        return Err(Error::TooLongForJpeg);
    }
    let quality = quality.unwrap_or(picture.metadata.jpeg_quality.unwrap_or(0).max(DEFAULT_QUALITY));
    let mut header = vec![0xFF, START_OF_IMAGE];
    write_metadata(&picture.metadata, trailer, &mut header)?;
    out.write_all(&header)?;
    let Some(trailer) = trailer else { return write_pixels(picture, quality, out) };
    if let Some(index) = &trailer.index {
        // The index comes before the pixels, and needs their length.
        let mut pixels = Buffer::default();
        write_pixels(picture, quality, &mut pixels)?;
        write_segment(out, MULTI_PICTURE, &index.placed(header.len(), pixels.0.len()))?;
        out.write_all(&pixels.0)?;
    } else {
        write_pixels(picture, quality, out)?;
    }
    Ok(out.write_all(&trailer.bytes)?)
}

fn write_pixels(picture: &Picture, quality: u8, out: &mut dyn Write) -> Result<(), Error> {
    let mut encoder = Encoder::new(WithoutHeader { out, to_skip: ENCODER_HEADER_LENGTH }, quality);
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    encoder.encode_image(picture).map_err(|error| match error {
        EncodingError::IoError(error) => error.into(),
        error => io::Error::other(error).into(),
    })
}

fn write_metadata(metadata: &Metadata, trailer: Option<&Trailer>, out: &mut dyn Write) -> io::Result<()> {
    let Density { x, y, absolute } =
        metadata.density.unwrap_or(Density { x: 1.0, y: 1.0, absolute: false }).rounded(1.0, u16::MAX.into());
    let [[x1, x0], [y1, y0]] = [x, y].map(|dots| (dots as u16).to_be_bytes());
    let mark = if trailer.is_some_and(|trailer| trailer.has_apple_mark) { APPLE_MARK } else { b"" };
    // Version 1.02, the density, and no thumbnail.
    write_segment(out, JFIF, &[&[1, 2, absolute.into(), x1, x0, y1, y0, 0, 0], mark].concat())?;
    for (kind, block) in [(EXIF, &metadata.exif), (XMP, &metadata.xmp)] {
        block.iter().try_for_each(|block| write_segment(out, kind, block))?;
    }
    if let Some(declaration) = trailer.and_then(|trailer| trailer.gain_map_declaration.as_ref()) {
        write_segment(out, GAIN_MAP, declaration)?;
    }
    for extra in &metadata.extras {
        write_segment(out, Kind::bare(extra.name[0]), &extra.data)?;
    }
    let parts = metadata.profile.as_deref().unwrap_or_default().chunks(PROFILE_PART);
    let count = parts.len() as u8;
    for (number, part) in (1..=count).zip(parts) {
        write_segment(out, ICC_PROFILE, &[&[number, count], part].concat())?;
    }
    let resources: Vec<_> = metadata.resources.iter().flat_map(Resource::to_bytes).collect();
    for part in resources.chunks(PHOTOSHOP.capacity()) {
        write_segment(out, PHOTOSHOP, part)?;
    }
    let kind = Kind::bare(COMMENT);
    let mut comments = metadata.comments.iter().flat_map(|comment| comment.chunks(kind.capacity()));
    comments.try_for_each(|comment| write_segment(out, kind, comment))
}

impl ImageBuffer for &Picture<'_> {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        if self.colour.channels == 1 { JpegColorType::Luma } else { JpegColorType::Ycbcr }
    }

    fn width(&self) -> u16 {
        self.colour.width as u16
    }

    fn height(&self) -> u16 {
        self.colour.height as u16
    }

    fn fill_buffers(&self, y: u16, [lumas, blues, reds, _]: &mut [Vec<u8>; 4]) {
        let Picture { colour, alpha, .. } = self;
        let mut row = Vec::new();
        if alpha.is_none() && colour.depth == Depth::Eight {
            self.row(y.into(), &mut row);
        } else {
            for pixel in (usize::from(y) * colour.width..).take(colour.width) {
                let opacity = alpha.map_or(1.0, |alpha| alpha.get(pixel, 0));
                let on_white = |channel| to_byte(colour.get(pixel, channel) * opacity + (1.0 - opacity));
                row.extend((0..colour.channels).map(on_white));
            }
        }
        if colour.channels == 1 {
            return lumas.extend(row);
        }
        for &[red, green, blue] in row.as_chunks().0 {
            let (luma, blue, red) = rgb_to_ycbcr(red, green, blue);
            lumas.push(luma);
            blues.push(blue);
            reds.push(red);
        }
    }
}

/// Passes on the encoder's output after its own header, since it cannot write all of our segments.
struct WithoutHeader<'a> {
    out: &'a mut dyn Write,
    to_skip: usize,
}

impl Write for WithoutHeader<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let skipped = self.to_skip.min(bytes.len());
        self.to_skip -= skipped;
        self.out.write_all(&bytes[skipped..]).and(Ok(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
