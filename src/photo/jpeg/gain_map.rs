//! An HDR gain map: a small JPEG whose own metadata says how to brighten the main one.

use super::segments::{Segments, write_segment};
use super::*;
use crate::photo::bytes::contains;
use crate::photo::metadata::Metadata;

/// Adobe's and Google's namespace, and Apple's two names.
const XMP_NAMES: [&str; 3] = ["hdr-gain-map", "HDRGainMap", "hdrgainmap"];
/// The rest of the ISO 21496-1 signature, and two version numbers.
const DECLARATION_LENGTH: usize = 8;
/// The same, then flags, two headrooms, and five fractions for each of three channels.
const PARAMETERS_LENGTH: usize = DECLARATION_LENGTH + 1 + 2 * 8 + 3 * 5 * 8;
/// A JFIF segment's version and density, which its thumbnail follows.
const JFIF_LENGTH: usize = 7;

pub fn is_gain_map(picture: &Segments) -> bool {
    picture.payloads(GAIN_MAP).next().is_some()
        || picture.payloads(XMP).any(|packet| XMP_NAMES.iter().any(|name| contains(packet, name)))
}

/// The main picture's ISO 21496-1 segment, without any bytes that the standard does not define.
pub fn declaration(payload: &[u8]) -> &[u8] {
    at_most(payload, DECLARATION_LENGTH)
}

/// The picture with its pixels untouched and its metadata searched like a photo's, and whether anything
/// but a location went.
pub fn without_location(picture: &[u8]) -> Option<(Vec<u8>, bool)> {
    let segments = Segments::parse(picture).ok()?;
    let mut metadata = metadata::read(&segments);
    let mut lost = !metadata.remove_location(false).is_empty();
    let Metadata { mut exif, mut xmp, resources, comments, .. } = metadata;
    lost |= !resources.is_empty();
    let mut comments = comments.iter().peekable();
    let mut file = vec![0xFF, START_OF_IMAGE];
    for segment in &segments.list {
        let (kind, data) = if segment.is_coding() || segment.payload(ICC_PROFILE).is_some() {
            (Kind::bare(segment.marker), Some(segment.data.to_vec()))
        } else if segment.marker == COMMENT {
            (Kind::bare(COMMENT), comments.next_if(|&comment| comment == segment.data).cloned())
        } else if let Some(jfif) = segment.payload(JFIF) {
            (JFIF, Some([at_most(jfif, JFIF_LENGTH), &[0, 0]].concat()))
        } else if let Some(adobe) = segment.payload(ADOBE) {
            (ADOBE, Some(at_most(adobe, ADOBE_LENGTH).to_vec()))
        } else if let Some(parameters) = segment.payload(GAIN_MAP) {
            (GAIN_MAP, Some(at_most(parameters, PARAMETERS_LENGTH).to_vec()))
        } else if segment.payload(EXIF).is_some() {
            (EXIF, exif.take().filter(|exif| exif.len() <= EXIF.capacity()))
        } else if segment.payload(XMP).is_some() {
            (XMP, xmp.take())
        } else {
            lost |= !segment.is_metadata();
            continue;
        };
        if let Some(data) = data {
            write_segment(&mut file, kind, &data).ok()?;
            file.extend_from_slice(segment.scan);
        }
    }
    file.extend([0xFF, END_OF_IMAGE]);
    Some((file, lost))
}

fn at_most(bytes: &[u8], length: usize) -> &[u8] {
    &bytes[..bytes.len().min(length)]
}
