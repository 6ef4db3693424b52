//! Reading a JPEG: its pixels strictly, so that damage is never painted grey, and its metadata leniently.

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::segments::{Segment, Segments};
use super::write::write_segment;
use super::*;
use crate::photo::bytes::{Reader, contains};
use crate::photo::decode::Decoded;
use crate::photo::metadata::directory::Directory;
use crate::photo::metadata::photoshop::Resource;
use crate::photo::metadata::{Content, Density, Extra, Metadata, exif_has_location, tag, xmp_has_location};
use crate::photo::plane::{Depth, Plane};
use crate::photo::{Error, Format, Notice};

const PROGRESSIVE: u8 = 0xC2;
/// The sum of the standard luminance table (T.81, table K.1), which libjpeg uses at quality 50.
const STANDARD_TABLE_SUM: usize = 3688;

pub fn read(file: &[u8]) -> Result<Decoded, Error> {
    let segments = Segments::parse(file)?;
    let notices = attachments(&segments)?;
    let colour = pixels(&segments)?;
    Ok(Decoded { colour, alpha: None, metadata: metadata(&segments), notices, may_be_grey: false })
}

fn pixels(segments: &Segments) -> Result<Plane, Error> {
    // A file with no end marker may still be whole, but if it fails that is why.
    let failure = |complaint: &dyn std::fmt::Display| match segments.trailer {
        Some(_) => Error::damaged(Format::Jpeg, complaint),
        None => Error::Truncated(Format::Jpeg),
    };
    let Some(&Segment { marker, data: &[precision, h1, h0, w1, w0, channels, ..], .. }) =
        segments.list.iter().find(|segment| segment.is_frame())
    else {
        return Err(failure(&"it has no frame header"));
    };
    let space = match (marker, precision, channels) {
        (0xC9.., ..) => Err("an arithmetic-coded JPEG".to_owned()),
        (0xC3.., ..) => Err("a lossless or hierarchical JPEG".to_owned()),
        (_, 8, 1) => Ok(ColorSpace::Luma),
        (_, 8, 3) => Ok(ColorSpace::RGB),
        (_, 8, 4) => Ok(ColorSpace::CMYK),
        _ => Err(format!("a JPEG with {channels} channels of {precision} bits")),
    };
    let space = space.map_err(Error::Unsupported)?;
    let [width, height] = [[w1, w0], [h1, h0]].map(|side| usize::from(u16::from_be_bytes(side)));
    let mut plane = Plane::new(width, height, channels.into(), Depth::Eight)?;
    // Any run of whole scans is a valid, blurred picture.
    if marker == PROGRESSIVE && segments.trailer.is_none() {
        return Err(Error::Truncated(Format::Jpeg));
    }

    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(width)
        .set_max_height(height)
        .jpeg_set_out_colorspace(space);
    let stream = coded_stream(segments, marker == PROGRESSIVE)?;
    JpegDecoder::new_with_options(ZCursor::new(stream), options).decode_into(&mut plane.data).map_err(
        |error| match error {
            DecodeErrors::ExhaustedData => Error::Truncated(Format::Jpeg),
            _ => failure(&error),
        },
    )?;
    if space == ColorSpace::CMYK {
        // Photoshop stores full ink as 0, and every other program has followed.
        plane.invert();
    }
    Ok(plane)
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
    stream.extend([0xFF, END_OF_IMAGE]);
    Ok(stream)
}

