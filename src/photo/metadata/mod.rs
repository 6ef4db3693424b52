//! Everything in a file but its pixels, in a form that any output format can take.
//!
//! Blocks are carried byte for byte, and edited only where they would otherwise say something false.

pub mod directory;
mod location;
pub mod photoshop;
mod pointers;
mod previews;
pub mod tag;
mod turn;
mod xmp;

use super::bytes::Reader;
use super::orientation::Orientation;
use super::{Notice, OutputFormat};
use directory::Directory;
pub use location::{classify_note, exif_has_location, mentions_location, xmp_has_location};
use photoshop::Resource;
use xmp::{Edit, Node, Packet};

/// What precedes EXIF in a JPEG, and by mistake in other formats.
pub const EXIF_HEADER: &[u8] = b"Exif\0\0";

/// Bytes to write at a position of the EXIF. Nothing moves, as maker notes hold offsets.
type Patch = (usize, Vec<u8>);

#[derive(Clone, Default)]
pub struct Metadata {
    /// The ICC profile.
    pub profile: Option<Vec<u8>>,
    /// A profile for colours that the file describes in a way of its own, as with PNG's gamma.
    pub implied_profile: Option<Vec<u8>>,
    /// The primaries and transfer function of a HEIC, as numbered by ITU-T H.273. A PNG can state them too.
    pub code_points: Option<[u8; 2]>,
    /// Whether a PNG has the narrow range of levels that video has. No other format that is written can say so.
    pub has_video_range: bool,
    /// A TIFF's tags that describe its stored values, such as the greatest. They hold only for another TIFF.
    pub value_tags: Directory<'static>,
    /// A TIFF structure without pixels.
    pub exif: Option<Vec<u8>>,
    pub exif_place: ExifPlace,
    pub xmp: Option<Vec<u8>>,
    pub resources: Vec<Resource>,
    pub comments: Vec<Vec<u8>>,
    pub density: Option<Density>,
    /// The colour to show behind transparent pixels.
    pub background: Option<[f32; 3]>,
    /// The quality, on libjpeg's scale, of a JPEG source.
    pub jpeg_quality: Option<u8>,
    pub quantisation: Option<crate::Quantisation>,
    pub extras: Vec<Extra>,
}

/// Where a PNG has its EXIF. Browsers take an orientation only from before the pixels, and other viewers
/// from anywhere, so EXIF that has one must stay where it was.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ExifPlace {
    #[default]
    BeforePixels,
    AfterPixels,
    InText,
}

/// Dots per inch or, unless `absolute`, just the shape of a pixel.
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
    /// A note of a known kind, with no location in it.
    Clear,
    /// A note that gives a location.
    Located,
    /// A readable note of unknown meaning.
    Unfamiliar,
    /// Data that is not ours to edit.
    Opaque { has_location: bool },
}

impl Density {
    pub const INCHES_PER_METRE: f64 = 1.0 / 0.0254;

    /// From dots per unit. `inches` is the length of the unit, if there is one.
    pub fn new(x: f64, y: f64, inches: Option<f64>) -> Option<Self> {
        let (x, y) = (x / inches.unwrap_or(1.0), y / inches.unwrap_or(1.0));
        let absolute = inches.is_some();
        (x.is_normal() && y.is_normal() && (absolute || x != y)).then_some(Self { x, y, absolute })
    }

    /// As whole numbers of dots, up to `most`, per unit of length `inches`. If whole numbers cannot come close, the
    /// result gives only the shape of a pixel.
    pub fn rounded(self, inches: f64, most: f64) -> Self {
        const TOLERANCE: f64 = 0.02;
        const LONGER_SIDE: f64 = 10_000.0;
        let dots = [self.x, self.y].map(|dots| if self.absolute { dots * inches } else { dots });
        let fits =
            dots.iter().all(|dots| dots.round() <= most && (dots.round() / dots - 1.0).abs() < TOLERANCE);
        let scale = if fits { 1.0 } else { LONGER_SIDE / dots[0].max(dots[1]) };
        let [x, y] = dots.map(|dots| (dots * scale).round().max(1.0));
        Self { x, y, absolute: self.absolute && fits }
    }

    /// From the tags of a TIFF or of EXIF.
    pub fn in_directory(directory: &Directory) -> Option<Self> {
        let ratio = |tag| Some(directory.number(tag)? as f64 / directory.numbers(tag).nth(1)? as f64);
        // Unit 1 is none, 2 is the inch and 3 the centimetre.
        let unit = directory.number(tag::RESOLUTION_UNIT).unwrap_or(2);
        let inches = *[None, None, Some(1.0), Some(1.0 / 2.54)].get(unit)?;
        Self::new(ratio(tag::X_RESOLUTION)?, ratio(tag::Y_RESOLUTION)?, inches)
    }

    /// Photoshop stores dots per inch in 16.16 fixed point, across and then down. Each is followed by display units.
    fn in_resource(resource: &Resource) -> Option<Self> {
        let mut reader = Reader::big_endian(&resource.data);
        let (x, _units, y) = (reader.number(4)?, reader.take(4)?, reader.number(4)?);
        Self::new(x as f64, y as f64, Some(65536.0)).filter(|_| resource.id == Some(photoshop::RESOLUTION))
    }
}

