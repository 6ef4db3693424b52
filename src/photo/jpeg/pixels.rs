//! Decoding a JPEG's pixels strictly, so that a damaged file is refused and never painted grey.

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::frame::Frame;
use super::segments::{Segments, write_segment};
use super::*;
use crate::photo::format::require_rare_codecs;
use crate::photo::plane::{Depth, Plane, check_room};
use crate::photo::{Error, Format};

/// Version 1.02, square pixels and no thumbnail.
const PLAIN_JFIF: [u8; 9] = [1, 2, 0, 0, 1, 0, 1, 0, 0];

/// Grey, RGB or CMYK inks.
pub fn pixels(segments: &Segments) -> Result<Plane, Error> {
    let mut stream = vec![0xFF, START_OF_IMAGE];
    // These two say how the colours are coded. Viewers ignore an Adobe segment that is too short.
    if segments.payloads(JFIF).next().is_some() {
        write_segment(&mut stream, JFIF, &PLAIN_JFIF)?;
    }
    if let Some(adobe) = segments.payloads(ADOBE).filter(|adobe| adobe.len() >= ADOBE_LENGTH).last() {
        write_segment(&mut stream, ADOBE, adobe)?;
    }
    let mut plane = decode(segments, stream)?;
    // Photoshop stores full ink as 0, and every other program has followed.
    if plane.channels == 4 {
        plane.invert();
    }
    Ok(plane)
}

/// The samples of a JPEG inside a TIFF, whose own tags say whether they are YCbCr. If so, they become RGB.
pub fn decode_strip(strip: &[u8], is_ycbcr: bool) -> Result<Plane, Error> {
    let mut stream = vec![0xFF, START_OF_IMAGE];
    // Version 100, no flags, and the colour transform.
    write_segment(&mut stream, ADOBE, &[0, 100, 0, 0, 0, 0, is_ycbcr.into()])?;
    decode(&Segments::parse(strip)?, stream)
}

/// `stream` is the start of a file, up to the segments that describe its colours.
fn decode(segments: &Segments, mut stream: Vec<u8>) -> Result<Plane, Error> {
    let Frame { width, height, ref components, .. } = segments.frame;
    let space = match components.len() {
        1 => ColorSpace::Luma,
        3 => ColorSpace::RGB,
        4 => ColorSpace::CMYK,
        count => return Err(Error::Unsupported(format!("a JPEG with {count} channels"))),
    };
    append_picture(segments, &mut stream)?;
    let mut plane = Plane::new(width, height, components.len(), Depth::Eight)?;
    // With several scans, the decoders hold every coefficient in two bytes.
    let scans = segments.marked(START_OF_SCAN).count();
    let blocks: usize = components.iter().map(|component| segments.frame.blocks(component.sampling)).sum();
    let coefficients = if scans > 1 { 128 * blocks } else { 0 };
    // zune-jpeg is much the faster decoder, but subsamples across only by powers of two.
    if components.iter().any(|component| component.sampling.across == 3) {
        require_rare_codecs()?;
        check_room(coefficients.saturating_add(2 * plane.data.len()))?;
        let decoded = jpeg_decoder::Decoder::new(&stream[..]).decode();
        return Ok(Plane { data: decoded.map_err(|error| Error::damaged(Format::Jpeg, error))?, ..plane });
    }
    check_room(coefficients)?;
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(width)
        .set_max_height(height)
        .jpeg_set_out_colorspace(space);
    match JpegDecoder::new_with_options(ZCursor::new(stream), options).decode_into(&mut plane.data) {
        Err(DecodeErrors::ExhaustedData) => Err(Error::Truncated(Format::Jpeg)),
        Err(error) => Err(Error::damaged(Format::Jpeg, error)),
        Ok(()) => Ok(plane),
    }
}

/// Appends the coded picture, without the harmless faults that a strict decoder would refuse it for.
fn append_picture(segments: &Segments, stream: &mut Vec<u8>) -> Result<(), Error> {
    let needed = segments.list.iter().filter(|segment| !segment.is_metadata());
    let length: usize = needed.clone().map(|segment| 4 + segment.data.len() + segment.scan.len()).sum();
    stream.try_reserve_exact(length + 2).map_err(|_| Error::Memory)?;
    for segment in needed {
        let kind = Kind::bare(segment.marker);
        match segment.data.split_last_chunk::<3>() {
            // A sequential scan always has every coefficient, though some phones write zeros here.
            Some((components, _)) if segment.marker == START_OF_SCAN && !segments.frame.progressive => {
                write_segment(stream, kind, &[components, &[0, 63, 0]].concat())?;
            }
            _ => write_segment(stream, kind, segment.data)?,
        }
        stream.extend_from_slice(segment.scan);
    }
    stream.extend([0xFF, END_OF_IMAGE]);
    Ok(())
}
