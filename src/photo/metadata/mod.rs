//! Everything in a file but its pixels, in a form that any output format can take.
//!
//! Blocks are carried byte for byte, and edited only where they would otherwise say something false.

pub mod directory;
mod location;
pub mod photoshop;
pub mod tag;
mod xmp;

use super::orientation::Orientation;
use super::{Notice, OutputFormat};
use directory::Directory;
pub use location::{exif_has_location, text_has_location, xmp_has_location};
use photoshop::Resource;

/// What precedes EXIF in a JPEG, and by mistake in other formats.
pub const EXIF_HEADER: &[u8] = b"Exif\0\0";

#[derive(Clone, Default)]
pub struct Metadata {
    /// The ICC profile.
    pub profile: Option<Vec<u8>>,
    /// A profile for colours that the file describes in a way of its own, as with PNG's gamma.
    pub implied_profile: Option<Vec<u8>>,
    /// A TIFF structure without pixels.
    pub exif: Option<Vec<u8>>,
    pub xmp: Option<Vec<u8>>,
    pub resources: Vec<Resource>,
    pub comments: Vec<Vec<u8>>,
    pub density: Option<Density>,
    /// The colour to show behind transparent pixels.
    pub background: Option<[f32; 3]>,
    /// The quality, on libjpeg's scale, of a JPEG source.
    pub jpeg_quality: Option<u8>,
    pub extras: Vec<Extra>,
}

/// Dots to the inch or, unless `absolute`, just the shape of a pixel.
#[derive(Clone, Copy)]
pub struct Density {
    pub x: f64,
    pub y: f64,
    pub absolute: bool,
}

/// A JPEG segment or PNG chunk that only its own format can hold, ready to be written again.
#[derive(Clone)]
pub struct Extra {
    /// The marker or the chunk type.
    pub name: Vec<u8>,
    pub data: Vec<u8>,
    pub content: Content,
}

/// What is known of an [`Extra`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// How to show the pixels. Other formats get the implied profile instead.
    Rendering,
    Text {
        has_location: bool,
    },
    /// Data that is not ours to edit.
    Opaque {
        has_location: bool,
    },
}

impl Density {
    pub const INCHES_PER_METRE: f64 = 1.0 / 0.0254;

    /// From dots to a unit of so many `inches`, if there is a unit.
    pub fn new(x: f64, y: f64, inches: Option<f64>) -> Option<Self> {
        let (x, y) = (x / inches.unwrap_or(1.0), y / inches.unwrap_or(1.0));
        (x.is_normal() && y.is_normal() && (inches.is_some() || x != y)).then_some(Self {
            x,
            y,
            absolute: inches.is_some(),
        })
    }
}

impl Metadata {
    pub fn set_exif(&mut self, bytes: &[u8]) {
        self.exif = Some(bytes.strip_prefix(EXIF_HEADER).unwrap_or(bytes).to_vec());
    }

    pub fn directory(&self) -> Option<Directory<'_>> {
        Directory::parse(self.exif.as_ref()?)
    }

    pub fn orientation(&self) -> Orientation {
        Orientation::from_tag(self.directory().and_then(|exif| exif.number(tag::ORIENTATION)).unwrap_or(1))
    }

    /// The profile that says how the pixels look; without one they are sRGB.
    pub fn displayed_profile(&self) -> Option<&[u8]> {
        self.implied_profile.as_deref().or(self.profile.as_deref())
    }

    /// Records that the pixels have been turned upright, so that nothing turns them again.
    pub fn declare_upright(&mut self, width: usize, height: usize) {
        self.overwrite_exif(&[(tag::ORIENTATION, 1), (tag::EXIF_WIDTH, width), (tag::EXIF_HEIGHT, height)]);
        self.edit_xmp(|name| matches!(name.local, "Orientation" | "PixelXDimension" | "PixelYDimension"));
    }

    /// Records that the pixels have been converted to sRGB.
    pub fn declare_srgb(&mut self) {
        self.overwrite_exif(&[(tag::COLOUR_SPACE, 1)]);
        self.edit_xmp(|name| matches!(name.local, "ColorMode" | "ICCProfile" | "ColorSpace"));
        self.resources.retain(|resource| resource.id != photoshop::ICC_PROFILE);
        self.implied_profile = None;
    }

    /// Removes XMP's pointers to a gain map or a motion clip, which a viewer would follow into nothing.
    pub fn forget_attachments(&mut self) -> Option<Notice> {
        let gain_map = |name: xmp::Name| name.prefix == "hdrgm";
        let had_gain_map = xmp::has(self.xmp.as_ref()?, gain_map)?;
        self.edit_xmp(|name| {
            gain_map(name)
                || (name.prefix.ends_with("Container") && name.local == "Directory")
                || ["MotionPhoto", "MicroVideo"].iter().any(|start| name.local.starts_with(start))
        });
        had_gain_map.then_some(Notice::GainMap)
    }

    /// Drops what cannot move into another format.
    pub fn leave_format(&mut self, format: OutputFormat) -> Option<Notice> {
        let lost = self.extras.iter().any(|extra| extra.content != Content::Rendering)
            || (format == OutputFormat::Tiff && !self.comments.is_empty());
        self.drop_extras(|_| true);
        self.profile = self.profile.take().or(self.implied_profile.take());
        lost.then_some(Notice::ForeignMetadata(format))
    }

    fn drop_extras(&mut self, unwanted: impl Fn(Content) -> bool) {
        self.extras.retain(|extra| !unwanted(extra.content));
        // The rest of an extended packet was among them.
        self.edit_xmp(|name| name.local == "HasExtendedXMP");
    }

    /// Changes those of these integer tags that exist. Nothing moves, as maker notes hold offsets.
    fn overwrite_exif(&mut self, changes: &[(u16, usize)]) {
        let (Some(root), Some(mut exif)) = (self.directory(), self.exif.clone()) else { return };
        for directory in std::iter::once(&root).chain(root.children.get(&tag::EXIF)) {
            for &(tag, number) in changes {
                if let Some(field) = directory.fields.get(&tag).filter(|field| field.bytes.len() <= 4) {
                    let bytes = directory.encode(number, field.bytes.len());
                    exif[field.position..][..bytes.len()].copy_from_slice(&bytes);
                }
            }
        }
        self.exif = Some(exif);
    }

    fn edit_xmp(&mut self, unwanted: impl Fn(xmp::Name) -> bool) {
        if let Some(edited) = self.xmp.as_ref().and_then(|packet| xmp::without(packet, unwanted)) {
            self.xmp = Some(edited);
        }
    }
}
