//! Reading a JPEG: its metadata, leniently, and what else travels in the file.

use super::pixels::pixels;
use super::segments::{Segment, Segments};
use super::*;
use crate::photo::bytes::{Reader, contains};
use crate::photo::colour::profile_bytes;
use crate::photo::decode::Decoded;
use crate::photo::metadata::directory::Directory;
use crate::photo::metadata::photoshop::Resource;
use crate::photo::metadata::{Content, Density, Extra, Metadata, exif_has_location, tag, xmp_has_location};
use crate::photo::{Error, Format, Notice};

/// The sum of the standard luminance table (T.81, table K.1), which libjpeg uses at quality 50.
const STANDARD_TABLE_SUM: usize = 3688;

pub fn read(file: &[u8]) -> Result<Decoded, Error> {
    let segments = Segments::parse(file)?;
    let notices = attachments(&segments)?;
    let colour = pixels(&segments)?;
    Ok(Decoded { colour, alpha: None, metadata: metadata(&segments), notices, may_be_grey: false })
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
        metadata.implied_profile = profile_bytes(&moxcms::ColorProfile::new_adobe_rgb());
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
