//! Decoding a JPEG's pixels strictly, so that a damaged file is refused and never painted grey.

use std::fmt::Display;

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::segments::{Segment, Segments};
use super::write::write_segment;
use super::*;
use crate::photo::plane::{Depth, Plane};
use crate::photo::{Error, Format};

const PROGRESSIVE: u8 = 0xC2;

/// Grey, RGB or CMYK inks.
pub fn pixels(segments: &Segments) -> Result<Plane, Error> {
    // A file with no end marker may still be whole, but if it fails that is why.
    let failure = |complaint: &dyn Display| match segments.trailer {
        Some(_) => Error::damaged(Format::Jpeg, complaint),
        None => Error::Truncated(Format::Jpeg),
    };
    let Some(&Segment { marker, data: &[precision, h1, h0, w1, w0, channels, ref components @ ..], .. }) =
        segments.list.iter().find(|segment| segment.is_frame())
    else {
        return Err(failure(&"it has no frame header"));
    };
    let space = colour_space(marker, precision, channels).map_err(Error::Unsupported)?;
    let [width, height] = [[w1, w0], [h1, h0]].map(|side| usize::from(u16::from_be_bytes(side)));
    let mut plane = Plane::new(width, height, channels.into(), Depth::Eight)?;
    let (components, progressive) = (components.as_chunks::<3>().0, marker == PROGRESSIVE);
    let in_thirds = components.iter().any(|[_id, sampling, _table]| sampling >> 4 == 3);
    // Only sequential decoding by zune-jpeg notices a last scan that stops short.
    let may_be_cut = segments.trailer.is_none() && (progressive || in_thirds);
    if may_be_cut || !has_every_scan(segments, components, progressive) {
        return Err(Error::Truncated(Format::Jpeg));
    }

    let stream = coded_stream(segments, progressive)?;
    if in_thirds {
        // zune-jpeg is much the faster decoder, but subsamples across only by powers of two.
        let data = jpeg_decoder::Decoder::new(&stream[..]).decode().map_err(|error| failure(&error))?;
        let whole = data.len() == plane.data.len();
        return if whole { Ok(Plane { data, ..plane }) } else { Err(failure(&"it has two frames")) };
    }
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(width)
        .set_max_height(height)
        .jpeg_set_out_colorspace(space);
    match JpegDecoder::new_with_options(ZCursor::new(stream), options).decode_into(&mut plane.data) {
        Err(DecodeErrors::ExhaustedData) => return Err(Error::Truncated(Format::Jpeg)),
        Err(error) => return Err(failure(&error)),
        // Photoshop stores full ink as 0, and every other program has followed.
        Ok(()) if space == ColorSpace::CMYK => plane.invert(),
        Ok(()) => {}
    }
    Ok(plane)
}

/// What to decode a frame to, or else what kind of file it belongs to.
fn colour_space(marker: u8, precision: u8, channels: u8) -> Result<ColorSpace, String> {
    match (marker, precision, channels) {
        (0xC9.., ..) => Err("an arithmetic-coded JPEG".into()),
        (0xC3.., ..) => Err("a lossless or hierarchical JPEG".into()),
        (_, 8, 1) => Ok(ColorSpace::Luma),
        (_, 8, 3) => Ok(ColorSpace::RGB),
        (_, 8, 4) => Ok(ColorSpace::CMYK),
        _ => Err(format!("a JPEG with {channels} channels of {precision} bits")),
    }
}

/// Any first few scans decode to a picture, but a blurred or discoloured one. So every component must
/// appear, and the first must get the last bit of its last coefficient.
fn has_every_scan(segments: &Segments, components: &[[u8; 3]], progressive: bool) -> bool {
    let scans_of = |id: u8| {
        let scans = segments.list.iter().filter(|segment| segment.marker == START_OF_SCAN);
        let headers = scans.filter_map(|scan| scan.data.split_last_chunk::<3>());
        headers.filter(move |(members, _)| members.iter().skip(1).step_by(2).any(|&member| member == id))
    };
    let is_finished = |id| scans_of(id).any(|(_, &[_first, last, bits])| last == 63 && bits & 15 == 0);
    components.iter().all(|&[id, ..]| scans_of(id).next().is_some())
        && (!progressive || components.first().is_some_and(|&[id, ..]| is_finished(id)))
}

/// The file without the harmless faults that a strict decoder would refuse it for.
fn coded_stream(segments: &Segments, progressive: bool) -> Result<Vec<u8>, Error> {
    let needed = segments.list.iter().filter(|segment| {
        let describes_colour = segment.payload(JFIF).or(segment.payload(ADOBE)).is_some();
        describes_colour || !(segment.is_application() || segment.marker == COMMENT)
    });
    let length: usize = needed.clone().map(|segment| 4 + segment.data.len() + segment.scan.len()).sum();
    let mut stream = Vec::new();
    stream.try_reserve_exact(length + 4).map_err(|_| Error::Memory)?;
    stream.extend([0xFF, START_OF_IMAGE]);
    for segment in needed {
        match segment.data.split_last_chunk::<3>() {
            // A sequential scan always has every coefficient, though some phones write zeros here.
            Some((components, _)) if segment.marker == START_OF_SCAN && !progressive => {
                write_segment(&mut stream, (START_OF_SCAN, components), &[0, 63, 0])?;
            }
            _ => write_segment(&mut stream, (segment.marker, &[]), segment.data)?,
        }
        stream.extend_from_slice(segment.scan);
    }
    // A download that stopped can leave zeros to the file's full length, and zeros are valid codes.
    let zeros = stream.iter().rev().take_while(|&&byte| byte == 0).count();
    if segments.trailer.is_none() && zeros > 16 {
        stream.truncate(stream.len() - zeros + 1);
    }
    stream.extend([0xFF, END_OF_IMAGE]);
    Ok(stream)
}
