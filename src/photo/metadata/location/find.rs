//! Finding a location, so that the user can be offered its removal.

use super::schemas::is_harmless_keyword;
use super::text::{is_clear, is_place, mentions_location};
use super::{EXIF_RESOURCES, XMP_RESOURCE};
use crate::photo::metadata::directory::Directory;
use crate::photo::metadata::photoshop::{self, Resource, datasets};
use crate::photo::metadata::xmp::{Node, Packet, Role};
use crate::photo::metadata::{Content, Metadata, tag};

/// GPS tags: latitude, longitude and altitude, then the subject's latitude and longitude.
const COORDINATES: [u16; 5] = [2, 4, 6, 20, 22];
const GPS_AREA_NAME: u16 = 28;
/// GeoTIFF's tie points, transformation and keys, and GDAL's notes and sensor model.
const GEOTIFF: [u16; 8] = [33550, 33922, 34264, 34735, 34736, 34737, 42112, 50844];
/// Longer values are data of some kind, in which a search would take long and find things by chance.
const LONGEST_NOTE: usize = 4096;

impl Metadata {
    /// Whether any block is known to hold coordinates or the name of a place.
    pub fn has_location(&self) -> bool {
        let in_extra = |content| matches!(content, Content::Opaque { has_location: true } | Content::Located);
        self.exif.as_deref().is_some_and(exif_has_location)
            || self.xmp.as_deref().is_some_and(xmp_has_location)
            || self.resources.iter().any(resource_has_location)
            || self.comments.iter().any(|comment| mentions_location(comment))
            || self.extras.iter().any(|extra| in_extra(extra.content))
    }
}

pub fn exif_has_location(exif: &[u8]) -> bool {
    Directory::chain(exif).any(|directory| directory_has_location(&directory))
}

/// A packet that cannot be parsed is searched as text.
pub fn xmp_has_location(packet: &[u8]) -> bool {
    // Cameras without a fix still write a version.
    let has_place = |parsed: Packet| parsed.has(|node| is_place_node(node) && node.local != "GPSVersionID");
    Packet::parse(packet).map_or_else(|| mentions_location(packet), has_place)
}

pub(super) fn is_place_node(node: &Node) -> bool {
    // Lists of numbers, such as an editor's curves, are not notes.
    let is_note = node.role == Role::Remark || (node.role == Role::Property && node.prefix != "crs");
    is_place(node.local) || (is_note && is_located_note(node.value.as_bytes()))
}

fn directory_has_location(directory: &Directory) -> bool {
    // Cameras without a fix write zeros, so only numerators count.
    let has_fix = |gps: &Directory| {
        COORDINATES.iter().any(|&tag| gps.numbers(tag).step_by(2).any(|numerator| numerator > 0))
            || gps.bytes(GPS_AREA_NAME).is_some_and(|name| name.iter().skip(8).any(u8::is_ascii_graphic))
    };
    let in_child =
        |(&tag, child)| if tag == tag::GPS { has_fix(child) } else { directory_has_location(child) };
    directory.children.iter().any(in_child)
        || directory.fields.iter().any(|(&tag, field)| match tag {
            tag::XMP => xmp_has_location(&field.bytes),
            tag::IPTC => iptc_has_location(&field.bytes),
            tag::MAKER_NOTE => false,
            _ => is_place_tag(tag) || is_located_note(&field.bytes),
        })
}

fn resource_has_location(resource: &Resource) -> bool {
    match resource.id {
        Some(photoshop::IPTC) => iptc_has_location(&resource.data),
        Some(XMP_RESOURCE) => xmp_has_location(&resource.data),
        id => id.is_some_and(|id| EXIF_RESOURCES.contains(&id)) && exif_has_location(&resource.data),
    }
}

fn iptc_has_location(iptc: &[u8]) -> bool {
    datasets(iptc).any(|dataset| is_place_dataset(dataset.number) || is_located_note(dataset.value))
}

pub(super) fn is_place_tag(tag: u16) -> bool {
    GEOTIFF.contains(&tag)
}

/// Location code and name, city, sublocation, province, and country code and name.
pub(super) fn is_place_dataset(number: (u8, u8)) -> bool {
    matches!(number, (2, 26 | 27 | 90 | 92 | 95 | 100 | 101))
}

pub(super) fn is_located_note(bytes: &[u8]) -> bool {
    bytes.len() <= LONGEST_NOTE && mentions_location(bytes)
}

/// What a PNG's note with this keyword holds.
pub fn classify_note(keyword: &[u8], text: &[u8]) -> Content {
    let label = String::from_utf8_lossy(keyword);
    let is_clear = is_clear(text);
    if is_clear && is_harmless_keyword(keyword) {
        Content::Clear
    } else if label.rsplit([':', '.']).next().is_some_and(is_place) || mentions_location(text) {
        Content::Located
    } else if is_clear {
        Content::Unfamiliar
    } else {
        Content::Opaque { has_location: false }
    }
}