fn metadata(segments: &Segments) -> Metadata {
    let mut profile: Vec<_> =
        segments.payloads(ICC_PROFILE).filter_map(<[u8]>::split_first_chunk::<2>).collect();
    profile.sort_by_key(|([number, _count], _)| number);
    let comments = segments.list.iter().filter(|segment| segment.marker == COMMENT);
    let mut metadata = Metadata {
        profile: (!profile.is_empty()).then(|| profile.iter().flat_map(|(_, part)| *part).copied().collect()),
        resources: Resource::parse_all(&segments.payloads(PHOTOSHOP).collect::<Vec<_>>().concat()),
        comments: comments.map(|segment| segment.data.to_vec()).collect(),
        density: segments.payloads(JFIF).find_map(density),
        jpeg_quality: segments.list.iter().find(|segment| segment.marker == QUANTISATION).and_then(quality),
        ..Metadata::default()
    };
    // Each part follows a checksum, a length and an offset.
    let extension: Vec<_> = segments.payloads(EXTENDED_XMP).filter_map(|part| part.get(40..)).collect();
    let extension_has_location = xmp_has_location(&extension.concat());
    let handled = [JFIF, ICC_PROFILE, MULTI_PICTURE, GAIN_MAP, JUMBF, PHOTOSHOP, ADOBE];
    for segment in segments.list.iter().filter(|segment| segment.is_application()) {
        match (segment.payload(EXIF), segment.payload(XMP)) {
            (Some(exif), _) if metadata.exif.is_none() => metadata.set_exif(exif),
            (_, Some(xmp)) if metadata.xmp.is_none() => metadata.xmp = Some(xmp.to_vec()),
            _ if handled.iter().any(|&kind| segment.payload(kind).is_some()) => {}
            (exif, xmp) => {
                let has_location = exif.is_some_and(exif_has_location)
                    || xmp.is_some_and(xmp_has_location)
                    || (extension_has_location && segment.payload(EXTENDED_XMP).is_some());
                let content = Content::Opaque { has_location };
                metadata.extras.push(Extra {
                    name: vec![segment.marker],
                    data: segment.data.to_vec(),
                    content,
                });
            }
        }
    }
    if metadata.profile.is_none() && metadata.directory().is_some_and(|exif| is_adobe_rgb(&exif)) {
        metadata.implied_profile = moxcms::ColorProfile::new_adobe_rgb().encode().ok();
    }
    metadata
}

fn density(jfif: &[u8]) -> Option<Density> {
    let mut reader = Reader::big_endian(jfif.get(2..)?);
    let inches = *[None, Some(1.0), Some(1.0 / 2.54)].get(reader.number(1)?)?;
    Density::new(reader.number(2)? as f64, reader.number(2)? as f64, inches)
}

/// The quality at which libjpeg's luminance table is as coarse as this one, if that is over 50.
fn quality(tables: &Segment) -> Option<u8> {
    let mut reader = Reader::big_endian(tables.data);
    let size = 1 + reader.number(1)? / 16;
    let sum: usize = (0..64).map(|_| reader.number(size.min(2))).sum::<Option<_>>()?;
    Some(100_usize.checked_sub(sum * 50 / STANDARD_TABLE_SUM)? as u8)
}

/// Cameras mark Adobe RGB with an interoperability index instead of a profile (DCF 2.0).
fn is_adobe_rgb(root: &Directory) -> bool {
    let index = || root.children.get(&tag::EXIF)?.children.get(&tag::INTEROPERABILITY)?.bytes(1);
    index().is_some_and(|index| index.starts_with(b"R03"))
}

/// Names what travels with the picture but cannot travel with the result.
fn attachments(segments: &Segments) -> Result<Vec<Notice>, Error> {
    let index = segments.payloads(MULTI_PICTURE).find_map(Directory::parse).unwrap_or_default();
    let pictures = index.bytes(tag::MULTI_PICTURE_ENTRIES).unwrap_or_default().chunks_exact(16);
    // Class 2 is the frames of a stereo pair or a panorama (CIPA DC-007, table 4).
    let frames = pictures.filter(|entry| entry[if index.big_endian { 1 } else { 2 }] == 2).count();
    let trailer = segments.trailer.unwrap_or_default();
    let has_picture = trailer.windows(3).any(|start| start == [0xFF, START_OF_IMAGE, 0xFF]);
    if frames > 1 && has_picture {
        return Err(Error::Pages(Format::Jpeg, frames));
    }
    let mut notices = Vec::new();
    let names_gain_map =
        ["hdr-gain-map", "HDRGainMap", "iso:ts:21496"].iter().any(|name| contains(trailer, name));
    if names_gain_map || segments.payloads(GAIN_MAP).next().is_some() {
        notices.push(Notice::GainMap);
    }
    if contains(trailer, "ftyp") && contains(trailer, "mdat") {
        notices.push(Notice::MotionClip);
    }
    if notices.is_empty() && trailer.iter().any(|byte| !matches!(byte, 0 | 0xFF | b'\r' | b'\n')) {
        notices.push(if has_picture { Notice::ExtraPictures } else { Notice::PrivateData });
    }
    let credentials = |data| if contains(data, "c2pa") { Notice::Credentials } else { Notice::PrivateData };
    notices.extend(segments.payloads(JUMBF).next().map(credentials));
    Ok(notices)
}
