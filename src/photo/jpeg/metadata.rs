//! Reading a JPEG's metadata. Damage to it never causes the file to be refused.

use std::collections::BTreeSet;

use super::segments::{Segment, Segments};
use super::*;
use crate::photo::bytes::{Reader, contains};
use crate::photo::metadata::photoshop::Resource;
use crate::photo::metadata::{Content, Density, Metadata, exif_has_location, xmp_has_location};

/// The sum of the standard luminance table (T.81, table K.1), which libjpeg uses at quality 50.
const STANDARD_TABLE_SUM: usize = 3688;

pub fn read(segments: &Segments) -> Metadata {
    let mut metadata = Metadata {
        profile: profile(segments),
        resources: Resource::parse_all(&segments.payloads(PHOTOSHOP).collect::<Vec<_>>().concat()),
        comments: segments.marked(COMMENT).map(|segment| segment.data.to_vec()).collect(),
        density: segments.payloads(JFIF).find_map(density),
        jpeg_quality: segments.marked(QUANTISATION).next().and_then(quality),
        quantisation: super::tables::quantisation(segments),
        ..Metadata::default()
    };
    // Each part follows a checksum, a length and an offset.
    let extension: Vec<_> = segments.payloads(EXTENDED_XMP).filter_map(|part| part.get(40..)).collect();
    let extension_has_location = xmp_has_location(&extension.concat());
    let handled = [JFIF, ICC_PROFILE, MULTI_PICTURE, GAIN_MAP, PHOTOSHOP, ADOBE];
    let credentials = credentials(segments);
    let is_signed = |part: &[u8]| box_number(part).is_some_and(|number| credentials.contains(&number));
    for segment in segments.list.iter().filter(|segment| segment.is_application()) {
        match (segment.payload(EXIF), segment.payload(XMP)) {
            (Some(exif), _) if metadata.exif.is_none() => metadata.set_exif(exif),
            (_, Some(xmp)) if metadata.xmp.is_none() => metadata.xmp = Some(xmp.to_vec()),
            _ if handled.iter().any(|&kind| segment.payload(kind).is_some()) => {}
            _ if segment.payload(JUMBF).is_some_and(is_signed) => {}
            (exif, xmp) => {
                let has_location = exif.is_some_and(exif_has_location)
                    || xmp.is_some_and(xmp_has_location)
                    || (extension_has_location && segment.payload(EXTENDED_XMP).is_some());
                metadata.add_extra(&[segment.marker], segment.data, Content::Opaque { has_location });
            }
        }
    }
    metadata
}

/// The ICC profile. Each of its parts begins with its own number and their count, and they may come in any order.
fn profile(segments: &Segments) -> Option<Vec<u8>> {
    let parts: Vec<_> = segments.payloads(ICC_PROFILE).filter(|part| part.len() >= 2).collect();
    let mut profile = Vec::new();
    for number in 0..=u8::MAX {
        parts.iter().filter(|part| part[0] == number).for_each(|part| profile.extend(&part[2..]));
    }
    (!parts.is_empty()).then_some(profile)
}

fn density(jfif: &[u8]) -> Option<Density> {
    let mut reader = Reader::big_endian(jfif.get(2..)?);
    // The units are none, inches and centimetres.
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

/// The numbers of the JUMBF boxes that hold Content Credentials. A box can take many segments.
pub fn credentials(segments: &Segments) -> BTreeSet<usize> {
    // `collect` would sort them first, which adds a sort to the download.
    let mut numbers = BTreeSet::new();
    numbers.extend(segments.payloads(JUMBF).filter(|part| contains(part, "c2pa")).filter_map(box_number));
    numbers
}

fn box_number(part: &[u8]) -> Option<usize> {
    Reader::big_endian(part).number(2)
}
