//! Where a photo was taken: finding that in every kind of metadata, and leaving no byte of it behind.

use super::directory::Directory;
use super::photoshop::{self, Resource, datasets};
use super::{Content, Metadata, tag, xmp};
use crate::photo::Notice;
use crate::photo::bytes::contains;

/// GPS tags: latitude, longitude and altitude, then the subject's latitude and longitude.
const COORDINATES: [u16; 5] = [2, 4, 6, 20, 22];
const GPS_AREA_NAME: u16 = 28;
/// GeoTIFF's tie points, transformation and keys, and GDAL's notes and sensor model.
const GEOTIFF: [u16; 8] = [33550, 33922, 34264, 34735, 34736, 34737, 42112, 50844];
/// Tags that hold whole blocks of other metadata.
const NESTED: [u16; 5] = [tag::MAKER_NOTE, tag::DNG_PRIVATE_DATA, tag::XMP, tag::IPTC, tag::PHOTOSHOP];
const FREE_TEXT: [u16; 2] = [tag::DESCRIPTION, tag::USER_COMMENT];
/// Photoshop's copies of EXIF and XMP.
const EXIF_RESOURCES: [usize; 2] = [0x0422, 0x0423];
const XMP_RESOURCE: usize = 0x0424;
/// Its two thumbnails, which are whole JPEGs, and its checksum of the IPTC.
const DERIVED_RESOURCES: [usize; 3] = [0x0409, 0x040C, 0x0425];

impl Metadata {
    /// Whether any block holds coordinates or the name of a place.
    pub fn has_location(&self) -> bool {
        let in_extra = |content| {
            matches!(content, Content::Text { has_location: true } | Content::Opaque { has_location: true })
        };
        self.exif.as_deref().is_some_and(exif_has_location)
            || self.xmp.as_deref().is_some_and(xmp_has_location)
            || self.resources.iter().any(resource_has_location)
            || self.comments.iter().any(|comment| text_has_location(b"", comment))
            || self.extras.iter().any(|extra| in_extra(extra.content))
    }

    /// Removes the location, and with it whatever cannot be searched for one.
    pub fn remove_location(&mut self) -> Option<Notice> {
        let mut lost = self.extras.iter().any(|extra| matches!(extra.content, Content::Opaque { .. }));
        self.drop_extras(|content| {
            matches!(content, Content::Opaque { .. } | Content::Text { has_location: true })
        });
        // Writing EXIF afresh leaves out the thumbnail, and any bytes that no tag points to.
        self.exif = self.directory().map(|mut root| {
            lost |= scrub(&mut root);
            root.to_file()
        });
        if let Some(packet) = self.xmp.take() {
            // Google's cameras keep a whole second JPEG, EXIF and all, in `GImage:Data`.
            self.xmp = xmp::without(&packet, |name| is_place(name.local) || name.prefix == "GImage");
            lost |= self.xmp.is_none();
        }
        self.resources.retain(|Resource { id, .. }| {
            !(EXIF_RESOURCES.contains(id) || *id == XMP_RESOURCE || DERIVED_RESOURCES.contains(id))
        });
        for resource in self.resources.iter_mut().filter(|resource| resource.id == photoshop::IPTC) {
            let kept = datasets(&resource.data).filter(|&(number, _)| !is_place_dataset(number));
            resource.data = kept.flat_map(|(_, bytes)| bytes).copied().collect();
        }
        self.comments.retain(|comment| !text_has_location(b"", comment));
        lost.then_some(Notice::OpaqueMetadata)
    }
}

pub fn exif_has_location(exif: &[u8]) -> bool {
    Directory::chain(exif).any(|directory| directory_has_location(&directory))
}

/// A packet that cannot be parsed is searched as text.
pub fn xmp_has_location(packet: &[u8]) -> bool {
    // Cameras without a fix still write a version.
    xmp::has(packet, |name| is_place(name.local) && name.local != "GPSVersionID")
        .unwrap_or_else(|| text_has_location(b"", packet))
}

/// Whether a note is labelled as a place, or spells out coordinates.
pub fn text_has_location(label: &[u8], text: &[u8]) -> bool {
    let label = String::from_utf8_lossy(label);
    let text = text.to_ascii_lowercase();
    label.rsplit([':', '.']).next().is_some_and(is_place)
        || (["gps", "latitude", "longitude"].iter().any(|word| contains(&text, word))
            && text.iter().any(u8::is_ascii_digit))
}

fn directory_has_location(directory: &Directory) -> bool {
    // Cameras without a fix write zeros, so only numerators count.
    let has_fix = |gps: &Directory| {
        COORDINATES.iter().any(|&tag| gps.numbers(tag).step_by(2).any(|numerator| numerator > 0))
            || gps.bytes(GPS_AREA_NAME).is_some_and(|name| name.iter().skip(8).any(u8::is_ascii_graphic))
    };
    directory.children.get(&tag::GPS).is_some_and(has_fix)
        || directory.children.values().any(directory_has_location)
        || directory.fields.iter().any(|(&tag, field)| match tag {
            tag::XMP => xmp_has_location(&field.bytes),
            tag::IPTC => iptc_has_location(&field.bytes),
            _ => is_place_field(tag, &field.bytes),
        })
}

fn resource_has_location(resource: &Resource) -> bool {
    match resource.id {
        photoshop::IPTC => iptc_has_location(&resource.data),
        XMP_RESOURCE => xmp_has_location(&resource.data),
        id => EXIF_RESOURCES.contains(&id) && exif_has_location(&resource.data),
    }
}

fn iptc_has_location(iptc: &[u8]) -> bool {
    datasets(iptc).any(|(number, _)| is_place_dataset(number))
}

/// Removes the location from a directory, and says whether nested blocks went too.
fn scrub(directory: &mut Directory) -> bool {
    let nested = NESTED.iter().any(|tag| directory.fields.contains_key(tag));
    directory.children.remove(&tag::GPS);
    directory.fields.retain(|tag, field| !NESTED.contains(tag) && !is_place_field(*tag, &field.bytes));
    directory.children.values_mut().map(scrub).fold(nested, |any, nested| any | nested)
}

fn is_place_field(tag: u16, bytes: &[u8]) -> bool {
    GEOTIFF.contains(&tag) || (FREE_TEXT.contains(&tag) && text_has_location(b"", bytes))
}

/// Location code and name, city, sublocation, province, and country code and name.
fn is_place_dataset(number: (u8, u8)) -> bool {
    matches!(number, (2, 26 | 27 | 90 | 92 | 95 | 100 | 101))
}

/// Goes by a property's name alone, as drones and editors each have a namespace of their own.
fn is_place(name: &str) -> bool {
    const PARTS: [&str; 6] = ["gps", "latitude", "longitude", "longtitude", "altitude", "geotag"];
    const STARTS: [&str; 4] = ["location", "sublocation", "country", "province"];
    const WHOLE: [&str; 7] = ["city", "state", "worldregion", "lat", "lon", "lrftargetlat", "lrftargetlon"];
    let name = name.to_ascii_lowercase();
    PARTS.iter().any(|part| name.contains(part))
        || STARTS.iter().any(|start| name.starts_with(start))
        || WHOLE.contains(&name.as_str())
}