impl Metadata {
    pub fn set_exif(&mut self, bytes: &[u8]) {
        self.exif = Some(bytes.strip_prefix(EXIF_HEADER).unwrap_or(bytes).to_vec());
    }

    pub fn add_extra(&mut self, name: &[u8], data: &[u8], content: Content) {
        self.extras.push(Extra { name: name.to_vec(), data: data.to_vec(), content });
    }

    pub fn directory(&self) -> Option<Directory<'_>> {
        Directory::parse(self.exif.as_ref()?)
    }

    /// How a browser turns the stored pixels.
    pub fn orientation(&self) -> Orientation {
        let exif = self.directory().filter(|_| self.exif_place == ExifPlace::BeforePixels);
        Orientation::from_tag(exif.and_then(|exif| exif.number(tag::ORIENTATION)).unwrap_or(1))
    }

    /// The profile that says how the pixels look; without one they are sRGB.
    pub fn displayed_profile(&self) -> Option<&[u8]> {
        self.implied_profile.as_deref().or(self.profile.as_deref())
    }

    /// Records that the pixels have been converted to sRGB.
    pub fn declare_srgb(&mut self) {
        self.overwrite_exif(&[(tag::COLOUR_SPACE, 1)]);
        self.remove_xmp(|node| matches!(node.local, "ColorMode" | "ICCProfile" | "ColorSpace"));
        self.resources.retain(|resource| resource.id != Some(photoshop::ICC_PROFILE));
        self.implied_profile = None;
    }

    /// Records that the pixels are to be shown as they are stored, whatever the orientation said.
    pub fn declare_unturned(&mut self) {
        self.overwrite_exif(&[(tag::ORIENTATION, 1)]);
        self.remove_xmp(|node| node.local == "Orientation");
    }

    /// Erases an orientation that browsers ignore and some other viewers honour.
    pub fn ignore_orientation(&mut self) -> Option<Notice> {
        self.exif_place = ExifPlace::BeforePixels;
        (self.orientation() != Orientation::UPRIGHT).then(|| {
            self.declare_unturned();
            Notice::IgnoredOrientation
        })
    }

    /// Drops what cannot move into another format.
    pub fn leave_format(&mut self, format: OutputFormat) -> impl Iterator<Item = Notice> + use<> {
        let lost = self.extras.iter().any(|extra| extra.content != Content::Rendering)
            || (format == OutputFormat::Tiff && !self.comments.is_empty());
        self.drop_extras(|_| true);
        self.profile = self.profile.take().or(self.implied_profile.take());
        let unturned = (self.exif_place != ExifPlace::BeforePixels).then(|| self.ignore_orientation());
        // Cameras state the resolution only in EXIF, where readers of PNG do not look.
        let in_exif = self.directory().and_then(|exif| Density::in_directory(&exif));
        let stated = [self.density, in_exif, self.resources.iter().find_map(Density::in_resource)];
        self.density = stated.into_iter().flatten().find(|density| density.absolute).or(self.density);
        lost.then_some(Notice::ForeignMetadata(format)).into_iter().chain(unturned.flatten())
    }

    fn drop_extras(&mut self, unwanted: impl Fn(Content) -> bool) {
        self.extras.retain(|extra| !unwanted(extra.content));
        // The rest of an extended packet was among them.
        self.remove_xmp(|node| node.local == "HasExtendedXMP");
    }

    /// Changes those of these integer tags that exist.
    fn overwrite_exif(&mut self, changes: &[(u16, usize)]) {
        let Some(root) = self.directory() else { return };
        let mut patches = Vec::new();
        for directory in std::iter::once(&root).chain(root.children.get(&tag::EXIF)) {
            for &(tag, number) in changes {
                let field = directory.fields.get(&tag).filter(|field| field.bytes.len() <= 4);
                patches
                    .extend(field.map(|field| (field.position, directory.encode(number, field.bytes.len()))));
            }
        }
        self.patch_exif(patches);
    }

    fn patch_exif(&mut self, patches: Vec<Patch>) {
        let Some(exif) = &mut self.exif else { return };
        for (position, bytes) in patches {
            exif[position..][..bytes.len()].copy_from_slice(&bytes);
        }
    }

    fn packet(&self) -> Option<Packet<'_>> {
        Packet::parse(self.xmp.as_ref()?)
    }

    /// A packet that does not parse stays as it is.
    fn edit_xmp(&mut self, edit: &mut dyn FnMut(&Packet, usize, &Node) -> Edit) {
        let edited = self.packet().map(|packet| packet.edited(&mut |index, node| edit(&packet, index, node)));
        self.xmp = edited.or(self.xmp.take());
    }

    fn remove_xmp(&mut self, unwanted: fn(&Node) -> bool) {
        self.edit_xmp(&mut |_, _, node| Edit::remove_if(unwanted(node)));
    }
}
