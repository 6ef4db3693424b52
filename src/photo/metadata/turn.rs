//! Turning the metadata with the pixels: whatever names a point or a side of the picture.

use super::directory::Directory;
use super::xmp::{Edit, Node, Packet};
use super::{Metadata, Patch, photoshop, tag};
use crate::photo::Notice;
use crate::photo::orientation::Orientation;

impl Metadata {
    /// Records that the pixels have had this `turn`, and now stand upright at this size.
    pub fn declare_upright(&mut self, turn: Orientation, (width, height): (usize, usize)) -> Option<Notice> {
        self.declare_unturned();
        self.overwrite_exif(&[
            (tag::WIDTH, width),
            (tag::HEIGHT, height),
            (tag::EXIF_WIDTH, width),
            (tag::EXIF_HEIGHT, height),
        ]);
        self.remove_xmp(|node| {
            matches!(
                (node.prefix, node.local),
                ("tiff", "ImageWidth" | "ImageLength") | (_, "PixelXDimension" | "PixelYDimension")
            )
        });
        if turn == Orientation::UPRIGHT {
            return None;
        }
        self.density.iter_mut().for_each(|dots| (dots.x, dots.y) = turn.swap(dots.x, dots.y));
        let mut patches = self.exif.as_deref().map(erase_thumbnail).unwrap_or_default();
        let mut lost = !patches.is_empty();
        patches.extend(self.directory().iter().flat_map(|root| turn_fields(root, turn, (width, height))));
        self.patch_exif(patches);

        let is_drawn = |id| {
            photoshop::THUMBNAILS.contains(&id)
                || photoshop::PATHS.contains(&id)
                || id == photoshop::CLIPPING_PATH
        };
        lost |= self.resources.iter().any(|resource| resource.id.is_some_and(is_drawn));
        self.resources
            .retain(|resource| !resource.id.is_some_and(|id| is_drawn(id) || id == photoshop::RESOLUTION));
        self.edit_xmp(&mut |packet, _, node| {
            let edit = turn_property(packet, node, turn);
            lost |= matches!(edit, Edit::Remove);
            edit
        });
        lost.then_some(Notice::UnturnedMetadata)
    }
}

/// Unlinks the thumbnail's directory, and blanks its picture.
fn erase_thumbnail(exif: &[u8]) -> Vec<Patch> {
    let mut chain = Directory::chain(exif);
    let (Some(root), Some(thumbnail)) = (chain.next(), chain.next()) else { return Vec::new() };
    let place = thumbnail.number(tag::THUMBNAIL_OFFSET).zip(thumbnail.number(tag::THUMBNAIL_LENGTH));
    let is_picture = |&(start, length): &(usize, usize)| {
        exif.get(start..).is_some_and(|rest| rest.starts_with(&[0xFF, 0xD8]) && rest.len() >= length)
    };
    let blanks = place.filter(is_picture).into_iter().chain([(root.link.start, root.link.len())]);
    blanks.map(|(start, length)| (start, vec![0; length])).collect()
}

/// The resolutions, and the subject's point or area in pixels.
fn turn_fields(root: &Directory, turn: Orientation, (width, height): (usize, usize)) -> Vec<Patch> {
    let mut patches = Vec::new();
    for directory in std::iter::once(root).chain(root.children.get(&tag::EXIF)) {
        for tags in
            [[tag::X_RESOLUTION, tag::Y_RESOLUTION], [tag::SENSOR_X_RESOLUTION, tag::SENSOR_Y_RESOLUTION]]
        {
            if let [Some(x), Some(y)] = tags.map(|tag| directory.fields.get(&tag))
                && turn.transposed
                && x.bytes.len() == y.bytes.len()
            {
                patches.extend([(x.position, y.bytes.to_vec()), (y.position, x.bytes.to_vec())]);
            }
        }
        for tag in [tag::SUBJECT_AREA, tag::SUBJECT_POINT] {
            let mut numbers: Vec<_> = directory.numbers(tag).collect();
            let [x, y, size @ ..] = &mut numbers[..] else { continue };
            (*x, *y) = turn.swap(*x, *y);
            *x = if turn.mirror_x { (width - 1).saturating_sub(*x) } else { *x };
            *y = if turn.mirror_y { (height - 1).saturating_sub(*y) } else { *y };
            if turn.transposed {
                size.reverse();
            }
            let field = &directory.fields[&tag];
            let bytes = numbers
                .iter()
                .flat_map(|&number| directory.encode(number, field.bytes.len() / numbers.len()));
            patches.push((field.position, bytes.collect()));
        }
    }
    patches
}

/// The Metadata Working Group's regions have a centre and a size, as fractions of the stored picture.
/// Other geometry has no such agreed meaning, and goes.
fn turn_property(packet: &Packet, node: &Node, turn: Orientation) -> Edit {
    let value = |across, down, is_across| {
        let (across, down) = turn.swap(across, down);
        let source =
            packet.beside(node).find(|other| other.is(node.prefix, if is_across { across } else { down }));
        source.map(|source| source.value.trim())
    };
    let position = |is_across, mirrored| {
        let fraction = parse_decimal(value("x", "y", is_across)?)?;
        let millionths = (1e6 * if mirrored { 1.0 - fraction } else { fraction }).round() as i64;
        Some((millionths as f64 / 1e6).to_string())
    };
    let turned = match (node.prefix, node.local) {
        ("stArea", "x") => position(true, turn.mirror_x),
        ("stArea", "y") => position(false, turn.mirror_y),
        ("stArea" | "stDim", "w" | "h") => value("w", "h", node.local == "w").map(String::from),
        ("tiff", "XResolution" | "YResolution") => {
            value("XResolution", "YResolution", node.local == "XResolution").map(String::from)
        }
        ("mwg-rs", "Extensions" | "Rotation")
        | ("xmp", "Thumbnails")
        | ("exif", "SubjectArea" | "SubjectLocation" | "FocalPlaneXResolution" | "FocalPlaneYResolution")
        | ("MPReg", "Rectangle")
        | ("Iptc4xmpExt", "ImageRegion")
        | ("acdsee-rs", "Regions")
        | ("crs", "CropTop" | "CropLeft" | "CropBottom" | "CropRight" | "CropAngle" | "HasCrop") => None,
        _ => return Edit::Keep,
    };
    turned.map_or(Edit::Remove, Edit::Set)
}

/// A number such as `0.25` or `5E-4`, to twelve decimals. `str::parse` would add 13 kB of tables and code to the download.
fn parse_decimal(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let decimals = decimals.get(..12).unwrap_or(decimals);
    let digits: i64 = [whole, decimals].concat().parse().ok()?;
    let exponent = i32::from(exponent.parse::<i8>().ok()?) - decimals.len() as i32;
    Some(digits as f64 * 10_f64.powi(exponent))
}

#[cfg(test)]
mod tests {
    #[test]
    fn decimals_are_read_as_the_standard_library_reads_them() {
        for text in
            ["0.25", "1", ".5", "1.", "-0.125", "+0.5", "5.0E-4", "0.025e1", "0.12345678901234567890123"]
        {
            assert!(
                (super::parse_decimal(text).unwrap() - text.parse::<f64>().unwrap()).abs() < 1e-11,
                "{text}"
            );
        }
        assert_eq!(["", ".", "1/2", "0,5", "1e"].map(super::parse_decimal), [None; 5]);
    }
}
